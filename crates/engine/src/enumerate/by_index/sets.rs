//! Lists of sets of ranks.

use hindsolve_games::RankSet;
use hindsolve_storage::Result;
use rayon::prelude::*;

use super::passes::Pair;
use crate::enumerate::space::{Buffer, Space};

/// Sets with distinct words, in rising order.
pub(super) struct Sets(Buffer<[u64; 2]>);

impl Sets {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// The sets from the `first` on.
    pub fn from(&self, first: usize) -> impl Iterator<Item = RankSet> {
        self.0[first.min(self.len())..].iter().map(|&[word, bits]| RankSet { word, bits })
    }

    /// The sets from this word on.
    pub fn since_word(&self, word: u64) -> impl Iterator<Item = RankSet> {
        self.from(self.0.partition_point(|set| set[0] < word))
    }

    pub fn ranks(&self) -> u64 {
        self.0.iter().map(|set| u64::from(set[1].count_ones())).sum()
    }
}

/// Sets in any order, which become [`Sets`].
pub(super) struct Unsorted<'a> {
    space: &'a Space,
    sets: Buffer<[u64; 2]>,
    length: usize,
}

impl<'a> Unsorted<'a> {
    pub fn new(space: &'a Space) -> Result<Self> {
        Ok(Self { space, sets: space.zeroed(16)?, length: 0 })
    }

    /// An empty set is left out.
    #[inline]
    pub fn push(&mut self, RankSet { word, bits }: RankSet) -> Result<()> {
        if self.length == self.sets.len() {
            self.resize(4 * self.length)?;
        }
        self.sets[self.length] = [word, bits];
        self.length += usize::from(bits != 0);
        Ok(())
    }

    #[cold]
    fn resize(&mut self, room: usize) -> Result<()> {
        let mut sets = self.space.zeroed(room)?;
        sets[..self.length].copy_from_slice(&self.sets[..self.length]);
        self.sets = sets;
        Ok(())
    }

    pub fn into_sets(self) -> impl Iterator<Item = RankSet> {
        (0..self.length).map(move |at| RankSet { word: self.sets[at][0], bits: self.sets[at][1] })
    }

    /// It uses rayon.
    pub fn sorted(mut self) -> Result<Sets> {
        let (sets, mut last) = (&mut self.sets[..self.length], 0);
        sets.par_sort_unstable_by_key(|set| set[0]);
        for at in 1..sets.len() {
            let ([word, bits], is_new) = (sets[at], sets[at][0] != sets[last][0]);
            last += usize::from(is_new);
            sets[last] = [word, if is_new { bits } else { bits | sets[last][1] }];
        }
        self.length = self.length.min(last + 1);
        self.resize(self.length)?;
        Ok(Sets(self.sets))
    }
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
