//! The transposition table: bounds on the scores of positions that have been searched, shared by threads with no lock.
//!
//! It may forget a position, but never confuses two. A key of up to 64 bits is mixed reversibly, and one word holds all that
//! the place in the table does not tell. A longer key has two words more, and a version that shows a torn read.

mod memory;

use std::marker::PhantomData;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, fence};

pub(super) use self::memory::{Memory, Tables};
use crate::glance::bits::Bits;
use crate::instructions::prefetch;

/// Pascal Pons' score for the side to move: 0 for a draw, and further from 0 the sooner the game is won.
pub(super) type Score = i32;

const SCORE_BITS: u32 = 7;
/// An entry is the lower bound, the upper bound and five bits of effort. All zeros say nothing.
const ENTRY_BITS: u32 = 2 * SCORE_BITS + 5;
const ENTRY: u64 = (1 << ENTRY_BITS) - 1;
/// Set in a version while its slot is being written.
const BUSY: u64 = 1 << ENTRY_BITS;
const ODD: u64 = 0x9E37_79B9_7F4A_7C15;
/// Further from 0 than any score.
pub(super) const UNBOUNDED: Score = 1 << (SCORE_BITS - 1);

/// What a score is known to lie between, ends included.
#[derive(Clone, Copy)]
pub struct Bounds {
    pub lower: Score,
    pub upper: Score,
}

/// Each place has two slots: one for the position that took the most effort, and one for the latest.
pub struct Known<B> {
    words: Box<[AtomicU64]>,
    place_bits: u32,
    /// Mixes a key, and moves a short one to the top of the word.
    factor: u64,
    key: PhantomData<B>,
}

impl<B: Bits> Known<B> {
    const SLOT_WORDS: usize = if B::IS_WIDE { 3 } else { 1 };

    /// A table of up to `bytes`, or of the fewest places that tags allow, whose pages the system hands over as they are touched.
    pub fn new(bytes: usize, key_bits: u32) -> Self {
        let spare_bits = u64::BITS.saturating_sub(key_bits);
        let fewest = if B::IS_WIDE { 1 } else { ENTRY_BITS.saturating_sub(spare_bits) };
        let place_bits = (bytes / (2 * Self::SLOT_WORDS * size_of::<u64>())).ilog2().max(fewest);
        let words = bytemuck::zeroed_slice_box((2 * Self::SLOT_WORDS) << place_bits);
        Self { words, place_bits, factor: ODD << spare_bits, key: PhantomData }
    }

    /// Starts to fetch what [`Known::get`] reads.
    #[inline(always)]
    pub fn prefetch(&self, key: B) {
        prefetch(&self.slots(key).0[0][0]);
    }

    #[inline(always)]
    pub fn get(&self, key: B) -> Bounds {
        let ([first, second], tag) = self.slots(key);
        let entry = |slot| Some(Self::read(slot)).filter(|&(found, _)| found == tag).map_or(0, |(_, entry)| entry);
        let entry = entry(first).max(entry(second));
        let bound = |shift: u32| (entry >> shift) as Score & (2 * UNBOUNDED - 1);
        Bounds { lower: bound(0) - UNBOUNDED, upper: UNBOUNDED - bound(SCORE_BITS) }
    }

    /// `effort` is the number of positions that finding the bounds took.
    #[inline(always)]
    pub fn put(&self, key: B, bounds: Bounds, effort: u64) {
        let entry = (bounds.lower + UNBOUNDED) as u64
            | ((UNBOUNDED - bounds.upper) as u64) << SCORE_BITS
            | u64::from((effort | 1).ilog2().min(31)) << (2 * SCORE_BITS);
        let ([first, second], tag) = self.slots(key);
        let (kept_tag, kept) = Self::read(first);
        if kept_tag == tag {
            Self::write(first, tag, entry);
        } else if kept <= entry {
            Self::write(second, kept_tag, kept);
            Self::write(first, tag, entry);
        } else {
            Self::write(second, tag, entry);
        }
    }

