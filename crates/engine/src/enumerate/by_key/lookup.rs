//! Finds the positions that moves lead to.
//!
//! A segment is unpacked into a [`Directory`] when it is first needed. Parents are visited in order of key, so their
//! children fall in a few segments at a time, which suits the caches, and directories that have spilled to disk.

use std::collections::HashMap;
use std::hint::select_unpredictable;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};

use hindsolve_games::Layer;
use hindsolve_storage::{Error, Result};
use hindsolve_tablebase::enumerate::Code;
use hindsolve_tablebase::enumerate::by_key::Extent;
use hindsolve_tablebase::instructions::Instructions;

use super::directory::{Directory, Home, View};
use super::expand::{Audit, Batch, Expand, Parent, Word};
use crate::control::lock;

/// How many look-ups are under way at once.
const AHEAD: usize = 32;
/// How many binary searches go in step.
const ABREAST: usize = 4;

struct Slot {
    /// Whether some task has set out to unpack the segment.
    claimed: AtomicBool,
    segment: OnceLock<Result<Directory>>,
}

/// A segment's place in the contents, and whether it is solved.
type Label = (usize, bool);

/// The unpacked segments that tasks share.
pub(super) struct SegmentCache(Mutex<HashMap<Label, Arc<Slot>>>);

impl SegmentCache {
    pub fn new() -> Self {
        Self(Mutex::default())
    }

    pub fn clear(&self) {
        lock(&self.0).clear();
    }

    /// Slots for these segments, of which those from `solved_from` on are solved. All others are dropped.
    fn keep_only(&self, segments: Range<usize>, solved_from: usize) -> Vec<Arc<Slot>> {
        let mut slots = lock(&self.0);
        slots.retain(|&(segment, solved), _| segments.contains(&segment) && solved == (segment >= solved_from));
        let empty = || Arc::new(Slot { claimed: AtomicBool::new(false), segment: OnceLock::new() });
        segments.map(|segment| slots.entry((segment, segment >= solved_from)).or_insert_with(empty).clone()).collect()
    }
}

/// Where a move leads.
#[derive(Clone, Copy)]
pub(super) enum Child {
    Solved(Code),
    /// A position of the same group, by its number there.
    Inside(u32),
}

/// What a [`Finder`] is told of the table. Segments are named by their places in the contents.
pub(super) struct Sources<'a, K> {
    pub rules: &'a dyn Expand<K>,
    pub extents: &'a [Extent],
    /// Whether each segment holds only finished positions. The rules value those, so it need not be in memory.
    pub finished: &'a [bool],
    /// Gives a solved segment's codes, and for one of the group's own its positions' numbers there.
    pub unpack: &'a dyn Fn(usize) -> Result<Directory>,
}

/// One task's view of its own group and of the segments that the group's moves reach.
pub(super) struct Finder<'a, K> {
    sources: Sources<'a, K>,
    /// The group's own segments. The lists below begin with the first of them.
    own: Range<usize>,
    firsts: Vec<(Layer, K)>,
    slots: Vec<Arc<Slot>>,
    /// The segment of each child of a batch.
    places: Vec<u32>,
    /// The batch's children that are looked up, by their numbers, and those that the rules value.
    stored: Vec<u32>,
    ended: Vec<u32>,
    endings: Batch<K>,
}

impl<'a, K: Word> Finder<'a, K> {
    /// The group's moves reach no segment from `end` on.
    pub fn new(sources: Sources<'a, K>, cache: &SegmentCache, own: Range<usize>, end: usize) -> Self {
        let extents = &sources.extents[own.start..end];
        let firsts = extents.iter().map(|extent| (extent.first.layer, K::from_key(extent.first.key))).collect();
        let (slots, [places, stored, ended]) = (cache.keep_only(own.start..end, own.end), Default::default());
        Self { sources, own, firsts, slots, places, stored, ended, endings: Batch::default() }
    }

    /// Replaces `children` with those of the batch.
    pub fn find(&mut self, batch: &Batch<K>, children: &mut Vec<Child>) -> Result<()> {
        children.resize(batch.keys.len(), Child::Inside(0));
        if batch.keys.is_empty() {
            return Ok(());
        }
        let first = self.firsts.partition_point(|first| first.0 < batch.shallowest).saturating_sub(1);
        let reached = first..self.firsts.partition_point(|first| first.0 <= batch.deepest).max(first + 1);
        let needed = self.place(batch, reached.clone());
        // Tasks that start together want the same segments. Each unpacks what no other has begun, and only then waits.
        for (segment, _) in reached.clone().zip(&needed).filter(|(_, needed)| **needed) {
            // Every batch comes by, so the flag is read before it is written, and threads do not fight over it.
            let claimed = &self.slots[segment].claimed;
            if !claimed.load(Relaxed) && !claimed.swap(true, Relaxed) {
                self.open(segment)?;
            }
        }
        let view =
            |(segment, needed)| if needed { self.open(segment).map(Directory::view) } else { Ok(View::default()) };
        let views = reached.zip(needed).map(view).collect::<Result<Vec<_>>>()?;
        Instructions::best().run(
            #[inline(always)]
            || self.look_up(batch, &views, self.own.len().saturating_sub(first), children),
        )?;
        self.value_endings(batch, children)
    }

