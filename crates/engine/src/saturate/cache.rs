//! A table of results that threads share with no lock, and that may forget.
//!
//! An entry is two words. The first is the key, mixed with the second, so that halves of two entries pass for one no
//! more often than two 64-bit hashes collide, and only when two threads meet in one slot.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use hindsolve_tablebase::instructions::prefetch;

use super::words::Words;

pub(super) const ENTRY_BYTES: usize = 16;
const WAYS: usize = 4;

/// Maps a kind and a key to a value that is not 0. Each key has a few slots, in one line of memory.
///
/// The kind is not stored: it is how far the slots lie from the key's hash, so there are more buckets than kinds.
pub(super) struct Cache {
    words: Words<AtomicU64>,
    buckets: usize,
}

#[inline(always)]
pub(super) fn mix(word: u64) -> u64 {
    (word ^ word >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// A number below `length`, by the hash's high bits.
#[inline(always)]
pub(super) fn scaled(hash: u64, length: usize) -> usize {
    ((u128::from(hash) * length as u128) >> 64) as usize
}

impl Cache {
    pub fn new(entries: usize, kinds: usize) -> Option<Self> {
        let buckets = (entries / WAYS).max(kinds).max(1);
        Some(Self { words: Words::new(2 * WAYS * (buckets + kinds))?, buckets })
    }

    #[inline(always)]
    pub fn bucket(&self, kind: u32, key: u64) -> &[[AtomicU64; 2]; WAYS] {
        &self.words.as_chunks().0.as_chunks().0[scaled(mix(key), self.buckets) + kind as usize]
    }

    /// Every entry, as its kind, key and value.
    pub fn entries(&self) -> impl Iterator<Item = (u32, u64, u64)> {
        self.words.as_chunks().0.iter().enumerate().filter_map(|(slot, entry)| {
            let (key, value) = read(entry);
            let kind = (slot / WAYS).checked_sub(scaled(mix(key), self.buckets))?;
            let kinds = self.words.len() / (2 * WAYS) - self.buckets;
            (value != 0 && kind < kinds).then_some((kind as u32, key, value))
        })
    }
}

#[inline(always)]
fn read([mixed, value]: &[AtomicU64; 2]) -> (u64, u64) {
    let value = value.load(Acquire);
    (mixed.load(Relaxed) ^ mix(value), value)
}

#[inline(always)]
pub(super) fn touch(bucket: &[[AtomicU64; 2]]) {
    prefetch(&bucket[0]);
}

#[inline(always)]
pub(super) fn get(bucket: &[[AtomicU64; 2]; WAYS], key: u64) -> Option<u64> {
    bucket.iter().map(read).find(|&(known, value)| known == key && value != 0).map(|entry| entry.1)
}

#[inline(always)]
pub(super) fn put(bucket: &[[AtomicU64; 2]; WAYS], key: u64, value: u64) {
    let free = bucket.iter().find(|entry| entry[1].load(Relaxed) == 0);
    let [mixed, stored] = free.unwrap_or(&bucket[(mix(key) >> 20) as usize % WAYS]);
    mixed.store(key ^ mix(value), Relaxed);
    stored.store(value, Release);
}
