//! The summary: a row for each solve of the plan.

use std::io::{self, Write};

use hindsolve_engine::units;
use hindsolve_query::{Table, Verdict};
use serde_json::json;

use super::plan::Entry;
use crate::commands::estimate::roughly;
use crate::estimate::whole;
use crate::terminal::Context;
use crate::terminal::output::{Format, csv_table, json_line, text_table};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum State {
    /// Finished in this run, and verified.
    Solved,
    /// Finished before this run.
    Skipped,
    Failed,
    /// Begun, and stopped by a time limit or a signal.
    Unfinished,
    Waiting,
}

impl State {
    fn name(self) -> &'static str {
        match self {
            Self::Solved => "solved",
            Self::Skipped => "skipped",
            Self::Failed => "failed",
            Self::Unfinished => "unfinished",
            Self::Waiting => "waiting",
        }
    }
}

pub(super) struct EntrySummary {
    pub game: String,
    pub title: String,
    pub folder: String,
    pub line: usize,
    pub state: State,
    pub error: Option<String>,
    /// The root's, if the game has one and the table is finished.
    pub verdict: Option<Verdict>,
    pub table_bytes: Option<u64>,
    /// This run's time, and the bytes and positions that it added.
    pub seconds: Option<f64>,
    pub new_bytes: Option<u64>,
    pub positions: Option<f64>,
}

impl EntrySummary {
    /// What the entry's folder holds now, at a glance.
    pub fn as_found(entry: &Entry, context: &Context) -> Self {
        let is_ours = |table: &Table| {
            table
                .store()
                .is_some_and(|store| entry.problem.plan().is_ok_and(|plan| store.plan().describe() == plan.describe()))
        };
        let table = context.registry.open_options.open(&entry.folder).ok().filter(is_ours);
        let info = table.as_ref().and_then(|table| table.info().ok());
        let state =
            info.as_ref().map_or(State::Waiting, |it| if it.complete { State::Skipped } else { State::Unfinished });
        Self {
            game: entry.problem.request().game.name.clone(),
            title: entry.title(),
            folder: entry.folder.to_string_lossy().into_owned(),
            line: entry.line,
            state,
            error: None,
            verdict: table.filter(|_| state == State::Skipped).and_then(|table| table.probe(&table.start()?).ok()),
            table_bytes: info.map(|info| info.table_bytes),
            seconds: None,
            new_bytes: None,
            positions: None,
        }
    }

    /// For the log.
    pub fn in_words(&self) -> String {
        let state = match (self.state, self.seconds.map(units::seconds), &self.error) {
            (_, _, Some(error)) => return format!("failed: {error}"),
            (State::Solved, Some(time), _) => format!("solved in {time} and verified"),
            (State::Unfinished, Some(time), _) => format!("stopped after {time}"),
            _ => "already complete".to_owned(),
        };
        let details = [self.verdict.map(|verdict| verdict.to_string()), self.table_bytes.map(units::bytes)];
        details.into_iter().flatten().fold(state, |words, detail| format!("{words}, {detail}"))
    }

    fn per_second(&self, amount: Option<f64>) -> Option<f64> {
        Some(amount? / self.seconds?)
    }

    fn cells(&self) -> Vec<String> {
        let cells = [
            Some(self.title.clone()),
            self.verdict.map(|verdict| verdict.to_string()),
            self.table_bytes.map(units::bytes),
            self.seconds.map(units::seconds),
            self.per_second(self.positions).map(roughly),
            Some(self.state.name().to_owned()),
        ];
        cells.map(|cell| cell.unwrap_or_else(|| "-".to_owned())).to_vec()
    }

    fn record(&self) -> serde_json::Value {
        json!({
            "game": self.game,
            "value": self.verdict.map(|verdict| verdict.value().to_string()),
            "plies_to_end": self.verdict.and_then(|verdict| verdict.plies_to_end()),
            "table_bytes": self.table_bytes,
            "seconds": self.seconds.map(|seconds| (seconds * 1e3).round() / 1e3),
            "positions_per_second": whole(self.per_second(self.positions)),
            "bytes_per_second": whole(self.per_second(self.new_bytes.map(|bytes| bytes as f64))),
            "status": self.state.name(),
            "error": self.error,
            "table": self.folder,
            "line": self.line,
            "margin": self.verdict.and_then(Verdict::margin),
        })
    }
}

pub(super) fn write(out: &mut impl Write, rows: &[EntrySummary], format: Format) -> io::Result<()> {
    if format != Format::Text {
        return write_records(out, &rows.iter().map(EntrySummary::record).collect::<Vec<_>>(), format);
    }
    let header = ["Game", "Value", "Size", "Time", "Positions/s", "Status"].map(str::to_owned).to_vec();
    text_table(out, "<<>>><", &[header].into_iter().chain(rows.iter().map(EntrySummary::cells)).collect::<Vec<_>>())?;
    let failures = rows.iter().filter_map(|row| Some((row, row.error.as_ref()?)));
    failures.into_iter().try_for_each(|(row, error)| writeln!(out, "\n{}, on line {}: {error}", row.title, row.line))
}

/// Writes JSON objects that have the same keys, one a line or as CSV.
pub(super) fn write_records(out: &mut impl Write, records: &[serde_json::Value], format: Format) -> io::Result<()> {
    if format == Format::Json {
        return records.iter().try_for_each(|record| json_line(out, record));
    }
    let keys = records.first().and_then(serde_json::Value::as_object).into_iter().flat_map(serde_json::Map::keys);
    csv_table(out, &keys.map(String::as_str).collect::<Vec<_>>(), records)
}
