//! Streams of bits, lowest first.

/// The most bits that one unaligned word is sure to hold.
const WORD_BITS: u32 = 56;

#[derive(Default)]
pub(super) struct BitWriter {
    bytes: Vec<u8>,
    word: u64,
    filled: u32,
}

impl BitWriter {
    /// `bits` has nothing set above its low `count`, which is under 64.
    #[inline]
    pub fn put(&mut self, bits: u64, count: u32) {
        self.word |= bits << self.filled;
        self.filled += count;
        if self.filled >= u64::BITS {
            self.bytes.extend_from_slice(&self.word.to_le_bytes());
            self.filled -= u64::BITS;
            self.word = bits >> (count - self.filled);
        }
    }

    /// Writes the low `count` bits of a number.
    #[inline]
    pub fn put_low(&mut self, mut number: u128, mut count: u32) {
        while count > 0 {
            let now = count.min(WORD_BITS);
            self.put(number as u64 & ((1 << now) - 1), now);
            (number, count) = (number >> WORD_BITS, count - now);
        }
    }

    /// Pads to a whole byte, and lends what was written since the last call.
    pub fn flush<T>(&mut self, take: impl FnOnce(&[u8]) -> T) -> T {
        self.bytes.extend_from_slice(&self.word.to_le_bytes()[..self.filled.div_ceil(8) as usize]);
        let taken = take(&self.bytes);
        self.bytes.clear();
        (self.word, self.filled) = (0, 0);
        taken
    }
}

/// Past its end it reads zeros.
pub(super) struct BitReader<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl<'a> BitReader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, at: 0 }
    }

    /// At least the next [`WORD_BITS`] bits.
    #[inline]
    pub fn peek(&self) -> u64 {
        let rest = self.bytes.get(self.at / 8..).unwrap_or_default();
        let word = rest.first_chunk().map_or_else(|| little_endian(rest) as u64, |word| u64::from_le_bytes(*word));
        word >> (self.at % 8)
    }

    #[inline]
    pub fn skip(&mut self, count: u32) {
        self.at += count as usize;
    }

    #[inline]
    pub fn take(&mut self, count: u32) -> u128 {
        let (mut number, mut done) = (0, 0);
        while done < count {
            let now = (count - done).min(WORD_BITS);
            number |= u128::from(self.peek() & ((1 << now) - 1)) << done;
            self.skip(now);
            done += now;
        }
        number
    }
}

/// The number in up to 16 bytes.
pub(super) fn little_endian(bytes: &[u8]) -> u128 {
    bytes.iter().rev().fold(0, |number, &byte| number << 8 | u128::from(byte))
}
