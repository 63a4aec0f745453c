//! The rows of a CSV file, each of which is answered or reported.

pub(super) mod header;

use hindsolve_query::Table;

use self::header::{Header, Splitter};
use super::plain;
use crate::cells;
use crate::dialect::{Dialect, Form, Reach, Reading};
use crate::lines::{LONGEST_LINE, Line};
use crate::record::Record;

pub(super) const FORM: Form = Form {
    name: "csv",
    help: "CSV or TSV with a `position` column, and for `verify` an `expected` one",
    reach: Reach::Rest,
    open: |reading| Box::new(Csv { reading, rows: None, open_quote: String::new(), commented: None }),
};

/// A file whose header may be yet to come.
struct Csv<'a> {
    reading: Reading<'a>,
    rows: Option<Rows<'a>>,
    /// The lines since a quote was opened: a column's name may have line breaks.
    open_quote: String,
    /// A header that starts with `#`. The next row tells it from a comment.
    commented: Option<Header>,
}

impl Csv<'_> {
    fn header(&mut self, line: u64, text: &str) -> Option<Header> {
        let fits = |header: &Header| {
            let is_prose = header.position == 0 && header.names.iter().any(|name| name.contains(' '));
            !is_prose
                && header
                    .delimiter
                    .map(Splitter::new)
                    .is_some_and(|mut it| it.split(text) && it.cells.len() == header.names.len())
        };
        if cells::is_blank(text) {
            self.commented = Header::read(line, text).or(self.commented.take());
            // A row's first cell may be such as `#1`.
            let is_row = cells::comment(text).is_some_and(|rest| rest.starts_with(|it: char| it.is_ascii_digit()));
            return self.commented.take_if(|header| is_row && header.position > 0 && fits(header));
        }
        let mut joined = std::mem::take(&mut self.open_quote) + text;
        let header = Header::read(line, &joined).or_else(|| Header::read(line, text).filter(|_| joined != text));
        if joined.matches('"').count() % 2 == 1 && joined.len() < LONGEST_LINE {
            joined.push('\n');
            self.open_quote = joined;
        }
        header.or(self.commented.take().filter(|header| self.reading.is_named || fits(header)))
    }
}

impl Dialect for Csv<'_> {
    fn claims(&mut self, line: u64, text: &str) -> bool {
        self.rows = self.header(line, text).map(|header| Rows::new(header, self.reading.table));
        self.rows.is_some()
    }

    fn take(&mut self, line: u64, text: &str, records: &mut Vec<Record>) {
        if self.rows.is_some() || self.claims(line, text) {
            self.rows.iter_mut().for_each(|rows| rows.take(line, text, records));
        }
    }

    fn finish(&mut self, records: &mut Vec<Record>) {
        match &mut self.rows {
            Some(rows) => rows.refuse_open_row(records),
            None => records.push(Record::refused(1, "", "the file has no header with a `position` column")),
        }
    }
}

/// The rows under a header.
struct Rows<'a> {
    header: Header,
    /// `None` in a file of one column.
    splitter: Option<Splitter>,
    rules: &'a Table,
    /// The lines of a row whose quotes are still open.
    open_row: Vec<Line>,
    open_bytes: usize,
}

impl<'a> Rows<'a> {
    fn new(header: Header, rules: &'a Table) -> Self {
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

    fn take(&mut self, line: u64, text: &str, records: &mut Vec<Record>) {
        if !self.open_row.is_empty() {
            self.go_on(Line { number: line, text: text.to_owned() }, records);
        } else if line > self.header.line && !self.read(line, text, records) {
            self.open_bytes = text.len();
            self.open_row.push(Line { number: line, text: text.to_owned() });
        }
    }
}
