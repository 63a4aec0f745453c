//! The winning first bites of every bar inside a table.

use std::iter::repeat_n;

use hindsolve_games::chomp::{Chomp, Ranks};
use hindsolve_storage::{ErrorKind, Result};
use hindsolve_tablebase::sieve::Losing;
use rayon::prelude::*;

use crate::{Bar, Scheduler};

/// A bar with one bite, and its share of the lists in which it is gathered.
pub(super) const BYTES_EACH: usize = 3 * size_of::<Bar>() + 64;

/// About how many probes the census makes.
pub(super) fn cost(ranks: &Ranks) -> f64 {
    let bars = (1..=ranks.rows()).flat_map(|rows| (1..=ranks.columns()).map(move |columns| (rows, columns)));
    bars.map(|bar| probes(ranks, bar)).sum()
}

/// Each row but the bar's first and the table's last is searched square by square.
fn probes(ranks: &Ranks, (rows, columns): (usize, usize)) -> f64 {
    (1 + (rows.min(ranks.rows() - 1).saturating_sub(1)) * columns) as f64
}

/// Every bar in the user's orientation, by rows and then columns. An unfinished table gives those that it can.
pub(super) fn census(game: &Chomp, stored: &Losing, scheduler: &Scheduler) -> Result<Vec<Bar>> {
    let ranks = stored.layout().ranks();
    let mut bars = Vec::with_capacity(ranks.rows() * ranks.columns());
    for rows in 1..=ranks.rows() {
        scheduler.control().set_activity(&format!("finding winning bites, row {rows} of {}", ranks.rows()));
        // A bite in the first row leaves a narrower bar whatever the width was, so one search serves all widths.
        let narrower = (0..ranks.columns()).map(|keep| stored.contains(bitten(stored, (rows, keep), 0, keep)));
        let in_first_row = narrower.enumerate().find(|(_, losing)| !matches!(losing, Ok(false)));
        let bar = |columns| {
            scheduler.check()?;
            let mut bites = Vec::new();
            if let Some((keep, losing)) = in_first_row.clone().filter(|&(keep, _)| keep < columns) {
                bites.push(losing.map(|_| (0, keep))?);
            }
            for row in 1..rows {
                bites.extend(winning_keep(stored, (rows, columns), row)?.map(|keep| (row, keep)));
            }
            scheduler.control().advance(probes(ranks, (rows, columns)));
            Ok(describe(game, (rows, columns), &bites))
        };
        let found = (1..=ranks.columns()).into_par_iter().map(bar);
        let solved = |bar: &Result<Bar>| !bar.as_ref().is_err_and(|error| error.kind() == ErrorKind::Unfinished);
        bars.extend(found.filter(solved).collect::<Result<Vec<_>>>()?);
    }
    bars.sort_unstable_by_key(|bar| (bar.rows, bar.columns));
    Ok(bars)
}

/// The rank of what a bite leaves of a bar.
fn bitten(stored: &Losing, (rows, columns): (usize, usize), row: usize, keep: usize) -> u64 {
    let ranks = stored.layout().ranks();
    ranks.rank(ranks.rows(), repeat_n(columns as u32, row).chain(repeat_n(keep as u32, rows - row)))
}

/// What the winning bite in one row keeps of it. There is at most one, since the shorter could follow the longer.
fn winning_keep(stored: &Losing, bar: (usize, usize), row: usize) -> Result<Option<usize>> {
    let layout = stored.layout();
    if row + 1 == layout.ranks().rows() {
        // Bites in the table's last row leave neighbouring ranks.
        let first = bitten(stored, bar, row, 0);
        let mut losing = stored.list(layout.unit_holding(first))?.run(first..first + bar.1 as u64);
        return Ok(losing.next().map(|keep| keep as usize));
    }
    for keep in 0..bar.1 {
        if stored.contains(bitten(stored, bar, row, keep))? {
            return Ok(Some(keep));
        }
    }
    Ok(None)
}

fn describe(game: &Chomp, bar: (usize, usize), bites: &[(usize, usize)]) -> Bar {
    let (rows, columns) = game.turn(bar.0 as u64, bar.1 as u64);
    let mut squares: Vec<_> = bites.iter().map(|&(strip, keep)| game.turn(strip + 1, keep + 1)).collect();
    squares.sort_unstable();
    Bar { rows, columns, bites: squares.iter().map(|(row, column)| format!("{row}:{column}")).collect() }
}
