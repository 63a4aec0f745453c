//! One position's line of a batch's output.

use std::io::{self, Write};

use hindsolve_query::{BatchRow, Lookup, Result, Table};

use crate::positions::Record;
use crate::terminal::output::{Format, csv_cell, csv_row, json_line};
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
        (Format::Csv, Ok(row)) => write_csv(out, record, row),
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

/// Only the position and the moves can need quotes. Searching the other cells too would take a sixth of a batch's time.
fn write_csv(out: &mut Vec<u8>, record: &Record, row: &Lookup) -> io::Result<()> {
    push_number(out, Some(record.line));
    out.push(b',');
    csv_cell(out, &record.typed)?;
    out.extend_from_slice(if row.finished { b",true," } else { b",false," });
    out.extend_from_slice(row.verdict.value().as_str().as_bytes());
    out.push(b',');
    push_number(out, row.verdict.plies_to_end());
    out.push(b',');
    push_number(out, row.score());
    out.push(b',');
    row.answer.iter().try_for_each(|answer| csv_cell(out, &report::best_moves(answer)))?;
    out.push(b',');
    if let margin @ Some(_) = row.verdict.margin() {
        out.push(b',');
        push_number(out, margin);
    }
    out.push(b'\n');
    Ok(())
}

fn push_number(out: &mut Vec<u8>, number: Option<impl itoa::Integer>) {
    if let Some(number) = number {
        out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
    }
}

fn best_moves(row: &Lookup) -> String {
    row.answer.as_ref().map(report::best_moves).unwrap_or_default()
}
