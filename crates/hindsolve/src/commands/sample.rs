//! `hindsolve sample`.

mod walker;

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;

use hindsolve_query::{Answer, Error, ErrorKind, RankedMove};
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_128;

use crate::cli::Context;
use crate::failure::{Failure, Outcome};
use crate::locate::Source;
use crate::options::ColumnOption;
use crate::output::{Format, Out, csv_row, json_line};
use crate::report;
use crate::signals::Catching;
use walker::{Sample, Walker};

const CSV_COLUMNS: [&str; 7] = ["position", "ply", "value", "plies_to_end", "score", "best_moves", "played"];
const DEEPEST_PLY: i64 = 100_000;
/// The search for one more position ends after this many plies of play that found none.
const PATIENCE_IN_PLIES: u64 = 3_000_000;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A table's folder, or a game, which is solved on the spot if that is quick
    table: PathBuf,
    /// How many positions to write
    #[arg(short = 'n', long, value_name = "N")]
    count: u64,
    /// Take each position after exactly this many plies [default: anywhere in its game]
    #[arg(long, value_name = "P", value_parser = clap::value_parser!(u32).range(..=DEEPEST_PLY))]
    ply: Option<u32>,
    /// The same seed gives the same positions
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Write no position twice
    #[arg(long)]
    unique: bool,
    #[command(flatten)]
    columns: ColumnOption,
    /// How to write the positions; json is one object a line
    #[arg(long, value_enum, default_value_t = Format::Csv, ignore_case = true)]
    format: Format,
}

#[derive(Serialize)]
struct Row<'a> {
    #[serde(flatten)]
    answer: &'a Answer,
    ply: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    played: Option<&'a str>,
}

pub(crate) fn run(args: &Args, context: &Context, out: &mut Out) -> Outcome {
    let opening = context.registry.opening.clone().columns_from_zero(args.columns.is_zero());
    let source = Source::find(context, &args.table, opening)?;
    // A table solved on the spot has a folder to delete.
    let signals = (!source.is_on_disk()).then(Catching::begin);
    let stop = signals.as_ref().map(Catching::flag).unwrap_or_default();
    let found = source.whole_if_worthwhile()?;
    let table = &found.table;

    let (mut walker, mut seen) = (Walker::new(table, args.seed)?, HashSet::new());
    if args.format == Format::Csv {
        csv_row(out, CSV_COLUMNS)?;
    }
    let (mut written, mut plies_at_last_find) = (0, 0);
    while written < args.count {
        if stop.load(Relaxed) {
            return Err(Error::new(ErrorKind::Interrupted, format!("stopped after {written} positions")).into());
        }
        if walker.plies_played() - plies_at_last_find > PATIENCE_IN_PLIES {
            return Err(exhausted(args, written));
        }
        let Some(sample) = walker.next(args.ply)? else { continue };
        if !args.unique || seen.insert(xxh3_128(table.format(&sample.position)?.as_bytes())) {
            write(out, args.format, &sample, &table.answer(&sample.position)?)?;
            (written, plies_at_last_find) = (written + 1, walker.plies_played());
        }
    }
    Ok(())
}

fn exhausted(args: &Args, written: u64) -> Failure {
    let place = args.ply.map(|ply| format!(" at ply {ply}")).unwrap_or_default();
    Failure::bad_request(match written {
        0 => format!("random play finds no unfinished position{place}"),
        _ => format!("random play finds only {written} of the {} positions asked for{place}", args.count),
    })
}

fn write(out: &mut Out, format: Format, sample: &Sample, answer: &Answer) -> io::Result<()> {
    let (position, verdict, played) = (answer.position(), answer.verdict(), sample.played.as_deref());
    let best = || answer.best_moves().iter().map(RankedMove::notation).collect::<Vec<_>>().join(" ");
    match format {
        Format::Json => json_line(out, &Row { answer, ply: sample.ply, played }),
        Format::Text => writeln!(out, "{position}\t{}\tbest: {}", report::scored(verdict, answer.score()), best()),
        Format::Csv => {
            let (ply, value) = (sample.ply.to_string(), verdict.value().as_str());
            let (plies_to_end, score) = (cell(verdict.plies_to_end()), cell(answer.score()));
            csv_row(out, [position, &ply, value, &plies_to_end, &score, &best(), played.unwrap_or_default()])
        }
    }
}

fn cell(number: Option<impl ToString>) -> String {
    number.map(|number| number.to_string()).unwrap_or_default()
}
