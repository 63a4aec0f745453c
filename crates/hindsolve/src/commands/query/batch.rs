//! `hindsolve query --batch`: one answer for each position of a file, in constant memory.

use std::io::{self, Write};
use std::path::Path;

use hindsolve_query::{Answer, Position, RankedMove, Result, Table, Verdict};

use super::Args;
use crate::failure::Outcome;
use crate::locate::Source;
use crate::output::{Format, Out, csv_cell, csv_row};
use crate::positions::{Event, PositionFile, Record, Refusals, Tables};
use crate::report;

const CSV_COLUMNS: [&str; 8] =
    ["line", "position", "finished", "value", "plies_to_end", "score", "best_moves", "error"];

/// What is said of one position.
struct Row {
    finished: bool,
    verdict: Verdict,
    score: Option<i32>,
    /// Absent with `--no-moves`.
    answer: Option<Answer>,
}

pub(super) fn run(args: &Args, file: &Path, source: &Source<'_>, out: &mut Out) -> Outcome {
    let positions = PositionFile::open(file, args.input, &source.table)?;
    let tables = Tables::new(source)?;
    let format = args.output.format;
    let json = JsonWriter::new(&source.table);
    if format == Format::Csv {
        csv_row(out, CSV_COLUMNS)?;
    }
    let mut refusals = Refusals::default();
    positions.read(&mut |event| {
        let Event::Record(record) = event else { return Ok(out.flush()?) };
        let row = tables.ask(&record, |table, position| look_up(table, position, !args.no_moves));
        let row = refusals.admit(record.line, row)?;
        Ok(match format {
            Format::Json => json.write(out, &record, &row),
            Format::Csv => write_csv(out, &record, &row),
            Format::Text => write_text(out, &record, &row),
        }?)
    })?;
    refusals.into_outcome().map_err(|failure| failure.already_in_output())
}

fn look_up(table: &Table, position: &Position, with_moves: bool) -> Result<Row> {
    let answer = with_moves.then(|| table.answer(position)).transpose()?;
    let verdict = answer.as_ref().map_or_else(|| table.probe(position), |answer| Ok(answer.verdict()))?;
    Ok(Row { finished: table.outcome(position)?.is_some(), verdict, score: table.score(position, verdict), answer })
}

fn best_moves(row: &Row) -> String {
    row.answer.iter().flat_map(Answer::best_moves).map(RankedMove::notation).collect::<Vec<_>>().join(" ")
}

fn write_text(out: &mut Out, record: &Record<'_>, row: &Result<Row>) -> io::Result<()> {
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

fn write_csv(out: &mut Out, record: &Record<'_>, row: &Result<Row>) -> io::Result<()> {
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

/// Writes the fields of a single query by hand: this is the hot loop, and the position is echoed as typed.
struct JsonWriter {
    game: String,
    has_scores: bool,
}

impl JsonWriter {
    fn new(table: &Table) -> Self {
        Self { game: serde_json::Value::from(table.game()).to_string(), has_scores: table.connect().is_some() }
    }

    fn write(&self, out: &mut Out, record: &Record<'_>, row: &Result<Row>) -> io::Result<()> {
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

    fn write_answer(&self, out: &mut Out, row: &Row) -> io::Result<()> {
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

fn field(out: &mut Out, before: &str, value: &(impl serde::Serialize + ?Sized)) -> io::Result<()> {
    out.write_all(before.as_bytes())?;
    Ok(serde_json::to_writer(out, value)?)
}

fn number(out: &mut Out, before: &str, number: Option<impl itoa::Integer>, absent: &str) -> io::Result<()> {
    let mut digits = itoa::Buffer::new();
    pieces(out, &[before, number.map_or(absent, |number| digits.format(number))])
}

fn pieces(out: &mut Out, pieces: &[&str]) -> io::Result<()> {
    pieces.iter().try_for_each(|piece| out.write_all(piece.as_bytes()))
}
