//! Sorting keys, and thinning out their repeats beforehand.

use hindsolve_games::{Key, Layer};

use crate::enumerate::by_key::expand::{Batch, Word};

/// A radix sort pays between these lengths: past the greater, its two copies leave the cache.
const RADIX_LENGTHS: std::ops::Range<usize> = 1 << 9..1 << 16;
const DIGIT_BITS: u32 = 11;
const MOST_DIGITS: u32 = 3;
/// Keys that differ in no more bits than this can be sorted by marking them in a bit set, which stays in the cache.
const MOST_MARKED_BITS: u32 = 21;
const FILTER_BITS: u32 = 15;

/// One thread's room for sorting.
pub(super) struct Sorter<K> {
    spare: Vec<K>,
    ends: Vec<u32>,
    /// All zero between sorts.
    marks: Vec<u64>,
}

impl<K> Default for Sorter<K> {
    fn default() -> Self {
        Self { spare: Vec::new(), ends: Vec::new(), marks: Vec::new() }
    }
}

impl<K: Word> Sorter<K> {
    /// Sorts the distinct keys to the front, and counts them.
    pub fn sort_distinct(&mut self, keys: &mut [K]) -> usize {
        let bits = varying_bits(keys);
        if keys.is_empty() || bits <= MOST_MARKED_BITS && 1 << bits <= 256 * keys.len() {
            return self.mark(keys, bits);
        }
        self.sort(keys, bits);
        let mut previous = keys[0];
        let mut count = 1;
        for at in 1..keys.len() {
            let key = keys[at];
            keys[count] = key;
            count += usize::from(key != std::mem::replace(&mut previous, key));
        }
        count
    }

    /// [`Sorter::sort_distinct`], for keys that are dense in their low `bits`.
    fn mark(&mut self, keys: &mut [K], bits: u32) -> usize {
        let Some(base) = keys.first().map(|key| key.key().0 >> bits << bits) else { return 0 };
        let words = (1_usize << bits).div_ceil(64);
        self.marks.resize(words.max(self.marks.len()), 0);
        let (marks, mut count) = (&mut self.marks[..words], 0);
        for offset in keys.iter().map(|key| (key.key().0 - base) as usize) {
            marks[offset / 64] |= 1 << (offset % 64);
        }
        for (at, word) in marks.iter_mut().enumerate() {
            let mut left = std::mem::take(word);
            while left != 0 {
                keys[count] = K::from_key(Key(base + (64 * at + left.trailing_zeros() as usize) as u128));
                (count, left) = (count + 1, left & (left - 1));
            }
        }
        count
    }

    fn sort(&mut self, keys: &mut [K], bits: u32) {
        if keys.len() < RADIX_LENGTHS.start || bits > MOST_DIGITS * DIGIT_BITS {
            return keys.sort_unstable();
        }
        if bits > 0 && keys.len() > RADIX_LENGTHS.end {
            let (low, _, high) = keys.select_nth_unstable(keys.len() / 2);
            self.sort(low, varying_bits(low));
            return self.sort(high, varying_bits(high));
        }
        let width = bits.div_ceil(bits.div_ceil(DIGIT_BITS).max(1)).max(1);
        for shift in (0..bits).step_by(width as usize) {
            self.group(keys, 1 << width, |_, key| (key.key().0 as u64 >> shift) as usize & ((1 << width) - 1));
        }
    }

    /// Orders keys by a digit below `digits`, keeping the order of equals, and gives where each digit's keys end.
    /// `digit` is told a key and its place.
    #[inline]
    pub fn group(&mut self, keys: &mut [K], digits: usize, digit: impl Fn(usize, K) -> usize) -> &[u32] {
        self.spare.clear();
        self.spare.extend_from_slice(keys);
        self.ends.clear();
        self.ends.resize(digits, 0);
        let ends = &mut self.ends[..];
        keys.iter().enumerate().for_each(|(at, &key)| ends[digit(at, key)] += 1);
        ends.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
        for (at, &key) in self.spare.iter().enumerate() {
            let end = &mut ends[digit(at, key)];
            keys[*end as usize] = key;
            *end += 1;
        }
        ends
    }
}

/// How many low bits it takes to tell the keys apart.
fn varying_bits<K: Word>(keys: &[K]) -> u32 {
    let first = keys.first().map_or(0, |key| key.key().0);
    u128::BITS - keys.iter().fold(0, |bits, key| bits | key.key().0 ^ first).leading_zeros()
}

/// The children that one thread has passed on lately, by their hashes. Neighbouring parents share many.
pub(super) struct Filter<K>(Vec<K>);

impl<K> Default for Filter<K> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<K: Word> Filter<K> {
    /// Drops some of the children that have been here before. The batch's parents no longer match them.
    pub fn thin(&mut self, batch: &mut Batch<K>) {
        if batch.keys.len() < RADIX_LENGTHS.start {
            return;
        }
        // The greatest key marks an empty slot, so it is never dropped.
        self.0.resize(1 << FILTER_BITS, K::MAX);
        let (slots, keys) = (&mut self.0[..1 << FILTER_BITS], &mut batch.keys[..]);
        let (layers, mut kept) = (&mut batch.layers[..keys.len()], 0);
        for at in 0..keys.len() {
            let (key, layer @ Layer(depth)) = (keys[at], layers[at]);
            let folded = (key.key().0 as u64).wrapping_add((key.key().0 >> 64) as u64).wrapping_add(depth << 32);
            let slot = &mut slots[(folded.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - FILTER_BITS)) as usize];
            (keys[kept], layers[kept]) = (key, layer);
            kept += usize::from((std::mem::replace(slot, key) != key) | (key == K::MAX));
        }
        batch.keys.truncate(kept);
        batch.layers.truncate(kept);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_of_every_spread_and_number_are_sorted() {
        let (mut random, mut sorter) = (fastrand::Rng::with_seed(1), Sorter::default());
        for (length, bits) in
            [0, 1, 600, 5000, 140_000].into_iter().flat_map(|n| [0, 1, 11, 12, 21, 22, 33, 70].map(|b| (n, b)))
        {
            let base = random.u128(..) >> bits << bits;
            let mut keys: Vec<u128> = (0..length).map(|_| base + random.u128(..1 << bits)).collect();
            let expected: std::collections::BTreeSet<u128> = keys.iter().copied().collect();
            let count = sorter.sort_distinct(&mut keys);
            assert!(keys[..count].iter().eq(&expected), "{length} keys of {bits} bits");
        }
    }
}
