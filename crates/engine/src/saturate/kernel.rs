//! One thread's hold on the store, and the plain operations on diagrams that are too rare to need batches.

use std::sync::Mutex;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use hindsolve_tablebase::instructions::Instructions;
use hindsolve_tablebase::saturate::Leaves;

use super::moves::{ContextId, Moves};
use super::nodes::{Children, Halt, Id, Lane, Made, Nodes, Shape};

const NODES_AT_ONCE: usize = 256;

/// A diagram for each side to move.
pub(super) type Pair = [Id; 2];

/// A sub-game with its news and its values.
pub(super) type Solved = (ContextId, Pair, Pair);

/// Whether to go on. It is asked often, from every thread.
pub(super) type Watch<'a> = &'a (dyn Fn() -> bool + Sync);

/// What the threads of one run share, besides the store.
pub(super) struct Run<'a> {
    watch: Watch<'a>,
    idle: AtomicUsize,
    /// The sub-games that were solved on the way to a halt. Keeping them makes sure that each new start gets further.
    pub salvaged: Mutex<Vec<Solved>>,
}

impl<'a> Run<'a> {
    pub fn new(watch: Watch<'a>, threads: usize) -> Self {
        Self { watch, idle: (threads - 1).into(), salvaged: Mutex::default() }
    }
}

/// `K` is as in [`Children`].
#[derive(Clone, Copy)]
pub(super) struct Kernel<'a, const K: usize> {
    pub nodes: &'a Nodes,
    pub moves: &'a Moves,
    pub leaves: Leaves,
    pub run: &'a Run<'a>,
    pub lane: &'a Lane,
    pub children: Children<'a, K>,
    pub instructions: Instructions,
}

/// The kinds of operation: each state of the moves for each side, and then these.
#[derive(Clone, Copy)]
enum Plain {
    Age,
    Outside,
    Inside,
    Union,
}

pub(super) fn shape(arity: usize, leaves: Leaves, moves: &Moves) -> Shape {
    let operations = 2 * moves.states.len() + Plain::Union as usize + 1;
    Shape { arity, cells: moves.order.len(), leaves: leaves.count(), operations, contexts: moves.contexts.len() }
}

impl<'a, const K: usize> Kernel<'a, K> {
    /// For whichever of the pool's threads this is.
    pub fn new(nodes: &'a Nodes, moves: &'a Moves, leaves: Leaves, run: &'a Run<'a>) -> Self {
        let thread =
            if nodes.lanes.len() == 1 { 0 } else { rayon::current_thread_index().expect("it runs in the pool") };
        let (children, instructions) = (nodes.children(), Instructions::best());
        Self { nodes, moves, leaves, run, lane: &nodes.lanes[thread], children, instructions }
    }

    /// Claims an idle thread for [`Kernel::shared`]. Work is split only then, since larger batches are quicker.
    #[inline]
    pub fn has_help(&self) -> bool {
        self.run.idle.load(Relaxed) > 0
            && self.run.idle.fetch_update(Relaxed, Relaxed, |idle| idle.checked_sub(1)).is_ok()
    }

    /// Does two things side by side. The thread that is done first is idle again.
    pub fn shared(
        &self,
        one: impl FnOnce() -> Made<()> + Send,
        other: impl FnOnce(Self) -> Made<()> + Send,
    ) -> Made<()> {
        let done = AtomicUsize::new(0);
        let finish = |result| {
            self.run.idle.fetch_add(1 - done.fetch_add(1, Relaxed), Relaxed);
            result
        };
        let helper = || Self::new(self.nodes, self.moves, self.leaves, self.run);
        let (one, other) = rayon::join(|| finish(one()), || finish(self.nodes.halt().and_then(|()| other(helper()))));
        one.and(other)
    }

    #[inline(always)]
    pub fn node(&self, children: &[Id; K]) -> Made {
        self.nodes.node(self.lane, children, self.run.watch)
    }

    #[inline(always)]
    pub fn count(&self, cells: usize, steps: usize) -> Made<()> {
        self.nodes.count(self.lane, cells, steps, self.run.watch)
    }

    /// The node whose child for each content is this.
    pub fn node_of(&self, mut child: impl FnMut(usize) -> Made) -> Made {
        let mut children = [0; K];
        for (content, slot) in children[..self.children.arity()].iter_mut().enumerate() {
            *slot = child(content)?;
        }
        self.node(&children)
    }

    /// The nodes with these children.
    pub fn all_nodes(&self, mut children: impl Iterator<Item = [Id; K]>) -> Made<Vec<Id>> {
        let mut ids = Vec::new();
        loop {
            let batch: Vec<[Id; K]> = children.by_ref().take(NODES_AT_ONCE).collect();
            batch.iter().for_each(|children| self.nodes.touch_slot(children));
            batch.iter().for_each(|children| self.nodes.touch_equal(children));
            batch.iter().try_for_each(|children| self.node(children).map(|id| ids.push(id)))?;
            if batch.len() < NODES_AT_ONCE {
                return Ok(ids);
            }
        }
    }

    /// The same values of so many cells, a ply further from the end.
    #[inline]
    pub fn aged(&self, cells: usize, values: Id) -> Made {
        if self.leaves.has_distances() { self.older(cells, values) } else { Ok(values) }
    }

    fn older(&self, cells: usize, values: Id) -> Made {
        if self.nodes.is_leaf(values) {
            return self.leaves.aged(values).ok_or(Halt::TooLong);
        }
        self.remembered(Plain::Age, cells, [0, values], |cells, [_, values]| self.older(cells, values))
    }

    /// On each board the leaf of `inside` where `set` has any leaf but 0, and else that of `outside`.
    pub fn chosen(&self, set: Id, inside: Id, outside: Id) -> Made {
        let cells = self.moves.order.len();
        self.union(self.masked(cells, set, inside, true)?, self.masked(cells, set, outside, false)?)
    }

    /// `values` where `set` holds, or where it does not, and elsewhere leaf 0.
    fn masked(&self, cells: usize, set: Id, values: Id, is_inside: bool) -> Made {
        if self.nodes.is_leaf(set) || values == 0 {
            return Ok(if (set != 0) == is_inside { values } else { 0 });
        }
        let operation = if is_inside { Plain::Inside } else { Plain::Outside };
        self.remembered(operation, cells, [set, values], |cells, [set, values]| {
            self.masked(cells, set, values, is_inside)
        })
    }

    /// On each board the greater leaf.
    pub fn union(&self, one: Id, other: Id) -> Made {
        self.greater(self.moves.order.len(), [one, other])
    }

    fn greater(&self, cells: usize, [one, other]: Pair) -> Made {
        if one == 0 || other == 0 || one == other || self.nodes.is_leaf(one.max(other)) {
            return Ok(one.max(other));
        }
        self.remembered(Plain::Union, cells, [one, other], |cells, both| self.greater(cells, both))
    }

    /// `below` does the same for the diagrams' children.
    fn remembered(&self, operation: Plain, cells: usize, both: Pair, below: impl Fn(usize, Pair) -> Made) -> Made {
        let results = self.nodes.applied.results(cells);
        let slot = results.slot(2 * self.moves.states.len() as u32 + operation as u32, both[0], both[1]);
        if let (known, true) = results.get(slot) {
            return Ok(known);
        }
        self.count(cells, 1)?;
        let child = |content| below(cells - 1, both.map(|id| self.nodes.child(id, content)));
        self.node_of(child).inspect(|&result| results.put(slot, result))
    }
}
