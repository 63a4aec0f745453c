//! `hindsolve estimate`.

use std::io::Write;
use std::path::Path;
use std::time::Duration;

use hindsolve_engine::{Basis, Estimate, Problem, Resources, machine, units};
use serde_json::{Value as Json, json};

pub(crate) use super::solve::Args;
use crate::cli::Context;
use crate::failure::Outcome;
use crate::locate::default_folder;
use crate::output::{Format, Out, csv_object, json_line, json_object, text_table};

/// What a method may spend on sampling.
const EFFORT: Duration = Duration::from_secs(2);

struct Forecast<'a> {
    problem: &'a dyn Problem,
    folder: &'a Path,
    resources: Resources,
    estimate: Estimate,
    /// Why the solve would not fit, if it would not.
    obstacle: Option<String>,
}

pub(crate) fn run(args: &Args, context: &Context, out: &mut Out) -> Outcome {
    let problem = args.order.pose(&context.registry)?;
    let folder = args.folder.clone().unwrap_or_else(|| default_folder(problem.order()));
    let resources = Resources::new(args.run.threads, args.run.memory)?;
    let estimate = problem.estimate(resources, EFFORT)?;
    let shortfall = estimate.shortfall(&folder, resources).map(|lack| format!("it {lack}"));
    let obstacle = shortfall.or_else(|| problem.plan().err().map(|refusal| refusal.to_string()));
    let forecast = Forecast { problem: &*problem, folder: &folder, resources, estimate, obstacle };
    match args.output.format {
        Format::Text => forecast.write_text(out, args)?,
        Format::Json => json_line(out, &forecast.fields())?,
        Format::Csv => csv_object(out, &forecast.fields())?,
    }
    Ok(())
}

impl Forecast<'_> {
    fn fits(&self) -> Option<bool> {
        if self.obstacle.is_some() { Some(false) } else { self.estimate.peak_disk_bytes.map(|_| true) }
    }

    /// The basis by its name in JSON, and in words.
    fn basis(&self) -> (&'static str, &'static str) {
        match self.estimate.basis {
            Basis::Fitted => ("fitted", "From a model fitted to solves of about this size: expect a factor of two."),
            Basis::Sampled => ("sampled", "From a sample of the game: expect a factor of two."),
            Basis::Extrapolated => ("extrapolated", "Extrapolated: it may be out by more than a factor of two."),
        }
    }

    fn fields(&self) -> serde_json::Map<String, Json> {
        let estimate = &self.estimate;
        json_object(&json!({
            "game": self.problem.order().game,
            "method": self.problem.method().as_str(),
            "threads": self.resources.threads,
            "seconds": estimate.seconds.map(|seconds| (seconds * 1e3).ceil() / 1e3),
            "memory_bytes": whole(estimate.memory_bytes),
            "least_memory_bytes": whole(estimate.least_memory_bytes),
            "peak_disk_bytes": whole(estimate.peak_disk_bytes),
            "table_bytes": whole(estimate.table_bytes),
            "positions": whole(estimate.positions),
            "fits": self.fits(),
            "obstacle": self.obstacle,
            "basis": self.basis().0,
            "note": estimate.note,
        }))
    }

    fn write_text(&self, out: &mut Out, args: &Args) -> Outcome {
        let (estimate, threads) = (&self.estimate, self.resources.threads);
        let (game, method) = (&self.problem.order().game, self.problem.method().as_str());
        writeln!(out, "{game} by {method}, on {threads} thread{}\n", if threads == 1 { "" } else { "s" })?;
        let limit = args.run.time_limit.map(|limit| limit.as_secs_f64().max(1.0));
        let runs = estimate.seconds.zip(limit).filter(|(all, each)| all > each);
        let runs = runs.map(|(all, each)| format!("{} runs of {}", roughly((all / each).ceil()), units::seconds(each)));
        let allowed = format!("of {} allowed", units::bytes(self.resources.memory));
        let free = machine::free_disk(self.folder).map(|free| format!("of {} free", units::bytes(free)));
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
        let verdict = match (&self.obstacle, self.fits()) {
            (Some(obstacle), _) => format!("It does not fit: {obstacle}."),
            (None, Some(_)) => "It fits.".to_owned(),
            (None, None) => "Whether it fits is not known.".to_owned(),
        };
        writeln!(out, "\n{verdict}")?;
        let basis = estimate.seconds.map(|_| self.basis().1);
        let for_one_rank = args.cluster.then_some("These figures are for one rank that works alone.");
        for sentence in [basis, estimate.note.as_deref(), for_one_rank].into_iter().flatten() {
            writeln!(out, "{sentence}")?;
        }
        Ok(())
    }
}

/// A figure as a JSON integer, unless it is too large for one.
pub(super) fn whole(figure: Option<f64>) -> Json {
    match figure {
        Some(figure) if figure < i64::MAX as f64 => json!(figure.round() as i64),
        other => json!(other),
    }
}

/// A count, to two digits once it is large.
pub(super) fn roughly(count: f64) -> String {
    if count < 1e6 { units::count(count.round() as u64) } else { format!("{count:.1e}") }
}
