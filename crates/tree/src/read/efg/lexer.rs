//! The tokens of an .efg file.

use std::borrow::Cow;

use crate::error::{Error, Location, Result};
use crate::number::Number;
use crate::prose::quoted;

pub struct Lexer<'t> {
    text: &'t str,
    /// Always at the start of a token, or at the end of the text.
    offset: usize,
}

impl<'t> Lexer<'t> {
    pub fn new(text: &'t str) -> Self {
        let mut lexer = Self { text, offset: 0 };
        lexer.advance(0);
        lexer
    }

    pub fn offset(&self) -> usize {
        self.offset
    }

    /// Lines are counted only once something has gone wrong.
    pub fn locate(&self, offset: usize) -> Location {
        let before = &self.text[..offset];
        let line_start = before.rfind(['\n', '\r']).map_or(0, |index| index + 1);
        let breaks = before.matches(['\n', '\r']).count() - before.matches("\r\n").count();
        Location { line: breaks + 1, column: before[line_start..].chars().count() + 1 }
    }

    pub fn error_at(&self, offset: usize, message: impl Into<String>) -> Error {
        Error::input(message).at(self.locate(offset))
    }

    #[cold]
    pub fn expected(&self, what: &str) -> Error {
        let found = match (self.peek(), self.peek_word()) {
            (None, _) => "the end of the file".to_owned(),
            (Some(b'"'), _) => "quoted text".to_owned(),
            (Some(byte), "") => format!("\"{}\"", char::from(byte)),
            (_, word) => quoted(word),
        };
        self.error_at(self.offset, format!("expected {what}, but found {found}"))
    }

    #[inline]
    fn advance(&mut self, bytes: usize) {
        self.offset += bytes;
        while let Some(byte) = self.peek() {
            match byte {
                b' ' | b'\t'..=b'\r' => self.offset += 1,
                0x80.. => return self.offset = self.text.len() - self.text[self.offset..].trim_start().len(),
                _ => return,
            }
        }
    }

    #[inline]
    pub fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.offset).copied()
    }

    #[inline]
    pub fn eat(&mut self, mark: u8) -> bool {
        let is_there = self.peek() == Some(mark);
        if is_there {
            self.advance(1);
        }
        is_there
    }

    #[inline]
    pub fn peek_word(&self) -> &'t str {
        let rest = &self.text[self.offset..];
        // Nearly every word is ASCII and ends at a space, which is found without decoding.
        let plain = rest.bytes().take_while(|byte| matches!(byte, b'-'..=b'z')).count();
        if matches!(rest.as_bytes().get(plain), Some(b' ' | b'\n')) {
            return &rest[..plain];
        }
        let end = rest.find(|c: char| c.is_whitespace() || matches!(c, '{' | '}' | '"' | ','));
        &rest[..end.unwrap_or(rest.len())]
    }

    /// Takes the next word, if `read` makes sense of it.
    #[inline]
    pub fn word<T>(&mut self, what: &str, read: impl FnOnce(&str) -> Option<T>) -> Result<T> {
        let word = self.peek_word();
        let value = read(word).ok_or_else(|| self.expected(what))?;
        self.advance(word.len());
        Ok(value)
    }

    #[inline]
    pub fn index(&mut self, what: &str) -> Result<u64> {
        self.word(what, |word| word.parse().ok())
    }

    pub fn number(&mut self, what: &str) -> Result<Number> {
        let word = self.peek_word();
        if !word.starts_with(|c: char| c.is_ascii_digit() || matches!(c, '+' | '-' | '.')) {
            return Err(self.expected(what));
        }
        let number = word.parse().map_err(|error: Error| error.at(self.locate(self.offset)))?;
        self.advance(word.len());
        Ok(number)
    }

    /// Takes quoted text, if that comes next.
    #[inline]
    pub fn optional_text(&mut self) -> Result<Option<Cow<'t, str>>> {
        if self.peek() != Some(b'"') {
            return Ok(None);
        }
        let rest = &self.text[self.offset + 1..];
        match rest.bytes().position(|byte| matches!(byte, b'"' | b'\\')) {
            Some(end) if rest.as_bytes()[end] == b'"' => {
                self.advance(end + 2);
                Ok(Some(rest[..end].into()))
            }
            _ => self.escaped_text(rest).map(|text| Some(text.into())),
        }
    }

    #[cold]
    fn escaped_text(&mut self, rest: &str) -> Result<String> {
        let (mut length, mut copied, mut unescaped) = (0, 0, String::new());
        loop {
            match rest.as_bytes()[length..] {
                [] => return Err(self.error_at(self.offset, "this quotation mark is never closed")),
                [b'"', ..] => break,
                [b'\\', b'"' | b'\\', ..] => {
                    unescaped.push_str(&rest[copied..length]);
                    copied = length + 1;
                    length += 2;
                }
                _ => length += 1,
            }
        }
        self.advance(length + 2);
        Ok(unescaped + &rest[copied..length])
    }

    #[inline]
    pub fn text(&mut self, what: &str) -> Result<Cow<'t, str>> {
        self.optional_text()?.ok_or_else(|| self.expected(what))
    }
}
