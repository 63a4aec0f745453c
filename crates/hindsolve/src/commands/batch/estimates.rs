//! What a plan will cost, and which of its solves will fail, told while there is still someone to hear it.

use std::collections::HashSet;
use std::io::Write;
use std::path::Path;
use std::time::Duration;

use hindsolve_engine::{Estimate, machine, units};
use hindsolve_query::Result;
use hindsolve_storage::Folder;
use serde_json::json;

use super::plan::Entry;
use super::summary::write_records;
use crate::estimate::whole;
use crate::terminal::failure::{CommandResult, Failure, Status};
use crate::terminal::output::{Format, Out, text_table};

/// What is spent on sampling one game, and all of them.
const EFFORT_EACH: Duration = Duration::from_millis(100);
const EFFORT_IN_ALL: Duration = Duration::from_secs(5);

pub(super) struct Estimates<'a>(Vec<EntryEstimate<'a>>);

struct EntryEstimate<'a> {
    entry: &'a Entry,
    /// `None` if the table is finished, or listed earlier.
    estimate: Option<Estimate>,
    obstacle: Option<String>,
}

impl<'a> Estimates<'a> {
    pub fn of(entries: &'a [Entry]) -> Self {
        let effort = EFFORT_EACH.min(EFFORT_IN_ALL / entries.len() as u32);
        let (mut listed, mut promised) = (HashSet::<&Path>::new(), 0.0);
        let estimated = |entry: &'a Entry| {
            let mut estimated = EntryEstimate { entry, estimate: None, obstacle: None };
            if listed.insert(&entry.folder) {
                let predicted = estimated.predict(effort, &mut promised);
                estimated.obstacle = predicted.unwrap_or_else(|error| Some(error.to_string()));
            }
            estimated
        };
        Self(entries.iter().map(estimated).collect())
    }

    pub fn positions(&self, entry: usize) -> Option<f64> {
        self.0[entry].estimate.as_ref()?.positions
    }

    pub fn headline(&self, time_limit: Option<Duration>) -> String {
        let to_do = self.0.iter().filter(|estimated| estimated.obstacle.is_none());
        let to_do: Vec<&Estimate> = to_do.filter_map(|estimated| estimated.estimate.as_ref()).collect();
        let count = format!("{} of {} to solve", to_do.len(), self.0.len());
        if to_do.is_empty() {
            return count;
        }
        let seconds: f64 = to_do.iter().map(|estimate| estimate.seconds.unwrap_or(0.0)).sum();
        let bytes: f64 = to_do.iter().map(|estimate| estimate.table_bytes.unwrap_or(0.0)).sum();
        let about = if to_do.iter().all(|estimate| estimate.seconds.is_some()) { "about" } else { "at least" };
        let too_long = time_limit.is_some_and(|limit| seconds > limit.as_secs_f64());
        let caveat = if too_long { "; that may take more than one run" } else { "" };
        format!("{count}, {about} {} and {} in all{caveat}", units::seconds(seconds), units::bytes_f64(bytes))
    }

    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.0.iter().filter_map(|EntryEstimate { entry, obstacle, .. }| {
            Some(format!("line {}: {} is likely to fail: {}", entry.line, entry.title(), obstacle.as_ref()?))
        })
    }

    /// The output of `--dry-run`.
    pub fn report(&self, out: &mut Out, format: Format) -> CommandResult {
        if format == Format::Text {
            let header = ["Line", "Game", "Time", "Memory", "Peak disk", "Table", "Status"].map(str::to_owned).to_vec();
            let rows: Vec<_> = [header].into_iter().chain(self.0.iter().map(EntryEstimate::cells)).collect();
            text_table(out, "><>>>><", &rows)?;
            writeln!(out, "\n{}.", self.headline(None))?;
            self.warnings().try_for_each(|warning| writeln!(out, "{warning}"))?;
        } else {
            write_records(out, &self.0.iter().map(EntryEstimate::record).collect::<Vec<_>>(), format)?;
        }
        match self.warnings().count() {
            0 => Ok(()),
            doomed => {
                let message = format!("{doomed} of the plan's {} solves would fail", self.0.len());
                Err(Failure::new(Status::WentWrong, "plan_entry_failed", message).already_in_output())
            }
        }
    }
}

impl EntryEstimate<'_> {
    /// Fills in the estimate, and gives the obstacle if there is one. `promised` is the disk that the solves before
    /// this one will take.
    fn predict(&mut self, effort: Duration, promised: &mut f64) -> Result<Option<String>> {
        let Entry { problem, folder, settings, .. } = self.entry;
        problem.check()?;
        // The largest plans take long to make, and only a folder that is there needs one to be compared with.
        let plan = folder.exists().then(|| problem.plan()).transpose()?;
        if plan.as_ref().is_some_and(|plan| Folder::finished(folder, plan).is_some()) {
            return Ok(None);
        }
        let estimate = self.estimate.insert(problem.estimate(settings.resources, effort)?);
        Folder::check(folder, &plan.unwrap_or_default())?;
        if !settings.force {
            estimate.require_fit(&problem.request().game.name, folder, settings.resources)?;
        }
        let (needed, free) = (estimate.disk_to_come(folder).unwrap_or(0.0), machine::free_disk(folder));
        if let Some(free) = free.filter(|&free| !settings.force && *promised + needed > free as f64) {
            let [needed, left] = [needed, (free as f64 - *promised).max(0.0)].map(units::bytes_f64);
            return Ok(Some(format!("it needs about {needed} of disk, and by its turn {left} will be free")));
        }
        let scratch = estimate.peak_disk_bytes.zip(estimate.table_bytes).map_or(0.0, |(peak, table)| peak - table);
        *promised += (needed - scratch).max(0.0);
        Ok(None)
    }

    fn status(&self) -> &'static str {
        match (&self.obstacle, &self.estimate) {
            (Some(_), _) => "would fail",
            (None, Some(_)) => "waiting",
            (None, None) => "skipped",
        }
    }

    fn cells(&self) -> Vec<String> {
        let estimate = self.estimate.clone().unwrap_or_default();
        let sizes = [estimate.memory_bytes, estimate.peak_disk_bytes, estimate.table_bytes];
        let figures =
            [estimate.seconds.map(units::seconds)].into_iter().chain(sizes.map(|it| it.map(units::bytes_f64)));
        let names = [self.entry.line.to_string(), self.entry.title()];
        names.into_iter().chain(figures.map(Option::unwrap_or_default)).chain([self.status().to_owned()]).collect()
    }

    fn record(&self) -> serde_json::Value {
        let estimate = self.estimate.clone().unwrap_or_default();
        json!({
            "game": self.entry.problem.request().game.name,
            "seconds": estimate.seconds,
            "memory_bytes": whole(estimate.memory_bytes),
            "peak_disk_bytes": whole(estimate.peak_disk_bytes),
            "table_bytes": whole(estimate.table_bytes),
            "status": self.status(),
            "error": self.obstacle,
            "table": self.entry.folder.to_string_lossy(),
            "line": self.entry.line,
        })
    }
}
