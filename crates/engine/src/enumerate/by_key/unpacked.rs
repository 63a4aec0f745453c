//! A segment as plain arrays, and how to search it for many keys at once.

use std::hint::black_box;
use std::ops::Range;

use hindsolve_games::Layer;
use hindsolve_storage::{Result, Store};
use hindsolve_tablebase::enumerate::by_key::{Address, Extent, Reader};

use super::chunk::Chunk;
use super::expand::Word;
use crate::enumerate::space::{Buffer, Space};

/// The keys between two signposts: two cache lines of narrow ones.
const STRIDE: usize = 16;
/// How many searches go down side by side, so that their cache misses overlap.
const ABREAST: usize = 128;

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
    /// For each layer a tree: every [`STRIDE`]th key, then every [`STRIDE`]th of those, and so on.
    signposts: Buffer<K>,
    /// Where each layer's tree starts.
    trees: Vec<usize>,
}

impl<K: Word> Searchable<K> {
    pub fn new(segment: Unpacked<K>, space: &Space) -> Result<Self> {
        let (mut trees, mut length) = (Vec::new(), 0);
        for (_, keys) in segment.layers() {
            trees.push(length);
            length += tree_length(keys.len());
        }
        let mut signposts = space.zeroed(length)?;
        segment.layers().zip(&trees).for_each(|((_, keys), &start)| plant(keys, &mut signposts[start..]));
        Ok(Self { segment, signposts, trees })
    }

    /// Tells `found` where each of these keys of one layer is. The error is the first key that is not there.
    #[inline]
    pub fn find_all(&self, layer: Layer, wanted: &[(K, u32)], mut found: impl FnMut(u32, usize)) -> Result<(), K> {
        let layers = &self.segment.layers;
        let number = layers.binary_search_by_key(&layer, |entry| entry.0).map_err(|_| wanted[0].0)?;
        let range = &layers[number].1;
        let (keys, tree) = (&self.segment.keys[range.clone()], &self.signposts[self.trees[number]..]);
        let mut places = [0; ABREAST];
        for some in wanted.chunks(ABREAST) {
            descend(keys, tree, some, &mut places, true);
            for (&(key, tag), &at) in some.iter().zip(&places) {
                if keys[at as usize] != key {
                    return Err(key);
                }
                found(tag, range.start + at as usize);
            }
        }
        Ok(())
    }
}

fn tree_length(keys: usize) -> usize {
    if keys <= STRIDE { 0 } else { keys.div_ceil(STRIDE) + tree_length(keys.div_ceil(STRIDE)) }
}

fn plant<K: Word>(keys: &[K], tree: &mut [K]) {
    if keys.len() > STRIDE {
        let (posts, above) = tree.split_at_mut(keys.len().div_ceil(STRIDE));
        posts.iter_mut().zip(keys.iter().step_by(STRIDE)).for_each(|(post, key)| *post = *key);
        plant(posts, above);
    }
}

/// Finds for each wanted key the last of `keys` that is not past it. All go down one level before any goes further.
fn descend<K: Word>(keys: &[K], tree: &[K], wanted: &[(K, u32)], places: &mut [u32], is_bottom: bool) {
    let places = &mut places[..wanted.len()];
    if keys.len() <= STRIDE {
        let search = |key: K| keys.partition_point(|&other| other <= key).saturating_sub(1) as u32;
        return places.iter_mut().zip(wanted).for_each(|(at, &(key, _))| *at = search(key));
    }
    let (posts, above) = tree.split_at(keys.len().div_ceil(STRIDE));
    descend(posts, above, wanted, places, false);
    let start = |post: u32| (post as usize * STRIDE).min(keys.len() - STRIDE);
    if is_bottom {
        // Loads that nothing waits for fetch all the cache lines together.
        let touch = |&post: &u32| keys[start(post)].key().0 as u64 ^ keys[start(post) + STRIDE - 1].key().0 as u64;
        black_box(places.iter().map(touch).fold(0, |all, word| all ^ word));
    }
    for (place, &(key, _)) in places.iter_mut().zip(wanted) {
        let (first, mut at) = (start(*place), 0);
        let window = &keys[first..first + STRIDE];
        for half in [8, 4, 2, 1] {
            at += half * usize::from(window[at + half] <= key);
        }
        *place = (first + at) as u32;
    }
}
