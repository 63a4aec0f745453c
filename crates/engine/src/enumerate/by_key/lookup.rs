//! Finds the positions that moves lead to.
//!
//! A segment is unpacked into plain arrays when it is first needed. Parents are visited in order of key, so their
//! children fall in a few ascending streams, and arrays that have spilled to disk are read mostly in order.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};

use hindsolve_games::Layer;
use hindsolve_storage::{Result, Store};
use hindsolve_tablebase::enumerate::Code;
use hindsolve_tablebase::enumerate::by_key::{Address, Extent, Reader};

use super::chunk::Chunk;
use super::expand::Word;
use crate::control::lock;
use crate::enumerate::space::{Buffer, Space};

/// The keys between two signposts: a cache line or two.
const STRIDE: usize = 16;

/// One segment's positions.
pub(super) struct Unpacked<K> {
    keys: Buffer<K>,
    /// Empty until the segment is solved.
    codes: Buffer<u32>,
    /// Where each layer's keys are.
    layers: Vec<(Layer, Range<usize>)>,
}

impl<K: Word> Unpacked<K> {
    /// The keys with these numbers among a group's own.
    pub fn unsolved(chunks: &[Chunk<K>], numbers: Range<u64>, space: &Space) -> Result<Self> {
        let mut keys = space.zeroed((numbers.end - numbers.start) as usize)?;
        let (mut layers, mut unpacked, mut end) = (Vec::new(), Vec::new(), 0);
        for chunk in chunks {
            let start = end;
            end += chunk.count as u64;
            let (from, to) = (start.max(numbers.start), end.min(numbers.end));
            if from < to {
                chunk.unpack(&mut unpacked)?;
                let here = (from - numbers.start) as usize..(to - numbers.start) as usize;
                keys[here.clone()].copy_from_slice(&unpacked[(from - start) as usize..(to - start) as usize]);
                extend(&mut layers, chunk.layer, here);
            }
        }
        Ok(Self { keys, codes: space.zeroed(0)?, layers })
    }

    pub fn solved(store: &Store, extent: &Extent, space: &Space) -> Result<Self> {
        let count = extent.count() as usize;
        let (mut keys, mut codes, mut layers) = (space.zeroed(count)?, space.zeroed(count)?, Vec::new());
        let (key_slots, code_slots, mut at): (&mut [K], &mut [u32], _) = (&mut keys, &mut codes, 0);
        Reader::open(store, extent)?.for_each(|address, code| {
            (key_slots[at], code_slots[at]) = (K::from_key(address.key), code.0);
            extend(&mut layers, address.layer, at..at + 1);
            at += 1;
        })?;
        Ok(Self { keys, codes, layers })
    }

    pub fn len(&self) -> usize {
        self.keys.len()
    }

    pub fn codes(&self) -> &[u32] {
        &self.codes
    }

    /// Each layer, with its keys.
    pub fn layers(&self) -> impl Iterator<Item = (Layer, &[K])> + Clone {
        let keys = &*self.keys;
        self.layers.iter().map(move |(layer, range)| (*layer, &keys[range.clone()]))
    }

    pub fn addresses(&self) -> impl Iterator<Item = Address> + Clone {
        self.layers().flat_map(|(layer, keys)| keys.iter().map(move |key| Address { layer, key: key.key() }))
    }
}

#[inline]
fn extend(layers: &mut Vec<(Layer, Range<usize>)>, layer: Layer, more: Range<usize>) {
    match layers.last_mut() {
        Some((last, range)) if *last == layer => range.end = more.end,
        _ => layers.push((layer, more)),
    }
}

/// An unpacked segment that can be searched.
pub(super) struct Searchable<K> {
    pub segment: Unpacked<K>,
    /// Every [`STRIDE`]th key.
    signposts: Buffer<K>,
}

/// How many searches go side by side, so that their cache misses overlap.
const ABREAST: usize = 8;

impl<K: Word> Searchable<K> {
    pub fn new(segment: Unpacked<K>, space: &Space) -> Result<Self> {
        let mut signposts = space.zeroed(segment.len().div_ceil(STRIDE))?;
        signposts.iter_mut().zip(segment.keys.iter().step_by(STRIDE)).for_each(|(post, key)| *post = *key);
        Ok(Self { segment, signposts })
    }

