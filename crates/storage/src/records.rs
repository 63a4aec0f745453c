//! The body of a plan or a manifest: records of a fixed size, each after the texts and lists that it points to.
//!
//! | Field | Bytes |
//! |---|---|
//! | a text of up to 8 bytes | itself, padded with 0xFF |
//! | a longer text | its length in 32 bits, with the bits `10` put in above the low six; a 32-bit offset |
//! | a list | a 32-bit offset; the 32-bit number of its records |
//!
//! Offsets count from the start of their field, and the root record comes last. This is how rkyv 0.8 lays out
//! unaligned data, but using rkyv would force that layout on every program that links this crate.

const TEXT_BYTES: usize = 8;
const PADDING: u8 = 0xFF;
const LONG_TEXT: u8 = 0x80;
const LOW_SIX: u8 = 0x3F;

/// A field whose record has no place yet.
pub(crate) enum Field {
    Plain(Vec<u8>),
    Text { start: usize, length: u32 },
    List { start: usize, length: u32 },
}

impl Field {
    pub fn plain(bytes: impl Into<Vec<u8>>) -> Self {
        Self::Plain(bytes.into())
    }
}

/// The caller refuses a body that is too long for 32-bit offsets.
#[derive(Default)]
pub(crate) struct Writer(Vec<u8>);

impl Writer {
    pub fn text(&mut self, text: &str) -> Field {
        if text.len() <= TEXT_BYTES {
            return Field::Plain(text.bytes().chain([PADDING; TEXT_BYTES]).take(TEXT_BYTES).collect());
        }
        self.0.extend(text.bytes());
        Field::Text { start: self.0.len() - text.len(), length: text.len() as u32 }
    }

    pub fn list<T, const N: usize>(&mut self, items: &[T], record: impl Fn(&mut Self, &T) -> [Field; N]) -> Field {
        let records: Vec<_> = items.iter().map(|item| record(self, item)).collect();
        let start = self.0.len();
        records.into_iter().flatten().for_each(|field| self.place(field));
        Field::List { start, length: items.len() as u32 }
    }

    pub fn finish(mut self, root: impl IntoIterator<Item = Field>) -> Vec<u8> {
        root.into_iter().for_each(|field| self.place(field));
        self.0
    }

    fn place(&mut self, field: Field) {
        let offset = |start: usize| start.wrapping_sub(self.0.len()) as u32;
        let words = match field {
            Field::Plain(bytes) => return self.0.extend(bytes),
            Field::Text { start, length } => {
                [length >> 6 << 8 | u32::from(length as u8 & LOW_SIX | LONG_TEXT), offset(start)]
            }
            Field::List { start, length } => [offset(start), length],
        };
        self.0.extend(words.map(u32::to_le_bytes).as_flattened());
    }
}

/// Reads fields in order. `None` means that the bytes are no such thing.
pub(crate) struct Reader<'a> {
    body: &'a [u8],
    at: usize,
    /// No byte is read twice, so forged offsets cannot make a small body cost much.
    unread: usize,
}

impl<'a> Reader<'a> {
    pub fn at_root(body: &'a [u8], root_bytes: usize) -> Option<Self> {
        Some(Self { body, at: body.len().checked_sub(root_bytes)?, unread: body.len() })
    }

    pub fn plain<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.take(N)?.try_into().ok()
    }

    pub fn text(&mut self) -> Option<String> {
        let field: [u8; TEXT_BYTES] = self.plain()?;
        let bytes = match field {
            [low, a, b, c, offset @ ..] if low & !LOW_SIX == LONG_TEXT => {
                let length = u32::from_le_bytes([a, b, c, 0]) << 6 | u32::from(low & LOW_SIX);
                self.follow(offset, |reader| reader.take(length as usize))?
            }
            _ => field.split(|&byte| byte == PADDING).next()?,
        };
        String::from_utf8(bytes.to_vec()).ok()
    }

    pub fn list<T>(&mut self, record: impl Fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let (offset, length) = (self.plain()?, u32::from_le_bytes(self.plain()?));
        self.follow(offset, |reader| (0..length).map(|_| record(reader)).collect())
    }

    /// Reads where the field just passed points.
    fn follow<T>(&mut self, offset: [u8; 4], read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let next_field = self.at;
        self.at = (next_field - TEXT_BYTES).checked_add_signed(i32::from_le_bytes(offset) as isize)?;
        read(self).inspect(|_| self.at = next_field)
    }

    fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        self.unread = self.unread.checked_sub(length)?;
        self.body.get(self.at..)?.get(..length).inspect(|_| self.at += length)
    }
}
