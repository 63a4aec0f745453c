//! Counts the positions that fit inside a shape, by their squares, without visiting them.

use hindsolve_storage::Result;

/// Whether a shape is a whole bar.
pub(super) fn is_bar(shape: &[u32]) -> bool {
    shape.first() == shape.last()
}

pub(super) fn squares(shape: &[u32]) -> usize {
    shape.iter().map(|&length| length as usize).sum()
}

/// Whether `inner` fits inside `outer`. They have as many rows.
pub(super) fn fits(inner: &[u32], outer: &[u32]) -> bool {
    inner.iter().zip(outer).all(|(inner, outer)| inner <= outer)
}

/// The mirror image of a shape in a square bar.
pub(super) fn mirror(shape: &[u32]) -> impl Iterator<Item = u32> {
    (0..shape.len() as u32).map(|column| shape.partition_point(|&length| length > column) as u32)
}

/// How many positions inside a shape have each number of squares. `check` may stop a long count.
pub(super) fn inside(shape: &[u32], check: impl Fn() -> Result<()>) -> Result<Vec<u64>> {
    let size = squares(shape) + 1;
    if is_bar(shape) {
        return Ok(inside_bar(shape.len(), shape[0] as usize));
    }
    // Column by column: the ways to fill those so far, by the least height of the last and by squares.
    let mut ways = vec![vec![0; size]; shape.len() + 1];
    ways.iter_mut().for_each(|by_squares| by_squares[0] = 1);
    for column in 0..shape[0] {
        check()?;
        let tallest = shape.partition_point(|&length| length > column);
        let mut taller = vec![0; size];
        for (height, by_squares) in ways.iter_mut().enumerate().rev() {
            if height <= tallest {
                taller[height..].iter_mut().zip(&*by_squares).for_each(|(sum, more)| *sum += more);
            }
            by_squares.copy_from_slice(&taller);
        }
    }
    Ok(ways.swap_remove(0))
}

/// The coefficients of a Gaussian binomial, the product over rows `r` of `(1 - q^(columns + r)) / (1 - q^r)`.
fn inside_bar(rows: usize, columns: usize) -> Vec<u64> {
    let mut counts = vec![0u64; rows * columns + 1];
    counts[0] = 1;
    for row in 1..=rows {
        for at in (columns + row..counts.len()).rev() {
            counts[at] = counts[at].wrapping_sub(counts[at - columns - row]);
        }
        for at in row..counts.len() {
            counts[at] = counts[at].wrapping_add(counts[at - row]);
        }
    }
    counts
}

/// How many positions inside a symmetric shape are their own mirror image, by squares.
///
/// Such a position is a nest of hooks on the diagonal, each with two equal arms that are shorter than the last one's.
pub(super) fn symmetric_inside(shape: &[u32]) -> Vec<u64> {
    let size = squares(shape) + 1;
    // The nests so far, by how many hooks they have and by squares.
    let mut nests = vec![vec![0; size]; shape.len() + 1];
    nests[0][0] = 1;
    for arm in (0..shape[0] as usize).rev() {
        for hooks in (0..shape.len()).rev().filter(|&hooks| hooks + arm < shape[hooks] as usize) {
            for squares in 2 * arm + 1..size {
                nests[hooks + 1][squares] += nests[hooks][squares - 2 * arm - 1];
            }
        }
    }
    (0..size).map(|squares| nests.iter().map(|by_squares| by_squares[squares]).sum()).collect()
}