    /// The slots of a key's place, and what tells it from the other keys there.
    #[inline(always)]
    fn slots(&self, key: B) -> ([&[AtomicU64]; 2], u128) {
        let key: u128 = key.into();
        let mixed = (key as u64 ^ ((key >> 64) as u64).wrapping_mul(ODD).rotate_left(32)).wrapping_mul(self.factor);
        let place = (mixed >> (u64::BITS - self.place_bits)) as usize;
        let slots = self.words[2 * Self::SLOT_WORDS * place..][..2 * Self::SLOT_WORDS].split_at(Self::SLOT_WORDS);
        (slots.into(), if B::IS_WIDE { key } else { (mixed << self.place_bits).into() })
    }

    /// A slot's tag and entry. One that is being written has an empty entry.
    #[inline(always)]
    fn read(slot: &[AtomicU64]) -> (u128, u64) {
        let word = slot[0].load(Acquire);
        if !B::IS_WIDE {
            return ((word & !ENTRY).into(), word & ENTRY);
        }
        let tag = u128::from(slot[1].load(Relaxed)) | u128::from(slot[2].load(Relaxed)) << 64;
        fence(Acquire);
        (tag, if word & BUSY == 0 && slot[0].load(Relaxed) == word { word & ENTRY } else { 0 })
    }

    /// Fills a slot, unless another thread is doing so.
    #[inline(always)]
    fn write(slot: &[AtomicU64], tag: u128, entry: u64) {
        if !B::IS_WIDE {
            return slot[0].store(tag as u64 | entry, Relaxed);
        }
        let before = slot[0].fetch_or(BUSY, Acquire);
        if before & BUSY == 0 {
            fence(Release);
            slot[1].store(tag as u64, Relaxed);
            slot[2].store((tag >> 64) as u64, Relaxed);
            slot[0].store((before & !ENTRY).wrapping_add(2 * BUSY) | entry, Release);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Threads fight over a few places, each key always with its own bounds.
    fn no_key_gets_another_keys_bounds<B: Bits>(key_bits: u32) {
        let known = Known::<B>::new(1 << 12, key_bits);
        let (mut random, mut keys) = (fastrand::Rng::with_seed(1), Vec::new());
        while keys.len() < 6 {
            let key = B::narrow(random.u128(..) >> (u128::BITS - key_bits));
            keys.extend(std::ptr::eq(known.slots(key).0[0], known.slots(B::NONE).0[0]).then_some(key));
        }
        let fight = |seed| {
            let mut random = fastrand::Rng::with_seed(seed);
            for _ in 0..200_000 {
                let [put, asked] = [(); 2].map(|()| random.i32(0..6));
                known.put(keys[put as usize], Bounds { lower: -put, upper: put }, random.u64(..64));
                let Bounds { lower, upper } = known.get(keys[asked as usize]);
                assert!([(-asked, asked), (-UNBOUNDED, UNBOUNDED)].contains(&(lower, upper)));
            }
        };
        std::thread::scope(|scope| (0..3).for_each(|seed| drop(scope.spawn(move || fight(seed)))));
        // A thread that is put to sleep in a write hides its slot, so only now must what is put be found.
        for (number, &key) in (0..).zip(&keys) {
            known.put(key, Bounds { lower: -number, upper: number }, 1);
            assert_eq!(known.get(key).upper, number);
        }
    }

    #[test]
    fn threads_never_confuse_keys_of_either_width() {
        no_key_gets_another_keys_bounds::<u64>(49);
        no_key_gets_another_keys_bounds::<u64>(64);
        no_key_gets_another_keys_bounds::<u128>(128);
    }

    #[test]
    fn a_place_and_a_tag_tell_every_bit_of_a_key() {
        for key_bits in 1..=u64::BITS {
            let known = Known::<u64>::new(1 << 12, key_bits);
            let stored = |key| (known.slots(key).0[0].as_ptr(), known.slots(key).1);
            for bit in 0..key_bits {
                assert_ne!(stored(1 << bit), stored(0));
                assert_eq!(stored(1 << bit).1 as u64 & ENTRY, 0, "the tag of a key of {key_bits} bits meets its entry");
            }
        }
    }
}
