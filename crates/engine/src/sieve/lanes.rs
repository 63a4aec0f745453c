//! The few operations on 512 bits at a time that the sieve is written in.

use std::array::from_fn;

use hindsolve_tablebase::bits::word_at;
use hindsolve_tablebase::instructions::Compile;

/// The bytes in a vector.
pub(super) const BYTES: usize = 64;
/// The bits in a vector.
pub(super) const BITS: usize = BYTES * 8;

/// The places of each byte's set bits.
pub(super) static PLACES: [[u16; 8]; 256] = {
    let (mut places, mut byte) = ([[0; 8]; 256], 0usize);
    while byte < 256 {
        let (mut rest, mut count) = (byte, 0);
        while rest != 0 {
            places[byte][count] = rest.trailing_zeros() as u16;
            (rest, count) = (rest & (rest - 1), count + 1);
        }
        byte += 1;
    }
    places
};

/// The most numbers that are decoded at once.
pub(super) const BATCH: usize = 1024;

/// Some consecutive numbers of an Elias-Fano list, whose high bits are at the first `count` of [`Scratch::places`].
#[derive(Clone, Copy)]
pub(super) struct Batch<'a> {
    pub count: usize,
    pub lows: &'a [u8],
    /// The bit of `lows` at which the first number's start, and how many each has.
    pub first_low: usize,
    pub width: u32,
    /// What is added to each number.
    pub shift: isize,
}

/// Room to decode a [`Batch`] in.
#[repr(C, align(64))]
pub(super) struct Scratch {
    pub places: [u16; BATCH],
    pub numbers: [u32; BATCH],
    pub masks: [u8; BATCH],
}

impl Default for Scratch {
    fn default() -> Self {
        Self { places: [0; BATCH], numbers: [0; BATCH], masks: [0; BATCH] }
    }
}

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

    /// The first clear bit of one or two vectors, or at least their length if none is.
    #[inline(always)]
    fn first_clear<const N: usize>(self, vectors: [Self::Vector; N]) -> usize {
        let mut bytes = [[0; BYTES]; N];
        let mut open = 1u64 << (8 * N);
        for at in 0..N {
            self.store(vectors[at], &mut bytes[at]);
            open |= u64::from(self.open_words(vectors[at])) << (8 * at);
        }
        let word = open.trailing_zeros() as usize;
        // With no open word this reads the first, which is full, and its 64 counts as 0.
        word * 64 + word_at(bytes.as_flattened(), word % (8 * N) * 8).trailing_ones() as usize % 64
    }

    /// Writes `first` plus the place of each set bit of `word`. The rest of `places` becomes garbage.
    #[inline(always)]
    fn places(self, word: u64, first: u16, places: &mut [u16; 64]) {
        let mut count = 0;
        for (at, byte) in (0..).zip(word.to_le_bytes()) {
            let (start, mut eight) = (first + 8 * at, PLACES[usize::from(byte)]);
            eight.iter_mut().for_each(|place| *place += start);
            places[count..count + 8].copy_from_slice(&eight);
            count += byte.count_ones() as usize;
        }
    }

    /// Decodes Elias-Fano numbers from the `places` of their high bits, and their low bits from `first_low` on.
    /// There is one number for each place, and the places come in sixteens.
    #[inline(always)]
    fn join(self, places: &[u16], lows: &[u8], first_low: usize, width: u32, numbers: &mut [u32]) {
        // Eight numbers fill whole bytes, so the same offsets serve every eight.
        let bits: [u32; 8] = from_fn(|at| first_low as u32 % 8 + at as u32 * width);
        let eights = places.as_chunks::<8>().0.iter().zip(numbers.as_chunks_mut::<8>().0);
        for (eight, (places, numbers)) in eights.enumerate() {
            let mut spare = None;
            let window: &[u8; 36] = window(lows, first_low / 8 + eight * width as usize, &mut spare);
            let packed: [u32; 8] = from_fn(|at| {
                u32::from_le_bytes(*window[bits[at] as usize / 8 % 32..].first_chunk().expect("four bytes are left"))
            });
            for at in 0..8 {
                let bucket = u32::from(places[at]).wrapping_sub((8 * eight + at) as u32);
                numbers[at] = bucket << width | packed[at] >> (bits[at] % 8) & ((1 << width) - 1);
            }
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

    /// Inserts a batch's numbers into a set. Turning them into bytes and masks in loops of their own, which vectorise,
    /// leaves the scalar loop nothing to do but the store.
    #[inline(always)]
    fn insert(self, batch: Batch, scratch: &mut Scratch, set: &mut [u8]) {
        let Batch { count, lows, first_low, width, shift } = batch;
        let Scratch { places, numbers, masks } = scratch;
        self.join(&places[..count.next_multiple_of(16)], lows, first_low, width, numbers);
        let (first_byte, first_bit) = ((shift >> 3) as usize, shift as u32 % 8);
        let sixteens = numbers.as_chunks_mut::<16>().0.iter_mut().zip(masks.as_chunks_mut::<16>().0);
        for (numbers, masks) in sixteens.take(count.div_ceil(16)) {
            self.split(numbers, first_bit, masks);
        }
        let (bytes, masks) = (&numbers[..count], &masks[..count]);
        let (fours, rest) = bytes.as_chunks::<4>();
        for (bytes, masks) in fours.iter().zip(masks.as_chunks::<4>().0) {
            for at in 0..4 {
                set[first_byte.wrapping_add(bytes[at] as usize)] |= masks[at];
            }
        }
        for (&byte, mask) in rest.iter().zip(&masks[count / 4 * 4..]) {
            set[first_byte.wrapping_add(byte as usize)] |= mask;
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

/// The `N` bytes from `at`. If some are past the end, they are zeros in a copy that `spare` holds.
#[inline(always)]
pub(super) fn window<'a, const N: usize>(bytes: &'a [u8], at: usize, spare: &'a mut Option<[u8; N]>) -> &'a [u8; N] {
    #[cold]
    fn padded<const N: usize>(bytes: &[u8], at: usize) -> [u8; N] {
        from_fn(|more| bytes.get(at + more).copied().unwrap_or(0))
    }
    match bytes.get(at..at.wrapping_add(N)).and_then(<[u8]>::first_chunk) {
        Some(whole) => whole,
        None => spare.insert(padded(bytes, at)),
    }
}
