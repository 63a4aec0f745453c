//! The one reader of files of positions, as people, programs and spreadsheets save them.
//!
//! Bytes become [`lines`], the first of which tell the file's [`form`]. That form's [`Dialect`] turns each line into
//! records as it comes, so a pipe is never read ahead of.

mod cells;
mod form;
mod header;
mod lines;
mod pgn;
mod plain;
mod pons;
mod rows;
mod uci;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use self::form::{Evidence, Reading};
pub use self::form::{Form, Scores};
use self::lines::{LONGEST_LINE, Line, Lines, Next};
use crate::{Error, ErrorKind, Position, Result, Table};

/// How much of a line that cannot be read is echoed.
const ECHOED: usize = 200;

/// One position of a file, or a line that should have been one.
#[derive(Clone, Debug)]
pub struct Record {
    /// Its line in the file, from 1.
    pub line: u64,
    /// The position as the file has it.
    pub typed: String,
    /// What stands beside the position, in a form that has a place for expected values.
    pub expected: Option<Box<Expected>>,
    /// The position in the game's notation where that is not as typed, or what is wrong with the line.
    position: Result<Option<String>, String>,
}

/// What a file expects of a position, for the side to move. A cell that is missing is empty.
#[derive(Clone, Debug, Default)]
pub struct Expected {
    /// `win`, `draw`, `loss` or a number.
    pub value: String,
    /// The cells of the columns that are named after an answer's numbers, each with that name.
    pub numbers: Vec<(&'static str, String)>,
}

impl Record {
    /// Reads the position.
    pub fn parse(&self, table: &Table) -> Result<Position> {
        match &self.position {
            Ok(Some(text)) => table.parse(text),
            Ok(None) => table.parse(&self.typed).or_else(|error| match cells::digits_of_float(&self.typed) {
                Some(digits) => table.parse(&digits),
                None if cells::is_spreadsheet_error(&self.typed) => {
                    Err(Error::new(error.kind(), format!("{} is a spreadsheet's error, not a position", self.typed)))
                }
                None => Err(error),
            }),
            Err(cause) => Err(Error::new(ErrorKind::BadRequest, cause)),
        }
    }

    /// A position exactly as given, with its place in a list.
    pub fn listed(line: u64, typed: String) -> Self {
        Self { line, typed, expected: None, position: Ok(None) }
    }

    fn new(line: u64, typed: &str) -> Self {
        let position = if typed.is_empty() {
            Err("the position is empty; write start for the starting position".to_owned())
        } else if !typed.is_ascii() && typed.contains(char::REPLACEMENT_CHARACTER) {
            Err("the position has a byte that is not UTF-8; save the file as that".to_owned())
        } else if typed.contains('\0') {
            Err("the position has a NUL byte, so the file is damaged or is not UTF-8; save it as that".to_owned())
        } else {
            Ok(None)
        };
        Self { line, typed: typed.to_owned(), expected: None, position }
    }

    fn standing_for(line: u64, typed: &str, position: String) -> Self {
        Self { line, typed: typed.to_owned(), expected: None, position: Ok(Some(position)) }
    }

    fn refused(line: u64, text: &str, cause: impl Into<String>) -> Self {
        let text = cells::trim(text);
        let typed = text.char_indices().nth(ECHOED).map_or(text, |(end, _)| &text[..end]);
        Self { line, typed: typed.to_owned(), expected: None, position: Err(cause.into()) }
    }

    fn expecting(self, value: &str) -> Self {
        Self { expected: Some(Box::new(Expected { value: value.to_owned(), numbers: Vec::new() })), ..self }
    }
}

/// What reading a file comes upon.
#[derive(Debug)]
pub enum Event {
    /// The next position.
    Record(Record),
    /// A doubt about how the file is being read.
    Warning(String),
    /// Reading is about to wait for more input.
    Pause,
}

/// Turns the lines of one form into records.
trait Dialect {
    fn take(&mut self, line: u64, text: &str, records: &mut Vec<Record>);

    /// Gives what need not wait for the next line, which may be long in coming.
    fn pause(&mut self, _records: &mut Vec<Record>) {}

