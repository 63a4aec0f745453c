//! The figures of a run, and how they differ from an earlier one's.

use std::io::{self, Write};
use std::iter::repeat;

use hindsolve_engine::units;
use hindsolve_tablebase::instructions::Instructions;
use serde::{Deserialize, Serialize};

use super::books::Book;
use crate::terminal::output::{Out, csv_table, json_object, text_table};

#[derive(Serialize, Deserialize)]
pub(super) struct Benchmark {
    version: String,
    threads: usize,
    pub results: Vec<Measured>,
    #[serde(default)]
    instructions: String,
    #[serde(default)]
    runs: u16,
    #[serde(default)]
    pub book: Book,
}

/// One game by one method. Times are medians, and on all threads unless named otherwise.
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
    /// The slowest run less the fastest, as a share of the median.
    pub spread: Option<f64>,
    pub spread_on_one_thread: Option<f64>,
    pub instructions: String,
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
    pub fn new(threads: usize, runs: u16) -> Self {
        let (version, instructions) = (env!("CARGO_PKG_VERSION").to_owned(), Instructions::best().name().to_owned());
        Self { version, threads, results: Vec::new(), instructions, runs, book: Book::default() }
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
            let spreads = [now.spread, now.spread_on_one_thread].into_iter().chain(repeat(None));
            let row = |(figure @ &(_, label, value, write), spread): (&Figure, _)| {
                let change = old.and_then(|old| old.change(now, figure));
                row(label, value(now), spread, change.map(|change| change.old), write)
            };
            text_table(out, "<><", &FIGURES.iter().zip(spreads).map(row).collect::<Vec<_>>())?;
            writeln!(out)?;
        }
        self.write_book(out, old.map(|old| &old.book).filter(|old| old.game == self.book.game))?;
        let Self { threads, instructions, runs, .. } = self;
        writeln!(
            out,
            "Threads: {threads}. Instructions: {instructions}. Runs: {runs}. Every table passed its checks."
        )?;
        match old {
            Some(old) if self.changes_since(old).is_empty() => {
                writeln!(out, "The earlier run has none of these games.")
            }
            Some(Self { version, threads, instructions, .. }) => {
                let instructions = if instructions.is_empty() { "unknown" } else { instructions };
                writeln!(
                    out,
                    "Compared with hindsolve {version}; threads then: {threads}; instructions: {instructions}."
                )
            }
            None => Ok(()),
        }
    }

    fn write_book(&self, out: &mut Out, old: Option<&Book>) -> io::Result<()> {
        let book = &self.book;
        let figure = |label: &str, value: fn(&Book) -> f64, spread, write| {
            row(label, Some(value(book)), spread, old.map(value), write)
        };
        let rows = [
            figure("Packing", |book| book.pack_seconds, book.pack_spread, units::seconds),
            figure("File", |book| book.book_bytes as f64, None, units::bytes_f64),
            figure("Probe of the last kept ply", |book| book.probe_seconds, book.probe_spread, microseconds),
            figure("Search, two plies deeper", |book| book.search_seconds, book.search_spread, microseconds),
        ];
        writeln!(out, "{} as a packed book, kept to ply {}", book.game, book.keep_to)?;
        text_table(out, "<><", &rows)?;
        writeln!(out)
    }

    pub fn write_csv(&self, out: &mut Out) -> io::Result<()> {
        let names = json_object(&Measured::default());
        let rows: Vec<serde_json::Value> = self.results.iter().map(|result| json_object(result).into()).collect();
        csv_table(out, &names.keys().map(String::as_str).collect::<Vec<_>>(), &rows)
    }
}

fn row(label: &str, now: Option<f64>, spread: Option<f64>, then: Option<f64>, write: fn(f64) -> String) -> Vec<String> {
    let spread = spread.map(|share| format!("spread {:.0}%", share * 100.0));
    let change = now.zip(then).map(|(now, then)| format!("{:+.0}% from {}", (now / then - 1.0) * 100.0, write(then)));
    let remarks: Vec<String> = spread.into_iter().chain(change).collect();
    vec![format!("  {label}"), now.map_or_else(|| "unknown".to_owned(), write), remarks.join("; ")]
}

fn microseconds(seconds: f64) -> String {
    format!("{:.1} µs", seconds * 1e6)
}

fn whole(number: f64) -> String {
    units::count(number as u64)
}
