//! `hindsolve export`.

use std::io::Write;
use std::path::PathBuf;

use hindsolve_files::{Columns, Row};
use hindsolve_query::Position;
use rayon::prelude::*;

use super::estimate::roughly;
use crate::Export;
use crate::terminal::Context;
use crate::terminal::failure::{CommandResult, Failure};
use crate::terminal::options::{ColumnOption, SearchOption, ValueOption, parse_size};
use crate::terminal::output::{Format, Out, tell};
use crate::terminal::rows::Rows;
use crate::terminal::signals::SignalGuard;

const CSV_COLUMNS: [&str; 5] = ["position", "finished", "value", "plies_to_end", "score"];
/// An export of this many positions is announced.
const HUGE: f64 = 1e9;
/// The most rows that are made together. The first rounds are smaller, so that a slow table soon shows some.
const LARGEST_ROUND: usize = 4096;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A table's folder or file, or a game, which is solved on the spot if that is quick
    table: PathBuf,
    #[command(flatten)]
    value: ValueOption,
    /// Only the positions after exactly this many plies
    #[arg(long, value_name = "N")]
    ply: Option<u32>,
    /// Stop after this many positions
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// The most memory to use in finding positions by play, such as 512M [default: half of what is available]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    memory: Option<u64>,
    /// Give the moves' values too, which is much slower
    #[arg(long)]
    moves: bool,
    #[command(flatten)]
    columns: ColumnOption,
    #[command(flatten)]
    search: SearchOption,
    /// How to write the positions; json is one object a line
    #[arg(long, value_enum, default_value_t = Format::Csv, ignore_case = true)]
    format: Format,
}

pub(crate) fn run(args: &Args, context: &Context, out: &mut Out) -> CommandResult {
    let open_options = context.registry.open_options().columns_from_zero(args.columns.is_zero());
    let source = context.locate(&args.table, open_options)?.within(args.search.limit());
    // A table solved on the spot has a folder to delete.
    let signals = (!source.is_on_disk()).then(SignalGuard::begin);
    let stop = signals.as_ref().map(SignalGuard::flag).unwrap_or_default();
    let found = source.whole()?;
    let unlisted = found.table.rules().unlisted().filter(|_| args.ply.is_none() && args.limit.is_none());
    if let Some(boards) = unlisted.filter(|&boards| boards >= HUGE).map(roughly) {
        return Err(Failure::bad_request(format!(
            "the table has {boards} boards, too many to list; give --ply or --limit"
        )));
    }
    let positions =
        Export::new().value(args.value.value).ply(args.ply).memory(args.memory).stop_flag(stop).run(&found.table)?;
    let limit = args.limit.unwrap_or(usize::MAX);
    if let Some(size) = positions.size().filter(|size| size.min(limit as f64) >= HUGE) {
        let size = roughly(size);
        tell(format_args!("warning: this export goes through up to {size} positions; --ply or --limit shortens it"));
    }
    let table = &found.table;
    let first = Vec::from_iter(CSV_COLUMNS.into_iter().chain(args.moves.then_some("best_moves")));
    let rows = Rows::begin(
        out,
        args.format,
        Columns::new(table, args.moves, &first, args.moves.then_some("good_moves").as_slice()),
    )?;
    let write = |text: &mut Vec<u8>, position: &Position| -> CommandResult {
        Ok(rows.write(text, &Row::new(table.game(), &table.format(position)?, &table.look_up(position, args.moves)?))?)
    };
    let (mut positions, mut size) = (positions.take(limit), 1);
    loop {
        let round = positions.by_ref().take(size).collect::<Result<Vec<_>, _>>()?;
        if round.is_empty() {
            return Ok(());
        }
        let write_part = |part: &[Position]| {
            let mut text = Vec::new();
            part.iter().try_for_each(|position| write(&mut text, position)).map(|()| text)
        };
        for text in round.par_chunks(size.div_ceil(16)).map(write_part).collect::<CommandResult<Vec<_>>>()? {
            out.write_all(&text)?;
        }
        out.flush()?;
        size = (2 * size).min(if args.moves { LARGEST_ROUND / 16 } else { LARGEST_ROUND });
    }
}
