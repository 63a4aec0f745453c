//! The counts as JSON objects. A report may have millions of rows, so each is made only as it is written.

use std::collections::BTreeMap;

use hindsolve_engine::{Bar, Counts, LayerCounts, Stats};
use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::{Value, json};

/// The whole report: a [`summary`], with the rows put in their places.
pub(super) struct Report<'a>(pub &'a Value, pub &'a Stats);

struct Rows<'a, T>(&'a [T], fn(&T) -> Value);

impl Serialize for Report<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (Self(summary, stats), mut map) = (self, serializer.serialize_map(None)?);
        for (name, value) in summary.as_object().into_iter().flatten() {
            match (name.as_str(), &stats.bars) {
                ("layers", _) => map.serialize_entry(name, &Rows(&stats.layers, layer))?,
                ("bars", Some(bars)) => map.serialize_entry(name, &Rows(bars, bar))?,
                _ => map.serialize_entry(name, value)?,
            }
        }
        map.end()
    }
}

impl<T> Serialize for Rows<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(self.1))
    }
}

/// All but the rows.
pub(super) fn summary(game: &str, stats: &Stats) -> Value {
    let mut report = json!({
        "game": game,
        "layers": [],
        "total": counts(stats.total()),
        "longest_win": longest_win(stats),
        "complete": stats.complete,
    });
    if let Some(margins) = Some(stats.margins()).filter(|margins| !margins.is_empty()) {
        report["margins"] = margins_json(&margins);
    }
    stats.scope.iter().for_each(|scope| report["scope"] = json!(scope));
    stats.bars.iter().for_each(|_| report["bars"] = json!([]));
    report
}

pub(super) fn layer(row: &LayerCounts) -> Value {
    let Counts { wins, draws, losses } = row.counts;
    let mut object =
        json!({ "layer": row.layer, "wins": wins, "draws": draws, "losses": losses, "longest_win": row.longest_win });
    row.to_move.iter().for_each(|side| object["to_move"] = json!(side));
    row.finished.iter().for_each(|&finished| object["finished"] = counts(finished));
    if !row.margins.is_empty() {
        object["margins"] = margins_json(&row.margins);
    }
    object
}

pub(super) fn bar(bar: &Bar) -> Value {
    json!({ "rows": bar.rows, "columns": bar.columns, "bites": bar.bites })
}

pub(super) fn margin_rows(stats: &Stats) -> impl Iterator<Item = Value> {
    let rows = stats.layers.iter().flat_map(|row| row.margins.iter().map(|counted| (row.layer, counted)));
    rows.map(|(layer, (margin, positions))| json!({ "layer": layer, "margin": margin, "positions": positions }))
}

fn counts(counts: Counts) -> Value {
    json!({ "wins": counts.wins, "draws": counts.draws, "losses": counts.losses })
}

fn margins_json(margins: &BTreeMap<i32, u64>) -> Value {
    margins.iter().map(|(margin, positions)| json!({ "margin": margin, "positions": positions })).collect()
}

pub(super) fn longest_win(stats: &Stats) -> Option<u32> {
    stats.layers.iter().filter_map(|row| row.longest_win).max()
}
