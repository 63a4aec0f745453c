//! The rows of a CSV file, each of which is answered or reported.

use csv::StringRecord;

use super::cells::{self, bare};
use super::header::{self, Header, Splitter};
use super::lines::{LONGEST_LINE, Line};
use super::{Dialect, Expected, Record, plain};
use crate::Table;

pub(super) struct Rows<'a> {
    header: Header,
    /// `None` in a file of one column.
    splitter: Option<Splitter>,
    rules: &'a Table,
    /// The lines of a row whose quotes are still open.
    open_row: Vec<Line>,
    open_bytes: usize,
}

impl<'a> Rows<'a> {
    pub fn new(header: Header, rules: &'a Table) -> Self {
        Self { splitter: header.delimiter.map(Splitter::new), header, rules, open_row: Vec::new(), open_bytes: 0 }
    }

    /// Reads a row. Gives `false`, and no record, if it ends inside quotes.
    fn read(&mut self, line: u64, text: &str, records: &mut Vec<Record>) -> bool {
        let Some(splitter) = &mut self.splitter else {
            let typed = plain::position(text, self.rules);
            let is_row = cells::trim(text) == "\"\"" || !cells::is_blank(text) && !self.header.is_position_name(typed);
            records.extend(is_row.then(|| match typed.contains('\t') {
                true => Record::refused(line, text, "the row has cells between tabs, and the header has only one"),
                false => Record::new(line, typed),
            }));
            return true;
        };
        if cells::is_empty(text) {
            return true;
        }
        let (is_whole, row) = (splitter.split(text), &splitter.cells);
        if self.header.is_comment(text, row, self.rules) {
            return true;
        }
        if is_whole {
            match self.header.repeated(line, row) {
                Some(header) => self.header = header,
                None => records.push(self.header.record(line, text, row)),
            }
        }
        is_whole
    }

    /// Reports the row that a stray quote began, and reads the lines that it ran on into as rows of their own.
    fn refuse_open_row(&mut self, records: &mut Vec<Record>) {
        for (at, Line { number, text }) in std::mem::take(&mut self.open_row).into_iter().enumerate() {
            if at == 0 || !self.read(number, &text, records) {
                records.push(Record::refused(number, &text, "a quote in this row is never closed"));
            }
        }
    }

    /// Takes a line that goes on inside quotes.
    fn go_on(&mut self, line: Line, records: &mut Vec<Record>) {
        let closes = self.splitter.as_mut().is_some_and(|splitter| splitter.split(&format!("\"{}", line.text)));
        // A quote that closes a cell has a delimiter after it. Any other opens a cell of a later row.
        let unescaped = line.text.replace("\"\"", "");
        let after_quote = unescaped.split_once('"').map(|(_, after)| after.trim_start_matches(' '));
        let is_stray =
            after_quote.and_then(|after| after.chars().next()).is_some_and(|it| Some(it) != self.header.delimiter);
        if is_stray {
            self.refuse_open_row(records);
            return self.take(line.number, &line.text, records);
        }
        self.open_bytes += line.text.len() + 1;
        self.open_row.push(line);
        let row = closes.then(|| Vec::from_iter(self.open_row.iter().map(|line| line.text.as_str())).join("\n"));
        if row.is_some_and(|row| self.read(self.open_row[0].number, &row, records)) {
            self.open_row.clear();
        } else if closes || self.open_bytes > LONGEST_LINE {
            self.refuse_open_row(records);
        }
    }
}

impl Dialect for Rows<'_> {
    fn take(&mut self, line: u64, text: &str, records: &mut Vec<Record>) {
        if !self.open_row.is_empty() {
            self.go_on(Line { number: line, text: text.to_owned() }, records);
        } else if line > self.header.line && !self.read(line, text, records) {
            self.open_bytes = text.len();
            self.open_row.push(Line { number: line, text: text.to_owned() });
        }
    }

    fn finish(&mut self, records: &mut Vec<Record>) {
        self.refuse_open_row(records);
    }
}

impl Header {
    fn is_position_name(&self, cell: &str) -> bool {
        cell.eq_ignore_ascii_case(&self.names[self.position])
    }

    /// A row's first cell may start with `#`. Such a line is a comment only if it fits the header badly, or is prose,
    /// and has no position where one belongs.
    fn is_comment(&self, text: &str, row: &StringRecord, rules: &Table) -> bool {
        let Some(comment) = cells::comment(text) else { return false };
        let (words, fits) = (comment.strip_prefix(' ').map(str::trim_start), row.len() == self.names.len());
        let is_prose = words.is_some_and(|words| self.position == 0 || words.starts_with(char::is_alphabetic));
        let has_position =
            || row.get(self.position).map(bare).is_some_and(|it| !it.is_empty() && rules.parse(it).is_ok());
        if is_prose { !(fits && has_position()) } else { !fits && !has_position() }
    }

    /// The header that this row is, where files have been joined. Its columns may be in another order.
    fn repeated(&self, line: u64, row: &StringRecord) -> Option<Self> {
        let at = row.iter().position(|cell| self.is_position_name(bare(cell)))?;
        let is_header = at == self.position || row.iter().all(|cell| self.names.contains(&header::name(cell)));
        Self::new(line, self.delimiter, row).filter(|_| is_header)
    }

    fn record(&self, line: u64, text: &str, row: &StringRecord) -> Record {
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
        });
        Record { expected: expected.map(Box::new), ..Record::new(line, cell(self.position)) }
    }
}
