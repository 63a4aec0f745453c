//! The sieve's lanes in AVX-512: one register each.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use hindsolve_tablebase::instructions::{Avx512, Compile};

use super::lanes::{BYTES, Lanes};

const COUNTING: [u8; BYTES] = {
    let (mut bytes, mut at) = ([0; BYTES], 0);
    while at < BYTES {
        bytes[at] = at as u8;
        at += 1;
    }
    bytes
};

impl Lanes for Avx512 {
    type Vector = __m512i;

    #[inline(always)]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        Compile::run(self, work)
    }

    #[inline(always)]
    fn load(self, bytes: &[u8; BYTES]) -> __m512i {
        // SAFETY: `self` proves the instructions, and the array is one vector long.
        unsafe { _mm512_loadu_si512(bytes.as_ptr().cast()) }
    }

    #[inline(always)]
    fn store(self, vector: __m512i, bytes: &mut [u8; BYTES]) {
        // SAFETY: `self` proves the instructions, and the array is one vector long.
        unsafe { _mm512_storeu_si512(bytes.as_mut_ptr().cast(), vector) }
    }

    #[inline(always)]
    fn or(self, first: __m512i, second: __m512i) -> __m512i {
        // SAFETY: `self` proves the instructions.
        unsafe { _mm512_or_si512(first, second) }
    }

    #[inline(always)]
    fn load_shifted(self, bytes: &[u8; BYTES + 1], shift: usize) -> __m512i {
        // SAFETY: `self` proves the instructions, and the array holds a vector at offsets 0 and 1.
        unsafe {
            let low = _mm512_loadu_si512(bytes.as_ptr().cast());
            let high = _mm512_loadu_si512(bytes.as_ptr().add(1).cast());
            let (down, up) = (_mm512_set1_epi64(shift as i64), _mm512_set1_epi64(8 - shift as i64));
            _mm512_or_si512(_mm512_srlv_epi64(low, down), _mm512_sllv_epi64(high, up))
        }
    }

    #[inline(always)]
    fn open_words(self, vector: __m512i) -> u8 {
        // SAFETY: `self` proves the instructions.
        unsafe { _mm512_cmpneq_epi64_mask(vector, _mm512_set1_epi64(-1)) }
    }

    #[inline(always)]
    fn places(self, word: u64, first: u16, places: &mut [u16; 64]) {
        // SAFETY: `self` proves the instructions, and `places` is two vectors long.
        unsafe {
            let packed = _mm512_maskz_compress_epi8(word, self.load(&COUNTING));
            let first = _mm512_set1_epi16(first as i16);
            let low = _mm512_cvtepu8_epi16(_mm512_castsi512_si256(packed));
            let high = _mm512_cvtepu8_epi16(_mm512_extracti64x4_epi64::<1>(packed));
            _mm512_storeu_si512(places.as_mut_ptr().cast(), _mm512_add_epi16(low, first));
            _mm512_storeu_si512(places.as_mut_ptr().add(32).cast(), _mm512_add_epi16(high, first));
        }
    }

    #[inline(always)]
    fn join(self, places: &[u16], lows: &[u8], first_low: usize, width: u32, numbers: &mut [u32]) {
        // SAFETY: `self` proves the instructions. Each chunk is as long as the vector read from it or written to it.
        unsafe {
            let mut indices = _mm512_cvtepu8_epi32(_mm512_castsi512_si128(self.load(&COUNTING)));
            let widths = _mm512_set1_epi32(width as i32);
            // Sixteen numbers fill whole bytes, so one shuffle serves every chunk.
            let bits = _mm512_add_epi32(_mm512_mullo_epi32(indices, widths), _mm512_set1_epi32(first_low as i32 & 7));
            let first_bytes = _mm512_mullo_epi32(_mm512_srli_epi32::<3>(bits), _mm512_set1_epi32(0x0101_0101));
            let shuffle = _mm512_add_epi32(first_bytes, _mm512_set1_epi32(0x0302_0100));
            let shifts = _mm512_and_si512(bits, _mm512_set1_epi32(7));
            let mask = _mm512_set1_epi32((1 << width) - 1);
            let mut at = first_low / 8;
            for (places, numbers) in places.as_chunks::<16>().0.iter().zip(numbers.as_chunks_mut::<16>().0) {
                let rest = &lows[at.min(lows.len())..];
                let packed = match rest.first_chunk() {
                    Some(whole) => self.load(whole),
                    None => self.load(&padded(rest)),
                };
                let low = _mm512_and_si512(_mm512_srlv_epi32(_mm512_permutexvar_epi8(shuffle, packed), shifts), mask);
                let places = _mm512_cvtepu16_epi32(_mm256_loadu_si256(places.as_ptr().cast()));
                let high = _mm512_sllv_epi32(_mm512_sub_epi32(places, indices), widths);
                _mm512_storeu_si512(numbers.as_mut_ptr().cast(), _mm512_or_si512(high, low));
                indices = _mm512_add_epi32(indices, _mm512_set1_epi32(16));
                at += 2 * width as usize;
            }
        }
    }

    #[inline(always)]
    fn split(self, bits: &mut [u32; 16], first: u32, masks: &mut [u8; 16]) {
        // SAFETY: `self` proves the instructions, and each array is as long as the vector stored in it.
        unsafe {
            let moved = _mm512_add_epi32(_mm512_loadu_si512(bits.as_ptr().cast()), _mm512_set1_epi32(first as i32));
            // Rotating a bit in every byte leaves the mask in the lowest.
            let rotated = _mm512_rolv_epi32(_mm512_set1_epi8(1), moved);
            _mm512_storeu_si512(bits.as_mut_ptr().cast(), _mm512_srli_epi32::<3>(moved));
            _mm_storeu_si128(masks.as_mut_ptr().cast(), _mm512_cvtepi32_epi8(rotated));
        }
    }
}

#[cold]
fn padded(short: &[u8]) -> [u8; BYTES] {
    let mut whole = [0; BYTES];
    whole[..short.len()].copy_from_slice(short);
    whole
}
