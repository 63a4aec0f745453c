//! The counts as JSON objects. A report may have millions of rows, so each is made only as it is written.

use std::collections::BTreeMap;

use hindsolve_engine::{Bar, Counts, LayerCounts, Stats, StatsOptions};
use hindsolve_query::Table;
use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::{Value, json};

/// The whole report: a [`summary`], with the rows put in their places.
pub struct Report<'a>(pub &'a Value, pub &'a Stats);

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
pub fn summary(table: &Table, options: &StatsOptions, stats: &Stats) -> Value {
    let mut report = json!({
        "game": table.game(),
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
    if let Some(sides) = Some(sides(stats)).filter(|sides| !sides.is_empty()) {
        let side = |(name, Counts { wins, draws, losses })| json!({ "to_move": name, "wins": wins, "draws": draws, "losses": losses });
        report["sides"] = sides.into_iter().map(side).collect();
    }
    let uncounted = table.last_kept_ply().map(|kept| kept + 1).zip(table.rules().last_ply());
    if let Some((from, to)) = uncounted.filter(|&(from, _)| options.to_ply.is_none_or(|last| last >= from as u64)) {
        report["not_kept"] = json!({ "from": from, "to": to });
    }
    report
}

/// The sum of the rows of each side that is named, in the order in which they come.
pub fn sides(stats: &Stats) -> Vec<(&str, Counts)> {
    let mut sides: Vec<(&str, Counts)> = Vec::new();
    for (name, counts) in stats.layers.iter().filter_map(|row| Some((row.to_move.as_deref()?, row.counts))) {
        match sides.iter_mut().find(|side| side.0 == name) {
            Some(side) => side.1 += counts,
            None => sides.push((name, counts)),
        }
    }
    sides
}

pub fn layer(row: &LayerCounts) -> Value {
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

pub fn bar(bar: &Bar) -> Value {
    json!({ "rows": bar.rows, "columns": bar.columns, "bites": bar.bites })
}

pub fn margin_rows(stats: &Stats) -> impl Iterator<Item = Value> {
    let rows = stats.layers.iter().flat_map(|row| row.margins.iter().map(move |counted| (row, counted)));
    rows.map(|(row, (margin, positions))| {
        json!({ "layer": row.layer, "margin": margin, "positions": positions, "to_move": row.to_move })
    })
}

fn counts(counts: Counts) -> Value {
    json!({ "wins": counts.wins, "draws": counts.draws, "losses": counts.losses })
}

fn margins_json(margins: &BTreeMap<i32, u64>) -> Value {
    margins.iter().map(|(margin, positions)| json!({ "margin": margin, "positions": positions })).collect()
}

pub fn longest_win(stats: &Stats) -> Option<u32> {
    stats.layers.iter().filter_map(|row| row.longest_win).max()
}
