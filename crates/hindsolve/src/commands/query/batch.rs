//! `hindsolve query --batch`: one answer for each position of a file, in order, on all cores, in constant memory.

use std::io::{self, Write};
use std::path::Path;

use hindsolve_query::{Error, Table};
use rayon::prelude::*;

use super::Args;
use super::row::{write_header, write_row};
use crate::locate::Located;
use crate::positions::{Event, PositionFile, Record, Tables};
use crate::terminal::failure::{CommandResult, Refusals};
use crate::terminal::output::{Format, Out, tell};

/// How many positions a thread takes at a time. With moves they cost more, and their answers may be long.
const PART_OF_VALUES: usize = 128;
const PART_WITH_MOVES: usize = 8;
const PARTS_AT_ONCE: usize = 32;

pub(super) fn run(args: &Args, file: &Path, source: &Located<'_>, out: &mut Out) -> CommandResult {
    let positions = PositionFile::open(file, args.input.input, &source.table)?;
    let batch = Answerer {
        tables: Tables::new(source)?,
        table: &source.table,
        format: args.output.format,
        with_moves: !args.no_moves,
    };
    if args.output.format == Format::Csv {
        write_header(out, &source.table)?;
    }
    // A solve on the spot already takes every core.
    let most_waiting = if batch.tables.solves_each() { 1 } else { batch.part_size() * PARTS_AT_ONCE };
    let (mut waiting, mut refusals) = (Vec::new(), Refusals::default());
    positions.read(&mut |event| -> CommandResult {
        let paused = matches!(event, Event::Pause);
        match event {
            Event::Record(record) => waiting.push(record),
            Event::Warning(warning) => tell(format_args!("warning: {warning}")),
            Event::Pause => {}
        }
        if paused || waiting.len() == most_waiting {
            batch.answer(&waiting, &mut refusals, out)?;
            waiting.clear();
        }
        Ok(if paused { out.flush() } else { Ok(()) }?)
    })?;
    batch.answer(&waiting, &mut refusals, out)?;
    refusals.into_result().map_err(|failure| failure.already_in_output())
}

struct Answerer<'a> {
    tables: Tables<'a>,
    table: &'a Table,
    format: Format,
    with_moves: bool,
}

/// The output for a run of positions.
#[derive(Default)]
struct Part {
    text: Vec<u8>,
    /// Each error, with its line and where its row starts in the text.
    errors: Vec<(Error, u64, usize)>,
}

impl Answerer<'_> {
    fn part_size(&self) -> usize {
        if self.with_moves { PART_WITH_MOVES } else { PART_OF_VALUES }
    }

    /// Writes the rows of these positions, up to the first that shows the table to be damaged.
    fn answer(&self, records: &[Record], refusals: &mut Refusals, out: &mut Out) -> CommandResult {
        let parts = records.par_chunks(self.part_size()).map(|records| self.answer_part(records));
        for part in parts.collect::<io::Result<Vec<Part>>>()? {
            for (error, line, start) in part.errors {
                if let Err(failure) = refusals.admit(line, error) {
                    out.write_all(&part.text[..start])?;
                    return Err(failure);
                }
            }
            out.write_all(&part.text)?;
        }
        Ok(())
    }

    fn answer_part(&self, records: &[Record]) -> io::Result<Part> {
        let mut part = Part::default();
        for record in records {
            let row = self.tables.ask(record, |table, position| table.look_up(position, self.with_moves));
            let start = part.text.len();
            write_row(&mut part.text, self.format, self.table, record, &row)?;
            part.errors.extend(row.err().map(|error| (error, record.line, start)));
        }
        Ok(part)
    }
}
