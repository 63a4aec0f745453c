//! Bytes to numbered lines, in any common encoding and with any line ending, never reading ahead of a pipe.

use std::borrow::Cow;
use std::io::{self, Read};

pub(super) const LONGEST_LINE: usize = 64 << 10;
const CHUNK: usize = 64 << 10;

pub(super) enum Next<'a> {
    /// A line and its number. One over [`LONGEST_LINE`] may have lost its end, but is still over the limit.
    Line(u64, Cow<'a, str>),
    /// No whole line is buffered: call [`Lines::fill`].
    Wait,
    End,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Encoding {
    Utf8,
    Utf16 { big_endian: bool },
}

pub(super) struct Lines {
    source: Box<dyn Read>,
    encoding: Option<Encoding>,
    /// Bytes that are read but not yet decoded.
    raw: Vec<u8>,
    text: Vec<u8>,
    at: usize,
    line: u64,
    ended: bool,
    after_return: bool,
    /// The rest of an overlong line is being dropped.
    skipping: bool,
}

impl Lines {
    pub fn new(source: Box<dyn Read>) -> Self {
        let (raw, text) = (Vec::new(), Vec::new());
        Self { source, encoding: None, raw, text, at: 0, line: 0, ended: false, after_return: false, skipping: false }
    }

    pub fn next(&mut self) -> Next<'_> {
        loop {
            if self.at < self.text.len() && std::mem::take(&mut self.after_return) && self.text[self.at] == b'\n' {
                self.at += 1;
            }
            let (start, rest) = (self.at, &self.text[self.at..]);
            let end = memchr::memchr2(b'\n', b'\r', rest);
            let length = end.unwrap_or(rest.len());
            if end.is_none() && (length == 0 || !self.ended && !self.skipping && length <= LONGEST_LINE) {
                return if self.ended { Next::End } else { Next::Wait };
            }
            self.after_return = end.is_some_and(|end| rest[end] == b'\r');
            self.at += length + usize::from(end.is_some());
            if std::mem::replace(&mut self.skipping, end.is_none()) {
                continue;
            }
            self.line += 1;
            return Next::Line(self.line, decode(&self.text[start..start + length]));
        }
    }

    /// Waits for more input, and takes what has come.
    pub fn fill(&mut self) -> io::Result<()> {
        self.text.drain(..self.at);
        self.at = 0;
        let mut chunk = [0; CHUNK];
        let count = match self.source.read(&mut chunk) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => return Ok(()),
            read => read?,
        };
        self.ended = count == 0;
        self.raw.extend_from_slice(&chunk[..count]);
        if self.encoding.is_none() && (self.raw.len() >= 2 || self.ended) {
            self.encoding = Some(sniff(&self.raw)?);
        }
        match self.encoding {
            Some(Encoding::Utf8) => self.text.append(&mut self.raw),
            Some(Encoding::Utf16 { big_endian }) => self.decode_utf16(big_endian),
            None => {}
        }
        Ok(())
    }

    fn decode_utf16(&mut self, big_endian: bool) {
        let unit = if big_endian { u16::from_be_bytes } else { u16::from_le_bytes };
        let mut units: Vec<u16> = self.raw.as_chunks::<2>().0.iter().copied().map(unit).collect();
        // Half a surrogate pair waits for its other half.
        units.pop_if(|last| (0xD800..0xDC00).contains(last));
        self.raw.drain(..units.len() * 2);
        self.text.extend(String::from_utf16_lossy(&units).bytes());
    }
}

fn sniff(start: &[u8]) -> io::Result<Encoding> {
    let binary = |what: &str| Err(io::Error::other(format!("it is {what}, not text")));
    match start {
        [b'P', b'K', 3, 4, ..] | [0xD0, 0xCF, 0x11, 0xE0, ..] => binary("a workbook or an archive (save it as CSV)"),
        [0x1F, 0x8B, ..] => binary("compressed (pipe it through zcat)"),
        [0xFF, 0xFE, ..] | [1..=255, 0, ..] => Ok(Encoding::Utf16 { big_endian: false }),
        [0xFE, 0xFF, ..] | [0, 1..=255, ..] => Ok(Encoding::Utf16 { big_endian: true }),
        _ => Ok(Encoding::Utf8),
    }
}

/// UTF-8, or else Latin-1, in which the only such byte near a position is the no-break space.
fn decode(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes).map_or_else(|_| bytes.iter().copied().map(char::from).collect(), Cow::Borrowed)
}
