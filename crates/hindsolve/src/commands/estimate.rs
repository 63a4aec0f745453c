//! `hindsolve estimate`.

use std::io::Write;

use hindsolve_engine::{Resources, machine, units};

pub(crate) use super::solve::Args;
use crate::estimate::Forecast;
use crate::terminal::Context;
use crate::terminal::failure::CommandResult;
use crate::terminal::output::{Format, Out, csv_object, json_line, json_object, text_table};

pub(crate) fn run(args: &Args, context: &Context, out: &mut Out) -> CommandResult {
    let problem = args.request.pose(&context.registry)?;
    let forecast = Forecast::new(&*problem, args.folder.clone(), Resources::new(args.run.threads, args.run.memory)?)?;
    match args.output.format {
        Format::Text => write_text(out, &forecast, args)?,
        Format::Json => json_line(out, &forecast.fields())?,
        Format::Csv => csv_object(out, &json_object(&forecast.fields()))?,
    }
    Ok(())
}

fn write_text(out: &mut Out, forecast: &Forecast<'_>, args: &Args) -> CommandResult {
    let (estimate, threads) = (&forecast.estimate, forecast.resources.threads);
    let (game, method) = (&forecast.problem.request().game.name, forecast.problem.method());
    writeln!(out, "{game} by {method}, on {threads} thread{}\n", if threads == 1 { "" } else { "s" })?;
    let limit = args.run.time_limit.map(|limit| limit.as_secs_f64().max(1.0));
    let runs = estimate.seconds.zip(limit).filter(|(all, each)| all > each);
    let runs = runs.map(|(all, each)| format!("{} runs of {}", roughly((all / each).ceil()), units::seconds(each)));
    let allowed = format!("of {} allowed", units::bytes(forecast.resources.memory));
    let free = machine::free_disk(&forecast.folder).map(|free| format!("of {} free", units::bytes(free)));
    let row = |name: &str, figure: Option<f64>, show: fn(f64) -> String, beside: Option<String>| {
        let beside = beside.filter(|_| figure.is_some()).unwrap_or_default();
        vec![format!("  {name}"), figure.map_or_else(|| "unknown".to_owned(), show), beside]
    };
    let rows = [
        row("Time", estimate.seconds, units::seconds, runs),
        row("Memory", estimate.memory_bytes, units::bytes_f64, Some(allowed)),
        row("Peak disk", estimate.peak_disk_bytes, units::bytes_f64, free),
        row("Table", estimate.table_bytes, units::bytes_f64, None),
        row("Positions", estimate.positions, roughly, None),
    ];
    text_table(out, "<><", &rows)?;
    let verdict = match (&forecast.obstacle, forecast.fits()) {
        (Some(obstacle), _) => format!("It does not fit: {obstacle}."),
        (None, Some(_)) => "It fits.".to_owned(),
        (None, None) => "Whether it fits is not known.".to_owned(),
    };
    writeln!(out, "\n{verdict}")?;
    let basis = estimate.seconds.map(|_| forecast.basis().1);
    let for_one_rank = args.cluster.then_some("These figures are for one rank that works alone.");
    for sentence in [basis, estimate.note.as_deref(), for_one_rank].into_iter().flatten() {
        writeln!(out, "{sentence}")?;
    }
    Ok(())
}

/// A count, to two digits once it is large.
pub(super) fn roughly(count: f64) -> String {
    if count < 1e6 { units::count(count.round() as u64) } else { format!("{count:.1e}") }
}
