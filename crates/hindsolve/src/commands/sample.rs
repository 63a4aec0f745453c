//! `hindsolve sample`.

use std::io::Write;
use std::path::PathBuf;

use hindsolve_files::{Columns, Row};
use hindsolve_query::Lookup;

use crate::sample::Sampling;
use crate::terminal::Context;
use crate::terminal::failure::CommandResult;
use crate::terminal::options::{ColumnOption, SearchOption, ValueOption};
use crate::terminal::output::{Format, Out, json_line};
use crate::terminal::rows::Rows;
use crate::terminal::signals::SignalGuard;

const CSV_COLUMNS: [&str; 7] = ["position", "ply", "value", "plies_to_end", "score", "best_moves", "played"];

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A table's folder or file, or a game, which is solved on the spot if that is quick
    table: PathBuf,
    /// How many positions to write
    #[arg(short = 'n', long, value_name = "N")]
    count: u64,
    /// Take each position after exactly this many plies [default: anywhere in its game]
    #[arg(long, value_name = "P")]
    ply: Option<u32>,
    /// The same seed gives the same positions
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Write no position twice
    #[arg(long)]
    unique: bool,
    #[command(flatten)]
    value: ValueOption,
    /// Leave out wins and losses that end in fewer plies than this
    #[arg(long, value_name = "N", default_value_t = 0, hide_default_value = true)]
    min_distance: u32,
    /// Only wins and losses that end in exactly this many plies
    #[arg(long, value_name = "N")]
    distance: Option<u32>,
    /// Only positions in which one move alone, of two or more, keeps the value
    #[arg(long)]
    only_move: bool,
    /// Play a best move with this probability, and otherwise any move
    #[arg(long, value_name = "P", default_value_t = 0.0, allow_negative_numbers = true)]
    skill: f64,
    #[command(flatten)]
    columns: ColumnOption,
    #[command(flatten)]
    search: SearchOption,
    /// How to write the positions; json is one object a line
    #[arg(long, value_enum, default_value_t = Format::Csv, ignore_case = true)]
    format: Format,
}

pub(crate) fn run(args: &Args, context: &Context, out: &mut Out) -> CommandResult {
    let sampling = Sampling::new(args.count).ply(args.ply).seed(args.seed).unique(args.unique).skill(args.skill);
    let sampling = sampling.value(args.value.value).min_distance(args.min_distance);
    let sampling = sampling.distance(args.distance).only_move(args.only_move);
    let open_options = context.registry.open_options().columns_from_zero(args.columns.is_zero());
    let mut source = context.locate(&args.table, open_options)?.within(args.search.limit());
    if sampling.needs_distances() && !source.table.has_points() {
        source = source.with_distances()?;
    }
    // A table solved on the spot has a folder to delete.
    let signals = (!source.is_on_disk()).then(SignalGuard::begin);
    let stop = signals.as_ref().map(SignalGuard::flag).unwrap_or_default();
    let found = source.whole_if_worthwhile()?;
    let table = &found.table;

    let samples = sampling.stop_flag(stop).answered(table)?;
    let rows = Rows::begin(out, args.format, Columns::new(table, true, &CSV_COLUMNS, &["good_moves"]))?;
    let (mut text, is_slow) = (Vec::new(), table.searches());
    for sample in samples {
        let sample = sample?;
        if args.format == Format::Json {
            json_line(out, &sample)?;
        } else {
            let sampled = Some((sample.ply, sample.played.as_deref()));
            let (position, found) = (sample.answer.position().to_owned(), Lookup::from(sample.answer));
            text.clear();
            rows.write(&mut text, &Row { sampled, ..Row::new(table.game(), &position, &found) })?;
            out.write_all(&text)?;
        }
        is_slow.then(|| out.flush()).transpose()?;
    }
    Ok(())
}
