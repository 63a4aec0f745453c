//! Finds the positions that moves lead to.
//!
//! A segment is unpacked into plain arrays when it is first needed. Parents are visited in order of key, so their
//! children fall in a few ascending streams, and arrays that have spilled to disk are read mostly in order.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};

use hindsolve_games::Layer;
use hindsolve_storage::{Error, Result};
use hindsolve_tablebase::enumerate::Code;
use hindsolve_tablebase::enumerate::by_key::Extent;

use super::expand::{Audit, Batch, Expand, Parent, Word};
use super::unpacked::Searchable;
use crate::control::lock;

struct Slot<K> {
    /// Whether some task has set out to unpack the segment.
    claimed: AtomicBool,
    segment: OnceLock<Result<Searchable<K>>>,
}

/// A segment's place in the contents, and whether it is solved.
type Label = (usize, bool);

/// The unpacked segments that tasks share.
pub(super) struct SegmentCache<K>(Mutex<HashMap<Label, Arc<Slot<K>>>>);

impl<K: Word> SegmentCache<K> {
    pub fn new() -> Self {
        Self(Mutex::default())
    }

    pub fn clear(&self) {
        lock(&self.0).clear();
    }

    /// Slots for these segments, of which those from `solved_from` on are solved. All others are dropped.
    fn keep_only(&self, segments: Range<usize>, solved_from: usize) -> Vec<Arc<Slot<K>>> {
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
    pub unpack: &'a dyn Fn(usize) -> Result<Searchable<K>>,
}

/// One task's view of its own group and of the segments that the group's moves reach.
pub(super) struct Finder<'a, K> {
    sources: Sources<'a, K>,
    /// The group's own segments. The lists below begin with the first of them.
    own: Range<usize>,
    firsts: Vec<(Layer, K)>,
    slots: Vec<Arc<Slot<K>>>,
    /// The children of a batch that fall in each segment, with their numbers in the batch.
    bins: Vec<Vec<(K, u32)>>,
    endings: Batch<K>,
}

impl<'a, K: Word> Finder<'a, K> {
    /// The group's moves reach no segment from `end` on.
    pub fn new(sources: Sources<'a, K>, cache: &SegmentCache<K>, own: Range<usize>, end: usize) -> Self {
        let extents = &sources.extents[own.start..end];
        let firsts = extents.iter().map(|extent| (extent.first.layer, K::from_key(extent.first.key))).collect();
        let (slots, bins) = (cache.keep_only(own.start..end, own.end), vec![Vec::new(); extents.len()]);
        Self { sources, own, firsts, slots, bins, endings: Batch::default() }
    }

    /// Replaces `children` with those of the batch.
    pub fn find(&mut self, batch: &Batch<K>, children: &mut Vec<Child>) -> Result<()> {
        children.resize(batch.keys.len(), Child::Inside(0));
        if batch.keys.is_empty() {
            return Ok(());
        }
        let touched = self.sort_into_bins(batch)?;
        // Tasks that start together want the same segments. Each unpacks what no other has begun, and only then waits.
        for bin in touched.clone().filter(|&bin| !self.bins[bin].is_empty() && !self.is_finished(bin)) {
            if !self.slots[bin].claimed.swap(true, Relaxed) {
                self.open(bin)?;
            }
        }
        let layer = |child: &(K, u32)| batch.layers[child.1 as usize];
        for bin in touched {
            let mut wanted = std::mem::take(&mut self.bins[bin]);
            if wanted.is_empty() || batch.shallowest == batch.deepest || self.has_one_layer(bin) {
                wanted.first().map(|first| self.find_in(bin, layer(first), &wanted, children)).transpose()?;
            } else {
                wanted.sort_by_key(layer);
                let mut runs = wanted.chunk_by(|left, right| layer(left) == layer(right));
                runs.try_for_each(|run| self.find_in(bin, layer(&run[0]), run, children))?;
            }
            // A bin keeps its room while it is in use, so all of them together hold about one batch.
            if 4 * wanted.len() > wanted.capacity() {
                wanted.clear();
                self.bins[bin] = wanted;
            }
        }
        Ok(())
    }

    /// Gives the bins that may have been filled.
    fn sort_into_bins(&mut self, batch: &Batch<K>) -> Result<Range<usize>> {
        let start = self.firsts.partition_point(|first| first.0 < batch.shallowest);
        let firsts = &self.firsts[start..self.firsts.partition_point(|first| first.0 <= batch.deepest)];
        for ((&key, &layer), number) in batch.keys.iter().zip(&batch.layers).zip(0..) {
            let passed = match batch.shallowest == batch.deepest {
                true => firsts.partition_point(|first| first.1 <= key),
                false => firsts.partition_point(|first| (first.0 < layer) | (first.0 == layer) & (first.1 <= key)),
            };
            let Some(bin) = self.bins.get_mut((start + passed).wrapping_sub(1)) else { return Err(self.lost(key)) };
            bin.push((key, number));
        }
        Ok(start.saturating_sub(1)..start + firsts.len())
    }

    fn find_in(&mut self, bin: usize, layer: Layer, wanted: &[(K, u32)], children: &mut [Child]) -> Result<()> {
        if self.is_finished(bin) {
            return self.value_endings(layer, wanted, children);
        }
        let (searchable, extents) = (self.open(bin)?, &self.sources.extents[self.own.start..]);
        let found = if bin < self.own.len() {
            let before = (extents[bin].numbers.start - extents[0].numbers.start) as usize;
            searchable
                .find_all(layer, wanted, |number, at| children[number as usize] = Child::Inside((before + at) as u32))
        } else {
            let codes = searchable.segment.codes();
            searchable.find_all(layer, wanted, |number, at| children[number as usize] = Child::Solved(Code(codes[at])))
        };
        found.map_err(|key| self.lost(key))
    }

    fn value_endings(&mut self, layer: Layer, wanted: &[(K, u32)], children: &mut [Child]) -> Result<()> {
        let keys: Vec<K> = wanted.iter().map(|child| child.0).collect();
        self.sources.rules.expand(layer, &keys, Audit::Trust, &mut self.endings)?;
        for (&(key, number), &ending) in wanted.iter().zip(&self.endings.parents) {
            let Parent::Finished(code) = ending else { return Err(self.lost(key)) };
            children[number as usize] = Child::Solved(code);
        }
        Ok(())
    }

    fn open(&self, bin: usize) -> Result<&Searchable<K>> {
        let opened = self.slots[bin].segment.get_or_init(|| (self.sources.unpack)(self.own.start + bin));
        opened.as_ref().map_err(Clone::clone)
    }

    fn is_finished(&self, bin: usize) -> bool {
        self.sources.finished[self.own.start + bin]
    }

    /// Whether the segment is known to hold one layer alone.
    fn has_one_layer(&self, bin: usize) -> bool {
        self.firsts.get(bin + 1).is_some_and(|next| next.0 == self.firsts[bin].0)
    }

    #[cold]
    fn lost(&self, key: K) -> Error {
        self.sources.rules.broken(key, "a move leads here now but did not before, so the rules vary between calls")
    }
}
