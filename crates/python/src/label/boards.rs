//! Labelling boards that come as arrays.
//!
//! A probe's time is mostly cache misses. So the boards are all read first, and then probed in the order that the
//! game says keeps neighbours together.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use hindsolve::games::Key;
use hindsolve::{Error, ErrorKind, Result};
use numpy::ndarray::ArrayView2;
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
    locality: u64,
    labels: &'a mut [Label],
}

/// Labels every board, or gives the first row that cannot be answered.
pub(super) fn label(
    labeller: &Labeller<'_>,
    boards: ArrayView2<'_, i8>,
    sides: Option<&[i8]>,
    labels: &mut [Label],
) -> Result<Option<Failure>> {
    let (table, width) = (labeller.table, labeller.width);
    let read = |row: usize| {
        let side = sides.map(|sides| match sides.get(row) {
            Some(1) => Ok(0),
            Some(2 | -1) => Ok(1),
            _ => {
                Err(Error::new(ErrorKind::BadPosition, "to_move is 1 for the first player, and 2 or -1 for the second"))
            }
        });
        table.rules().parse_array(boards.row(row).as_slice().unwrap_or_default(), side.transpose()?)
    };
    // A search gains more from the positions of one game following each other.
    let sorts = !table.searches();
    for (labels, first) in labels.chunks_mut(ROUND * width).zip((0..).step_by(ROUND)) {
        let read_row = |(at, labels)| {
            let (key, locality) = check(labeller.stop).and_then(|()| read(first + at)).ok().unzip();
            Row { number: first + at, key, locality: locality.unwrap_or(0), labels }
        };
        let mut rows: Vec<Row<'_>> = labels.par_chunks_mut(width).enumerate().map(read_row).collect();
        check(labeller.stop)?;
        let impossible = rows.iter().find(|row| row.key.is_none() && !labeller.mask).map(|row| row.number);
        if sorts {
            rows.par_sort_unstable_by_key(|row| row.locality);
        }
        let first_failed = AtomicUsize::new(impossible.unwrap_or(usize::MAX));
        let failures = rows.into_par_iter().filter_map(|row| {
            let position = table.rules().position(row.key.filter(|_| row.number < first_failed.load(Relaxed))?);
            let error = labeller.label(Ok(position), row.labels)?;
            first_failed.fetch_min(row.number, Relaxed);
            Some((row.number, error))
        });
        let refusal = || impossible.and_then(|row| Some((row, read(row).err()?)));
        if let Some(failure) = failures.min_by_key(|failure| failure.0).or_else(refusal) {
            return Ok(Some(failure));
        }
    }
    Ok(None)
}
