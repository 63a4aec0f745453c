//! One position's line of a batch's output.

use std::io::{self, Write};

use hindsolve_query::{BatchRow, Lookup, Result, Table};

use crate::positions::Record;
use crate::terminal::output::{Format, csv_row, json_line};
use crate::terminal::report;

pub(super) fn write_header(out: &mut impl Write, table: &Table) -> io::Result<()> {
    let columns = ["line", "position", "finished", "value", "plies_to_end", "score", "best_moves", "error"];
    csv_row(out, columns.into_iter().chain(table.has_points().then_some("margin")))
}

pub(super) fn write_row(
    out: &mut Vec<u8>,
    format: Format,
    table: &Table,
    record: &Record,
    row: &Result<Lookup>,
) -> io::Result<()> {
    let (line, typed) = (record.line, record.typed.as_str());
    match (format, row) {
        (Format::Json, _) => {
            let result = row.as_ref().map_err(|error| (error.to_string(), error.kind().as_str()));
            json_line(out, &BatchRow { line, position: typed, game: table.game(), result })
        }
        (Format::Csv, Ok(row)) => {
            let [mut first, mut second, mut third, mut fourth] = [itoa::Buffer::new(); 4];
            let plies = row.verdict.plies_to_end().map_or("", |plies| second.format(plies));
            let score = row.score().map_or("", |score| third.format(score));
            let (finished, value) = (if row.finished { "true" } else { "false" }, row.verdict.value().as_str());
            let (best, margin) = (best_moves(row), row.verdict.margin().map(|margin| fourth.format(margin)));
            csv_row(
                out,
                [first.format(line), typed, finished, value, plies, score, &best, ""].into_iter().chain(margin),
            )
        }
        (Format::Csv, Err(error)) => {
            let (line, error, margin) = (line.to_string(), error.to_string(), table.has_points().then_some(""));
            csv_row(out, [&line, typed, "", "", "", "", "", &error].into_iter().chain(margin))
        }
        (Format::Text, Ok(row)) => {
            let one_line = typed.contains('\n').then(|| typed.replace('\n', " "));
            write!(out, "{}\t{}", one_line.as_deref().unwrap_or(typed), report::scored(row.verdict, row.score()))?;
            match (row.finished, &row.answer) {
                (true, _) => write!(out, "\tfinished")?,
                (false, Some(_)) => write!(out, "\tbest: {}", best_moves(row))?,
                (false, None) => {}
            }
            row.notes.iter().try_for_each(|note| write!(out, "\t{note}"))?;
            writeln!(out)
        }
        (Format::Text, Err(error)) => writeln!(out, "{}\terror on line {line}: {error}", typed.escape_debug()),
    }
}

fn best_moves(row: &Lookup) -> String {
    row.answer.as_ref().map(report::best_moves).unwrap_or_default()
}
