//! What few games offer, and the commands and the Python package use where they find it.

use crate::GameError;

/// Boards as arrays of numbers, which is how learning agents hold them.
pub trait Arrays<Position> {
    /// The rows and the columns.
    fn shape(&self) -> (usize, usize);

    /// Reads a board's cells, top row first: 0 is empty, 1 the first player, and 2 or -1 the second.
    fn parse_array(&self, cells: &[i8]) -> Result<Position, GameError>;

    /// A number that positions share if a table keeps them close together. Many probes are fastest in its order.
    fn locality(&self, _position: &Position) -> u64 {
        0
    }
}

/// How people count a game in which a board is eaten away: by what is left, with no layer for nothing at all.
#[derive(Clone, Copy, Debug)]
pub struct Countdown {
    /// What is counted, as a column's heading.
    pub heading: &'static str,
    /// The rows and the columns of the whole board, which has one thing to count in each cell.
    pub shape: (usize, usize),
    /// The text of the position that is a whole board of so many rows and columns.
    pub whole_board: fn(usize, usize) -> String,
}
