//! The statistics of a game that people count by what is left of its board.

use hindsolve_engine::{Bar, Stats, StatsOptions};
use hindsolve_games::Countdown;
use hindsolve_query::{ErrorKind, Result, Table, Value};

/// `enumerate` numbers layers by the cells eaten and counts the empty board; users see the cells left.
pub(super) fn count_enumerated(
    countdown: Countdown,
    table: &Table,
    options: &StatsOptions,
    count: impl FnOnce(&StatsOptions) -> Result<Stats>,
) -> Result<Stats> {
    let mut stats = count(&StatsOptions { to_ply: None, bars: false, ..options.clone() })?;
    let cells = (countdown.shape.0 * countdown.shape.1) as u64;
    stats.layers.iter_mut().for_each(|row| row.layer = cells - row.layer);
    stats.layers.sort_by_key(|row| row.layer);
    let last = options.to_ply.unwrap_or(u64::MAX);
    stats.complete &= stats.layers.iter().all(|row| row.layer <= last);
    stats.layers.retain(|row| (1..=last).contains(&row.layer));
    stats.bars = options.bars.then(|| bars(countdown, table)).transpose()?;
    Ok(stats)
}

fn bars(Countdown { shape, whole_board, .. }: Countdown, table: &Table) -> Result<Vec<Bar>> {
    let mut bars = Vec::new();
    for (rows, columns) in (1..=shape.0).flat_map(|rows| (1..=shape.1).map(move |columns| (rows, columns))) {
        let moves = match table.moves(&table.parse(&whole_board(rows, columns))?) {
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
