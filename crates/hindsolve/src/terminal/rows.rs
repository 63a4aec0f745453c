//! Rows of answers, in each format, and reading the files that they answer.

use std::io::{self, Write};

use hindsolve_files::{Columns, Event, PositionFile, Purpose, Record, Row};

use super::failure::CommandResult;
use super::output::{Format, Out, tell};
use super::report;

/// Writes the rows of one output.
pub(crate) struct Rows {
    format: Format,
    columns: Columns,
}

impl Rows {
    /// Writes the header, in CSV.
    pub fn begin(out: &mut Out, format: Format, columns: Columns) -> io::Result<Self> {
        (format == Format::Csv).then(|| columns.write_header(out)).transpose()?;
        Ok(Self { format, columns })
    }

    pub fn write(&self, out: &mut Vec<u8>, row: &Row<'_>) -> io::Result<()> {
        match self.format {
            Format::Json => row.write_json(out)?,
            Format::Csv => self.columns.write(out, row),
            Format::Text => write_text(out, row)?,
        }
        Ok(())
    }
}

fn write_text(out: &mut Vec<u8>, row: &Row<'_>) -> io::Result<()> {
    let Some(found) = row.found else {
        let (line, error) = (row.line.unwrap_or_default(), row.error.unwrap_or_default());
        return writeln!(out, "{}\terror on line {line}: {error}", row.position.escape_debug());
    };
    let one_line = row.position.contains('\n').then(|| row.position.replace('\n', " "));
    write!(out, "{}\t{}", one_line.as_deref().unwrap_or(row.position), report::scored(found.verdict, found.score()))?;
    match &found.answer {
        _ if found.finished => write!(out, "\tfinished")?,
        Some(answer) => write!(out, "\tbest: {}", report::best_moves(answer))?,
        None => {}
    }
    if let Some(answer) = found.answer.as_ref().filter(|_| row.sampled.is_some()) {
        write!(out, "\tgood: {}", Vec::from_iter(answer.good_moves().iter().map(|good| good.notation())).join(" "))?;
    }
    found.notes.iter().try_for_each(|note| write!(out, "\t{note}"))?;
    writeln!(out)
}

/// Gives `answer` the file's records, `most` at a time, or fewer where a program may be waiting for their rows.
pub(crate) fn in_rounds(
    file: PositionFile<'_>,
    purpose: Purpose,
    most: usize,
    out: &mut Out,
    mut answer: impl FnMut(&[Record], &mut Out) -> CommandResult,
) -> CommandResult {
    let mut waiting = Vec::new();
    file.read(purpose, &mut |event| -> CommandResult {
        let paused = matches!(event, Event::Pause(_));
        match event {
            Event::Record(record) => waiting.push(record),
            Event::Pause(reason) => reason.into_iter().for_each(|reason| tell(format_args!("note: {reason}"))),
        }
        if paused || waiting.len() == most {
            answer(&waiting, out)?;
            waiting.clear();
            out.flush()?;
        }
        Ok(())
    })?;
    answer(&waiting, out)
}
