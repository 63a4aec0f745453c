//! Boards drawn over several lines, with an empty line between them.

use hindsolve_query::Table;

use crate::cells;
use crate::dialect::{Dialect, Form, Reach};
use crate::lines::{LONGEST_LINE, Line};
use crate::record::Record;

pub(super) const FORM: Form = Form {
    name: "boards",
    help: "Boards drawn over several lines, with an empty line between them",
    reach: Reach::File,
    open: |reading| Box::new(Boards { table: reading.table, first: Some(String::new()), drawn: None }),
};

struct Boards<'a> {
    table: &'a Table,
    /// The first drawing so far, until a position on one line shows that there is none.
    first: Option<String>,
    drawn: Option<Line>,
}

impl Dialect for Boards<'_> {
    /// The line that completes a board shows the form.
    fn claims(&mut self, _line: u64, text: &str) -> bool {
        let Some(first) = &mut self.first else { return false };
        let is_top = first.is_empty();
        if !is_labels(self.table, text) && (is_top || !is_row(self.table, text)) {
            if !cells::is_blank(text) && self.table.parse(cells::bare(text)).is_ok() {
                self.first = None;
                return false;
            } else if !is_drawing(self.table, text) {
                first.clear();
                return false;
            }
        }
        first.extend([cells::trim(text), "\n"]);
        !is_top && self.table.parse(first).is_ok()
    }

    fn take(&mut self, line: u64, text: &str, records: &mut Vec<Record>) {
        let ends_board = cells::trim(text).is_empty() || text.starts_with("```") || cells::comment(text).is_some();
        if ends_board || self.drawn.as_ref().is_some_and(|board| board.text.len() > LONGEST_LINE) {
            self.finish(records);
        }
        if !ends_board {
            let board = self.drawn.get_or_insert(Line { number: line, text: String::new() });
            board.text.extend([cells::trim(text), "\n"]);
        }
    }

    fn finish(&mut self, records: &mut Vec<Record>) {
        let Some(Line { number, text }) = self.drawn.take() else { return };
        records.push(Record::standing_for(number, &text.trim_end().replace('\n', "/"), text));
    }
}

/// Whether a line could be one row of a board, with its label, or the board's frame.
fn is_row(table: &Table, line: &str) -> bool {
    let line = cells::trim(line).trim_start_matches("array").trim_start_matches("tensor");
    let line = line.split("dtype").next().unwrap_or(line);
    let label = line.split_once([' ', '|']).filter(|(label, _)| label.len() < 3 && label.parse::<u8>().is_ok());
    let (row, pieces) = (label.map_or(line, |(_, row)| row), table.rules().pieces());
    let is_sign = |sign: char| ".·_%-XO012 \t|+=─┼,;[](){}'\"".contains(sign) || pieces.contains(sign);
    !pieces.is_empty() && !row.is_empty() && row.chars().all(is_sign)
}

/// Whether a line could be the first of a board, and is no run of moves.
pub(crate) fn is_drawing(table: &Table, line: &str) -> bool {
    let may_be_moves = || line.chars().all(|sign| "12, \t".contains(sign)) && !table.rules().all_moves().is_empty();
    (line.len() > 2 || line.starts_with('[')) && is_row(table, line) && !may_be_moves()
}

/// Whether a line is the labels of the board's columns.
pub(crate) fn is_labels(table: &Table, line: &str) -> bool {
    let words = || line.split(|sign| sign == '|' || cells::is_space(sign)).filter(|word| !word.is_empty());
    let board = || table.board(&table.start()?).ok()?;
    matches!(words().nth(2), Some("2" | "3" | "c")) && board().is_some_and(|board| words().eq(&board.column_labels))
}

/// Whether a line goes on with the board that the last one began, though it may read as moves too.
pub(crate) fn goes_on(table: &Table, last: &str, line: &str) -> bool {
    is_row(table, line) && (is_row(table, last) || is_labels(table, last))
}
