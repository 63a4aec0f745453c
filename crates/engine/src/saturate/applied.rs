//! The results of operations on two diagrams, in one word each. It may forget.
//!
//! The two ids are scrambled one to one. A slot holds as much of that as the result leaves room for, and its place in
//! the table tells the rest, and the operation. Ids of very many bits would need too many places for that, so their
//! results take two words, as in [`cache`].

use std::hint::select_unpredictable as select;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Release};

use hindsolve_tablebase::instructions::prefetch;

use super::cache::{self, scaled};
use super::words::Words;

const WAYS: usize = 4;

pub(super) struct Applied {
    words: Words<AtomicU64>,
    buckets: usize,
    id_bits: u32,
    is_wide: bool,
}

impl Applied {
    /// For ids below `ids`.
    pub fn new(entries: usize, operations: usize, ids: usize) -> Option<Self> {
        let id_bits = ids.ilog2() + 1;
        // Keys that leave the same bits in a slot must lie further apart than operations move them.
        let needed = (operations + 1) << (3 * id_bits).saturating_sub(64);
        let is_wide = needed > (ids / WAYS).max(operations + 1);
        let buckets = (entries / WAYS).max(if is_wide { 1 } else { needed });
        Some(Self { words: Words::new(WAYS * (buckets + operations))?, buckets, id_bits, is_wide })
    }

    pub fn results(&self) -> Results<'_> {
        Results { all: self.words.as_chunks().0, buckets: self.buckets, id_bits: self.id_bits, is_wide: self.is_wide }
    }
}

/// The table, in a form that a loop can keep in registers.
#[derive(Clone, Copy)]
pub(super) struct Results<'a> {
    all: &'a [[AtomicU64; WAYS]],
    buckets: usize,
    id_bits: u32,
    is_wide: bool,
}

/// Where one result is, or would be.
#[derive(Clone, Copy, Default)]
pub(super) struct Slot {
    bucket: usize,
    check: u64,
}

impl Results<'_> {
    /// It starts to fetch the slot too.
    #[inline(always)]
    pub fn slot(self, operation: u32, one: u32, other: u32) -> Slot {
        let scrambled = (u64::from(one) << self.id_bits | u64::from(one ^ other)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let bucket = scaled(scrambled << (64 - 2 * self.id_bits), self.buckets) + operation as usize;
        prefetch(&self.all[bucket]);
        Slot { bucket, check: scrambled << if self.is_wide { 0 } else { self.id_bits } }
    }

    /// The result, and whether it is there. An id is stored with 1 added, so that an empty slot matches nothing. A
    /// result that is used again moves to the front.
    #[inline(always)]
    pub fn get(self, slot: Slot) -> (u32, bool) {
        if self.is_wide {
            let found = cache::get(self.pairs(slot), slot.check);
            return (found.map_or(0, |found| !found as u32), found.is_some());
        }
        let (bucket, ids) = (&self.all[slot.bucket], (1 << self.id_bits) - 1);
        let words = bucket.each_ref().map(|word| word.load(Acquire));
        let way = (1..WAYS).fold(0, |found, way| select((words[way] ^ slot.check).wrapping_sub(1) < ids, way, found));
        bucket[way].store(words[0], Release);
        bucket[0].store(words[way], Release);
        let result = (words[way] ^ slot.check).wrapping_sub(1);
        (result as u32, result < ids)
    }

    #[inline(always)]
    fn pairs(&self, slot: Slot) -> &[[AtomicU64; 2]; WAYS / 2] {
        &self.all[slot.bucket].as_chunks().0.as_chunks().0[0]
    }

    /// The last result makes way.
    #[inline(always)]
    pub fn put(self, slot: Slot, result: u32) {
        if self.is_wide {
            return cache::put(self.pairs(slot), slot.check, !u64::from(result));
        }
        let bucket = &self.all[slot.bucket];
        (1..WAYS).rev().for_each(|way| bucket[way].store(bucket[way - 1].load(Acquire), Release));
        bucket[0].store(slot.check | (u64::from(result) + 1), Release);
    }
}

impl Slot {
    /// The same for the same operation on the same diagrams, and else not.
    #[inline(always)]
    pub fn is(self, other: Self) -> bool {
        (self.bucket == other.bucket) & (self.check == other.check)
    }

    /// Some well-mixed bits.
    #[inline(always)]
    pub fn hash(self) -> usize {
        self.bucket
    }
}

#[cfg(test)]
mod tests {
    use super::cache::mix;
    use super::*;

    #[test]
    fn results_are_right_and_keep_to_their_memory_for_ids_of_any_width() {
        let mut random = fastrand::Rng::with_seed(0);
        for (ids, operations) in [(1_usize << 10, 400), (1 << 22, 7), (3 << 26, 400), ((1 << 31) - 1, 100_000)] {
            let table = Applied::new(1 << 10, operations, ids).unwrap();
            assert!(table.words.len() <= ids + 2 * WAYS * (operations + 1), "{ids}");
            let (results, mut found) = (table.results(), 0);
            let some: Vec<u32> = (0..20).map(|_| random.u32(..ids as u32)).collect();
            for _ in 0..20_000 {
                let (operation, [one, other]) = (random.u32(..3), [(); 2].map(|()| some[random.usize(..20)]));
                let slot = results.slot(operation, one, other);
                let result =
                    (mix(mix(u64::from(one) << 2 | u64::from(operation)) ^ u64::from(other)) >> 32) % ids as u64;
                match results.get(slot) {
                    (known, true) => {
                        assert_eq!(u64::from(known), result, "{ids}");
                        found += 1;
                    }
                    _ => results.put(slot, result as u32),
                }
            }
            assert!(found > 1000, "{ids}: {found}");
        }
    }
}
