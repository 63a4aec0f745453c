//! Operations on decision diagrams. Nothing here knows the game.
//!
//! All operands are combined at once, a whole level at a time. Going down, each state is a tuple of one node from every
//! operand. Some levels above the leaves, nodes give way to truth tables, which vector instructions combine. Going back
//! up, equal nodes are merged. The loops seldom branch on the data, and fetch early what has left the cache.

mod buffer;
mod intern;
mod memory;
mod operand;
mod overlap;
mod reorder;
#[cfg(test)]
mod tests;
mod tuples;
mod words;

use bytemuck::cast;
use hindsolve_tablebase::diagram::{CONSTANTS, Diagram, Instructions, Leaf, Node, Side};

use self::buffer::{Allowance, Buffer};
pub use self::buffer::{Outgrown, Result};
use self::intern::{Interner, Key, RUN};
pub use self::memory::Kernel;
use self::memory::{Growing, MOST_FIELDS, States, Words};
pub use self::operand::Operand;
pub use self::overlap::size;
use self::tuples::{Lane, Run, Tuples};
pub use self::words::Precision;

impl Kernel {
    /// A kernel that fails rather than hold more than `memory` bytes.
    pub fn new(memory: u64, instructions: Instructions) -> Self {
        Self {
            instructions,
            allowance: Allowance::new(memory),
            slots: Buffer::default(),
            states: Default::default(),
            edges: Buffer::default(),
            passed: Vec::new(),
            places: Default::default(),
            paths: Default::default(),
            words: Words::default(),
            result: Growing::default(),
        }
    }

    /// The instructions that it uses.
    pub fn instructions(&self) -> Instructions {
        self.instructions
    }

    /// Counts memory that the caller holds against the limit, until [`Kernel::release`].
    pub fn hold(&mut self, bytes: usize) -> Result<()> {
        self.allowance.hold(bytes)
    }

    /// Forgets all that was held.
    pub fn release(&mut self) {
        self.allowance.release();
    }

    /// For each colouring, the operands' best value for `chooser`. For sets, the first player's choice is the union and
    /// the second's the intersection. There is at least one operand, and all have the same depth.
    pub fn best_of(&mut self, operands: &[Operand], chooser: Side, precision: Precision) -> Result<Diagram> {
        let depth = operands[0].depth();
        let top = depth.saturating_sub(precision.word_levels());
        let lanes = Lane::of_each(operands, top);
        let fitting = lanes.iter().take_while(|lane| lane.fields() <= MOST_FIELDS).count();
        if fitting < operands.len() {
            let partial = self.best_of(&operands[..fitting], chooser, precision)?;
            let rest: Vec<_> = [Operand::of(&partial)].into_iter().chain(operands[fitting..].iter().cloned()).collect();
            return self.best_of(&rest, chooser, precision);
        }
        let decisive = Leaf::best_for(chooser);
        let states = match lanes[fitting - 1].fields() {
            ..=2 => self.descend_together::<2>(top, operands, &lanes, decisive),
            3..=4 => self.descend_together::<4>(top, operands, &lanes, decisive),
            _ => self.descend_together::<MOST_FIELDS>(top, operands, &lanes, decisive),
        }?;
        self.result.restart(depth);
        for (lane, operand) in operands.iter().enumerate() {
            self.tabulate(lane, operand, &operand.leaves, precision)?;
        }
        let distinct = self.combine(states, &lanes, chooser, precision)?;
        let leaves = self.split(distinct, precision)?;
        self.ascend(leaves)
    }

    /// [`Kernel::descend`] through the tuples of the operands' nodes.
    fn descend_together<const FIELDS: usize>(
        &mut self,
        levels: usize,
        operands: &[Operand],
        lanes: &[Lane],
        decisive: Leaf,
    ) -> Result<States> {
        let tuples = Tuples::<FIELDS>::new(operands, lanes, decisive);
        self.descend(levels, tuples.root(), |level| tuples.expander(level))
    }

