//! The statistics of a Chomp table that `enumerate` made, in the terms that `sieve` reports them in.

use hindsolve_engine::{Bar, Stats, StatsOptions};
use hindsolve_games::Game;
use hindsolve_games::chomp::Chomp;
use hindsolve_query::{ErrorKind, Result, Table, Value};

/// The bar, if the game is Chomp.
pub fn of(game: &str) -> Option<Chomp> {
    Chomp::from_spec(&game.parse().ok()?).ok().filter(|bar| bar.spec() == game)
}

/// `enumerate` numbers layers by the squares eaten and counts the empty bar; users see the squares left.
pub(super) fn count_enumerated(
    bar: &Chomp,
    table: &Table,
    options: &StatsOptions,
    count: impl FnOnce(&StatsOptions) -> Result<Stats>,
) -> Result<Stats> {
    let mut stats = count(&StatsOptions { to_ply: None, bars: false, ..options.clone() })?;
    let squares = (bar.rows() * bar.columns()) as u64;
    stats.layers.iter_mut().for_each(|row| row.layer = squares - row.layer);
    stats.layers.sort_by_key(|row| row.layer);
    let last = options.to_ply.unwrap_or(u64::MAX);
    stats.complete &= stats.layers.iter().all(|row| row.layer <= last);
    stats.layers.retain(|row| (1..=last).contains(&row.layer));
    stats.bars = options.bars.then(|| bars(bar, table)).transpose()?;
    Ok(stats)
}

fn bars(bar: &Chomp, table: &Table) -> Result<Vec<Bar>> {
    let mut bars = Vec::new();
    for (rows, columns) in (1..=bar.rows()).flat_map(|rows| (1..=bar.columns()).map(move |columns| (rows, columns))) {
        let moves = match table.moves(&table.parse(&vec![columns.to_string(); rows].join(","))?) {
            Err(error) if matches!(error.kind(), ErrorKind::OutsideTable | ErrorKind::Unfinished) => continue,
            moves => moves?,
        };
        let mut winning: Vec<_> = moves.iter().filter(|ranked| ranked.verdict().value() == Value::Win).collect();
        winning.sort_by_key(|ranked| ranked.route().map(|route| std::cmp::Reverse(route.to.row)));
        let bites = winning.iter().map(|ranked| ranked.notation().to_owned()).collect();
        bars.push(Bar { rows: rows as u64, columns: columns as u64, bites });
    }
    Ok(bars)
}
