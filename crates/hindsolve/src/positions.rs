//! Files of positions, as people and spreadsheets save them.

mod answering;
mod cells;
mod dialect;
mod lines;

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use hindsolve_query::{Error, ErrorKind, Result, Table};

pub use self::answering::Tables;
use self::dialect::Dialect;
pub use self::dialect::Form;
use self::lines::{LONGEST_LINE, Lines, Next};

/// How much of an overlong line is echoed.
const ECHOED: usize = 40;
/// How many lines the form of a file is told from.
const LOOK_AHEAD: usize = 50;

/// One position of a file.
pub struct Record<'a> {
    /// Its line in the file, from 1.
    pub line: u64,
    /// The position as the file has it.
    pub typed: &'a str,
    /// The position in the game's notation, or what is wrong with the line.
    pub position: Result<Cow<'a, str>, String>,
    /// The expected value for the side to move, or nothing.
    pub expected: &'a str,
}

/// A [`Record`]'s position, kept past the reading of its line.
pub struct OwnedRecord {
    line: u64,
    typed: String,
    /// `None` where the position is as typed.
    position: Result<Option<String>, String>,
}

impl From<Record<'_>> for OwnedRecord {
    fn from(Record { line, typed, position, .. }: Record<'_>) -> Self {
        let position = position.map(|position| (position != typed).then(|| position.into_owned()));
        Self { line, typed: typed.to_owned(), position }
    }
}

impl OwnedRecord {
    pub fn borrowed(&self) -> Record<'_> {
        let position = self.position.as_ref().map(|position| position.as_deref().unwrap_or(&self.typed).into());
        Record { line: self.line, typed: &self.typed, position: position.map_err(String::clone), expected: "" }
    }
}

pub enum Event<'a> {
    Record(Record<'a>),
    /// Reading is about to wait for more input.
    Pause,
}

type Listener<'a, E> = dyn FnMut(Event<'_>) -> Result<(), E> + 'a;

/// An open file of positions.
pub struct PositionFile<'a> {
    name: String,
    is_stream: bool,
    lines: Lines,
    form: Form,
    rules: &'a Table,
}

impl<'a> PositionFile<'a> {
    /// Opens a file, or standard input for `-`.
    pub fn open(path: &Path, form: Form, rules: &'a Table) -> Result<Self> {
        let (name, is_stream, source): (String, bool, Box<dyn Read>) = if path == Path::new("-") {
            ("standard input".to_owned(), true, Box::new(io::stdin()))
        } else {
            let name = path.display().to_string();
            let file = File::open(path).map_err(|cause| unreadable(&name, &cause))?;
            (name, !path.is_file(), Box::new(file))
        };
        Ok(Self { name, is_stream, lines: Lines::new(source), form, rules })
    }

    /// Passes each position to `listener`, in order.
    pub fn read<E: From<Error>>(mut self, listener: &mut Listener<'_, E>) -> Result<(), E> {
        let (dialect, first_lines) = self.find_dialect()?;
        let mut rows = Rows { dialect, open_row: None, listener };
        first_lines.iter().try_for_each(|(line, text)| rows.take(*line, text))?;
        loop {
            match self.lines.next() {
                Next::Line(line, text) => rows.take(line, &text)?,
                Next::Wait => {
                    (rows.listener)(Event::Pause)?;
                    self.fill()?;
                }
                Next::End => return rows.refuse_open_row(),
            }
        }
    }

    /// Reads the first lines that hold something, and tells the form from them. A stream is not waited on for more
    /// than one: whoever writes it may be waiting for that line's answer.
    fn find_dialect(&mut self) -> Result<(Dialect, Vec<(u64, String)>)> {
        let mut first_lines = Vec::new();
        while first_lines.len() < LOOK_AHEAD {
            match self.lines.next() {
                Next::Line(_, text) if cells::is_blank(&text) => {}
                Next::Line(line, text) => first_lines.push((line, text.into_owned())),
                Next::Wait => {
                    if self.is_stream && !first_lines.is_empty() && self.detect(&first_lines).is_some() {
                        break;
                    }
                    self.fill()?;
                }
                Next::End => break,
            }
        }
        let no_header =
            || Error::new(ErrorKind::BadRequest, format!("{} has no header with a `position` column", self.name));
        Ok((self.detect(&first_lines).ok_or_else(no_header)?, first_lines))
    }

    fn detect(&self, first_lines: &[(u64, String)]) -> Option<Dialect> {
        Dialect::detect(self.form, first_lines, self.is_stream, self.rules)
    }

    fn fill(&mut self) -> Result<()> {
        self.lines.fill().map_err(|cause| unreadable(&self.name, &cause))
    }
}

/// Turns lines into records. A CSV row may span lines inside quotes.
struct Rows<'a, 'b, E> {
    dialect: Dialect,
    /// A row whose quotes are still open, and the line that it began on.
    open_row: Option<(u64, String)>,
    listener: &'a mut Listener<'b, E>,
}

impl<E> Rows<'_, '_, E> {
    fn take(&mut self, line: u64, text: &str) -> Result<(), E> {
        if text.len() > LONGEST_LINE {
            self.refuse_open_row()?;
            return refuse(line, text, format!("the line is longer than {} KiB", LONGEST_LINE >> 10), self.listener);
        }
        let (line, row) = match self.open_row.take() {
            Some((first, row)) => (first, Cow::Owned(format!("{row}\n{text}"))),
            None => (line, Cow::Borrowed(text)),
        };
        if !self.dialect.read(line, &row, self.listener)? {
            let is_too_long = row.len() > LONGEST_LINE;
            self.open_row = Some((line, row.into_owned()));
            if is_too_long {
                self.refuse_open_row()?;
            }
        }
        Ok(())
    }

    fn refuse_open_row(&mut self) -> Result<(), E> {
        let Some((line, row)) = self.open_row.take() else { return Ok(()) };
        let cause = "a quote is never closed, so this row and the lines that it runs on into cannot be read";
        refuse(line, &row, cause.to_owned(), self.listener)
    }
}

/// A whole file's text, in whatever encoding and line endings a shell or an editor gave it.
pub fn decode_whole(bytes: Vec<u8>) -> io::Result<String> {
    let (mut lines, mut text) = (Lines::new(Box::new(io::Cursor::new(bytes))), String::new());
    loop {
        match lines.next() {
            Next::Line(_, line) => text.extend([cells::trim(&line), "\n"]),
            Next::Wait => lines.fill()?,
            Next::End => return Ok(text),
        }
    }
}

fn refuse<E>(line: u64, text: &str, cause: String, listener: &mut Listener<'_, E>) -> Result<(), E> {
    let typed = text.char_indices().nth(ECHOED).map_or(text, |(end, _)| &text[..end]);
    listener(Event::Record(Record { line, typed, position: Err(cause), expected: "" }))
}

fn unreadable(name: &str, cause: &io::Error) -> Error {
    Error::new(ErrorKind::BadRequest, format!("cannot read {name}: {cause}"))
}