    /// Finds which of the `reached` segments each child falls in, and says which of them must be unpacked.
    fn place(&mut self, batch: &Batch<K>, reached: Range<usize>) -> Vec<bool> {
        count_passed(&self.firsts[reached.start + 1..reached.end], batch, &mut self.places);
        let finished = &self.sources.finished[self.own.start..][reached];
        let (mut needed, mut ended) = (vec![false; finished.len()], 0);
        self.stored.resize(self.places.len(), 0);
        self.ended.resize(self.places.len(), 0);
        let lists = (&mut self.stored[..], &mut self.ended[..]);
        for (number, &place) in self.places.iter().enumerate() {
            (lists.0[number - ended], lists.1[ended]) = (number as u32, number as u32);
            needed[place as usize] = !finished[place as usize];
            ended += usize::from(finished[place as usize]);
        }
        self.stored.truncate(self.places.len() - ended);
        self.ended.truncate(ended);
        needed
    }

    /// The first `inside` of the views are of the group's own segments.
    #[inline(always)]
    fn look_up(&self, batch: &Batch<K>, views: &[View<'_>], inside: usize, children: &mut [Child]) -> Result<()> {
        let (places, stored) = (&self.places[..], &self.stored[..]);
        let (keys, layers) = (&batch.keys[..places.len()], &batch.layers[..places.len()]);
        let mut homes = [Home::default(); AHEAD];
        for turn in 0..stored.len() + AHEAD {
            let home = &mut homes[turn % AHEAD];
            if let Some(&number) = stored.get(turn.wrapping_sub(AHEAD)) {
                let (number, place) = (number as usize, places[number as usize] as usize);
                let Some(found) = views[place].finish(*home) else { return Err(self.lost(keys[number])) };
                children[number] = if place < inside { Child::Inside(found) } else { Child::Solved(Code(found)) };
            }
            if let Some(&number) = stored.get(turn) {
                let number = number as usize;
                *home = views[places[number] as usize].start(layers[number], keys[number]);
            }
        }
        Ok(())
    }

    fn value_endings(&mut self, batch: &Batch<K>, children: &mut [Child]) -> Result<()> {
        if self.ended.is_empty() {
            return Ok(());
        }
        let keys: Vec<K> = self.ended.iter().map(|&number| batch.keys[number as usize]).collect();
        self.sources.rules.expand(batch.shallowest, &keys, Audit::Trust, &mut self.endings)?;
        for ((&key, &number), &ending) in keys.iter().zip(&self.ended).zip(&self.endings.parents) {
            let Parent::Valued(code) = ending else { return Err(self.lost(key)) };
            children[number as usize] = Child::Solved(code);
        }
        Ok(())
    }

    fn open(&self, segment: usize) -> Result<&Directory> {
        let opened = self.slots[segment].segment.get_or_init(|| (self.sources.unpack)(self.own.start + segment));
        opened.as_ref().map_err(Clone::clone)
    }

    #[cold]
    fn lost(&self, key: K) -> Error {
        self.sources.rules.broken(key, "a move leads here now but did not before, so the rules vary between calls")
    }
}

/// Replaces `counts` with how many of `firsts` each of the batch's children has come to.
fn count_passed<K: Word>(firsts: &[(Layer, K)], batch: &Batch<K>, counts: &mut Vec<u32>) {
    counts.resize(batch.keys.len(), 0);
    let (keys, layers) = (&batch.keys[..], &batch.layers[..batch.keys.len()]);
    if batch.shallowest == batch.deepest {
        search_abreast(firsts.len(), counts, |first, child| firsts[first].1 <= keys[child]);
    } else {
        search_abreast(firsts.len(), counts, |first, child| {
            K::is_in_order(firsts[first], (layers[child], keys[child]))
        });
    }
}

/// Counts for each child how many of `firsts` numbers it `has_passed`.
#[inline(always)]
fn search_abreast(firsts: usize, counts: &mut [u32], has_passed: impl Fn(usize, usize) -> bool) {
    let (whole, last) = counts.as_chunks_mut::<ABREAST>();
    for (counts, child) in whole.iter_mut().zip((0..).step_by(ABREAST)) {
        let (mut passed, mut choices) = ([0; ABREAST], firsts + 1);
        while choices > 1 {
            let half = choices / 2;
            for (at, passed) in passed.iter_mut().enumerate() {
                *passed = select_unpredictable(has_passed(*passed + half - 1, child + at), *passed + half, *passed);
            }
            choices -= half;
        }
        *counts = passed.map(|count| count as u32);
    }
    for (count, child) in last.iter_mut().zip(whole.len() * ABREAST..) {
        *count = (0..firsts).take_while(|&first| has_passed(first, child)).count() as u32;
    }
}
