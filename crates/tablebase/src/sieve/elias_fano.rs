//! A sorted list of numbers in under `log2(span / count) + 2.5` bits each, searched in place.
//!
//! Each number is split into a *bucket* and its low bits. A list is three runs of little-endian words:
//!
//! - `lows`: the low bits of each number, packed;
//! - `highs`: bit `bucket + index` is set for each number, so a clear bit ends each bucket;
//! - `samples`: for every 256th bucket, how many numbers come before it.

use std::ops::{Deref, Range};

use crate::bits::{BitWriter, word_at};

/// With no more than this, a few thousand buckets span less than 32 bits, which the solver's decoder relies on.
pub const MAX_LOW_BITS: u32 = 20;
const BUCKETS_PER_SAMPLE: u64 = 256;

/// The dimensions of a list, from which its whole layout follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    span: u64,
    count: u64,
    low_bits: u32,
}

/// Where a number is in a list, or would be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cursor {
    /// How many numbers are smaller.
    pub index: u64,
    /// The bit of `highs` at or after which the remaining numbers lie.
    pub bit: u64,
    /// Whether the number is in the list.
    pub found: bool,
}

impl Shape {
    /// The shape of `count` distinct numbers below `span`.
    #[inline]
    pub fn new(span: u64, count: u64) -> Self {
        Self { span, count, low_bits: (span / count.max(1)).max(1).ilog2().min(MAX_LOW_BITS) }
    }

    /// How many numbers there are.
    pub fn count(self) -> u64 {
        self.count
    }

    /// How many bits of each number are in `lows`.
    pub fn low_bits(self) -> u32 {
        self.low_bits
    }

    /// The offset of `highs`. `lows` starts the list.
    #[inline]
    pub fn highs_at(self) -> u64 {
        (self.count * u64::from(self.low_bits)).div_ceil(64) * 8
    }

    /// The length of the list in bytes.
    pub fn bytes(self) -> u64 {
        self.samples_at() + self.samples() * 8
    }

    /// One more than the numbers need, so that `span` itself can be sought.
    #[inline]
    fn buckets(self) -> u64 {
        (self.span >> self.low_bits) + 1
    }

    #[inline]
    fn samples_at(self) -> u64 {
        self.highs_at() + (self.count + self.buckets()).div_ceil(64) * 8
    }

    fn samples(self) -> u64 {
        self.buckets().div_ceil(BUCKETS_PER_SAMPLE) + 1
    }

    /// Finds a number up to `span`, reading only a few short ranges of the list.
    ///
    /// Bytes that are no list give a wrong cursor or a range outside the list, never a panic.
    #[inline]
    pub fn seek<B, E>(self, number: u64, read: impl Fn(Range<u64>) -> Result<B, E>) -> Result<Cursor, E>
    where
        B: Deref<Target = [u8]>,
    {
        let bucket = number >> self.low_bits;
        let sample = bucket / BUCKETS_PER_SAMPLE;
        let at = self.samples_at() + sample * 8;
        let samples = read(at..at + 16)?;
        let (before, through) = (word_at(&samples, 0).min(self.count), word_at(&samples, 8).min(self.count));

        let first_bit = sample * BUCKETS_PER_SAMPLE + before;
        let end_bit = self.buckets().min((sample + 1) * BUCKETS_PER_SAMPLE) + through;
        let highs = read(self.highs_at() + first_bit / 64 * 8..self.highs_at() + end_bit.div_ceil(64) * 8)?;
        let skipped = first_bit / 64 * 64;
        let start = skip_clear_bits(&highs, first_bit % 64, bucket % BUCKETS_PER_SAMPLE);
        let end = skip_clear_bits(&highs, start, 1) - 1;
        let mut cursor = Cursor { index: skipped + start - bucket, bit: skipped + start, found: false };
        if start == end {
            return Ok(cursor);
        }

        let width = u64::from(self.low_bits);
        let first_low = cursor.index * width;
        let lows = read(first_low / 8..(first_low + (end - start) * width) / 8 + 8)?;
        let mask = (1 << width) - 1;
        for bit in (0..end - start).map(|member| first_low % 8 + member * width) {
            let low = word_at(&lows, (bit / 8) as usize) >> (bit % 8) & mask;
            if low >= number & mask {
                cursor.found = low == number & mask;
                break;
            }
            cursor.index += 1;
            cursor.bit += 1;
        }
        Ok(cursor)
    }
}

