//! Little-endian streams of bits.

/// The bits that a number needs.
#[inline]
pub(super) fn width_of(number: u64) -> u32 {
    u64::BITS - number.leading_zeros()
}

/// The eight bytes from `at`, with zeros for any past the end.
#[inline(always)]
pub(super) fn word_at(bytes: &[u8], at: usize) -> u64 {
    match bytes.get(at..at.wrapping_add(8)).and_then(<[u8]>::first_chunk) {
        Some(word) => u64::from_le_bytes(*word),
        None => last_word(bytes, at),
    }
}

#[cold]
fn last_word(bytes: &[u8], at: usize) -> u64 {
    bytes.get(at..).unwrap_or_default().iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte))
}

/// The `width` bits from bit `at`. At most 57 can be read at once.
#[inline(always)]
pub(super) fn field(bytes: &[u8], at: usize, width: u32) -> u64 {
    word_at(bytes, at / 8) >> (at % 8) & ((1 << width) - 1)
}

/// Appends fields to a buffer that is known to have room for them, and for eight bytes more.
pub(super) struct BitWriter<'a> {
    bytes: &'a mut [u8],
    pending: u64,
    /// The bit at which the next field goes.
    pub at: usize,
}

impl<'a> BitWriter<'a> {
    pub fn new(bytes: &'a mut [u8]) -> Self {
        Self { bytes, pending: 0, at: 0 }
    }

    /// Appends `value`, which fits `width` bits, at most 56.
    #[inline(always)]
    pub fn push(&mut self, value: u64, width: u32) {
        let (byte, used) = (self.at / 8, self.at as u32 % 8);
        self.pending |= value << used;
        self.bytes[byte..byte + 8].copy_from_slice(&self.pending.to_le_bytes());
        self.pending >>= (used + width) & !7;
        self.at += width as usize;
    }
}
