//! Labelling Connect's boards.
//!
//! A probe's time is mostly cache misses, and boards whose columns are as tall share a diagram. So the boards are all
//! read first, and then probed in order of their columns' heights.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use hindsolve::games::Key;
use hindsolve::games::connect::{self, Connect};
use hindsolve::{Error, ErrorKind, Game, Result};
use numpy::ndarray::{ArrayView1, ArrayView2};
use rayon::prelude::*;

use super::{Failure, Label, Labeller};
use crate::running::check;

/// The most boards that are sorted together.
const ROUND: usize = 1 << 20;

/// A board that has been read.
struct Row<'a> {
    number: usize,
    /// `None` for an impossible board.
    key: Option<Key>,
    /// The same for boards whose columns are as tall, from either end.
    heights: u64,
    labels: &'a mut [Label],
}

/// Labels every board, or gives the first row that cannot be answered.
pub(super) fn label(
    labeller: &Labeller<'_>,
    boards: ArrayView2<'_, i8>,
    labels: &mut [Label],
) -> Result<Option<Failure>> {
    let (table, width) = (labeller.table, labeller.width);
    let game = table.connect().ok_or_else(|| Error::new(ErrorKind::BadRequest, "the game is not Connect"))?;
    // A search gains more from the positions of one game following each other.
    let sorts = !table.searches();
    for (labels, first) in labels.chunks_mut(ROUND * width).zip((0..).step_by(ROUND)) {
        let read_row = |(at, labels)| {
            let position = check(labeller.stop).and_then(|()| read(game, boards.row(first + at))).ok();
            let heights = position.map_or(0, |position| heights(game, &position));
            Row { number: first + at, key: position.map(|position| game.key(&position)), heights, labels }
        };
        let mut rows: Vec<Row<'_>> = labels.par_chunks_mut(width).enumerate().map(read_row).collect();
        check(labeller.stop)?;
        let impossible = rows.iter().find(|row| row.key.is_none() && !labeller.mask).map(|row| row.number);
        if sorts {
            rows.par_sort_unstable_by_key(|row| row.heights);
        }
        let first_failed = AtomicUsize::new(impossible.unwrap_or(usize::MAX));
        let failures = rows.into_par_iter().filter_map(|row| {
            let position = game.position(row.key.filter(|_| row.number < first_failed.load(Relaxed))?);
            let error = labeller.label(Ok(table.wrap_connect(position)), row.labels)?;
            first_failed.fetch_min(row.number, Relaxed);
            Some((row.number, error))
        });
        let refusal = || impossible.and_then(|row| Some((row, read(game, boards.row(row)).err()?)));
        if let Some(failure) = failures.min_by_key(|failure| failure.0).or_else(refusal) {
            return Ok(Some(failure));
        }
    }
    Ok(None)
}

fn heights(game: &Connect, position: &connect::Position) -> u64 {
    let filled = position.filled().min(game.mirrored(position).filled());
    (filled >> game.key_bits().saturating_sub(u64::BITS)) as u64
}

/// For each byte, a bit in one of four fields: for the first player, for 2, for -1, or for what is no stone.
const KINDS: [u64; 256] = {
    let mut kinds = [1 << 48; 256];
    (kinds[0], kinds[1], kinds[2], kinds[255]) = (0, 1, 1 << 16, 1 << 32);
    kinds
};

/// Reads a board's cells, top row first: 0 is empty, 1 the first player, and 2 or -1 the second.
fn read(game: &Connect, cells: ArrayView1<'_, i8>) -> Result<connect::Position> {
    let refuse = |fault: &str| Error::new(ErrorKind::BadPosition, format!("the board {fault}"));
    let cells =
        cells.as_slice().filter(|cells| cells.len() == game.cells()).ok_or_else(|| refuse("is not Connect's"))?;
    let (mut first, mut second, mut all) = (0_u128, 0_u128, 0);
    for column in 0..game.width() {
        let kind = |row: usize| KINDS[usize::from(cells[row * game.width() + column].cast_unsigned())];
        let fields = (0..game.height()).fold(0, |above, row| above << 1 | kind(row));
        first |= u128::from(fields as u16) << game.bit(column, 0);
        second |= u128::from((fields >> 16 | fields >> 32) as u16) << game.bit(column, 0);
        all |= fields;
    }
    match [16, 32, 48].map(|field| (all >> field) as u16) {
        [_, _, (1..)] => Err(refuse("has a cell that is neither empty nor one player's stone")),
        [(1..), (1..), _] => Err(refuse("has both 2 and -1 for the second player")),
        _ => game.with_stones(first, second).map_err(|fault| refuse(&fault)),
    }
}