/// Encodes increasing numbers below `span`.
pub fn encode(span: u64, numbers: &[u64]) -> (Shape, Vec<u8>) {
    let shape = Shape::new(span, numbers.len() as u64);
    let mut lows = BitWriter::with_room(shape.bytes() as usize);
    numbers.iter().for_each(|number| lows.push(number & ((1 << shape.low_bits) - 1), shape.low_bits));
    let mut bytes = lows.into_bytes();
    bytes.resize(shape.bytes() as usize, 0);
    let highs = &mut bytes[shape.highs_at() as usize..];
    let (mut word, mut held) = (0, 0u64);
    for (index, number) in (0..).zip(numbers) {
        let bit = (number >> shape.low_bits) + index;
        held = if bit / 64 == word { held } else { 0 } | 1 << (bit % 64);
        word = bit / 64;
        highs[word as usize * 8..][..8].copy_from_slice(&held.to_le_bytes());
    }
    let mut before = 0;
    for sample in 0..shape.samples() {
        let is_before = |number: &u64| number >> shape.low_bits < sample * BUCKETS_PER_SAMPLE;
        before += numbers[before..].iter().step_by(16).skip(1).take_while(|number| is_before(number)).count() * 16;
        before += numbers[before..].iter().take(16).filter(|number| is_before(number)).count();
        bytes[(shape.samples_at() + sample * 8) as usize..][..8].copy_from_slice(&(before as u64).to_le_bytes());
    }
    (shape, bytes)
}

/// The bit that follows the next `wanted` clear bits from `from` on. Bits past the end count as clear.
#[inline]
fn skip_clear_bits(bits: &[u8], from: u64, mut wanted: u64) -> u64 {
    if wanted == 0 {
        return from;
    }
    let mut word = from / 64;
    let mut clear = !word_at(bits, word as usize * 8) & u64::MAX << (from % 64);
    while u64::from(clear.count_ones()) < wanted {
        wanted -= u64::from(clear.count_ones());
        word += 1;
        clear = !word_at(bits, word as usize * 8);
    }
    for _ in 1..wanted {
        clear &= clear - 1;
    }
    word * 64 + u64::from(clear.trailing_zeros()) + 1
}

#[cfg(test)]
mod tests {
    use super::*;

    fn seek(shape: Shape, bytes: &[u8], number: u64) -> Option<Cursor> {
        shape.seek(number, |range| bytes.get(range.start as usize..range.end as usize).ok_or(())).ok()
    }

    /// Numbers of any density, which crowd towards zero.
    fn crowded(random: &mut fastrand::Rng) -> (u64, Vec<u64>) {
        let span = 1 + (random.u64(..1 << 26) >> random.u32(..26));
        let count = random.usize(..4000) >> random.u32(..12);
        let mut numbers: Vec<u64> = (0..count).map(|_| random.u64(..span) >> random.u32(..8)).collect();
        numbers.sort_unstable();
        numbers.dedup();
        (span, numbers)
    }

    #[test]
    fn seeking_agrees_with_binary_search() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let (span, numbers) = crowded(&mut random);
            let (shape, bytes) = encode(span, &numbers);
            let near = numbers.iter().flat_map(|&number| [number, number + 1]);
            for number in near.chain([0, span, random.u64(..span)]) {
                let cursor = seek(shape, &bytes, number).unwrap();
                let index = cursor.index as usize;
                assert_eq!(numbers.binary_search(&number), if cursor.found { Ok(index) } else { Err(index) });
                assert_eq!(cursor.bit, (number >> shape.low_bits) + cursor.index);
            }
        }
    }

    #[test]
    fn a_long_list_stays_within_its_bound() {
        for span in (1..40).map(|step| 100_000 + step * step * 77_777) {
            let bits_each = Shape::new(span, 100_000).bytes() as f64 * 8.0 / 1e5;
            assert!(bits_each < (span as f64 / 1e5).log2() + 2.51, "{span}: {bits_each}");
        }
    }

    #[test]
    fn seeking_in_noise_stays_inside_it() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..2000 {
            let (span, numbers) = crowded(&mut random);
            let (shape, mut bytes) = encode(span, &numbers);
            random.fill(&mut bytes);
            let cursor = seek(shape, &bytes, random.u64(..span));
            assert!(cursor.is_none_or(|cursor| cursor.bit <= shape.bytes() * 8 + 256));
        }
    }
}