    /// Gives all that is held back, as the next line will not go on from it.
    fn finish(&mut self, _records: &mut Vec<Record>) {}
}

/// An open file of positions.
pub struct PositionFile<'a> {
    name: String,
    is_stream: bool,
    lines: Lines<'a>,
    form: Form,
    scores: Scores,
    rules: &'a Table,
}

impl<'a> PositionFile<'a> {
    /// Opens a file, or standard input for `-`.
    pub fn open(path: &Path, form: Form, rules: &'a Table) -> Result<Self> {
        if path == Path::new("-") {
            return Ok(Self { is_stream: true, ..Self::new("standard input", io::stdin(), form, rules) });
        }
        let name = path.display().to_string();
        let file = File::open(path).map_err(|cause| unreadable(&name, &cause))?;
        Ok(Self { is_stream: !path.is_file(), ..Self::new(&name, file, form, rules) })
    }

    /// Reads from a source that has all its bytes at hand. Errors call it `name`.
    pub fn new(name: &str, source: impl Read + 'a, form: Form, rules: &'a Table) -> Self {
        let lines = Lines::new(Box::new(source));
        Self { name: name.to_owned(), is_stream: false, lines, form, scores: Scores::Possible, rules }
    }

    /// Says whether a number after Connect's moves is a score.
    pub fn scores(self, scores: Scores) -> Self {
        Self { scores, ..self }
    }

    /// Passes each position to `listener`, in order.
    pub fn read<E: From<Error>>(mut self, listener: &mut dyn FnMut(Event) -> Result<(), E>) -> Result<(), E> {
        let first_lines = self.look_ahead()?;
        let reading =
            first_lines.decide().map_err(|cause| Error::new(ErrorKind::BadRequest, format!("{} {cause}", self.name)));
        let Reading { mut dialect, doubt } = reading?;
        doubt.map(|doubt| listener(Event::Warning(format!("{} {doubt}", self.name)))).transpose()?;
        let mut records = Vec::new();
        first_lines.lines().iter().for_each(|line| take(&mut *dialect, line.number, &line.text, &mut records));
        loop {
            let mut pass_on =
                |records: &mut Vec<Record>| records.drain(..).map(Event::Record).try_for_each(&mut *listener);
            match self.lines.next() {
                Next::Line(line, text) => {
                    take(&mut *dialect, line, text, &mut records);
                    pass_on(&mut records)?;
                }
                Next::Wait => {
                    if self.is_stream {
                        dialect.pause(&mut records);
                    }
                    pass_on(&mut records)?;
                    listener(Event::Pause)?;
                    self.fill()?;
                }
                Next::End => {
                    dialect.finish(&mut records);
                    return pass_on(&mut records);
                }
            }
        }
    }

    /// Reads the first lines. A stream is not waited on for more than one position: whoever writes it may be waiting
    /// for that line's answer.
    fn look_ahead(&mut self) -> Result<Evidence<'a>> {
        let mut evidence = Evidence::new(self.form, self.scores, self.is_stream, self.rules);
        while evidence.wants_more() {
            match self.lines.next() {
                Next::Line(number, text) => evidence.push(Line { number, text: text.to_owned() }),
                Next::Wait if self.is_stream && evidence.is_enough() => break,
                Next::Wait => self.fill()?,
                Next::End => break,
            }
        }
        Ok(evidence)
    }

    fn fill(&mut self) -> Result<()> {
        self.lines.fill().map_err(|cause| unreadable(&self.name, &cause))
    }
}

fn take(dialect: &mut dyn Dialect, line: u64, text: &str, records: &mut Vec<Record>) {
    if text.len() <= LONGEST_LINE {
        return dialect.take(line, text, records);
    }
    dialect.finish(records);
    records.push(Record::refused(line, text, format!("the line is longer than {} KiB", LONGEST_LINE >> 10)));
}

fn unreadable(name: &str, cause: &io::Error) -> Error {
    Error::new(ErrorKind::BadRequest, format!("cannot read {name}: {cause}"))
}
