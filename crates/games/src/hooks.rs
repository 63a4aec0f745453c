//! What few games offer, and the commands and the Python package use where they find it.

use crate::GameError;

/// Boards as arrays of numbers, which is how learning agents hold them.
pub trait Arrays<Position> {
    /// The rows and the columns.
    fn shape(&self) -> (usize, usize);

    /// Reads a board's cells, top row first: 0 is empty, 1 the first player, and 2 or -1 the second. `side` is the one
    /// to move, 0 for the first, if the caller says.
    fn parse_array(&self, cells: &[i8], side: Option<usize>) -> Result<Position, GameError>;

    /// The names of all the moves that any position may have, unless they are [`all_moves`](crate::Game::all_moves).
    /// Moves to a cell come first, in the order of the cells.
    fn move_columns(&self) -> Vec<String> {
        Vec::new()
    }

    /// A number that positions share if a table keeps them close together. Many probes are fastest in its order.
    fn locality(&self, _position: &Position) -> u64 {
        0
    }
}

/// Refuses a side to move that is not the one that so many stones, placed in turn, give.
pub(crate) fn require_turn(stones: u32, side: Option<usize>) -> Result<(), String> {
    match side {
        Some(side) if side != stones as usize % 2 => {
            Err(format!("has the {} player to move, though to_move says otherwise", ["second", "first"][side % 2]))
        }
        _ => Ok(()),
    }
}

/// Refuses an array of another size, or with two numbers for one player.
pub(crate) fn require_cells(cells: &[i8], (rows, columns): (usize, usize), two_is_second: bool) -> Result<(), String> {
    if cells.len() != rows * columns {
        Err(format!("has {} cells, not {}", cells.len(), rows * columns))
    } else if two_is_second && cells.contains(&2) && cells.contains(&-1) {
        Err("has both 2 and -1 for the second player".to_owned())
    } else {
        Ok(())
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
