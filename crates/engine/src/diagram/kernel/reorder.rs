//! Changing the order of a diagram's levels.

use hindsolve_tablebase::diagram::{Diagram, Node};

use super::intern::Interner;
use super::{Kernel, Result};

impl Kernel {
    /// The same function, with level `i` moved to `targets[i]`.
    pub fn reorder(&mut self, diagram: &Diagram, mut targets: Vec<usize>) -> Result<Diagram> {
        self.allowance.hold(2 * diagram.bytes())?;
        let mut levels: Vec<Vec<Node>> = (0..targets.len()).map(|level| diagram.level(level).to_vec()).collect();
        for unsorted in 1..targets.len() {
            for upper in (0..unsorted).rev() {
                if targets[upper] < targets[upper + 1] {
                    break;
                }
                targets.swap(upper, upper + 1);
                let (above, below) = levels.split_at_mut(upper + 1);
                self.swap_levels(&mut above[upper], &mut below[0])?;
            }
        }
        let spans = levels.iter().scan(0, |used, level| {
            *used += level.len();
            Some(*used - level.len()..*used)
        });
        Ok(Diagram {
            levels: spans.collect(),
            nodes: levels.concat(),
            leaves: diagram.leaves.clone(),
            root: diagram.root,
        })
    }

    /// Exchanges the stones of two neighbouring levels. The upper nodes keep their places, so nothing else changes.
    fn swap_levels(&mut self, upper: &mut [Node], lower: &mut Vec<Node>) -> Result<()> {
        let room = self.edges.room(2 * upper.len(), &mut self.allowance)?;
        let interner = Interner::new(&mut self.slots, room, &mut self.allowance)?;
        let old: &[Node] = lower;
        let count = self.instructions.run(
            #[inline(always)]
            move || {
                let mut new = interner;
                for node in upper {
                    let (low, high) = (old[node[0] as usize], old[node[1] as usize]);
                    *node = [new.place(&[low[0], high[0]]), new.place(&[low[1], high[1]])];
                }
                new.len()
            },
        );
        // A level may swell on the way to its new place. It is counted twice, like the others, for the final copy.
        self.allowance.hold(2 * count.saturating_sub(lower.capacity()) * size_of::<Node>())?;
        lower.clear();
        lower.reserve_exact(count);
        lower.extend_from_slice(&self.edges[..count]);
        Ok(())
    }
}
