//! The one store of decision diagrams that all threads share. It knows no game.
//!
//! A node has a child for each content of the next cell, and is made once: equal diagrams have equal ids. Threads only
//! add to the store. When it is full or forgets too much they all unwind, it is made anew, and they start again, which
//! the tables of results make cheap.

use std::sync::OnceLock;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};
use std::sync::atomic::{AtomicU32, AtomicU64};

use hindsolve_games::file::grid::MOST_CELLS;
use hindsolve_tablebase::instructions::prefetch;
use rayon::prelude::*;

use super::applied::Applied;
use super::cache::{self, Cache, ENTRY_BYTES, mix, scaled};
use super::marks::Marks;
use super::words::Words;

/// A leaf, which may stand at any level, or else a node.
pub(super) type Id = u32;

/// The ids that a thread takes at a time.
pub(super) const CHUNK: u32 = 256;
/// More steps than this for each node made are mostly for results that were forgotten.
const STEPS_FOR_A_NODE: f64 = 8.0;
/// The bytes of results for each node: for each such step, and the least and the most.
const RESULT_BYTES_FOR_A_STEP: f64 = 5.0;
const RESULT_BYTES: [f64; 2] = [5.0, 40.0];
const STEPS_BETWEEN_REVIEWS: u64 = 1 << 16;
const FIRST_CAPACITY: usize = 1 << 13;
pub(super) const MOST_NODES: usize = (1 << 31) - (1 << 20);

/// Why work was broken off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Halt {
    /// The store needs [`Nodes::grow`] or [`Nodes::collect`].
    Full,
    /// So much has been worked out again that the store needs [`Nodes::share_out`].
    Forgetful,
    /// The solve is stopping.
    Stopped,
    /// A distance is past the last leaf.
    TooLong,
}

pub(super) type Made<T = Id> = Result<T, Halt>;

/// One thread's counters. They have a line of memory to themselves.
#[repr(align(128))]
pub(super) struct Lane {
    /// The next id of its chunk.
    next: AtomicU32,
    /// The results that it has worked out, by the cells of their diagrams.
    steps: [AtomicU64; MOST_CELLS + 1],
}

impl Lane {
    fn at(next: Id) -> Self {
        Self { next: next.into(), steps: [const { AtomicU64::new(0) }; MOST_CELLS + 1] }
    }
}

/// What a store is for.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub arity: usize,
    pub cells: usize,
    /// The ids below this are leaves.
    pub leaves: Id,
    /// How many kinds of result each table has.
    pub operations: usize,
    pub contexts: usize,
}

pub(super) struct Nodes {
    pub shape: Shape,
    /// Each id's children. A leaf's are itself.
    children: Words<AtomicU32>,
    /// The first id that no lane has taken.
    taken: Lane,
    pub lanes: Vec<Lane>,
    halt: OnceLock<Halt>,
    capacity: usize,
    most: usize,
    /// Finds a node by its children. The bits that ids leave spare hold more of the hash.
    slots: Words<AtomicU32>,
    id_mask: u32,
    /// Results of operations on two diagrams.
    pub applied: Applied,
    /// The count of steps at which their memory is shared out anew.
    next_sharing: u64,
    /// The transposition table of sub-games: two diagrams for two.
    pub solved: Cache,
}

/// Reads nodes, in a form that a loop can keep in registers. `K` is 3 for the usual arity, which so has code of its own,
/// and else more than any.
#[derive(Clone, Copy)]
pub(super) struct Children<'a, const K: usize> {
    words: &'a [AtomicU32],
    arity: usize,
}

impl<const K: usize> Children<'_, K> {
    #[inline(always)]
    pub fn arity(self) -> usize {
        if K == 3 { K } else { self.arity }
    }

    #[inline(always)]
    pub fn of(self, id: Id) -> [Id; K] {
        let (first, mut children) = (id as usize * self.arity(), [0; K]);
        let words = &self.words[first..first + self.arity()];
        children.iter_mut().zip(words).for_each(|(child, word)| *child = word.load(Relaxed));
        children
    }

    /// Starts to fetch a node, if there is one.
    #[inline(always)]
    pub fn touch(self, id: Id) {
        self.words.get(id as usize * self.arity() + 1).into_iter().for_each(prefetch);
    }
}

/// The tables' entries for so many nodes: slots and sub-games.
fn table_sizes(capacity: usize) -> [usize; 2] {
    [capacity / 3 * 4 + 8, capacity / 5 * 2]
}

