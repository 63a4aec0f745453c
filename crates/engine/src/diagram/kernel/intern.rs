//! Numbering distinct keys in the order in which they are first seen.

use std::hint::{black_box, select_unpredictable as select};

use hindsolve_tablebase::instructions::prefetch;

use super::buffer::{Allowance, Buffer, Result};

/// The longest key: a truth table that fills a vector.
pub(super) type Word = [u8; WORD_BYTES];
pub(super) const WORD_BYTES: usize = 64;
/// Short runs of each kind of work overlap better in the processor than one long body.
pub(super) const RUN: usize = 128;
const EMPTY: u32 = u32::MAX;
/// Slots for each key that may come. A sparse table seldom collides, and a collision is a mispredicted branch.
const SPARSENESS: usize = 4;
/// Past this many slots a table has left the cache, and is better kept dense.
const MOST_SPARSE_SLOTS: usize = 1 << 16;
/// A table of up to this many slots is near enough not to need fetching early.
const MOST_NEAR_SLOTS: usize = 1 << 14;
const ODD: [u64; 2] = [0x9E37_79B9_7F4A_7C15, 0xD6E8_FEB8_6659_FD93];
/// One for each word of the longest key.
const SALTS: [u64; WORD_BYTES / 8] = {
    let (mut salts, mut at) = ([ODD[1]; WORD_BYTES / 8], 1);
    while at < salts.len() {
        salts[at] = salts[at - 1].rotate_left(29).wrapping_mul(ODD[0]);
        at += 1;
    }
    salts
};

pub(super) trait Key: Copy {
    fn hash(&self) -> u32;
    fn is(&self, other: &Self) -> bool;
}

#[inline(always)]
fn mix(low: u64, high: u64) -> u64 {
    let product = u128::from(low ^ ODD[0]) * u128::from(high ^ ODD[1]);
    product as u64 ^ (product >> 64) as u64
}

/// It keeps to 32 bits, so that a vector hashes eight keys at once.
#[inline(always)]
pub(super) fn hash_of_fields(fields: &[u32]) -> u32 {
    let mut hash = 0_u32;
    for field in fields {
        hash = (hash ^ field).wrapping_mul(ODD[0] as u32);
        hash ^= hash >> 16;
    }
    hash = hash.wrapping_mul(ODD[1] as u32);
    hash ^ hash >> 16
}

impl<const FIELDS: usize> Key for [u32; FIELDS] {
    #[inline(always)]
    fn hash(&self) -> u32 {
        hash_of_fields(self)
    }

    #[inline(always)]
    fn is(&self, other: &Self) -> bool {
        self == other
    }
}

impl<const BYTES: usize> Key for [u8; BYTES] {
    #[inline(always)]
    fn hash(&self) -> u32 {
        let mut hash = 0_u64;
        if BYTES <= 8 {
            let mut word = [0; 8];
            word[..BYTES].copy_from_slice(self);
            hash = u64::from_le_bytes(word);
            hash ^= hash >> 31;
        }
        // Left to itself, the compiler picks a long key out of vector registers a byte at a time.
        let words = if BYTES > 16 { black_box(self) } else { self }.as_chunks::<8>().0;
        if BYTES <= 32 {
            for [low, high] in words.as_chunks::<2>().0 {
                hash = hash.rotate_left(23).wrapping_add(mix(u64::from_le_bytes(*low), u64::from_le_bytes(*high)));
            }
        } else {
            // A sum of products of halves, as in UMAC's NH, takes a few vector instructions.
            for (word, salt) in words.iter().zip(&SALTS) {
                let word = u64::from_le_bytes(*word) ^ salt;
                hash = hash.wrapping_add((word & u64::from(u32::MAX)) * (word >> 32));
            }
            hash ^= hash >> 31;
        }
        (hash.wrapping_mul(ODD[0]) >> 32) as u32
    }

    /// A plain comparison of long arrays would be a call.
    #[inline(always)]
    fn is(&self, other: &Self) -> bool {
        const AT_ONCE: usize = 32;
        if BYTES <= AT_ONCE {
            return self == other;
        }
        self.as_chunks::<AT_ONCE>().0.iter().zip(other.as_chunks::<AT_ONCE>().0).all(|(ours, theirs)| ours == theirs)
    }
}

/// A hash table that lists its distinct keys at the start of a slice.
///
/// The low bits of a key's hash pick its slot. The slot holds the key's place and, above that, the rest of the hash, so
/// a collision seldom reads a key.
pub(super) struct Interner<'a, K> {
    slots: &'a mut [u32],
    keys: &'a mut [K],
    length: u32,
}

impl<'a, K: Key> Interner<'a, K> {
    /// An empty table, which may be given as many keys as `keys` has room for.
    pub fn new(slots: &'a mut Buffer<u32>, keys: &'a mut [K], allowance: &mut Allowance) -> Result<Self> {
        let wanted = (SPARSENESS * keys.len()).min(MOST_SPARSE_SLOTS).max(keys.len() * 3 / 2 + 2);
        let slots = slots.room(wanted.next_power_of_two(), allowance)?;
        slots.fill(EMPTY);
        Ok(Self { slots, keys, length: 0 })
    }

    /// The key's place in the list.
    #[inline(always)]
    pub fn place(&mut self, key: &K) -> u32 {
        self.find(key, key.hash())
    }

    /// The places of a run of up to [`RUN`] keys.
    #[inline(always)]
    pub fn place_run(&mut self, keys: &[K], places: &mut [u32]) {
        for (hash, key) in places.iter_mut().zip(keys) {
            *hash = key.hash();
        }
        self.place_hashed(keys, places);
    }

    /// Turns the hashes of a run of keys into their places. All their slots are fetched before the first is needed.
    #[inline(always)]
    pub fn place_hashed(&mut self, keys: &[K], hashes: &mut [u32]) {
        // There are always slots. Saying so here spares the loops a bounds check.
        let Some(mask) = self.slots.len().checked_sub(1) else { return };
        if mask >= MOST_NEAR_SLOTS {
            hashes.iter().for_each(|&hash| prefetch(&self.slots[hash as usize & mask]));
        }
        for (place, key) in hashes.iter_mut().zip(keys) {
            *place = self.find(key, *place);
        }
    }

    /// A key is appended first, on trial, and an empty slot leads to it there. New and old keys thus take the same path.
    #[inline(always)]
    fn find(&mut self, key: &K, hash: u32) -> u32 {
        let mask = self.slots.len() - 1;
        let (mut slot, tag) = (hash as usize, hash & !(mask as u32));
        self.keys[self.length as usize] = *key;
        loop {
            slot &= mask;
            let held = self.slots[slot];
            let place = select(held == EMPTY, self.length, held ^ tag);
            if self.keys.get(place as usize).is_some_and(|held| held.is(key)) {
                self.slots[slot] = tag | place;
                self.length += u32::from(held == EMPTY);
                return place;
            }
            slot += 1;
        }
    }

    /// How many distinct keys there have been.
    pub fn len(&self) -> usize {
        self.length as usize
    }
}
