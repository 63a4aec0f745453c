//! One position's line of a batch's output.

use std::io::{self, Write};

use hindsolve_query::{Answer, Position, RankedMove, Result, Table, Verdict};

use crate::output::{Format, csv_cell, csv_row};
use crate::positions::Record;
use crate::report;

pub(super) const CSV_COLUMNS: [&str; 8] =
    ["line", "position", "finished", "value", "plies_to_end", "score", "best_moves", "error"];

/// What is said of one position.
pub(super) struct Row {
    finished: bool,
    verdict: Verdict,
    score: Option<i32>,
    /// Absent with `--no-moves`.
    answer: Option<Answer>,
}

pub(super) struct RowWriter {
    format: Format,
    /// The game's name, as JSON.
    game: String,
    has_scores: bool,
}

pub(super) fn look_up(table: &Table, position: &Position, with_moves: bool) -> Result<Row> {
    let answer = with_moves.then(|| table.answer(position)).transpose()?;
    let verdict = answer.as_ref().map_or_else(|| table.probe(position), |answer| Ok(answer.verdict()))?;
    Ok(Row { finished: table.outcome(position)?.is_some(), verdict, score: table.score(position, verdict), answer })
}

fn best_moves(row: &Row) -> String {
    row.answer.iter().flat_map(Answer::best_moves).map(RankedMove::notation).collect::<Vec<_>>().join(" ")
}

fn write_text(out: &mut Vec<u8>, record: &Record<'_>, row: &Result<Row>) -> io::Result<()> {
    let row = match row {
        Ok(row) => row,
        Err(error) => return writeln!(out, "{}\terror on line {}: {error}", record.typed.escape_debug(), record.line),
    };
    write!(out, "{}\t{}", record.typed, report::scored(row.verdict, row.score))?;
    match (row.finished, &row.answer) {
        (true, _) => writeln!(out, "\tfinished"),
        (false, Some(_)) => writeln!(out, "\tbest: {}", best_moves(row)),
        (false, None) => writeln!(out),
    }
}

fn write_csv(out: &mut Vec<u8>, record: &Record<'_>, row: &Result<Row>) -> io::Result<()> {
    number(out, "", Some(record.line), "")?;
    out.write_all(b",")?;
    csv_cell(out, record.typed)?;
    match row {
        Ok(row) => {
            pieces(out, &[if row.finished { ",true," } else { ",false," }, row.verdict.value().as_str()])?;
            number(out, ",", row.verdict.plies_to_end(), "")?;
            number(out, ",", row.score, "")?;
            out.write_all(b",")?;
            csv_cell(out, &best_moves(row))?;
            out.write_all(b",\n")
        }
        Err(error) => csv_row(out, ["", "", "", "", "", "", &error.to_string()]),
    }
}

impl RowWriter {
    pub fn new(format: Format, table: &Table) -> Self {
        Self { format, game: serde_json::Value::from(table.game()).to_string(), has_scores: table.connect().is_some() }
    }

    pub fn write(&self, out: &mut Vec<u8>, record: &Record<'_>, row: &Result<Row>) -> io::Result<()> {
        match self.format {
            Format::Json => self.write_json(out, record, row),
            Format::Csv => write_csv(out, record, row),
            Format::Text => write_text(out, record, row),
        }
    }

    /// Writes the fields of a single query by hand: this is the hot loop, and the position is echoed as typed.
    fn write_json(&self, out: &mut Vec<u8>, record: &Record<'_>, row: &Result<Row>) -> io::Result<()> {
        number(out, "{\"line\":", Some(record.line), "")?;
        field(out, ",\"position\":", record.typed)?;
        match row {
            Ok(row) => self.write_answer(out, row)?,
            Err(error) => {
                field(out, ",\"error\":", &error.to_string())?;
                field(out, ",\"kind\":", error.kind().as_str())?;
            }
        }
        out.write_all(b"}\n")
    }

    fn write_answer(&self, out: &mut Vec<u8>, row: &Row) -> io::Result<()> {
        let (finished, value) = (if row.finished { "true" } else { "false" }, row.verdict.value().as_str());
        pieces(out, &[",\"game\":", &self.game, ",\"finished\":", finished, ",\"value\":\"", value, "\""])?;
        number(out, ",\"plies_to_end\":", row.verdict.plies_to_end(), "null")?;
        if self.has_scores {
            number(out, ",\"score\":", row.score, "null")?;
        }
        let Some(answer) = &row.answer else { return Ok(()) };
        field(out, ",\"moves\":", answer.moves())?;
        answer.explanation().map_or(Ok(()), |why| field(out, ",\"explanation\":", why))
    }
}

fn field(out: &mut Vec<u8>, before: &str, value: &(impl serde::Serialize + ?Sized)) -> io::Result<()> {
    out.write_all(before.as_bytes())?;
    Ok(serde_json::to_writer(out, value)?)
}

fn number(out: &mut Vec<u8>, before: &str, number: Option<impl itoa::Integer>, absent: &str) -> io::Result<()> {
    let mut digits = itoa::Buffer::new();
    pieces(out, &[before, number.map_or(absent, |number| digits.format(number))])
}

fn pieces(out: &mut Vec<u8>, pieces: &[&str]) -> io::Result<()> {
    pieces.iter().try_for_each(|piece| out.write_all(piece.as_bytes()))
}
