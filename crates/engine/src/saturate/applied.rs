//! The results of operations on two diagrams, in one word each. It may forget, but is never wrong.
//!
//! The two ids are scrambled one to one. A slot holds as much of that as the result leaves room for, and its place in
//! the table tells the rest, and the operation.

use std::hint::select_unpredictable as select;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Release};

use hindsolve_tablebase::instructions::prefetch;

use super::cache::scaled;
use super::words::Words;

const WAYS: usize = 4;

pub(super) struct Applied {
    words: Words<AtomicU64>,
    buckets: usize,
    id_bits: u32,
}

impl Applied {
    /// For ids below `ids`.
    pub fn new(entries: usize, operations: usize, ids: usize) -> Option<Self> {
        let id_bits = ids.ilog2() + 1;
        // Keys that leave the same bits in a slot must lie further apart than operations move them.
        let buckets = (entries / WAYS).max((operations + 1) << (3 * id_bits).saturating_sub(64));
        Some(Self { words: Words::new(WAYS * (buckets + operations))?, buckets, id_bits })
    }

    pub fn results(&self) -> Results<'_> {
        Results { all: self.words.as_chunks().0, buckets: self.buckets, id_bits: self.id_bits }
    }
}

/// The table, in a form that a loop can keep in registers.
#[derive(Clone, Copy)]
pub(super) struct Results<'a> {
    all: &'a [[AtomicU64; WAYS]],
    buckets: usize,
    id_bits: u32,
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
        Slot { bucket, check: scrambled << self.id_bits }
    }

    /// The result, and whether it is there. An id is stored with 1 added, so that an empty slot matches nothing. A
    /// result that is used again moves to the front.
    #[inline(always)]
    pub fn get(self, slot: Slot) -> (u32, bool) {
        let (bucket, ids) = (&self.all[slot.bucket], (1 << self.id_bits) - 1);
        let words = bucket.each_ref().map(|word| word.load(Acquire));
        let way = (1..WAYS).fold(0, |found, way| select((words[way] ^ slot.check).wrapping_sub(1) < ids, way, found));
        bucket[way].store(words[0], Release);
        bucket[0].store(words[way], Release);
        let result = (words[way] ^ slot.check).wrapping_sub(1);
        (result as u32, result < ids)
    }

    /// The last result makes way.
    #[inline(always)]
    pub fn put(self, slot: Slot, result: u32) {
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
