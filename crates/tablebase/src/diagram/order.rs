//! The order in which a new table's diagrams ask about the squares. A plan records it, so a reader never comes here.

use std::cmp::Reverse;

use hindsolve_games::connect::Connect;

use super::Square;

/// Columns from the centre outward, each from the top down. Lists code best in this order.
pub(super) fn by_columns(game: &Connect, squares: &mut [Square]) {
    squares.sort_by_key(|&square| (off_centre(game, square), square.column, Reverse(square.row)));
}

/// The order that gives the smallest diagrams, as far as we know.
///
/// That of a tall board sums up what sifting found on samples of the diagrams of 6x6, 7x6 and 7x7: the inner squares,
/// the floor first and then outward from its centre; the floor's corners, on a wide board; the sides, downward; and last
/// the top row, which is seldom filled. Each square lies beside its mirror image, so that mirroring a diagram exchanges
/// only neighbouring levels.
pub(super) fn for_diagrams(game: &Connect, squares: &mut [Square]) {
    if game.height() <= game.line_length() + 1 {
        return by_columns(game, squares);
    }
    squares.sort_by_key(|&square| {
        let (Square { column, row }, off_centre) = (square, off_centre(game, square));
        let is_side = off_centre + 1 == game.width();
        let place = match row {
            0 if is_side && game.width() > game.line_length() => (2, 0),
            0 => (0, off_centre),
            _ if row + 1 == game.height() => (3, off_centre),
            _ if is_side => (2, game.height() - row),
            _ => (1, off_centre + 2 * row),
        };
        (place, row, column)
    });
}

/// How far a square's column lies from the centre, in half columns.
fn off_centre(game: &Connect, square: Square) -> usize {
    (2 * square.column + 1).abs_diff(game.width())
}
