//! `hindsolve bench`: this machine's throughput for each method.
//!
//! Each solve runs in a process of its own, so that its peak memory owes nothing to the one before.

mod cases;
mod probes;
mod report;
mod solves;

use std::fs;
use std::path::{Path, PathBuf};

use hindsolve_engine::machine;
use hindsolve_query::Error;
use serde_json::json;
use tempfile::TempDir;

use self::cases::Case;
use self::report::{Benchmark, Measured};
use crate::terminal::Context;
use crate::terminal::failure::{CommandResult, Failure};
use crate::terminal::output::{Format, FormatOption, Out, json_line, tell};
use crate::terminal::signals::SignalGuard;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Show what has changed since this earlier `bench --format json`
    #[arg(long, value_name = "OLD.json")]
    compare: Option<PathBuf>,
    /// Solve only small games, in a few seconds; the figures then say little
    #[arg(long)]
    quick: bool,
    /// The threads to compare with one [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Where to write the tables, which are deleted afterwards [default: the system's temporary folder]
    #[arg(long, value_name = "DIR")]
    work_dir: Option<PathBuf>,
    /// Solve this case alone, into the work folder
    #[arg(long, hide = true, requires = "work_dir")]
    case: Option<usize>,
    #[command(flatten)]
    output: FormatOption,
}

pub(crate) fn run(args: &Args, context: &Context, out: &mut Out) -> CommandResult {
    let cases = if args.quick { &cases::QUICK } else { &cases::FULL };
    let threads = args.threads.map_or_else(machine::cores, usize::from);
    let work_dir = args.work_dir.clone().unwrap_or_else(std::env::temp_dir);
    if let Some(number) = args.case {
        let case = cases.get(number).ok_or_else(|| Failure::bad_request(format!("there is no case {number}")))?;
        return Ok(json_line(out, &solves::solve_here(case, threads, &work_dir, &context.registry)?)?);
    }
    let old = args.compare.as_deref().map(read_old).transpose()?;

    let _signals = SignalGuard::begin();
    let mut report = Benchmark::new(threads);
    for (number, case) in cases.iter().enumerate() {
        if !context.quiet {
            tell(format_args!("{} of {}: {} by {}", number + 1, cases.len(), case.game, case.method.as_str()));
        }
        let solve = |threads| {
            let folder = TempDir::with_prefix_in("hindsolve-", &work_dir);
            let folder = folder.map_err(|cause| Error::io("create a folder in", &work_dir, &cause))?;
            solves::solve_apart(number, args.quick, threads, folder.path()).map(|solved| (solved, folder))
        };
        let ((alone, _), (together, folder)) = (solve(1)?, solve(threads)?);
        report.results.push(measure(case, &alone, &together, folder.path(), context)?);
    }

    match args.output.format {
        Format::Text => report.write_text(out, old.as_ref())?,
        Format::Csv => report.write_csv(out)?,
        Format::Json => {
            let mut object = json!(report);
            old.iter().for_each(|old| object["changes"] = json!(report.changes_since(old)));
            json_line(out, &object)?;
        }
    }
    Ok(())
}

fn measure(
    case: &Case,
    alone: &solves::Timing,
    together: &solves::Timing,
    folder: &Path,
    context: &Context,
) -> CommandResult<Measured> {
    let opening = &context.registry.opening;
    let (table_bytes, warm_probe_seconds, positions) = {
        let table = opening.open(folder)?;
        case.check(&table, alone.digest == together.digest)?;
        let positions = probes::positions(&table)?;
        (table.info()?.table_bytes, probes::warm(&table, &positions)?, positions)
    };
    Ok(Measured {
        game: case.game.to_owned(),
        method: case.method.as_str().to_owned(),
        positions: case.positions,
        seconds: together.seconds,
        seconds_on_one_thread: alone.seconds,
        speed_up: alone.seconds / together.seconds,
        positions_per_second: case.positions as f64 / together.seconds,
        work: together.work,
        work_unit: case.work_unit().to_owned(),
        work_per_second: together.work as f64 / together.seconds,
        peak_memory_bytes: together.peak_memory_bytes,
        table_bytes,
        bytes_per_position: table_bytes as f64 / case.positions as f64,
        warm_probe_seconds,
        cold_probe_seconds: probes::cold(opening, folder, &positions)?,
    })
}

fn read_old(path: &Path) -> CommandResult<Benchmark> {
    let refuse = |cause: String| Failure::bad_request(format!("cannot compare with {}: {cause}", path.display()));
    let bytes = fs::read(path).map_err(|cause| refuse(cause.to_string()))?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    serde_json::from_str(&text).map_err(|cause| refuse(format!("it is not the JSON of `bench`: {cause}")))
}
