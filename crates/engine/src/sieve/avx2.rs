//! The sieve's lanes in AVX2: two registers each.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::hint::select_unpredictable;

use hindsolve_tablebase::instructions::{Avx2, Compile};

use super::lanes::{BATCH, BYTES, Batch, Lanes, PLACES, Scratch, Words, window};

impl Lanes for Avx2 {
    type Vector = [__m256i; 2];

    #[inline(always)]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        Compile::run(self, work)
    }

    #[inline(always)]
    fn load(self, bytes: &[u8; BYTES]) -> Self::Vector {
        // SAFETY: `self` proves the instructions, and the array is two registers long.
        unsafe { [_mm256_loadu_si256(bytes.as_ptr().cast()), _mm256_loadu_si256(bytes.as_ptr().add(32).cast())] }
    }

    #[inline(always)]
    fn store(self, [low, high]: Self::Vector, bytes: &mut [u8; BYTES]) {
        // SAFETY: `self` proves the instructions, and the array is two registers long.
        unsafe {
            _mm256_storeu_si256(bytes.as_mut_ptr().cast(), low);
            _mm256_storeu_si256(bytes.as_mut_ptr().add(32).cast(), high);
        }
    }

    #[inline(always)]
    fn or(self, first: Self::Vector, second: Self::Vector) -> Self::Vector {
        // SAFETY: `self` proves the instructions.
        unsafe { [_mm256_or_si256(first[0], second[0]), _mm256_or_si256(first[1], second[1])] }
    }

    #[inline(always)]
    fn load_shifted(self, bytes: &[u8; BYTES + 1], shift: usize) -> Self::Vector {
        let low = self.load(bytes.first_chunk().expect("it is longer"));
        let high = self.load(bytes.last_chunk().expect("it is longer"));
        // SAFETY: `self` proves the instructions.
        unsafe {
            let (down, up) = (_mm256_set1_epi64x(shift as i64), _mm256_set1_epi64x(8 - shift as i64));
            self.or(
                [_mm256_srlv_epi64(low[0], down), _mm256_srlv_epi64(low[1], down)],
                [_mm256_sllv_epi64(high[0], up), _mm256_sllv_epi64(high[1], up)],
            )
        }
    }

    #[inline(always)]
    fn open_words(self, [low, high]: Self::Vector) -> u8 {
        // SAFETY: `self` proves the instructions.
        unsafe {
            let ones = _mm256_set1_epi64x(-1);
            let low = _mm256_movemask_pd(_mm256_castsi256_pd(_mm256_cmpeq_epi64(low, ones)));
            let high = _mm256_movemask_pd(_mm256_castsi256_pd(_mm256_cmpeq_epi64(high, ones)));
            !(low | high << 4) as u8
        }
    }

    /// This compares bytes, since the compiler joins the masks of words with shuffles that take twice as long.
    #[inline(always)]
    fn first_clear<const N: usize>(self, vectors: [Self::Vector; N]) -> usize {
        let mut bytes = [[0; BYTES]; N];
        let mut first = 0;
        for at in (0..N).rev() {
            self.store(vectors[at], &mut bytes[at]);
            // SAFETY: `self` proves the instructions.
            let [low, high] = unsafe {
                let (ones, [low, high]) = (_mm256_set1_epi8(-1), vectors[at]);
                [
                    _mm256_movemask_epi8(_mm256_cmpeq_epi8(low, ones)),
                    _mm256_movemask_epi8(_mm256_cmpeq_epi8(high, ones)),
                ]
            };
            let full = u64::from(low as u32) | u64::from(high as u32) << 32;
            first =
                select_unpredictable(full == u64::MAX && at + 1 < N, first, at * BYTES + full.trailing_ones() as usize);
        }
        first * 8 + u32::from(bytes.as_flattened()[first % (N * BYTES)]).trailing_ones() as usize
    }

    #[inline(always)]
    fn places(self, word: u64, first: u16, places: &mut [u16; 64]) {
        // SAFETY: `self` proves the instructions. No more than 56 places come before the last eight.
        unsafe {
            let (mut start, mut to) = (_mm_set1_epi16(first as i16), places.as_mut_ptr());
            for byte in word.to_le_bytes() {
                let eight = _mm_loadu_si128(PLACES[usize::from(byte)].as_ptr().cast());
                _mm_storeu_si128(to.cast(), _mm_add_epi16(eight, start));
                (start, to) = (_mm_add_epi16(start, _mm_set1_epi16(8)), to.add(byte.count_ones() as usize));
            }
        }
    }

    /// Packs each number's byte and mask into one word, so that inserting it is a load, a shift and a store.
    #[inline(always)]
    fn insert(self, batch: Batch, scratch: &mut Scratch, set: &mut [u8]) {
        const REACH: usize = 1 << 24;
        let Batch { count, lows, first_low, width, shift } = batch;
        let skipped = shift.max(0) as usize / 8;
        if BATCH << width >= 8 * REACH || skipped >= set.len() {
            return Words(self).insert(batch, scratch, set);
        }
        let set = &mut set[skipped..];
        let (step, first_bit) = (width as usize, first_low % 8);
        // A shuffle stays within half a register, so each half is loaded from where its four numbers start.
        let second = (first_bit + 4 * step) / 8 % 16;
        let marks = &mut scratch.numbers[..count.next_multiple_of(8)];
        // SAFETY: `self` proves the instructions. Each chunk is as long as the vector read from it or written to it,
        // and the window holds both halves.
        unsafe {
            let (counting, seven) = (_mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7), _mm256_set1_epi32(7));
            let widths = _mm256_set1_epi32(width as i32);
            // Eight numbers fill whole bytes, so one shuffle serves every chunk.
            let bits = _mm256_add_epi32(_mm256_mullo_epi32(counting, widths), _mm256_set1_epi32(first_bit as i32));
            let halves = _mm256_set_m128i(_mm_set1_epi32(second as i32), _mm_setzero_si128());
            let first_bytes = _mm256_sub_epi32(_mm256_srli_epi32::<3>(bits), halves);
            let first_bytes = _mm256_mullo_epi32(first_bytes, _mm256_set1_epi32(0x0101_0101));
            let shuffle = _mm256_add_epi32(first_bytes, _mm256_set1_epi32(0x0302_0100));
            let (shifts, low_mask) = (_mm256_and_si256(bits, seven), _mm256_set1_epi32((1 << width) - 1));
            let last_byte = _mm256_set1_epi32(set.len().min(REACH) as i32 - 1);
            // A number's bucket is its place less its index.
            let shift = _mm256_set1_epi32((shift - 8 * skipped as isize) as i32);
            let mut shift = _mm256_sub_epi32(shift, _mm256_sllv_epi32(counting, widths));
            let mut at = first_low / 8;
            for (places, marks) in scratch.places.as_chunks::<8>().0.iter().zip(marks.as_chunks_mut::<8>().0) {
                let mut spare = None;
                let window = window::<32>(lows, at, &mut spare).as_ptr();
                let packed =
                    _mm256_shuffle_epi8(_mm256_loadu2_m128i(window.add(second).cast(), window.cast()), shuffle);
                let low = _mm256_and_si256(_mm256_srlv_epi32(packed, shifts), low_mask);
                let high = _mm256_sllv_epi32(_mm256_cvtepu16_epi32(_mm_loadu_si128(places.as_ptr().cast())), widths);
                let number = _mm256_add_epi32(_mm256_add_epi32(high, shift), low);
                let byte = _mm256_min_epu32(_mm256_srli_epi32::<3>(number), last_byte);
                let mask = _mm256_sllv_epi32(_mm256_set1_epi32(1), _mm256_and_si256(number, seven));
                _mm256_storeu_si256(marks.as_mut_ptr().cast(), _mm256_or_si256(_mm256_slli_epi32::<8>(byte), mask));
                (shift, at) = (_mm256_sub_epi32(shift, _mm256_set1_epi32(8 << width)), at + step);
            }
        }
        for &mark in &marks[..count] {
            // SAFETY: every byte was held to `last_byte` above.
            unsafe { *set.get_unchecked_mut(mark as usize >> 8) |= mark as u8 };
        }
    }
}
