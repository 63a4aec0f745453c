//! Positions with nothing beside them: one on each line, or one in each paragraph.

use super::cells::{self, bare};
use super::lines::{LONGEST_LINE, Line};
use super::{Dialect, Record};
use crate::Table;

/// One position a line.
pub(super) struct Plain<'a>(pub &'a Table);

impl Dialect for Plain<'_> {
    fn take(&mut self, line: u64, text: &str, records: &mut Vec<Record>) {
        if !cells::is_blank(text) {
            records.push(Record::new(line, position(text, self.0)));
        }
    }
}

/// The position on a line. A `#` starts a comment unless the game reads it, as chess does `bm #2`.
pub(super) fn position<'a>(line: &'a str, rules: &Table) -> &'a str {
    let before = cells::without_comment(line);
    bare(if before.len() < line.len() && rules.parse(bare(line)).is_ok() { line } else { before })
}

/// Boards drawn over several lines, with an empty line between them.
#[derive(Default)]
pub(super) struct Boards {
    drawn: Option<Line>,
}

impl Dialect for Boards {
    fn take(&mut self, line: u64, text: &str, records: &mut Vec<Record>) {
        if ends_board(text) || self.drawn.as_ref().is_some_and(|board| board.text.len() > LONGEST_LINE) {
            self.finish(records);
        }
        if !ends_board(text) {
            let board = self.drawn.get_or_insert(Line { number: line, text: String::new() });
            board.text.extend([cells::trim(text), "\n"]);
        }
    }

    fn finish(&mut self, records: &mut Vec<Record>) {
        let Some(Line { number, text }) = self.drawn.take() else { return };
        records.push(Record::standing_for(number, &text.trim_end().replace('\n', "/"), text));
    }
}

pub(super) fn ends_board(line: &str) -> bool {
    cells::trim(line).is_empty() || cells::comment(line).is_some()
}
