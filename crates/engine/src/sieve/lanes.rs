//! The few operations on 512 bits at a time that the sieve is written in.

use hindsolve_tablebase::bits::word_at;
use hindsolve_tablebase::instructions::Compile;

/// The bytes in a vector.
pub(super) const BYTES: usize = 64;
/// The bits in a vector.
pub(super) const BITS: usize = BYTES * 8;

/// A set of vector instructions. Holding a value proves that the processor has them.
pub(super) trait Lanes: Copy {
    /// Eight little-endian words.
    type Vector: Copy;

    /// Runs `work` as a function of its own, compiled for these instructions. All that it calls must be inlined.
    fn run<T>(self, work: impl FnOnce() -> T) -> T;

    fn load(self, bytes: &[u8; BYTES]) -> Self::Vector;

    fn store(self, vector: Self::Vector, bytes: &mut [u8; BYTES]);

    fn or(self, first: Self::Vector, second: Self::Vector) -> Self::Vector;

    /// The bits from `shift` on, which is below 8.
    fn load_shifted(self, bytes: &[u8; BYTES + 1], shift: usize) -> Self::Vector;

    /// A bit for each word that has a clear bit.
    fn open_words(self, vector: Self::Vector) -> u8;

    /// Writes `first` plus the place of each set bit of `word`. The rest of `places` becomes garbage.
    #[inline(always)]
    fn places(self, mut word: u64, first: u16, places: &mut [u16; 64]) {
        for place in &mut places[..word.count_ones() as usize] {
            *place = first + word.trailing_zeros() as u16;
            word &= word - 1;
        }
    }

    /// Decodes Elias-Fano numbers from the `places` of their high bits, and their low bits from `first_low` on.
    /// There is one number for each place, and the places come in sixteens.
    #[inline(always)]
    fn join(self, places: &[u16], lows: &[u8], first_low: usize, width: u32, numbers: &mut [u32]) {
        for (index, (&place, number)) in places.iter().zip(numbers).enumerate() {
            let bit = first_low + index * width as usize;
            let low = (word_at(lows, bit / 8) >> (bit % 8)) as u32 & ((1 << width) - 1);
            *number = u32::from(place).wrapping_sub(index as u32) << width | low;
        }
    }

    /// Turns each of `bits`, plus `first`, into the offset of its byte, and gives its mask there.
    #[inline(always)]
    fn split(self, bits: &mut [u32; 16], first: u32, masks: &mut [u8; 16]) {
        for (bit, mask) in bits.iter_mut().zip(masks) {
            let moved = bit.wrapping_add(first);
            (*bit, *mask) = (moved / 8, 1 << (moved % 8));
        }
    }
}

/// Plain words, which the compiler turns into whatever vectors it may use.
#[derive(Clone, Copy)]
pub(super) struct Words<C>(pub C);

impl<C: Compile> Lanes for Words<C> {
    type Vector = [u64; 8];

    #[inline(always)]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        self.0.run(work)
    }

    #[inline(always)]
    fn load(self, bytes: &[u8; BYTES]) -> [u64; 8] {
        each_word(|word| word_at(bytes, word * 8))
    }

    #[inline(always)]
    fn store(self, vector: [u64; 8], bytes: &mut [u8; BYTES]) {
        for (bytes, word) in bytes.as_chunks_mut().0.iter_mut().zip(vector) {
            *bytes = word.to_le_bytes();
        }
    }

    #[inline(always)]
    fn or(self, first: [u64; 8], second: [u64; 8]) -> [u64; 8] {
        each_word(|word| first[word] | second[word])
    }

    #[inline(always)]
    fn load_shifted(self, bytes: &[u8; BYTES + 1], shift: usize) -> [u64; 8] {
        each_word(|word| word_at(bytes, word * 8) >> shift | word_at(bytes, word * 8 + 1) << (8 - shift))
    }

    #[inline(always)]
    fn open_words(self, vector: [u64; 8]) -> u8 {
        (0..8).fold(0, |open, word| open | u8::from(vector[word] != u64::MAX) << word)
    }
}

#[inline(always)]
fn each_word(word: impl Fn(usize) -> u64) -> [u64; 8] {
    [word(0), word(1), word(2), word(3), word(4), word(5), word(6), word(7)]
}
