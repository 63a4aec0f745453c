//! A Huffman code for numbers of any size.
//!
//! A small number is its own symbol. A larger one's symbol gives its length and leading bits, and the rest follow raw.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::bits::{BitReader, BitWriter, WIDEST};
use crate::instructions::prefetch;

const SMALL_BITS: u32 = 8;
const SMALL: usize = 1 << SMALL_BITS;
/// The bits after the leading one that a symbol gives.
const LEADING: u32 = 3;
const SYMBOLS: usize = SMALL + ((128 - SMALL_BITS as usize) << LEADING);
/// The longest word, which bounds the decoder's table.
const LONGEST: u32 = 12;

/// A number's symbol, and how many raw bits follow it.
#[inline]
fn split(number: u128) -> (usize, u32) {
    if number < SMALL as u128 {
        return (number as usize, 0);
    }
    let raw = number.ilog2() - LEADING;
    let class = (raw + LEADING - SMALL_BITS) as usize;
    (SMALL + (class << LEADING) + (number >> raw) as usize % (1 << LEADING), raw)
}

/// A symbol and the length of its word, as stored: `symbol << 4 | length`.
#[derive(Clone, Copy)]
struct Entry(u16);

impl Entry {
    fn symbol(self) -> usize {
        (self.0 >> 4).into()
    }

    fn length(self) -> u32 {
        (self.0 & 15).into()
    }
}

/// Each entry with its word, first bit lowest. Entries come shortest first.
fn words(entries: &[Entry]) -> impl Iterator<Item = (Entry, u16)> {
    entries.iter().scan(0u16, |next, &entry| {
        let word = next.reverse_bits() >> (16 - LONGEST);
        *next += 1 << (LONGEST - entry.length());
        Some((entry, word))
    })
}

/// How often each symbol occurs.
pub(super) struct Frequencies(Vec<u64>);

impl Frequencies {
    pub fn new() -> Self {
        Self(vec![0; SYMBOLS])
    }

    #[inline]
    pub fn add(&mut self, number: u128) {
        self.0[split(number).0] += 1;
    }

    pub fn into_encoder(self) -> Encoder {
        let mut used: Vec<usize> = (0..SYMBOLS).filter(|&symbol| self.0[symbol] > 0).collect();
        if used.is_empty() {
            used.push(0);
        }
        let mut weights: Vec<u64> = used.iter().map(|&symbol| self.0[symbol]).collect();
        let mut lengths = depths(&weights);
        while lengths.iter().any(|&length| length > LONGEST) {
            weights.iter_mut().for_each(|weight| *weight = weight.div_ceil(2));
            lengths = depths(&weights);
        }
        let mut entries: Vec<Entry> =
            used.iter().zip(lengths).map(|(&symbol, length)| Entry((symbol as u16) << 4 | length as u16)).collect();
        entries.sort_by_key(|entry| entry.length());
        let mut by_symbol = vec![(0, 0); SYMBOLS];
        words(&entries).for_each(|(entry, word)| by_symbol[entry.symbol()] = (word, entry.length()));
        Encoder { entries, by_symbol }
    }
}

/// The depth of each leaf in Huffman's tree.
fn depths(weights: &[u64]) -> Vec<u32> {
    let mut roots: BinaryHeap<_> = weights.iter().copied().zip(0usize..).map(Reverse).collect();
    let mut parents = vec![0; 2 * weights.len() - 1];
    let mut joined = weights.len();
    while let (Some(Reverse(left)), Some(Reverse(right))) = (roots.pop(), roots.pop()) {
        (parents[left.1], parents[right.1]) = (joined, joined);
        roots.push(Reverse((left.0 + right.0, joined)));
        joined += 1;
    }
    let mut depths = vec![0; joined];
    (0..joined - 1).rev().for_each(|node| depths[node] = depths[parents[node]] + 1);
    depths.truncate(weights.len());
    depths
}

pub(super) struct Encoder {
    entries: Vec<Entry>,
    by_symbol: Vec<(u16, u32)>,
}

impl Encoder {
    /// Writes a number that was counted.
    #[inline(always)]
    pub fn put(&self, number: u128, out: &mut BitWriter) {
        let (symbol, raw) = split(number);
        let (word, length) = self.by_symbol[symbol];
        if length + raw <= WIDEST {
            return out.push(u64::from(word) | (number as u64 & ((1 << raw) - 1)) << length, length + raw);
        }
        out.push(word.into(), length);
        out.push_low(number, raw);
    }

    /// What [`Decoder::new`] reads.
    pub fn description(&self) -> Vec<u8> {
        self.entries.iter().flat_map(|entry| entry.0.to_le_bytes()).collect()
    }
}

/// What a word stands for: some leading bits of a number, and how many follow raw.
#[derive(Clone, Copy)]
#[repr(align(4))]
struct Meaning {
    /// The bits of the word and the raw ones together.
    total: u8,
    length: u8,
    raw: u8,
    leading: u8,
}

