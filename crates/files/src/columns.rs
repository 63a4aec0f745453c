//! The columns of every CSV of answers.

use std::borrow::Cow;
use std::io::{self, Write};

use hindsolve_query::{RankedMove, Table, Verdict};

use self::Cell::{Number, Text, Word};
use crate::row::Row;
use crate::writer::{self, csv_row};

/// A cell that is not empty. Only text is searched for what needs quotes, which would take a sixth of a batch's time.
enum Cell<'a> {
    Number(i64),
    Word(&'static str),
    Text(Cow<'a, str>),
}

/// Whether an output that does not list a column gets it at its end, given the table and whether rows have moves.
type Follows = fn(&Table, bool) -> bool;
type Fill = for<'a> fn(&Row<'a>) -> Option<Cell<'a>>;

const ON_REQUEST: Follows = |_, _| false;
const WITH_MOVES: Follows = |_, with_moves| with_moves;

/// Every column, named as its field of JSON is. Programs count on the order, so a new one goes last.
const COLUMNS: &[(&str, Follows, Fill)] = &[
    ("line", ON_REQUEST, |row| Some(Number(row.line?.cast_signed()))),
    ("position", ON_REQUEST, |row| text(row.position)),
    ("ply", ON_REQUEST, |row| Some(Number(row.sampled?.0.into()))),
    ("played", ON_REQUEST, |row| text(row.sampled?.1?)),
    ("move", ON_REQUEST, |row| text(row.ranked?.notation())),
    ("to_move", ON_REQUEST, |row| row.answer()?.to_move().and_then(text)),
    ("finished", ON_REQUEST, |row| Some(flag(row.found?.finished))),
    ("value", ON_REQUEST, |row| Some(Word(verdict(row)?.value().as_str()))),
    ("plies_to_end", ON_REQUEST, |row| Some(Number(verdict(row)?.plies_to_end()?.into()))),
    ("score", ON_REQUEST, |row| Some(Number(row.ranked.map_or_else(|| row.found?.score(), RankedMove::score)?.into()))),
    ("best_moves", ON_REQUEST, |row| Some(joined(row.answer()?.best_moves().iter().map(RankedMove::notation)))),
    ("best_line", ON_REQUEST, |row| Some(joined(row.best_line?.moves.iter().map(String::as_str)))),
    ("best_line_finished", ON_REQUEST, |row| Some(flag(row.best_line?.finished))),
    ("keeps_turn", ON_REQUEST, |row| row.ranked?.keeps_turn().then(|| flag(true))),
    ("error", ON_REQUEST, |row| text(row.error?)),
    ("kind", ON_REQUEST, |row| text(row.kind?)),
    ("margin", |table, _| table.has_points(), |row| Some(Number(verdict(row)?.margin()?.into()))),
    ("best_move", WITH_MOVES, |row| text(row.answer()?.best_move()?.notation())),
    ("ends_game", WITH_MOVES, |row| Some(flag(row.ranked.or_else(|| row.answer()?.best_move())?.ends_game()))),
    ("notes", WITH_MOVES, |row| {
        row.found.filter(|it| !it.notes.is_empty()).map(|it| joined(it.notes.iter().map(String::as_str)))
    }),
    ("explanation", |table, with_moves| with_moves && explains(table), |row| text(row.answer()?.explanation()?)),
    ("plies_to_zeroing", may_zero, |row| Some(Number(verdict(row)?.plies_to_zeroing()?.into()))),
    ("good_moves", ON_REQUEST, |row| Some(joined(row.answer()?.good_moves().iter().map(RankedMove::notation)))),
];

/// The columns of one output.
pub struct Columns(Vec<(&'static str, Fill)>);

impl Columns {
    /// These columns, then all that follow any output of this table, and then the `last`.
    pub fn new(table: &Table, with_moves: bool, first: &[&str], last: &[&str]) -> Self {
        let named = |name: &&str| COLUMNS.iter().find(|column| column.0 == *name);
        let following = COLUMNS.iter().filter(|(name, follows, _)| !first.contains(name) && follows(table, with_moves));
        let all = first.iter().filter_map(named).chain(following).chain(last.iter().filter_map(named));
        Self(all.map(|&(name, _, fill)| (name, fill)).collect())
    }

    /// Writes the columns' names.
    pub fn write_header(&self, out: &mut impl Write) -> io::Result<()> {
        csv_row(out, self.0.iter().map(|(name, _)| name))
    }

    /// Appends a row.
    pub fn write(&self, out: &mut Vec<u8>, row: &Row<'_>) {
        for (_, fill) in &self.0 {
            match fill(row) {
                None => {}
                Some(Number(number)) => out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes()),
                Some(Word(word)) => out.extend_from_slice(word.as_bytes()),
                Some(Text(text)) => writer::text(out, &text),
            }
            out.push(b',');
        }
        out.pop();
        out.push(b'\n');
    }
}

fn verdict(row: &Row<'_>) -> Option<Verdict> {
    row.ranked.map(RankedMove::verdict).or(row.found.map(|found| found.verdict))
}

fn may_zero(table: &Table, with_moves: bool) -> bool {
    table.rules().obeys_clock() || with_moves && table.rules().has_clock()
}

fn explains(table: &Table) -> bool {
    table.start().is_some_and(|start| table.rules().explain(&start).is_ok_and(|why| why.is_some()))
}

fn text(text: &str) -> Option<Cell<'_>> {
    Some(Text(text.into()))
}

fn flag(is_set: bool) -> Cell<'static> {
    Word(if is_set { "true" } else { "false" })
}

fn joined<'a>(words: impl Iterator<Item = &'a str>) -> Cell<'static> {
    Text(Vec::from_iter(words).join(" ").into())
}