    /// The set of colourings that lead a machine from `start` to a state that it `accepts`. For a level, `step` gives
    /// the function from a state to its next for each owner of that stone.
    pub fn unfold<F: Fn(u128) -> [u128; 2]>(
        &mut self,
        depth: usize,
        start: u128,
        step: impl Fn(usize) -> F,
        accepts: impl Fn(u128) -> bool,
    ) -> Result<Diagram> {
        let expander = |level| {
            let step = step(level);
            move |states: &[[u32; 4]], children: &mut Run<4>, hashes: &mut [u32]| {
                for (children, &state) in children.as_chunks_mut::<2>().0.iter_mut().zip(states) {
                    *children = cast(step(cast(state)));
                }
                hashes.iter_mut().zip(children).for_each(|(hash, child)| *hash = child.hash());
            }
        };
        let states = self.descend(depth, cast(start), expander)?;
        let places = self.places[0].room(states.count, &mut self.allowance)?;
        for (place, &state) in places.iter_mut().zip(self.states[0].as_chunks::<4>().0) {
            *place = accepts(cast(state)).into();
        }
        self.result.restart(depth);
        self.ascend(vec![Leaf::LOW, Leaf::HIGH])
    }

    /// Finds the states of each level and the edges between them. For a level, `expander` gives the function from a run
    /// of states to the two children of each, and their hashes.
    fn descend<const FIELDS: usize, F: FnMut(&[[u32; FIELDS]], &mut Run<FIELDS>, &mut [u32])>(
        &mut self,
        levels: usize,
        start: [u32; FIELDS],
        expander: impl Fn(usize) -> F,
    ) -> Result<States> {
        self.states[0].room(FIELDS, &mut self.allowance)?.copy_from_slice(&start);
        self.passed.clear();
        let (mut count, mut used) = (1, 0);
        let children = &mut [[0; FIELDS]; RUN];
        for level in 0..levels {
            let [states, next] = &mut self.states;
            let next = next.room(2 * count * FIELDS, &mut self.allowance)?.as_chunks_mut().0;
            let next = Interner::new(&mut self.slots, next, &mut self.allowance)?;
            let edges = &mut self.edges.room(used + count, &mut self.allowance)?[used..];
            self.passed.push(used..used + count);
            used += count;
            let (states, expander) = (&states.as_chunks().0[..count], &expander);
            count = self.instructions.run(
                #[inline(always)]
                || {
                    let (mut next, mut expand) = (next, expander(level));
                    for (states, edges) in states.chunks(RUN / 2).zip(edges.as_flattened_mut().chunks_mut(RUN)) {
                        expand(states, children, edges);
                        next.place_hashed(children, edges);
                    }
                    next.len()
                },
            );
            self.states.swap(0, 1);
        }
        Ok(States { count, fields: FIELDS })
    }

    /// Turns the levels that [`Kernel::descend`] passed into nodes, given the node of each state below them.
    ///
    /// States are met in the order of their least paths, so nodes are too: the order that the encoding needs.
    fn ascend(&mut self, leaves: Vec<Leaf>) -> Result<Diagram> {
        for (level, span) in self.passed.iter().enumerate().rev() {
            let room = self.result.room(span.len() + CONSTANTS.len(), &mut self.allowance)?;
            let interner = Interner::new(&mut self.slots, room, &mut self.allowance)?;
            let [below, above] = &mut self.places;
            let (edges, above) = (&self.edges[span.clone()], above.room(span.len(), &mut self.allowance)?);
            let nodes = self.instructions.run(
                #[inline(always)]
                move || merge_level(edges, below, interner, above),
            );
            self.result.keep(level, nodes);
            self.places.swap(0, 1);
        }
        let Growing { nodes, used, levels } = &self.result;
        // Once for the copy, and once for encoding it.
        self.allowance.hold(2 * size_of_val(&nodes[..*used]))?;
        Ok(Diagram { nodes: nodes[..*used].to_vec(), levels: levels.clone(), leaves, root: self.places[0][0] })
    }
}

#[inline(always)]
fn merge_level(edges: &[Node], below: &[u32], mut nodes: Interner<Node>, places: &mut [u32]) -> usize {
    for constant in &CONSTANTS {
        nodes.place(constant);
    }
    let mut run = [[0; 2]; RUN];
    for (edges, places) in edges.chunks(RUN).zip(places.chunks_mut(RUN)) {
        for (node, &[low, high]) in run.iter_mut().zip(edges) {
            *node = [below[low as usize], below[high as usize]];
        }
        nodes.place_run(&run, places);
    }
    nodes.len()
}
