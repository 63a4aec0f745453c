//! Labelling many positions at once.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use hindsolve::query::{Position, RankedMove};
use hindsolve::{Error, ErrorKind, Result, Table, Value, Verdict};
use numpy::ndarray::ArrayView1;
use numpy::{PyArray1, PyArray3, PyArrayMethods};
use pyo3::prelude::*;
use rayon::prelude::*;

use crate::errors::exception;
use crate::running::{check, parallel, stoppable};

/// A value as 1, 0 or -1; its distance or -1; its score or margin; and whether the game is over.
type Label = [i32; 4];

/// For a move that is not legal, and for a row that is masked. It is below every value.
const NO_LABEL: Label = [-2, -1, 0, 0];
/// The most labels in one call: 16 GiB of them.
const MOST_LABELS: usize = 1 << 30;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Options {
    moves: bool,
    mask: bool,
    pub threads: Option<usize>,
}

/// For each row, the position's own label and then one for each of the moves named.
pub fn label<'py>(
    py: Python<'py>,
    table: &Table,
    rows: usize,
    read: impl Fn(usize) -> Result<Position> + Sync,
    threads: usize,
    options: &Options,
) -> PyResult<(Bound<'py, PyArray3<i32>>, Vec<String>)> {
    let stop = Arc::default();
    let table = &stoppable(table, &stop);
    let (names, labels, failure) = parallel(py, threads, &stop, || {
        let names = if options.moves { move_names(table, rows, &read, &stop)? } else { Vec::new() };
        if rows.saturating_mul(1 + names.len()) > MOST_LABELS {
            let message =
                format!("{rows} positions with {} moves are too many at once; label them in parts", names.len());
            return Err(Error::new(ErrorKind::BadRequest, message));
        }
        let columns: HashMap<&str, usize> = names.iter().map(String::as_str).zip(0..).collect();
        let mut labels = vec![NO_LABEL; rows * (1 + names.len())];
        let failure = labels.par_chunks_mut(1 + names.len()).enumerate().find_map_first(|(row, labels)| {
            let error = check(&stop).and_then(|()| fill(table, &read(row)?, &columns, labels)).err()?;
            labels.fill(NO_LABEL);
            let is_the_rows = matches!(error.kind(), ErrorKind::BadPosition | ErrorKind::OutsideTable);
            (!(options.mask && is_the_rows)).then_some((row, error))
        });
        Ok((names, labels, failure))
    })?;
    if let Some((row, error)) = failure {
        return Err(exception(py, error.kind().as_str(), format_args!("row {row}: {error}"), Some(row)));
    }
    Ok((PyArray1::from_vec(py, labels.into_flattened()).reshape([rows, 1 + names.len(), 4])?, names))
}

fn fill(table: &Table, position: &Position, columns: &HashMap<&str, usize>, labels: &mut [Label]) -> Result<()> {
    let verdict = table.probe(position)?;
    labels[0] = encode(verdict, table.score(position, verdict), table.outcome(position)?.is_some());
    if columns.is_empty() {
        return Ok(());
    }
    for ranked in table.moves(position)? {
        // Connect's columns need no hashing.
        let column = table.connect().and(ranked.route()).map(|route| route.to.column);
        let column = column.or_else(|| columns.get(ranked.notation()).copied());
        let column = column.ok_or_else(|| Error::new(ErrorKind::BrokenRule, "the moves differ from call to call"))?;
        labels[1 + column] = encode(ranked.verdict(), ranked.score(), ranked.ends_game());
    }
    Ok(())
}

fn encode(verdict: Verdict, score: Option<i32>, is_over: bool) -> Label {
    let value = match verdict.value() {
        Value::Loss => -1,
        Value::Draw => 0,
        Value::Win => 1,
    };
    let plies = verdict.plies_to_end().map_or(-1, |plies| plies.try_into().unwrap_or(i32::MAX));
    [value, plies, score.or(verdict.margin()).unwrap_or(0), is_over.into()]
}

/// Connect's columns, or else every move that some row has. A row that cannot be answered is met again later.
fn move_names(
    table: &Table,
    rows: usize,
    read: &(impl Fn(usize) -> Result<Position> + Sync),
    stop: &AtomicBool,
) -> Result<Vec<String>> {
    if let Some(start) = table.connect().and(table.start()) {
        return Ok(table.board(&start)?.map(|board| board.column_labels).unwrap_or_default());
    }
    let moves = |row| check(stop).and_then(|()| table.moves(&read(row)?)).unwrap_or_default();
    let add = |mut names: HashSet<String>, row| {
        names.extend(moves(row).iter().map(RankedMove::notation).map(str::to_owned));
        names
    };
    let names: HashSet<String> = (0..rows).into_par_iter().fold(HashSet::new, add).flatten().collect();
    let mut names = Vec::from_iter(names);
    names.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
    Ok(names)
}

/// Reads a Connect board's cells, top row first: 0 is empty, 1 the first player, and 2 or -1 the second.
pub fn read_board(table: &Table, cells: ArrayView1<'_, i8>) -> Result<Position> {
    let refuse = |fault: &str| Err(Error::new(ErrorKind::BadPosition, format!("the board {fault}")));
    let (Some(game), Some(cells)) = (table.connect(), cells.as_slice()) else { return refuse("is not Connect's") };
    // The stones by the two low bits of their number.
    let (mut stones, mut has_other) = ([0_u128; 4], false);
    for (row, cells) in cells.chunks(game.width()).rev().enumerate().take(game.height()) {
        let mut bit = 1 << game.bit(0, row);
        for &cell in cells {
            stones[cell as usize & 3] |= bit;
            has_other |= !(-1..=2).contains(&cell);
            bit <<= game.bit(1, 0);
        }
    }
    match stones {
        _ if has_other => refuse("has a cell that is neither empty nor one player's stone"),
        [_, _, (1..), (1..)] => refuse("has both 2 and -1 for the second player"),
        [_, first, twos, minus_ones] => table.connect_position(first, twos | minus_ones),
    }
}
