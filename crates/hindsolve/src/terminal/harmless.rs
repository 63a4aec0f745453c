//! Keeping other people's control characters from the terminal. All output passes here, so no command can forget.

use std::io::{self, Write};

/// The first byte of the controls from U+0080 to U+009F, and of the signs that follow them.
const LEAD: u8 = 0xC2;
const ESCAPE: u8 = 0x1B;

/// Writes text with each control character spelt as JSON spells it, such as `\u001b`. Tabs and line ends pass.
/// A write must not end inside a character or a colour. None does from a `BufWriter`, which passes its writes on whole.
pub(crate) struct Harmless<W> {
    inner: W,
    /// Whether the sequences that set a colour pass too.
    has_colours: bool,
}

impl<W> Harmless<W> {
    pub fn new(inner: W, has_colours: bool) -> Self {
        Self { inner, has_colours }
    }

    /// The code and the length of the control that these bytes start with, unless it passes.
    fn control(&self, bytes: &[u8]) -> Option<(u8, usize)> {
        let sets_colour = |rest: &[u8]| rest.iter().find(|byte| !matches!(byte, b'0'..=b'9' | b';')) == Some(&b'm');
        match *bytes {
            [b'\r', b'\n', ..] => None,
            [ESCAPE, b'[', ref rest @ ..] if self.has_colours && sets_colour(rest) => None,
            [LEAD, code, ..] if code < 0xA0 => Some((code, 2)),
            [LEAD, ..] | [] => None,
            [code, ..] => Some((code, 1)),
        }
    }
}

fn is_suspect(byte: u8) -> bool {
    (byte < b' ') & (byte != b'\n') & (byte != b'\t') | (byte == 0x7F) | (byte == LEAD)
}

impl<W: Write> Write for Harmless<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut written = 0;
        // With no early exit, the usual look at clean text is vectorised.
        if bytes.iter().fold(false, |found, &byte| found | is_suspect(byte)) {
            for at in (0..bytes.len()).filter(|&at| is_suspect(bytes[at])) {
                let Some((code, length)) = self.control(&bytes[at..]).filter(|_| at >= written) else { continue };
                self.inner.write_all(&bytes[written..at])?;
                write!(self.inner, "\\u{code:04x}")?;
                written = at + length;
            }
        }
        self.inner.write_all(&bytes[written..]).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_text_and_our_own_colours_pass() {
        let shown = |has_colours: bool| {
            let mut out = Harmless::new(Vec::new(), has_colours);
            out.write_all("a\t£\r\n\r\u{7f}\u{9b}\u{1b}[2J\u{1b}[31m".as_bytes()).unwrap();
            String::from_utf8(out.inner).unwrap()
        };
        assert_eq!(shown(false), "a\t£\r\n\\u000d\\u007f\\u009b\\u001b[2J\\u001b[31m");
        assert_eq!(shown(true), "a\t£\r\n\\u000d\\u007f\\u009b\\u001b[2J\u{1b}[31m");
    }
}
