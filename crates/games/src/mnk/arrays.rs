//! Boards as arrays of numbers.

use super::notation::with_marks;
use super::{Mnk, Move, Position};
use crate::hooks::{require_cells, require_turn};
use crate::{Arrays, Game, GameError};

impl Mnk {
    /// The cells in an array's order: top row first.
    fn cells_from_the_top(&self) -> impl Iterator<Item = u32> {
        (0..self.height).rev().flat_map(|row| row * self.width..(row + 1) * self.width)
    }

    fn read_array(&self, cells: &[i8], side: Option<usize>) -> Result<Position, String> {
        require_cells(cells, self.shape(), true)?;
        let (mut x, mut o) = (0, 0);
        for (cell, number) in self.cells_from_the_top().zip(cells) {
            match number {
                0 => {}
                1 => x |= 1 << cell,
                2 | -1 => o |= 1 << cell,
                _ => return Err("has a cell that is neither empty nor one player's mark".to_owned()),
            }
        }
        let position = with_marks(self, x, o)?;
        require_turn((x | o).count_ones(), side).map(|()| position)
    }
}

impl Arrays<Position> for Mnk {
    fn shape(&self) -> (usize, usize) {
        (self.height as usize, self.width as usize)
    }

    fn parse_array(&self, cells: &[i8], side: Option<usize>) -> Result<Position, GameError> {
        self.read_array(cells, side).map_err(|fault| GameError::new(format!("the board {fault}")))
    }

    fn move_columns(&self) -> Vec<String> {
        self.cells_from_the_top().map(|cell| self.format_move(&Position::EMPTY, Move(cell))).collect()
    }
}
