//! `hindsolve query --batch`: one answer for each position of a file, in order, on all cores, in constant memory.

use std::io::{self, Write};
use std::path::Path;

use hindsolve_files::{Columns, PositionFile, Purpose, Record, Row};
use hindsolve_query::Error;
use rayon::prelude::*;

use super::args::Args;
use crate::locate::Located;
use crate::positions::Tables;
use crate::terminal::failure::{CommandResult, Refusals};
use crate::terminal::output::Out;
use crate::terminal::rows::{Rows, in_rounds};

const COLUMNS: [&str; 8] = ["line", "position", "finished", "value", "plies_to_end", "score", "best_moves", "error"];
/// How many positions a thread takes at a time. With moves they cost more, and their answers may be long.
const PART_OF_VALUES: usize = 128;
const PART_WITH_MOVES: usize = 8;
const PARTS_AT_ONCE: usize = 32;

pub(super) fn run(args: &Args, file: &Path, source: &Located<'_>, out: &mut Out) -> CommandResult {
    let positions = PositionFile::open(file, args.input.input, &source.table)?;
    let tables = Tables::new(source)?;
    let rows =
        Rows::begin(out, args.output.format, Columns::new(&source.table, true, &COLUMNS, &["kind", "good_moves"]))?;
    let batch = Answerer { tables, game: source.table.game(), rows, with_moves: !args.no_moves };
    // A solve on the spot already takes every core.
    let most = if batch.tables.solves_each() { 1 } else { batch.part_size() * PARTS_AT_ONCE };
    let mut refusals = Refusals::default();
    in_rounds(positions, Purpose::Positions, most, out, |records, out| batch.answer(records, &mut refusals, out))?;
    refusals.into_result().map_err(|failure| failure.already_in_output())
}

struct Answerer<'a> {
    tables: Tables<'a>,
    game: &'a str,
    rows: Rows,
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
            let found = self.tables.ask(record, |table, position| table.look_up(position, self.with_moves));
            let start = part.text.len();
            let message;
            let row = match &found {
                Ok(found) => Row::new(self.game, &record.typed, found),
                Err(error) => {
                    message = error.to_string();
                    Row::refused(&record.typed, &message, error.kind().as_str())
                }
            };
            self.rows.write(&mut part.text, &Row { line: Some(record.line), ..row })?;
            part.errors.extend(found.err().map(|error| (error, record.line, start)));
        }
        Ok(part)
    }
}
