//! Little-endian streams of bits.

/// The most bits that one word holds, wherever in a byte they start.
pub(crate) const WIDEST: u32 = 56;

/// The bits that a number needs.
#[inline]
pub(crate) fn width_of(number: u64) -> u32 {
    u64::BITS - number.leading_zeros()
}

/// The eight bytes from `at`, with zeros for any past the end.
#[inline(always)]
pub fn word_at(bytes: &[u8], at: usize) -> u64 {
    match bytes.get(at..at.wrapping_add(8)).and_then(<[u8]>::first_chunk) {
        Some(word) => u64::from_le_bytes(*word),
        None => last_word(bytes, at),
    }
}

#[cold]
fn last_word(bytes: &[u8], at: usize) -> u64 {
    little_endian(bytes.get(at..).unwrap_or_default()) as u64
}

/// The `width` bits from bit `at`, at most [`WIDEST`].
#[inline(always)]
pub(crate) fn field(bytes: &[u8], at: usize, width: u32) -> u64 {
    word_at(bytes, at / 8) >> (at % 8) & ((1 << width) - 1)
}

/// The number in up to 16 bytes.
pub(crate) fn little_endian(bytes: &[u8]) -> u128 {
    bytes.iter().rev().fold(0, |number, &byte| number << 8 | u128::from(byte))
}

/// Appends fields. It stores a whole word each time, so that no branch depends on their widths.
#[derive(Default)]
pub(crate) struct BitWriter {
    bytes: Vec<u8>,
    pending: u64,
    /// The bit at which the next field goes.
    pub at: usize,
}

impl BitWriter {
    /// A writer that need not grow for so many bytes.
    #[inline(always)]
    pub fn with_room(bytes: usize) -> Self {
        Self { bytes: vec![0; bytes + 8], pending: 0, at: 0 }
    }

    /// Appends `value`, which fits `width` bits, at most [`WIDEST`].
    #[inline(always)]
    pub fn push(&mut self, value: u64, width: u32) {
        let (byte, used) = (self.at / 8, self.at as u32 % 8);
        if self.bytes.len() < byte + 8 {
            // Passing the buffer by value lets the writer's fields stay in registers.
            self.bytes = grown(std::mem::take(&mut self.bytes));
        }
        self.pending |= value << used;
        self.bytes[byte..byte + 8].copy_from_slice(&self.pending.to_le_bytes());
        self.pending >>= (used + width) & !7;
        self.at += width as usize;
    }

    /// Appends the low `width` bits of a number of any size.
    #[inline]
    pub fn push_low(&mut self, mut number: u128, mut width: u32) {
        while width > 0 {
            let now = width.min(WIDEST);
            self.push(number as u64 & ((1 << now) - 1), now);
            (number, width) = (number >> WIDEST, width - now);
        }
    }

    /// What has been written, padded to a whole byte. The writer starts afresh.
    #[inline]
    pub fn take(&mut self) -> &[u8] {
        self.pending = 0;
        &self.bytes[..std::mem::take(&mut self.at).div_ceil(8)]
    }

    /// What has been written, padded to a whole byte.
    #[inline]
    pub fn into_bytes(mut self) -> Vec<u8> {
        self.bytes.truncate(self.at.div_ceil(8));
        self.bytes
    }
}

#[cold]
fn grown(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.resize(2 * bytes.len() + 64, 0);
    bytes
}

/// Reads fields in order. Past its end it reads zeros.
pub(crate) struct BitReader<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl<'a> BitReader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, at: 0 }
    }

    /// At least the next [`WIDEST`] bits.
    #[inline]
    pub fn peek(&self) -> u64 {
        word_at(self.bytes, self.at / 8) >> (self.at % 8)
    }

    #[inline]
    pub fn skip(&mut self, width: u32) {
        self.at += width as usize;
    }

    #[inline]
    pub fn take(&mut self, width: u32) -> u128 {
        let (mut number, mut done) = (0, 0);
        while done < width {
            let now = (width - done).min(WIDEST);
            number |= u128::from(field(self.bytes, self.at, now)) << done;
            self.skip(now);
            done += now;
        }
        number
    }
}

/// Appends a number as LEB128: seven bits a byte, the lowest first.
pub(crate) fn push_varint(bytes: &mut Vec<u8>, mut number: usize) {
    while number >= 128 {
        bytes.push(number as u8 | 128);
        number >>= 7;
    }
    bytes.push(number as u8);
}

/// Takes a number of up to five bytes of LEB128 off the front.
#[inline(always)]
pub(crate) fn take_varint(bytes: &mut &[u8]) -> Option<usize> {
    let digits = bytes.split_off(..=bytes.iter().take(5).position(|&byte| byte < 128)?)?;
    Some(digits.iter().rev().fold(0, |number, &digit| number << 7 | usize::from(digit & 127)))
}
