//! Counting colourings. Counts stop at `u64::MAX`.

use hindsolve_tablebase::diagram::{Diagram, Leaf};

use super::intern::Word;
use super::tuples::Lane;
use super::{Kernel, Operand, Precision, Result};

/// How many colourings a set holds.
pub fn size(set: &Diagram) -> u64 {
    let mut below: Vec<u64> = set.leaves.iter().map(|&leaf| (leaf == Leaf::HIGH).into()).collect();
    for level in (0..set.levels.len()).rev() {
        let sizes =
            set.level(level).iter().map(|&[low, high]| below[low as usize].saturating_add(below[high as usize]));
        below = sizes.collect();
    }
    below[set.root as usize]
}

impl Kernel {
    /// For each test, how many colourings of `set` have a value that passes it.
    pub fn overlaps(&mut self, set: &Diagram, values: &Diagram, tests: &[&dyn Fn(Leaf) -> bool]) -> Result<Vec<u64>> {
        // No value is decisive: only leaving the set ends a path early.
        let operands = [Operand::of(set), Operand::of(values).mapping(|_| Leaf::HIGH)];
        let (depth, word_levels) = (set.levels.len(), Precision::Set.word_levels());
        let top = depth.saturating_sub(word_levels);
        let lanes = Lane::of_each(&operands, top);
        let states = self.descend_together::<2>(top, &operands, &lanes, Leaf::LOW)?.count;
        self.count_paths(states)?;
        self.tabulate(0, &operands[0], &set.leaves, Precision::Set)?;
        let mut count = |test: &dyn Fn(Leaf) -> bool| {
            let passes: Vec<_> =
                values.leaves.iter().map(|&leaf| if test(leaf) { Leaf::HIGH } else { Leaf::LOW }).collect();
            self.tabulate(1, &operands[1], &passes, Precision::Set)?;
            let (sets, tested) = (self.words.lane(0), self.words.lane(1));
            let weighed = self.states[0].as_chunks::<2>().0[..states].iter().zip(self.paths[0].iter());
            let total = self.instructions.run(
                #[inline(always)]
                || {
                    let mut total = 0;
                    for (tuple, &paths) in weighed {
                        let common = common_bits(&sets[lanes[0].node(tuple)], &tested[lanes[1].node(tuple)]);
                        total += u128::from(paths) * u128::from(common);
                    }
                    total
                },
            );
            // The word of a shallow diagram repeats its table.
            Ok(u64::try_from(total >> word_levels.saturating_sub(depth)).unwrap_or(u64::MAX))
        };
        tests.iter().map(|&test| count(test)).collect()
    }

    /// Counts the paths to each of the states that [`Kernel::descend`] ended on.
    fn count_paths(&mut self, last_states: usize) -> Result<()> {
        self.paths[0].room(1, &mut self.allowance)?[0] = 1;
        for (level, span) in self.passed.iter().enumerate() {
            let [paths, next] = &mut self.paths;
            let states = self.passed.get(level + 1).map_or(last_states, |span| span.len());
            let next = next.room(states, &mut self.allowance)?;
            next.fill(0);
            for (node, &paths) in self.edges[span.clone()].iter().zip(paths.iter()) {
                for &child in node {
                    next[child as usize] = next[child as usize].saturating_add(paths);
                }
            }
            self.paths.swap(0, 1);
        }
        Ok(())
    }
}

#[inline(always)]
fn common_bits(ours: &Word, theirs: &Word) -> u64 {
    let mut count = 0;
    for (ours, theirs) in ours.as_chunks().0.iter().zip(theirs.as_chunks().0) {
        count += u64::from((u64::from_ne_bytes(*ours) & u64::from_ne_bytes(*theirs)).count_ones());
    }
    count
}
