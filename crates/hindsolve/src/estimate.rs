//! Predicting a solve, and whether it fits this machine.

use std::path::PathBuf;
use std::time::Duration;

use hindsolve_engine::{Basis, Estimate, Problem, Resources, machine};
use hindsolve_query::Result;
use serde_json::{Value as Json, json};

use crate::locate::default_folder;

/// What a method may spend on sampling.
const EFFORT: Duration = Duration::from_secs(2);

pub struct Forecast<'a> {
    pub problem: &'a dyn Problem,
    pub folder: PathBuf,
    pub resources: Resources,
    pub estimate: Estimate,
    /// Why the solve would not fit, if it would not.
    pub obstacle: Option<String>,
}

impl<'a> Forecast<'a> {
    /// For a solve into this folder, or into its default one.
    pub fn new(problem: &'a dyn Problem, folder: Option<PathBuf>, resources: Resources) -> Result<Self> {
        let folder = folder.unwrap_or_else(|| default_folder(problem.request()));
        let mut estimate = problem.estimate(resources, EFFORT)?;
        if is_projected(resources) && estimate.seconds.is_some() {
            let (threads, cores) = (resources.threads, machine::cores());
            let note =
                format!("The time is projected for {threads} cores like the {cores} here, and is likely to be low.");
            estimate.note = Some(estimate.note.map_or_else(|| note.clone(), |first| format!("{first} {note}")));
        }
        let shortfall = estimate.shortfall(&folder, resources).map(|lack| format!("it {lack}"));
        // No machine lifts a method's own limit, so that is named first.
        let obstacle = problem.check().err().map(|refusal| refusal.to_string()).or(shortfall);
        Ok(Self { problem, folder, resources, estimate, obstacle })
    }

    pub fn fits(&self) -> Option<bool> {
        if self.obstacle.is_some() { Some(false) } else { self.estimate.peak_disk_bytes.map(|_| true) }
    }

    /// The basis by its name in JSON, and in words.
    pub fn basis(&self) -> (&'static str, &'static str) {
        match self.estimate.basis {
            Basis::Fitted => ("fitted", "From a model fitted to solves of about this size: expect a factor of two."),
            Basis::Sampled => ("sampled", "From a sample of the game: expect a factor of two."),
            Basis::Extrapolated => ("extrapolated", "Extrapolated: it may be out by more than a factor of two."),
        }
    }

    pub fn fields(&self) -> Json {
        let estimate = &self.estimate;
        json!({
            "game": self.problem.request().game.name,
            "method": self.problem.method(),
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
            "projected": is_projected(self.resources),
        })
    }
}

/// Whether the time is that of a larger machine.
fn is_projected(resources: Resources) -> bool {
    resources.threads > machine::cores()
}

/// A figure as a JSON integer, unless it is too large for one.
pub fn whole(figure: Option<f64>) -> Json {
    match figure {
        Some(figure) if figure < i64::MAX as f64 => json!(figure.round() as i64),
        other => json!(other),
    }
}
