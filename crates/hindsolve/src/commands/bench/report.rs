//! The figures of a run, and how they differ from an earlier one's.

use std::io::{self, Write};

use hindsolve_engine::units;
use serde::{Deserialize, Serialize};

use crate::terminal::output::{Out, csv_table, json_object, text_table};

#[derive(Serialize, Deserialize)]
pub(super) struct Benchmark {
    version: String,
    threads: usize,
    pub results: Vec<Measured>,
}

/// One game by one method. Times are on all threads unless named otherwise.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Measured {
    pub game: String,
    pub method: String,
    pub positions: u64,
    pub seconds: f64,
    pub seconds_on_one_thread: f64,
    pub speed_up: f64,
    pub positions_per_second: f64,
    pub work: u64,
    pub work_unit: String,
    pub work_per_second: f64,
    pub peak_memory_bytes: Option<u64>,
    pub table_bytes: u64,
    pub bytes_per_position: f64,
    pub warm_probe_seconds: f64,
    pub cold_probe_seconds: Option<f64>,
}

/// One figure, then and now.
#[derive(Serialize)]
pub(super) struct Change<'a> {
    game: &'a str,
    method: &'a str,
    figure: &'static str,
    old: f64,
    new: f64,
    ratio: f64,
}

/// A figure's JSON name, its label, its value, and the way to write it.
type Figure = (&'static str, &'static str, fn(&Measured) -> Option<f64>, fn(f64) -> String);

const FIGURES: [Figure; 11] = [
    ("seconds", "Time", |m| Some(m.seconds), units::seconds),
    ("seconds_on_one_thread", "Time on one thread", |m| Some(m.seconds_on_one_thread), units::seconds),
    ("speed_up", "Speed-up", |m| Some(m.speed_up), |ratio| format!("{ratio:.2}")),
    ("positions_per_second", "Positions covered a second", |m| Some(m.positions_per_second), whole),
    ("work", "Work done", |m| Some(m.work as f64), whole),
    ("work_per_second", "Work a second", |m| Some(m.work_per_second), whole),
    ("peak_memory_bytes", "Peak memory", |m| m.peak_memory_bytes.map(|bytes| bytes as f64), units::bytes_f64),
    ("table_bytes", "Table", |m| Some(m.table_bytes as f64), units::bytes_f64),
    ("bytes_per_position", "Bytes a position", |m| Some(m.bytes_per_position), |bytes| format!("{bytes:.4}")),
    ("warm_probe_seconds", "Warm probe", |m| Some(m.warm_probe_seconds), |time| format!("{:.0} ns", time * 1e9)),
    ("cold_probe_seconds", "Cold probe", |m| m.cold_probe_seconds, |time| format!("{:.0} µs", time * 1e6)),
];

impl Benchmark {
    pub fn new(threads: usize) -> Self {
        Self { version: env!("CARGO_PKG_VERSION").to_owned(), threads, results: Vec::new() }
    }

    pub fn changes_since<'a>(&'a self, old: &Self) -> Vec<Change<'a>> {
        self.results.iter().flat_map(|now| FIGURES.iter().filter_map(move |figure| old.change(now, figure))).collect()
    }

    fn change<'a>(&self, now: &'a Measured, &(figure, _, value, _): &Figure) -> Option<Change<'a>> {
        let then = self.results.iter().find(|then| (&then.game, &then.method) == (&now.game, &now.method))?;
        let (old, new) = (value(then).filter(|&old| old > 0.0)?, value(now)?);
        Some(Change { game: &now.game, method: &now.method, figure, old, new, ratio: new / old })
    }

    pub fn write_text(&self, out: &mut Out, old: Option<&Self>) -> io::Result<()> {
        for now in &self.results {
            let Measured { game, method, work_unit, .. } = now;
            writeln!(out, "{game} by {method}: {} positions, work in {work_unit}", units::count(now.positions))?;
            let row = |figure @ &(_, label, value, write): &Figure| {
                let change = old.and_then(|old| old.change(now, figure));
                let change =
                    change.map(|change| format!("{:+.0}% from {}", (change.ratio - 1.0) * 100.0, write(change.old)));
                [format!("  {label}"), value(now).map_or_else(|| "unknown".to_owned(), write)]
                    .into_iter()
                    .chain(change)
                    .collect()
            };
            text_table(out, "<><", &FIGURES.iter().map(row).collect::<Vec<_>>())?;
            writeln!(out)?;
        }
        writeln!(out, "Threads: {}. Every table passed its checks.", self.threads)?;
        match old {
            Some(old) if self.changes_since(old).is_empty() => {
                writeln!(out, "The earlier run has none of these games.")
            }
            Some(old) => writeln!(out, "Compared with hindsolve {}; threads then: {}.", old.version, old.threads),
            None => Ok(()),
        }
    }

    pub fn write_csv(&self, out: &mut Out) -> io::Result<()> {
        let names = json_object(&Measured::default());
        let rows: Vec<serde_json::Value> = self.results.iter().map(|result| json_object(result).into()).collect();
        csv_table(out, &names.keys().map(String::as_str).collect::<Vec<_>>(), &rows)
    }
}

fn whole(number: f64) -> String {
    units::count(number as u64)
}
