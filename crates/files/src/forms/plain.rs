//! One position a line, with nothing beside it but what the game's notation takes.

use hindsolve_query::Table;

use crate::cells::{self, bare};
use crate::dialect::{Dialect, Form, Reach};
use crate::record::Record;

pub(super) const FORM: Form = Form {
    name: "lines",
    help: "One position a line",
    reach: Reach::Line,
    open: |reading| Box::new(Plain(reading.table)),
};

struct Plain<'a>(&'a Table);

impl Dialect for Plain<'_> {
    fn claims(&mut self, _line: u64, _text: &str) -> bool {
        true
    }

    fn take(&mut self, line: u64, text: &str, records: &mut Vec<Record>) {
        if !cells::is_blank(text) {
            records.push(Record::new(line, position(text, self.0)));
        }
    }
}

/// The position on a line. A `#` starts a comment unless the game reads it, as chess does `bm #2`.
pub(crate) fn position<'a>(line: &'a str, table: &Table) -> &'a str {
    let before = cells::without_comment(line);
    bare(if before.len() < line.len() && table.parse(bare(line)).is_ok() { line } else { before })
}