impl Shape {
    /// The memory that a store of so many nodes needs, with a word beside each node for those who number them.
    pub fn bytes_for(self, nodes: f64) -> f64 {
        const SAMPLE: usize = 1 << 24;
        let [slots, solved] = table_sizes(SAMPLE);
        let bytes = 4 * (self.arity + 2) * SAMPLE + 4 * slots + ENTRY_BYTES * solved;
        nodes * (bytes as f64 / SAMPLE as f64 + RESULT_BYTES[0])
    }

    pub fn nodes_within(self, bytes: u64) -> usize {
        ((bytes as f64 / self.bytes_for(1.0)) as usize).min(MOST_NODES)
    }
}

impl Nodes {
    /// A store that may grow to `most` nodes, or to fewer if the system refuses the addresses.
    pub fn new(shape: Shape, most: usize, threads: usize) -> Option<Self> {
        let first = (shape.leaves + 1).next_multiple_of(CHUNK);
        let least = first as usize + 4 * CHUNK as usize * threads;
        let mut sizes = std::iter::successors(Some(most.max(least)), |most| Some(most / 4).filter(|&it| it >= least));
        let (children, most) = sizes.find_map(|most| Some((Words::<AtomicU32>::new(most * shape.arity)?, most)))?;
        (0..shape.leaves as usize * shape.arity).for_each(|at| children[at].store((at / shape.arity) as Id, Relaxed));
        let mut nodes = Self {
            shape,
            children,
            taken: Lane::at(first),
            lanes: (0..threads).map(|_| Lane::at(0)).collect(),
            capacity: FIRST_CAPACITY.clamp(least, most.max(least)),
            most,
            halt: OnceLock::new(),
            slots: Words::new(1)?,
            id_mask: 0,
            applied: Applied::new(shape.operations)?,
            next_sharing: 0,
            solved: Cache::new(1, 0)?,
        };
        nodes.rebuild(Some).map(|()| nodes)
    }

    /// One more than the highest id.
    pub fn len(&self) -> usize {
        (self.taken.next.load(Relaxed) as usize).min(self.capacity)
    }

    /// An error if other threads are unwinding, so that new work would soon be broken off too.
    pub fn halt(&self) -> Made<()> {
        self.halt.get().map_or(Ok(()), |&halt| Err(halt))
    }

    /// About how many nodes there are; exactly, if one thread has made them all.
    pub fn made(&self) -> usize {
        let unused = |lane: &Lane| (lane.next.load(Relaxed).wrapping_neg() % CHUNK) as usize;
        self.len()
            - (self.shape.leaves + 1).next_multiple_of(CHUNK) as usize
            - self.lanes.iter().map(unused).sum::<usize>()
    }

    pub fn most(&self) -> usize {
        self.most
    }

    #[inline(always)]
    pub fn is_leaf(&self, id: Id) -> bool {
        id < self.shape.leaves
    }

