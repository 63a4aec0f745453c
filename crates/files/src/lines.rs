//! Bytes to numbered lines, with any line ending, never reading ahead of a pipe.

use std::io::{self, Read};

use encoding_rs::{Decoder, UTF_8};

pub(crate) const LONGEST_LINE: usize = 64 << 10;
const CHUNK: usize = 64 << 10;

/// A line that is kept past the reading of the next.
pub(crate) struct Line {
    pub number: u64,
    pub text: String,
}

pub(crate) enum Next<'a> {
    /// A line and its number. One over [`LONGEST_LINE`] may have lost its end, but is still over the limit.
    Line(u64, &'a str),
    /// No whole line is buffered: call [`Lines::fill`].
    Wait,
    End,
}

pub(crate) struct Lines<'a> {
    source: Box<dyn Read + 'a>,
    /// UTF-8, unless a byte-order mark says otherwise.
    decoder: Decoder,
    text: String,
    at: usize,
    line: u64,
    ended: bool,
    after_return: bool,
    /// The rest of an overlong line is being dropped.
    skipping: bool,
}

impl<'a> Lines<'a> {
    pub fn new(source: Box<dyn Read + 'a>) -> Self {
        let (decoder, text) = (UTF_8.new_decoder(), String::new());
        Self { source, decoder, text, at: 0, line: 0, ended: false, after_return: false, skipping: false }
    }

    pub fn next(&mut self) -> Next<'_> {
        let bytes = self.text.as_bytes();
        loop {
            if self.at < bytes.len() && std::mem::take(&mut self.after_return) && bytes[self.at] == b'\n' {
                self.at += 1;
            }
            let (start, rest) = (self.at, &bytes[self.at..]);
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
            return Next::Line(self.line, &self.text[start..start + length]);
        }
    }

    /// Waits for more input, and takes what has come.
    pub fn fill(&mut self) -> io::Result<()> {
        self.text.drain(..self.at);
        self.at = 0;
        let mut chunk = [0; CHUNK];
        let bytes = match self.source.read(&mut chunk) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => return Ok(()),
            read => &chunk[..read?],
        };
        if self.line == 0 && self.text.is_empty() {
            refuse_archive(bytes)?;
        }
        self.ended = bytes.is_empty();
        self.text.reserve(self.decoder.max_utf8_buffer_length(bytes.len()).unwrap_or_default());
        let _ = self.decoder.decode_to_string(bytes, &mut self.text, self.ended);
        Ok(())
    }
}

fn refuse_archive(start: &[u8]) -> io::Result<()> {
    let what = match start {
        [b'P', b'K', 3, 4, ..] | [0xD0, 0xCF, 0x11, 0xE0, ..] => "a workbook or an archive (save it as CSV)",
        [0x1F, 0x8B, ..] => "compressed (pipe it through zcat)",
        _ => return Ok(()),
    };
    Err(io::Error::other(format!("it is {what}, not text")))
}
