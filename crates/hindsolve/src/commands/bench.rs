//! `hindsolve bench`: this machine's throughput for each method.
//!
//! Each solve runs in a process of its own, so that its peak memory owes nothing to the one before. Runs of
//! the same solve are spread over the whole benchmark, so that a busy moment spoils no more than one of them.

mod books;
mod cases;
mod probes;
mod report;
mod solves;
mod times;

use std::fs;
use std::path::{Path, PathBuf};

use hindsolve_engine::machine;
use hindsolve_query::{Error, OpenOptions, Table};
use hindsolve_tablebase::diagram;
use hindsolve_tablebase::instructions::Instructions;
use serde_json::json;
use tempfile::TempDir;

use self::cases::Case;
use self::report::{Benchmark, Measured};
use self::times::Times;
use crate::terminal::Context;
use crate::terminal::failure::{CommandResult, Failure};
use crate::terminal::options::RunOptions;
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
    /// How many times to run everything; medians are reported [default: 3, or 1 with --quick]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1000))]
    runs: Option<u16>,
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

    let signals = SignalGuard::begin();
    let settings = RunOptions { threads: Some(threads), ..RunOptions::default() }.settings(&signals)?;
    let (open_options, runs) = (context.registry.open_options(), args.runs.unwrap_or(if args.quick { 1 } else { 3 }));
    let mut report = Benchmark::new(threads, runs);
    let mut times = vec![[Times::default(), Times::default()]; cases.len()];
    for run in 1..=runs {
        for (number, (case, times)) in cases.iter().zip(&mut times).enumerate() {
            if !context.quiet {
                tell(format_args!("run {run} of {runs}: {} by {}", case.game, case.method));
            }
            let new_folder = || {
                let folder = TempDir::with_prefix_in("hindsolve-", &work_dir);
                folder.map_err(|cause| Error::io("create a folder in", &work_dir, &cause))
            };
            let alone = solves::solve_apart(&context.relaunch, number, args.quick, 1, new_folder()?.path())?;
            let folder = new_folder()?;
            let together = solves::solve_apart(&context.relaunch, number, args.quick, threads, folder.path())?;
            times[0].push(alone.seconds);
            times[1].push(together.seconds);
            let table = open_options.open(folder.path())?;
            case.check(&table, alone.digest == together.digest)?;
            if case.method == diagram::NAME {
                report.book.measure(&table, new_folder()?.path(), &open_options, &settings)?;
            }
            if run == runs {
                report.results.push(measure(case, times, &together, table, folder.path(), &open_options)?);
            }
        }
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
    [on_one, on_all]: &[Times; 2],
    together: &solves::Timing,
    table: Table,
    folder: &Path,
    open_options: &OpenOptions,
) -> CommandResult<Measured> {
    let positions = probes::positions(&table)?;
    let (table_bytes, warm_probe_seconds) = (table.info()?.table_bytes, probes::warm(&table, &positions)?);
    // Files that are mapped stay in the page cache.
    drop(table);
    let seconds = on_all.median();
    Ok(Measured {
        game: case.game.to_owned(),
        method: case.method.to_owned(),
        positions: case.positions,
        seconds,
        seconds_on_one_thread: on_one.median(),
        speed_up: on_one.median() / seconds,
        positions_per_second: case.positions as f64 / seconds,
        work: together.work,
        work_unit: case.work_unit().to_owned(),
        work_per_second: together.work as f64 / seconds,
        peak_memory_bytes: together.peak_memory_bytes,
        table_bytes,
        bytes_per_position: table_bytes as f64 / case.positions as f64,
        warm_probe_seconds,
        cold_probe_seconds: probes::cold(open_options, folder, &positions)?,
        spread: on_all.spread(),
        spread_on_one_thread: on_one.spread(),
        instructions: Instructions::best().name().to_owned(),
    })
}

fn read_old(path: &Path) -> CommandResult<Benchmark> {
    let refuse = |cause: String| Failure::bad_request(format!("cannot compare with {}: {cause}", path.display()));
    let bytes = fs::read(path).map_err(|cause| refuse(cause.to_string()))?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    serde_json::from_str(&text).map_err(|cause| refuse(format!("it is not the JSON of `bench`: {cause}")))
}
