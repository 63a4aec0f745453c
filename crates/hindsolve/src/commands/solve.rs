//! `hindsolve solve`.

mod fields;
mod root;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Instant;

use hindsolve_engine::{Cluster, Request, Settings, units};
use hindsolve_query::{Limit, Table};
use hindsolve_storage::{Access, Store};

use self::fields::Solved;
use crate::locate::{default_folder, shell_word};
use crate::terminal::Context;
use crate::terminal::failure::CommandResult;
use crate::terminal::options::{RequestOptions, RunOptions};
use crate::terminal::output::{Format, FormatOption, Out, csv_object, json_line};
use crate::terminal::signals::SignalGuard;
use crate::terminal::{progress, report};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    pub request: RequestOptions,
    /// The table's folder [default: named after the game, such as ./connect-7x6.hs]
    #[arg(short = 'o', long = "output", value_name = "DIR")]
    pub folder: Option<PathBuf>,
    #[command(flatten)]
    pub run: RunOptions,
    /// Share the solve among the ranks of an MPI job; --threads and --memory are then each rank's
    #[arg(long)]
    pub cluster: bool,
    #[command(flatten)]
    pub output: FormatOption,
}

pub(crate) fn run(args: &Args, context: &Context, out: &mut Out) -> CommandResult {
    let start = Instant::now();
    let cluster = if args.cluster { Cluster::join()? } else { Cluster::default() };
    let signals = SignalGuard::begin();
    let attempt = solve(args, context, &cluster, &signals);
    let Some(concluded) = cluster.conclude(attempt) else { return Ok(()) };
    let (folder, outcome) = concluded?;

    let table = context.registry.open_options().columns_from_zero(args.request.columns.is_zero()).open(&folder)?;
    // A book that keeps only its root has to search even the first moves.
    let table = table.within(&Limit { work: Some(1.0), ..Limit::default() });
    let solved = Solved {
        root: root::answer(&table, &args.run, args.output.format)?,
        verdict: table.start().map(|root| table.probe(&root)).transpose()?,
        table_bytes: outcome.store.table_bytes()?,
        table,
        folder: &folder,
        seconds: start.elapsed().as_secs_f64(),
        was_complete: outcome.was_complete,
    };
    match args.output.format {
        Format::Text => write_text(out, &solved, &context.program)?,
        Format::Json => json_line(out, &fields::whole(&solved))?,
        Format::Csv => csv_object(out, &fields::flat(&solved))?,
    }
    Ok(())
}

/// This rank's part of the solve.
fn solve(
    args: &Args,
    context: &Context,
    cluster: &Cluster,
    signals: &SignalGuard,
) -> hindsolve_query::Result<(PathBuf, hindsolve_engine::Outcome)> {
    // A table holds its own request and rules, so its folder is enough to resume or repair it.
    let table = Path::new(&args.request.game);
    let is_alone = args.folder.is_none() && args.request.request() == Request::new(&args.request.game);
    let (problem, folder) = match is_alone && table.join("plan").is_file() {
        true => (context.registry.problem_of(&Store::open(table, Access::Mapped)?)?, Some(table.to_owned())),
        false => (args.request.pose(&context.registry)?, args.folder.clone()),
    };
    root::require_room(problem.request(), &args.run, args.output.format, &context.registry)?;
    let folder = folder.unwrap_or_else(|| default_folder(problem.request()));
    // The leader keeps the time for all.
    let run = RunOptions { time_limit: args.run.time_limit.filter(|_| cluster.leads()), ..args.run.clone() };
    let resources = cluster.resources(run.threads, run.memory)?;
    let settings = Settings { resources, cluster: cluster.clone(), ..run.settings(signals)? };
    if cluster.is_pinned() && run.threads != Some(1) {
        settings.control.note("this rank is bound to one core; give mpirun --bind-to none");
    }
    let (title, quiet) = (&problem.request().game.name, context.quiet || !cluster.leads());
    let outcome = progress::watch(title, &settings.control, quiet, || problem.solve(&folder, &settings))?;
    Ok((folder, outcome))
}

fn write_text(out: &mut Out, solved: &Solved<'_>, program: &str) -> CommandResult {
    let table = &solved.table;
    if let Some((root, answer)) = table.start().zip(solved.root.as_ref()) {
        report::write_answer(out, table, &root, answer)?;
        writeln!(out)?;
    } else if let Some(verdict) = solved.verdict {
        writeln!(out, "For the side to move at the start: {verdict}\n")?;
    }
    let (folder, size) = (solved.folder.to_string_lossy(), units::bytes(solved.table_bytes));
    if solved.was_complete {
        writeln!(out, "{folder} is already complete ({size}), and its checksums hold.")?;
    } else {
        writeln!(out, "Solved {} in {} into {folder} ({size}).", table.game(), units::seconds(solved.seconds))?;
    }
    let example = (solved.root.is_some() || table.start().is_none()).then(|| example_position(table)).flatten();
    let example = example.map_or_else(|| "POSITION".to_owned(), |position| shell_word(&position));
    writeln!(out, "Ask it about any position:\n  {program} query {} {example}", shell_word(&folder))?;
    Ok(())
}

/// A short position of this table, to show the notation.
fn example_position(table: &Table) -> Option<String> {
    const PLIES: usize = 2;
    const LONGEST: usize = 110;
    let Some(mut position) = table.start() else {
        return table.format(&hindsolve_walk::first_position(table, 1).ok()?).ok();
    };
    let mut played = Vec::new();
    for _ in 0..PLIES {
        let answer = table.abridged_answer(&position, report::MOST_IN_A_GROUP).ok()?;
        let moves = answer.moves();
        let Some(middle) = moves.get(moves.len() / 2) else { break };
        position = table.play(&position, middle.notation()).ok()?;
        played.push(middle.notation().to_owned());
    }
    let written = table.format(&position).ok().filter(|text| text.len() <= LONGEST)?;
    let is_the_same =
        |text: &String| table.parse(text).and_then(|read| table.format(&read)).is_ok_and(|read| read == written);
    let uses_columns_from_zero = table.rules().all_moves().first().is_some_and(|name| name == "0");
    let as_moves = [played.concat(), played.join(",")].into_iter().find(|text| !text.is_empty() && is_the_same(text));
    Some(as_moves.filter(|_| !uses_columns_from_zero).unwrap_or(written))
}
