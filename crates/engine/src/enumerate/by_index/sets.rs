//! Lists of sets of ranks.

use std::mem::take;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use hindsolve_games::RankSet;
use hindsolve_storage::Result;
use rayon::prelude::*;

use super::passes::Pair;
use crate::enumerate::space::{Buffer, Space};

/// The words of a bitmap that a thread turns into sets at a time.
const RUN: usize = 1 << 12;

/// Sets with distinct words, in rising order.
pub(super) struct Sets {
    sets: Buffer<[u64; 2]>,
    ranks: u64,
}

impl Sets {
    pub fn len(&self) -> usize {
        self.sets.len()
    }

    /// The sets from the `first` on.
    pub fn from(&self, first: usize) -> impl Iterator<Item = RankSet> {
        self.sets[first.min(self.len())..].iter().map(|&[word, bits]| RankSet { word, bits })
    }

    /// The sets from this word on.
    pub fn since_word(&self, word: u64) -> impl Iterator<Item = RankSet> {
        self.from(self.sets.partition_point(|set| set[0] < word))
    }

    pub fn ranks(&self) -> u64 {
        self.ranks
    }
}

/// Ranks that many threads find in any order, and that become [`Sets`] with no sorting.
pub(super) struct Marks {
    bits: Buffer<u64>,
    /// A bit for each word of `bits` that has any.
    words: Buffer<u64>,
}

/// Adds to [`Marks`].
pub(super) struct Marker<'a> {
    bits: &'a [AtomicU64],
    words: &'a [AtomicU64],
}

impl Marks {
    pub fn new(space: &Space, words: usize) -> Result<Self> {
        Ok(Self { bits: space.zeroed(words)?, words: space.zeroed(words.div_ceil(64))? })
    }

    pub fn marker(&mut self) -> Marker<'_> {
        Marker { bits: shared(&mut self.bits), words: shared(&mut self.words) }
    }

    /// Takes all the marked ranks, and clears them in `bitmap` too. It uses rayon.
    pub fn take(&mut self, bitmap: &mut [u64], space: &Space) -> Result<Sets> {
        let count = |words: &[u64]| words.iter().map(|word| word.count_ones() as usize).sum();
        let counts: Vec<usize> = self.words.par_chunks(RUN / 64).with_min_len(64).map(count).collect();
        let mut sets = space.zeroed(counts.iter().sum())?;
        let mut unfilled = &mut *sets;
        let places = counts.iter().map(|&count| unfilled.split_off_mut(..count).expect("the counts add up"));
        let runs = self.words.chunks_mut(RUN / 64).zip(self.bits.chunks_mut(RUN).zip(bitmap.chunks_mut(RUN)));
        let runs: Vec<_> = places.zip(runs).enumerate().filter(|(_, (place, _))| !place.is_empty()).collect();
        let ranks = runs.into_par_iter().map(|(run, (place, (words, (bits, bitmap))))| {
            let marked = (0..).zip(words).flat_map(|(word, bits)| RankSet { word, bits: take(bits) }.ranks());
            let mut ranks = 0;
            for (at, set) in marked.map(|at| at as usize).zip(place) {
                *set = [(run * RUN + at) as u64, take(&mut bits[at])];
                bitmap[at] &= !set[1];
                ranks += u64::from(set[1].count_ones());
            }
            ranks
        });
        Ok(Sets { ranks: ranks.sum(), sets })
    }
}

impl Marker<'_> {
    /// Marks those of these ranks that `bitmap` holds.
    #[inline]
    pub fn mark(&self, set: RankSet, bitmap: &[u64]) {
        let (at, bits) = (set.word as usize, set.among(bitmap));
        // The load spares most repeats a locked write.
        if bits != 0 && bits & !self.bits[at].load(Relaxed) != 0 && self.bits[at].fetch_or(bits, Relaxed) == 0 {
            self.words[at / 64].fetch_or(1 << (at % 64), Relaxed);
        }
    }
}

#[allow(unsafe_code)]
fn shared(words: &mut [u64]) -> &[AtomicU64] {
    // SAFETY: the two types have the same size and values, and the borrow keeps every plain access out.
    let (unaligned, atomic, _) = unsafe { words.align_to_mut() };
    assert!(unaligned.is_empty(), "an allocator aligns to eight bytes");
    atomic
}

/// Unites the bits of pairs that have the same key, as far as a small table of the latest keys allows.
pub(super) struct Merger {
    latest: Vec<Pair>,
    shift: u32,
    older: Vec<Pair>,
}

impl Merger {
    pub fn with_room(pairs: usize) -> Self {
        let slots = pairs.max(2).next_power_of_two();
        Self { latest: vec![Pair(0, 0); slots], shift: 64 - slots.ilog2(), older: Vec::new() }
    }

    #[inline]
    pub fn add(&mut self, key: u64, bits: u64) {
        if bits == 0 {
            return;
        }
        let slot = &mut self.latest[(key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> self.shift) as usize];
        if slot.0 != key && slot.1 != 0 {
            self.older.push(std::mem::replace(slot, Pair(key, 0)));
        }
        *slot = Pair(key, slot.1 | bits);
    }

    pub fn finish(mut self) -> Vec<Pair> {
        let mut used = 0;
        for at in 0..self.latest.len() {
            self.latest[used] = self.latest[at];
            used += usize::from(self.latest[at].1 != 0);
        }
        self.older.extend(&self.latest[..used]);
        self.older
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn marks_from_many_threads_become_ordered_sets_and_leave_none_behind() {
        let (space, mut random) = (Space::new(&std::env::temp_dir(), 1 << 20), fastrand::Rng::with_seed(1));
        for words in [1, 63, RUN, 3 * RUN + 65] {
            let mut marks = Marks::new(&space, words).unwrap();
            let mut bitmap: Vec<u64> = (0..words).map(|_| random.u64(..)).collect();
            for count in [2 * words, 0, 5] {
                let mut draw = || RankSet { word: random.u64(..words as u64), bits: random.u64(..) & random.u64(..) };
                let (found, marker): (Vec<_>, _) = ((0..count).map(|_| draw()).collect(), marks.marker());
                found.par_iter().for_each(|&set| marker.mark(set, &bitmap));
                let (mut expected, mut left) = (BTreeMap::new(), bitmap.clone());
                for set in found.iter().filter(|set| set.among(&bitmap) != 0) {
                    *expected.entry(set.word).or_insert(0) |= set.among(&bitmap);
                    left[set.word as usize] &= !set.bits;
                }
                let sets = marks.take(&mut bitmap, &space).unwrap();
                assert_eq!(sets.ranks(), expected.values().map(|bits: &u64| u64::from(bits.count_ones())).sum::<u64>());
                assert!(sets.from(0).map(|set| (set.word, set.bits)).eq(expected) && bitmap == left);
            }
        }
    }
}
