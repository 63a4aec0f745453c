//! The keys that moves inside the current layer have led to.
//!
//! Most such moves lead to a position that is known already, and a set drops them before they are sorted. Once it is
//! full it lets new keys through unrecorded, and merging must do its work.

use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use hindsolve_tablebase::instructions::prefetch;

use super::sort::Sorter;
use crate::control::lock;
use crate::enumerate::by_key::expand::Word;
use crate::enumerate::space::{Buffer, Space};

/// Shards let threads work side by side, and the set grow without holding two copies of itself.
const SHARD_BITS: u32 = 6;
const FIRST_SLOTS: usize = 32;
/// How many keys have their slots on the way from memory.
const AHEAD: usize = 16;

pub(super) struct Seen<K> {
    shards: Vec<Mutex<Shard<K>>>,
    space: Space,
    count: AtomicUsize,
    full: AtomicBool,
}

/// Open addressing, with linear probing.
struct Shard<K> {
    /// A power of two of them. The key 0 marks an empty one.
    slots: Option<Buffer<K>>,
    count: usize,
    has_zero: bool,
}

impl<K: Word> Seen<K> {
    pub fn new(folder: &Path, bytes: u64) -> Self {
        let shards = (0..1 << SHARD_BITS).map(|_| Mutex::new(Shard::EMPTY)).collect();
        Self { shards, space: Space::new(folder, bytes), count: AtomicUsize::new(0), full: AtomicBool::new(false) }
    }

    /// Moves the keys that it has not seen to the front, and gives those.
    pub fn keep_new<'a>(&self, keys: &'a mut [K], sorter: &mut Sorter<K>) -> &'a mut [K] {
        let ends = sorter.group(keys, self.shards.len(), |_, key| (key.hashed(0) >> (64 - SHARD_BITS)) as usize);
        let (mut start, mut kept) = (0, 0);
        for (shard, end) in self.shards.iter().zip(ends.iter().map(|&end| end as usize)) {
            if start < end {
                let (mut shard, own) = (lock(shard), &mut keys[start..end]);
                let records = !self.is_full() && shard.make_room(own.len(), &self.space);
                if !records {
                    self.full.store(true, Relaxed);
                }
                let new = shard.keep_new(own, records);
                keys.copy_within(start..start + new, kept);
                (start, kept) = (end, kept + new);
            }
        }
        self.count.fetch_add(kept, Relaxed);
        &mut keys[..kept]
    }

    /// How many keys it has let through.
    pub fn count(&self) -> usize {
        self.count.load(Relaxed)
    }

    pub fn is_full(&self) -> bool {
        self.full.load(Relaxed)
    }

    pub fn clear(&self) {
        self.full.store(false, Relaxed);
        if self.count.swap(0, Relaxed) > 0 {
            self.shards.iter().for_each(|shard| *lock(shard) = Shard::EMPTY);
        }
    }
}

impl<K: Word> Shard<K> {
    const EMPTY: Self = Self { slots: None, count: 0, has_zero: false };

    /// Grows, if it must and memory allows, so that so many more keys leave a fifth of the slots empty.
    fn make_room(&mut self, more: usize, space: &Space) -> bool {
        let (old, needed) = (self.slots.as_deref().unwrap_or_default(), (self.count + more) * 5 / 4 + 1);
        if needed <= old.len() {
            return true;
        }
        let Some(mut grown) = space.zeroed_in_memory(needed.next_power_of_two().max(FIRST_SLOTS)) else { return false };
        let slots = &mut grown[..];
        old.iter().filter(|&&key| key != K::zeroed()).for_each(|&key| slots[search(slots, key)] = key);
        self.slots = Some(grown);
        true
    }

    /// Moves the keys that it lacks to the front, and counts them. They are added if it `records`.
    fn keep_new(&mut self, keys: &mut [K], records: bool) -> usize {
        let Some(slots) = self.slots.as_deref_mut() else { return keys.len() };
        keys.iter().take(AHEAD).for_each(|&key| fetch(slots, key));
        let mut kept = 0;
        for at in 0..keys.len() {
            keys.get(at + AHEAD).inspect(|&&later| fetch(slots, later));
            let key = keys[at];
            keys[kept] = key;
            if key == K::zeroed() {
                kept += usize::from(!std::mem::replace(&mut self.has_zero, true));
                continue;
            }
            let slot = &mut slots[search(slots, key)];
            kept += usize::from(*slot != key);
            if records {
                *slot = key;
            }
        }
        self.count += if records { kept } else { 0 };
        kept
    }
}

/// It goes by the hash's leading bits, so a shard that grows is filled in order.
#[inline(always)]
fn home<K: Word>(slots: &[K], key: K) -> usize {
    ((u128::from(key.hashed(0) << SHARD_BITS) * slots.len() as u128) >> 64) as usize
}

/// A search often runs on into a second cache line.
#[inline(always)]
fn fetch<K: Word>(slots: &[K], key: K) {
    let at = home(slots, key);
    prefetch(&slots[at]);
    prefetch(&slots[(at + 6) & (slots.len() - 1)]);
}

/// The slot that holds a key, or else the empty one that would.
#[inline(always)]
fn search<K: Word>(slots: &[K], key: K) -> usize {
    let mut at = home(slots, key);
    while (slots[at] != key) & (slots[at] != K::zeroed()) {
        at = (at + 1) & (slots.len() - 1);
    }
    at
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn a_new_key_always_passes_and_an_old_one_only_when_the_set_is_full() {
        for bytes in [0, 40_000, 1 << 20] {
            let (seen, mut known) = (Seen::<u64>::new(&std::env::temp_dir(), bytes), HashSet::new());
            let (mut random, mut sorter) = (fastrand::Rng::with_seed(2), Sorter::default());
            for length in 0..300 {
                let mut keys: Vec<u64> = (0..length).map(|_| random.u64(..20_000) << 40).chain([0]).collect();
                let new: Vec<u64> = keys.iter().copied().filter(|&key| known.insert(key)).collect();
                let passed = seen.keep_new(&mut keys, &mut sorter);
                assert!(new.iter().all(|key| passed.contains(key)));
                assert!(seen.is_full() || passed.len() == new.len());
            }
            assert_eq!(seen.is_full(), bytes < 1 << 20);
        }
    }
}