    #[inline(always)]
    pub fn children<const K: usize>(&self) -> Children<'_, K> {
        Children { words: &self.children, arity: self.shape.arity }
    }

    #[inline]
    pub fn child(&self, id: Id, content: usize) -> Id {
        self.children[id as usize * self.shape.arity + content].load(Relaxed)
    }

    /// The slot at which to start looking, and the spare bits that the right one has.
    #[inline(always)]
    fn home(&self, children: impl Iterator<Item = Id>) -> (usize, u32) {
        let hash =
            mix(children.fold(0, |hash: u64, child| (hash ^ u64::from(child)).wrapping_mul(0xbf58_476d_1ce4_e5b9)));
        (scaled(hash, self.slots.len()), (hash >> 4) as u32 & !self.id_mask)
    }

    /// Starts to fetch the slot that [`Nodes::node`] will read.
    #[inline(always)]
    pub fn touch_slot<const K: usize>(&self, children: &[Id; K]) {
        prefetch(&self.slots[self.home(children[..self.children::<K>().arity()].iter().copied()).0]);
    }

    /// Starts to fetch the node that [`Nodes::node`] is likeliest to find.
    #[inline(always)]
    pub fn touch_equal<const K: usize>(&self, children: &[Id; K]) {
        let (home, tag) = self.home(children[..self.children::<K>().arity()].iter().copied());
        let near = self.slots[home..].iter().take(4).map(|slot| slot.load(Relaxed) ^ tag);
        self.children::<K>().touch(near.fold(Id::MAX, Id::min) & self.id_mask);
    }

    /// The node with these children. `may_go_on` is asked now and then.
    #[inline(always)]
    pub fn node<const K: usize>(&self, lane: &Lane, children: &[Id; K], may_go_on: &(dyn Fn() -> bool + Sync)) -> Made {
        let own = &children[..self.children::<K>().arity()];
        if self.is_leaf(own[0]) && own.iter().all(|&child| child == own[0]) {
            return Ok(own[0]);
        }
        let (mut at, tag) = self.home(own.iter().copied());
        loop {
            let mut found = self.slots[at].load(Acquire);
            if found == 0 {
                let id = Some(lane.next.load(Relaxed))
                    .filter(|id| id % CHUNK != 0)
                    .map_or_else(|| self.take_chunk(lane, may_go_on), Ok)?;
                let words = &self.children[id as usize * own.len()..][..own.len()];
                words.iter().zip(own).for_each(|(word, &child)| word.store(child, Relaxed));
                match self.slots[at].compare_exchange(0, tag | id, AcqRel, Acquire) {
                    Ok(_) => {
                        lane.next.store(id + 1, Relaxed);
                        return Ok(id);
                    }
                    Err(other) => found = other,
                }
            }
            if found & !self.id_mask == tag && self.children::<K>().of(found & self.id_mask) == *children {
                return Ok(found & self.id_mask);
            }
            at = if at + 1 == self.slots.len() { 0 } else { at + 1 };
        }
    }

    /// A chunk's first id is left out, so that a lane can tell an empty chunk from a new one.
    #[cold]
    fn take_chunk(&self, lane: &Lane, may_go_on: &(dyn Fn() -> bool + Sync)) -> Made {
        may_go_on().then_some(()).ok_or_else(|| *self.halt.get_or_init(|| Halt::Stopped))?;
        let more = |taken: Id| Some(taken + CHUNK).filter(|&end| end as usize <= self.capacity);
        let first =
            self.taken.next.fetch_update(Relaxed, Relaxed, more).map_err(|_| *self.halt.get_or_init(|| Halt::Full))?
                + 1;
        lane.next.store(first, Relaxed);
        Ok(first)
    }

    /// Counts results that have to be worked out. Long work need not make any node, so this too asks `may_go_on`.
    #[inline(always)]
    pub fn count(&self, lane: &Lane, cells: usize, steps: usize, may_go_on: &(dyn Fn() -> bool + Sync)) -> Made<()> {
        let count = lane.steps[cells].load(Relaxed) + steps as u64;
        lane.steps[cells].store(count, Relaxed);
        if count % STEPS_BETWEEN_REVIEWS < steps as u64 { self.review(may_go_on) } else { Ok(()) }
    }

    #[cold]
    fn review(&self, may_go_on: &(dyn Fn() -> bool + Sync)) -> Made<()> {
        if !may_go_on() {
            self.halt.get_or_init(|| Halt::Stopped);
        } else if self.steps().sum::<u64>() > self.next_sharing {
            self.halt.get_or_init(|| Halt::Forgetful);
        }
        self.halt()
    }

    fn steps(&self) -> impl Iterator<Item = u64> {
        (0..=self.shape.cells).map(|cells| self.lanes.iter().map(|lane| lane.steps[cells].load(Relaxed)).sum())
    }

    /// Shares out the memory for results anew. Ids stay as they are.
    pub fn share_out(&mut self) -> Option<()> {
        self.rebuild(Some)
    }

    /// Makes room by half again, unless the store is as large as it may be. Ids stay as they are.
    pub fn grow(&mut self) -> Option<()> {
        let next = self.capacity + self.capacity / if self.capacity < 1 << 20 { 1 } else { 2 };
        self.capacity = Some(next.min(self.most)).filter(|&it| it > self.capacity)?;
        self.rebuild(Some)
    }

    /// Keeps the diagrams of `roots`, and then those of remembered sub-games while half the room is left. Gives each old
    /// id's new one, or `None` if too little is freed.
    pub fn collect(&mut self, roots: &mut dyn Iterator<Item = Id>) -> Option<impl Fn(Id) -> Id + use<>> {
        let mut marks = Marks::new(self.len(), (self.shape.leaves + 1).next_multiple_of(CHUNK));
        roots.for_each(|root| self.mark(root, &mut marks));
        let enough = marks.count + (self.capacity - marks.count) / 2;
        (marks.count < self.capacity / 16 * 15).then_some(())?;
        for (_, key, value) in self.solved.entries() {
            // Halves of two entries have no key to speak of.
            let ids = [halves(key), halves(!value)];
            if marks.count < enough && ids.as_flattened().iter().all(|&id| (id as usize) < self.len()) {
                ids.as_flattened().iter().for_each(|&root| self.mark(root, &mut marks));
            }
        }
        (marks.count < self.capacity / 32 * 31).then_some(())?;
        marks.number();
        let (arity, end) = (self.shape.arity, marks.count.next_multiple_of(CHUNK as usize));
        for old in (self.shape.leaves..self.len() as Id).filter(|&old| marks.has(old)) {
            let new = marks.renamed(old) as usize;
            (0..arity)
                .for_each(|at| self.children[new * arity + at].store(marks.renamed(self.child(old, at)), Relaxed));
        }
        self.children[marks.count * arity..self.len() * arity].iter().for_each(|word| word.store(0, Relaxed));
        self.taken = Lane::at(end as Id);
        self.lanes.iter().for_each(|lane| lane.next.store(0, Relaxed));
        self.rebuild(|id| marks.has(id).then(|| marks.renamed(id)))?;
        Some(move |id| marks.renamed(id))
    }

    fn mark(&self, id: Id, marks: &mut Marks) {
        if !marks.has(id) {
            marks.add(id);
            (0..self.shape.arity).for_each(|at| self.mark(self.child(id, at), marks));
        }
    }

    /// Makes the tables anew for the capacity, with the results and sub-games whose ids are still there. Those that are
    /// there twice use the memory of the slots, which are made last.
    fn rebuild(&mut self, renamed: impl Fn(Id) -> Option<Id> + Sync) -> Option<()> {
        let [slots, solved] = table_sizes(self.capacity);
        let steps = Vec::from_iter(self.steps());
        let all_steps = steps.iter().sum();
        self.next_sharing = 2 * all_steps + STEPS_FOR_A_NODE as u64 * self.capacity as u64;
        self.halt.take();
        self.slots = Words::new(1)?;
        // The system may refuse what `--memory` allows.
        let mut sizes = [self.result_bytes(all_steps), self.result_bytes(0)].into_iter();
        sizes.find_map(|bytes| self.applied.resize(bytes, &steps, &renamed, self.lanes.len() > 1))?;
        let old = std::mem::replace(&mut self.solved, Cache::new(solved, self.shape.contexts)?);
        let pair = |word: u64| Some(joined([renamed(halves(word)[0])?, renamed(halves(word)[1])?]));
        for (context, key, value) in old.entries() {
            if let Some((key, value)) = pair(key).zip(pair(!value)) {
                cache::put(self.solved.bucket(context, key), key, !value);
            }
        }
        drop(old);
        self.slots = Words::new(slots)?;
        self.id_mask = u32::MAX >> (self.capacity as u32).leading_zeros();
        // A node that lost the race for its slot is no node.
        for next in
            self.lanes.iter().map(|lane| lane.next.load(Relaxed) as usize).filter(|next| next % CHUNK as usize != 0)
        {
            self.children[next * self.shape.arity..][..self.shape.arity].iter().for_each(|word| word.store(0, Relaxed));
        }
        let chunks = self.shape.leaves / CHUNK + 1..(self.len() as Id).div_ceil(CHUNK);
        match self.lanes.len() == 1 || chunks.len() < 128 {
            true => chunks.for_each(|chunk| self.reinsert(chunk)),
            false => chunks.into_par_iter().with_min_len(64).for_each(|chunk| self.reinsert(chunk)),
        }
        Some(())
    }

    /// The more results have been worked out again, the more of the memory that nodes do not need yet goes to them.
    fn result_bytes(&self, steps: u64) -> usize {
        let (capacity, [least, most]) = (self.capacity as f64, RESULT_BYTES);
        let wanted = RESULT_BYTES_FOR_A_STEP * (steps as f64 / self.len() as f64 - STEPS_FOR_A_NODE);
        let spare = self.shape.bytes_for(self.most.saturating_sub(self.capacity) as f64);
        (capacity * wanted.clamp(least, most)).min(capacity * least + spare) as usize
    }

    fn reinsert(&self, chunk: Id) {
        let children = |id| (0..self.shape.arity).map(move |at| self.child(id, at));
        let ids = (chunk * CHUNK..(chunk + 1) * CHUNK).filter(|&id| children(id).any(|child| child != 0));
        let homes: Vec<_> =
            ids.map(|id| (id, self.home(children(id)))).inspect(|it| prefetch(&self.slots[it.1.0])).collect();
        for (id, (mut at, tag)) in homes {
            while self.slots[at].load(Relaxed) != 0
                || self.slots[at].compare_exchange(0, tag | id, Relaxed, Relaxed).is_err()
            {
                at = (at + 1) % self.slots.len();
            }
        }
    }

    /// Frees the tables, for work that only reads diagrams. No node can be made after.
    pub fn freeze(&mut self) {
        if let (Some(slots), Some(applied), Some(solved)) = (Words::new(1), Applied::new(0), Cache::new(1, 0)) {
            (self.slots, self.applied, self.solved, self.capacity) = (slots, applied, solved, self.len());
        }
    }
}

#[inline(always)]
pub(super) fn joined([high, low]: [Id; 2]) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}

#[inline(always)]
pub(super) fn halves(word: u64) -> [Id; 2] {
    [(word >> 32) as Id, word as Id]
}
