//! One thread's hold on the store, and the plain operations on diagrams that are too rare to need batches.

use std::sync::Mutex;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use hindsolve_tablebase::instructions::Instructions;
use hindsolve_tablebase::saturate::Leaves;

use super::applied::Results;
use super::moves::{ContextId, Moves};
use super::nodes::{Children, Halt, Id, Lane, Made, Nodes, Shape};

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
    pub results: Results<'a>,
    pub instructions: Instructions,
}

/// The kinds of operation: each state of the moves for each side, and then these.
#[derive(Clone, Copy)]
enum Plain {
    Age,
    Raise,
    Outside,
    Inside,
    Union,
}

/// There is one leaf to spare, for [`Kernel::raised`].
pub(super) fn shape(arity: usize, leaves: Leaves, moves: &Moves) -> Shape {
    let operations = 2 * moves.states.len() + Plain::Union as usize + 1;
    Shape { arity, leaves: leaves.count() + 1, operations, contexts: moves.contexts.len() }
}

impl<'a, const K: usize> Kernel<'a, K> {
    /// For whichever of the pool's threads this is.
    pub fn new(nodes: &'a Nodes, moves: &'a Moves, leaves: Leaves, run: &'a Run<'a>) -> Self {
        let thread =
            if nodes.lanes.len() == 1 { 0 } else { rayon::current_thread_index().expect("it runs in the pool") };
        let (children, results, instructions) = (nodes.children(), nodes.applied.results(), Instructions::best());
        Self { nodes, moves, leaves, run, lane: &nodes.lanes[thread], children, results, instructions }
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

    /// The node whose child for each content is this.
    pub fn node_of(&self, mut child: impl FnMut(usize) -> Made) -> Made {
        let mut children = [0; K];
        for (content, slot) in children[..self.children.arity()].iter_mut().enumerate() {
            *slot = child(content)?;
        }
        self.node(&children)
    }

    /// The same values, a ply further from the end.
    #[inline]
    pub fn aged(&self, values: Id) -> Made {
        if self.leaves.has_distances() {
            self.mapped(Plain::Age, values, &|leaf| self.leaves.aged(leaf))
        } else {
            Ok(values)
        }
    }

    /// Each leaf with 1 added, which frees leaf 0 for boards that are to be left out.
    pub fn raised(&self, values: Id) -> Made {
        self.mapped(Plain::Raise, values, &|leaf| Some(leaf + 1))
    }

    fn mapped(&self, operation: Plain, values: Id, map: &dyn Fn(Id) -> Option<Id>) -> Made {
        if self.nodes.is_leaf(values) {
            return map(values).ok_or(Halt::TooLong);
        }
        self.remembered(operation, [0, values], |content| {
            self.mapped(operation, self.nodes.child(values, content), map)
        })
    }

    /// On each board the leaf of `inside` where `set` has any leaf but 0, and else that of `outside`.
    pub fn chosen(&self, set: Id, inside: Id, outside: Id) -> Made {
        self.union(self.masked(set, inside, true)?, self.masked(set, outside, false)?)
    }

    /// `values` where `set` holds, or where it does not, and elsewhere leaf 0.
    fn masked(&self, set: Id, values: Id, is_inside: bool) -> Made {
        if self.nodes.is_leaf(set) || values == 0 {
            return Ok(if (set != 0) == is_inside { values } else { 0 });
        }
        let child = |content| self.masked(self.nodes.child(set, content), self.nodes.child(values, content), is_inside);
        self.remembered(if is_inside { Plain::Inside } else { Plain::Outside }, [set, values], child)
    }

    /// On each board the greater leaf.
    pub fn union(&self, one: Id, other: Id) -> Made {
        if one == 0 || other == 0 || one == other || self.nodes.is_leaf(one.max(other)) {
            return Ok(one.max(other));
        }
        let child = |content| self.union(self.nodes.child(one, content), self.nodes.child(other, content));
        self.remembered(Plain::Union, [one, other], child)
    }

    fn remembered(&self, operation: Plain, [one, other]: Pair, child: impl FnMut(usize) -> Made) -> Made {
        let slot = self.results.slot(2 * self.moves.states.len() as u32 + operation as u32, one, other);
        match self.results.get(slot) {
            (known, true) => Ok(known),
            _ => self.node_of(child).inspect(|&result| self.results.put(slot, result)),
        }
    }
}
