//! Numbering distinct keys in the order in which they are first seen.

use std::hint::black_box;

use hindsolve_tablebase::diagram::Node;

use super::buffer::{Allowance, Buffer, Result};
use super::words::WORD_BYTES;

const EMPTY: u32 = u32::MAX;
/// Slots for each key that may come. A sparse table seldom collides, and a collision is a mispredicted branch.
const SPARSENESS: usize = 4;
/// Past this many slots a table has left the cache, and is better kept dense.
const MOST_SPARSE_SLOTS: usize = 1 << 16;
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
    /// A hash whose high bits are good.
    fn hash(&self) -> u64;
    fn is(&self, other: &Self) -> bool;
}

#[inline(always)]
fn mix(low: u64, high: u64) -> u64 {
    let product = u128::from(low ^ ODD[0]) * u128::from(high ^ ODD[1]);
    product as u64 ^ (product >> 64) as u64
}

impl Key for Node {
    #[inline(always)]
    fn hash(&self) -> u64 {
        (u64::from(self[0]) | u64::from(self[1]) << 32).wrapping_mul(ODD[0])
    }

    #[inline(always)]
    fn is(&self, other: &Self) -> bool {
        self == other
    }
}

impl Key for u128 {
    #[inline(always)]
    fn hash(&self) -> u64 {
        mix(*self as u64, (self >> 64) as u64).wrapping_mul(ODD[0])
    }

    #[inline(always)]
    fn is(&self, other: &Self) -> bool {
        self == other
    }
}

impl<const BYTES: usize> Key for [u8; BYTES] {
    #[inline(always)]
    fn hash(&self) -> u64 {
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
        hash.wrapping_mul(ODD[0])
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
pub(super) struct Interner<'a, K> {
    slots: &'a mut [u32],
    shift: u32,
    keys: &'a mut [K],
    length: u32,
}

impl<'a, K: Key> Interner<'a, K> {
    /// An empty table, which may be given as many keys as `keys` has room for.
    pub fn new(slots: &'a mut Buffer<u32>, keys: &'a mut [K], allowance: &mut Allowance) -> Result<Self> {
        let wanted = (SPARSENESS * keys.len()).min(MOST_SPARSE_SLOTS).max(keys.len() * 3 / 2 + 2);
        let slots = slots.room(wanted.next_power_of_two(), allowance)?;
        slots.fill(EMPTY);
        Ok(Self { shift: u64::BITS - slots.len().ilog2(), slots, keys, length: 0 })
    }

    /// The key's place in the list.
    #[inline(always)]
    pub fn place(&mut self, key: &K) -> u32 {
        *self.trial() = *key;
        self.find(key.hash(), |keys, place, _| keys[place].is(key))
    }

    /// Where to build a key for [`Interner::place_trial`].
    #[inline(always)]
    pub fn trial(&mut self) -> &mut K {
        &mut self.keys[self.length as usize]
    }

    /// The place of the key that has been built.
    #[inline(always)]
    pub fn place_trial(&mut self) -> u32 {
        let hash = self.trial().hash();
        self.find(hash, |keys, place, trial| keys[place].is(&keys[trial]))
    }

    /// A key is appended first, on trial, and an empty slot leads to it there. New and old keys thus take the same path.
    #[inline(always)]
    fn find(&mut self, hash: u64, matches: impl Fn(&[K], usize, usize) -> bool) -> u32 {
        let mut slot = (hash >> self.shift) as usize;
        loop {
            let place = self.slots[slot].min(self.length);
            if matches(self.keys, place as usize, self.length as usize) {
                self.slots[slot] = place;
                self.length += u32::from(place == self.length);
                return place;
            }
            slot = (slot + 1) & (self.slots.len() - 1);
        }
    }

    /// How many distinct keys there have been.
    pub fn len(&self) -> usize {
        self.length as usize
    }
}
