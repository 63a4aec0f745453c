//! The header of a CSV file, and the cutting of rows into cells.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::io::{self, Read};

use csv::{ReaderBuilder, StringRecord, Terminator};
use hindsolve_query::Table;

use crate::cells::{self, DELIMITERS, bare};
use crate::record::{Expected, Record};

/// The names of the column of positions, and of that of expected values, the preferred first.
const POSITION: [&str; 3] = ["position", "fen", "board"];
const EXPECTED: [&str; 3] = ["expected", "value", "score"];
/// The numbers of an answer, as `query` and `sample` name their columns.
const NUMBERS: [&str; 4] = ["plies_to_end", "score", "margin", "plies_to_zeroing"];

/// Cuts one row at a time into cells. A reader that pulled its own input could not say when a pipe pauses.
pub(crate) struct Splitter {
    delimiter: char,
    reader: csv::Reader<Feed>,
    pub cells: StringRecord,
}

/// One row's bytes. A reader that wants more is inside quotes, and is given their end.
#[derive(Default)]
struct Feed {
    bytes: VecDeque<u8>,
    ran_out: bool,
}

impl Read for Feed {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.bytes.is_empty() {
            self.ran_out = true;
            self.bytes.extend(b"\"\n");
        }
        self.bytes.read(buffer)
    }
}

impl Splitter {
    pub fn new(delimiter: char) -> Self {
        let mut builder = ReaderBuilder::new();
        builder.delimiter(delimiter as u8).terminator(Terminator::Any(b'\n')).has_headers(false).flexible(true);
        Self { delimiter, reader: builder.from_reader(Feed::default()), cells: StringRecord::new() }
    }

    /// Fills `cells`. Gives `false` if the row ends inside quotes.
    pub fn split(&mut self, row: &str) -> bool {
        let row = self.without_spaces_before_quotes(row);
        let feed = self.reader.get_mut();
        feed.ran_out = false;
        feed.bytes.extend(row.as_bytes());
        feed.bytes.push_back(b'\n');
        self.reader.read_record(&mut self.cells).is_ok() && !self.reader.get_ref().ran_out
    }

    /// People type `2, "4,4"`, where strict CSV takes the quote for text.
    fn without_spaces_before_quotes<'a>(&self, row: &'a str) -> Cow<'a, str> {
        if !row.contains('"') {
            return row.into();
        }
        let tighten = |piece: &'a str| {
            let start = piece.trim_start_matches(|letter| letter != self.delimiter && cells::is_space(letter));
            if start.starts_with('"') { start } else { piece }
        };
        row.split_inclusive([self.delimiter, '\n']).map(tighten).collect()
    }
}

/// The names of a file's columns.
#[derive(Clone)]
pub(crate) struct Header {
    /// The line that it ends on.
    pub line: u64,
    /// `None` in a file of one column, where commas belong to the position.
    pub delimiter: Option<char>,
    pub names: Vec<String>,
    pub position: usize,
    pub expected: Option<usize>,
    pub numbers: Vec<(&'static str, usize)>,
}

impl Header {
    /// The header that this row is, with whichever delimiter gives it a column of positions.
    pub fn read(line: u64, row: &str) -> Option<Self> {
        let lower = row.to_lowercase();
        if !POSITION.iter().any(|name| lower.contains(name)) {
            return None;
        }
        // A tab is no stray space: the column before it may have no name.
        Self::new(line, None, [row]).filter(|_| !row.contains('\t')).or_else(|| {
            DELIMITERS.into_iter().find_map(|delimiter| {
                let mut splitter = Splitter::new(delimiter);
                splitter.split(row).then(|| Self::new(line, Some(delimiter), &splitter.cells))?
            })
        })
    }

    pub fn new<'a>(line: u64, delimiter: Option<char>, cells: impl IntoIterator<Item = &'a str>) -> Option<Self> {
        let names: Vec<String> = cells.into_iter().map(name).collect();
        let column = |wanted: &str| names.iter().position(|name| name == wanted);
        let (position, expected) = (POSITION.into_iter().find_map(column)?, EXPECTED.into_iter().find_map(column));
        // Beside `expected`, such columns hold what someone's program found, and that may well be wrong.
        let numbers = NUMBERS.into_iter().filter_map(|name| Some((name, column(name)?)));
        let numbers = numbers.filter(|_| column("expected").is_none()).collect();
        Some(Self { line, delimiter, names, position, expected, numbers })
    }

    pub fn is_position_name(&self, cell: &str) -> bool {
        cell.eq_ignore_ascii_case(&self.names[self.position])
    }

    /// A row's first cell may start with `#`. Such a line is a comment only if it fits the header badly, or is prose,
    /// and has no position where one belongs.
    pub fn is_comment(&self, text: &str, row: &StringRecord, rules: &Table) -> bool {
        let Some(comment) = cells::comment(text) else { return false };
        let (words, fits) = (comment.strip_prefix(' ').map(str::trim_start), row.len() == self.names.len());
        let is_prose = words.is_some_and(|words| self.position == 0 || words.starts_with(char::is_alphabetic));
        let has_position =
            || row.get(self.position).map(bare).is_some_and(|it| !it.is_empty() && rules.parse(it).is_ok());
        if is_prose { !(fits && has_position()) } else { !fits && !has_position() }
    }

    /// The header that this row is, where files have been joined. Its columns may be in another order.
    pub fn repeated(&self, line: u64, row: &StringRecord) -> Option<Self> {
        let at = row.iter().position(|cell| self.is_position_name(bare(cell)))?;
        let is_header = at == self.position || row.iter().all(|cell| self.names.contains(&name(cell)));
        Self::new(line, self.delimiter, row).filter(|_| is_header)
    }

    pub fn record(&self, line: u64, text: &str, row: &StringRecord) -> Record {
        let cell = |column: usize| row.get(column).map_or("", bare);
        let (cells, columns) = (row.len(), self.names.len());
        if (columns..cells).any(|column| !cell(column).is_empty()) {
            let remedy = "put quotes round a position with commas";
            return Record::refused(
                line,
                text,
                format!("the row has {cells} cells and the header {columns}; {remedy}"),
            );
        }
        if cells <= self.position {
            return Record::refused(
                line,
                text,
                format!("the row ends before the `{}` column", self.names[self.position]),
            );
        }
        for used in [Some(self.position), self.expected].into_iter().flatten() {
            if (used + 1..columns).any(|twin| self.names[twin] == self.names[used] && cell(twin) != cell(used)) {
                return Record::refused(
                    line,
                    text,
                    format!("two columns are named `{}`, and differ", self.names[used]),
                );
            }
        }
        let numbers = self.numbers.iter().filter(|&&(_, column)| Some(column) != self.expected);
        let expected = self.expected.map(|column| Expected {
            value: cell(column).to_owned(),
            numbers: numbers.map(|&(name, column)| (name, cell(column).to_owned())).collect(),
            moves: Vec::new(),
        });
        Record { expected: expected.map(Box::new), ..Record::new(line, cell(self.position)) }
    }
}

/// A column's name. NumPy and gnuplot put a `#` before the first.
fn name(cell: &str) -> String {
    bare(cells::trim(cell).trim_start_matches('#')).to_lowercase()
}