impl Meaning {
    fn of(entry: Entry) -> Self {
        let (leading, raw) = match entry.symbol().checked_sub(SMALL) {
            None => (entry.symbol(), 0),
            Some(large) => {
                ((1 << LEADING) | (large % (1 << LEADING)), (large >> LEADING) as u32 + SMALL_BITS - LEADING)
            }
        };
        Self {
            total: (entry.length() + raw) as u8,
            length: entry.length() as u8,
            raw: raw as u8,
            leading: leading as u8,
        }
    }
}

/// The meaning for each way that the stream can go on. Every segment has two, so they are small, to stay in the cache.
pub(super) struct Decoder<const SHORT: usize> {
    /// By the next few bits, which settle nearly every word. `SHORT` is a power of two.
    short: [Meaning; SHORT],
    /// The longer words come last in the code. These go by the next [`LONGEST`] bits, first bit highest, from the end.
    long: Vec<Meaning>,
}

impl<const SHORT: usize> Decoder<SHORT> {
    /// `None` unless the description is of a complete code.
    pub fn new(description: &[u8]) -> Option<Self> {
        let entries: Vec<Entry> = description.as_chunks().0.iter().map(|&two| Entry(u16::from_le_bytes(two))).collect();
        let last = *entries.last()?;
        let sound = entries.is_sorted_by_key(|entry| entry.length())
            && entries.iter().all(|entry| entry.length() <= LONGEST && entry.symbol() < SYMBOLS)
            && entries.iter().map(|entry| 1u64 << (LONGEST - entry.length())).sum::<u64>() == 1 << LONGEST;
        sound.then(|| {
            let (mut short, mut long) = ([Meaning::of(last); SHORT], Vec::new());
            for (entry, word) in words(&entries).take_while(|(entry, _)| entry.length() <= SHORT.ilog2()) {
                short[word.into()..]
                    .iter_mut()
                    .step_by(1 << entry.length())
                    .for_each(|slot| *slot = Meaning::of(entry));
            }
            for &entry in entries.iter().rev().take_while(|entry| entry.length() > SHORT.ilog2()) {
                long.resize(long.len() + (1 << (LONGEST - entry.length())), Meaning::of(entry));
            }
            Self { short, long }
        })
    }

    /// Fetches all its cache lines together, and not one by one.
    #[inline(always)]
    pub fn prefetch(&self) {
        self.short.iter().step_by(16).for_each(prefetch);
        self.long.iter().step_by(16).for_each(prefetch);
    }

    #[inline(always)]
    fn meaning(&self, word: u64) -> Meaning {
        let short = self.short[word as usize % SHORT];
        if u32::from(short.length) <= SHORT.ilog2() {
            return short;
        }
        self.long[usize::from((!word as u16).reverse_bits() >> (16 - LONGEST))]
    }

    /// The number at the start of `word` and its length, if that is at most `room` bits, which is under 60.
    /// `start` has the same first [`LONGEST`] bits, and may be ready sooner.
    #[inline(always)]
    pub fn peek(&self, start: u64, word: u64, room: u8) -> Option<(u64, u8)> {
        let Meaning { total, length, raw, leading } = self.meaning(start);
        (total <= room).then(|| (u64::from(leading) << raw | word >> length & ((1 << raw) - 1), total))
    }

    pub fn take(&self, bits: &mut BitReader<'_>) -> u128 {
        let Meaning { length, raw, leading, .. } = self.meaning(bits.peek());
        bits.skip(length.into());
        u128::from(leading) << raw | bits.take(raw.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn round_trip(numbers: &[u128]) {
        let mut frequencies = Frequencies::new();
        numbers.iter().for_each(|&number| frequencies.add(number));
        let (encoder, mut out) = (frequencies.into_encoder(), BitWriter::default());
        numbers.iter().for_each(|&number| encoder.put(number, &mut out));
        let (decoder, bytes) = (Decoder::<64>::new(&encoder.description()).unwrap(), out.into_bytes());
        let mut bits = BitReader::new(&bytes);
        assert!(numbers.iter().all(|&number| decoder.take(&mut bits) == number));
    }

    #[test]
    fn numbers_of_every_size_and_skew_come_back() {
        let mut random = fastrand::Rng::with_seed(3);
        round_trip(&[]);
        round_trip(&[7; 10]);
        round_trip(&[0, 255, 256, u128::MAX]);
        round_trip(&(0..20_000).map(|_| random.u128(..) >> random.u32(..128)).collect::<Vec<_>>());
        round_trip(&(1..1 << 17).map(|n: u32| n.trailing_zeros().into()).collect::<Vec<_>>());
    }

    #[test]
    fn an_incomplete_code_is_refused() {
        for description in [&[][..], &[1, 0], &[1, 0, 17, 0, 33, 0], &[15, 0], &[0, 255]] {
            assert!(Decoder::<64>::new(description).is_none(), "{description:?}");
        }
    }
}