    /// Tells `found` where each of these keys of one layer is. The error is the first key that is not there.
    fn find_all<T: Copy>(&self, layer: Layer, wanted: &[(K, T)], mut found: impl FnMut(T, usize)) -> Result<(), K> {
        let layers = &self.segment.layers;
        let range = &layers[layers.binary_search_by_key(&layer, |entry| entry.0).map_err(|_| wanted[0].0)?].1;
        let keys = &self.segment.keys[range.clone()];
        // The signposts that stand inside the layer, after its first key.
        let first_post = range.start / STRIDE + 1;
        let posts = self.signposts.get(first_post..range.end.div_ceil(STRIDE)).unwrap_or_default();
        let window = keys.len().min(STRIDE);
        for some in wanted.chunks(ABREAST) {
            let sought: [K; ABREAST] = std::array::from_fn(|lane| some[lane.min(some.len() - 1)].0);
            let mut at = [0; ABREAST];
            if !posts.is_empty() {
                narrow(posts, posts.len(), &sought, &mut at);
                for (at, key) in at.iter_mut().zip(&sought) {
                    let start = if posts[*at] <= *key { (first_post + *at) * STRIDE - range.start } else { 0 };
                    *at = start.min(keys.len() - window);
                }
            }
            narrow(keys, window, &sought, &mut at);
            for (&(key, tag), at) in some.iter().zip(at) {
                if keys[at] != key {
                    return Err(key);
                }
                found(tag, range.start + at);
            }
        }
        Ok(())
    }
}

/// Moves each of `at` to the last of the `length` keys from there on that is not past the one sought.
#[inline(always)]
fn narrow<K: Word>(keys: &[K], mut length: usize, sought: &[K; ABREAST], at: &mut [usize; ABREAST]) {
    while length > 1 {
        let half = length / 2;
        for (at, key) in at.iter_mut().zip(sought) {
            *at = std::hint::select_unpredictable(keys[*at + half] <= *key, *at + half, *at);
        }
        length -= half;
    }
}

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

/// One task's view of its own group and of the segments that the group's moves reach.
pub(super) struct Finder<'a, K> {
    extents: &'a [Extent],
    firsts: Vec<(Layer, K)>,
    /// The number of the first segment in the contents, and how many of them are the group's own.
    base: usize,
    own: usize,
    slots: Vec<Arc<Slot<K>>>,
    unpack: &'a dyn Fn(usize) -> Result<Searchable<K>>,
    /// The children of a batch that fall in each segment, with their numbers in the batch.
    bins: Vec<Vec<(K, u32)>>,
}

impl<'a, K: Word> Finder<'a, K> {
    /// `own` and `end` are places in `contents`, and so is what `unpack` is given.
    pub fn new(
        cache: &SegmentCache<K>,
        contents: &'a [Extent],
        own: Range<usize>,
        end: usize,
        unpack: &'a dyn Fn(usize) -> Result<Searchable<K>>,
    ) -> Self {
        let extents = &contents[own.start..end];
        let firsts = extents.iter().map(|extent| (extent.first.layer, K::from_key(extent.first.key))).collect();
        let (slots, bins) = (cache.keep_only(own.start..end, own.end), vec![Vec::new(); extents.len()]);
        Self { extents, firsts, base: own.start, own: own.len(), slots, unpack, bins }
    }

    /// Replaces `children` with those that have these keys and layers. `lost` makes the error for one that is missing.
    pub fn find(
        &mut self,
        keys: &[K],
        layers: &[Layer],
        children: &mut Vec<Child>,
        lost: impl Fn(K) -> hindsolve_storage::Error,
    ) -> Result<()> {
        children.clear();
        children.resize(keys.len(), Child::Inside(0));
        let mut touched = Vec::new();
        let (mut current, mut span) = (None, 0..0);
        for ((&key, &layer), number) in keys.iter().zip(layers).zip(0..) {
            if current != Some(layer) {
                current = Some(layer);
                span = self.firsts.partition_point(|first| first.0 < layer)
                    ..self.firsts.partition_point(|first| first.0 <= layer);
            }
            let after = span.start + self.firsts[span.clone()].partition_point(|first| first.1 <= key);
            let segment = after.checked_sub(1).ok_or_else(|| lost(key))?;
            if self.bins[segment].is_empty() {
                touched.push(segment);
            }
            self.bins[segment].push((key, number));
        }
        let open = |segment: usize| self.slots[segment].segment.get_or_init(|| (self.unpack)(self.base + segment));
        // Tasks that start together want the same segments. Each unpacks what no other has begun, and only then waits.
        for &segment in touched.iter().filter(|&&segment| !self.slots[segment].claimed.swap(true, Relaxed)) {
            open(segment);
        }
        for segment in touched {
            let mut bin = std::mem::take(&mut self.bins[segment]);
            let searchable = open(segment).as_ref().map_err(Clone::clone)?;
            let layer = |child: &(K, u32)| layers[child.1 as usize];
            if searchable.segment.layers.len() > 1 {
                bin.sort_by_key(layer);
            }
            let (codes, before) = (searchable.segment.codes(), self.extents[segment].numbers.start);
            let before = before - self.extents[0].numbers.start;
            for run in bin.chunk_by(|left, right| layer(left) == layer(right)) {
                let found = |number: u32, at: usize| {
                    children[number as usize] = if segment < self.own {
                        Child::Inside((before + at as u64) as u32)
                    } else {
                        Child::Solved(Code(codes[at]))
                    };
                };
                searchable.find_all(layer(&run[0]), run, found).map_err(&lost)?;
            }
        }
        Ok(())
    }
}
