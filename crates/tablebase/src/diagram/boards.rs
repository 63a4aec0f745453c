//! Listing Connect's positions: every way to fill the columns, and to colour the stones.

use std::iter;

use hindsolve_games::connect::{Connect, Position};

use crate::Listed;

/// Those of one ply, or of all.
pub(super) fn list(game: Connect, ply: Option<u32>) -> Listed<Position> {
    let plies = (0..=game.cells()).filter(move |&stones| ply.is_none_or(|ply| stones == ply as usize));
    let fillings = (0..game.width()).fold(vec![1.0; 1], |ways: Vec<f64>, _| {
        let reaching = |stones: usize| ways.iter().take(stones + 1).skip(stones.saturating_sub(game.height())).sum();
        (0..ways.len() + game.height()).map(reaching).collect()
    });
    let colourings = |stones: usize| (0..stones / 2).map(|at| (stones - at) as f64 / (at + 1) as f64).product::<f64>();
    let size = plies.clone().map(|stones| fillings[stones] * colourings(stones)).sum();

    let boards = plies
        .flat_map(move |stones| fill(game, 0, stones))
        .flat_map(|filled| subsets(filled, filled.count_ones() / 2).map(move |second| (filled ^ second, second)));
    (size, Box::new(boards.map(move |(first, second)| game.with_stones(first, second).ok())))
}

/// The sets of cells that so many stones can fill, from this column on.
fn fill(game: Connect, column: usize, stones: usize) -> Box<dyn Iterator<Item = u128> + Send> {
    if column == game.width() {
        return Box::new(iter::once(0));
    }
    let room_after = (game.width() - column - 1) * game.height();
    Box::new((stones.saturating_sub(room_after)..=stones.min(game.height())).flat_map(move |height| {
        fill(game, column + 1, stones - height).map(move |rest| rest | ((1 << height) - 1) << game.bit(column, 0))
    }))
}

/// The subsets of `cells` that have `size` members.
fn subsets(cells: u128, size: u32) -> impl Iterator<Item = u128> {
    let lowest = move |count: u32| cells ^ (0..count).fold(cells, |rest, _| rest & (rest - 1));
    // Gosper's step: the lowest run's top member moves up one cell, and the others of the run go to the bottom.
    iter::successors(Some(lowest(size)), move |&set| {
        let carried = (set | !cells).checked_add(set & set.wrapping_neg()).filter(|_| set != 0)? & cells;
        Some(carried | lowest(size - carried.count_ones()))
    })
}
