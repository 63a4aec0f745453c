//! Boards as arrays of numbers.

use super::{Connect, Position};
use crate::hooks::require_turn;
use crate::{Arrays, Game, GameError};

/// For each byte, a bit in one of four fields: for the first player, for 2, for -1, or for what is no stone.
const KINDS: [u64; 256] = {
    let mut kinds = [1 << 48; 256];
    (kinds[0], kinds[1], kinds[2], kinds[255]) = (0, 1, 1 << 16, 1 << 32);
    kinds
};

impl Arrays<Position> for Connect {
    fn shape(&self) -> (usize, usize) {
        (self.height(), self.width())
    }

    fn parse_array(&self, cells: &[i8], side: Option<usize>) -> Result<Position, GameError> {
        let refuse = |fault: &str| GameError::new(format!("the board {fault}"));
        if cells.len() != self.cells() {
            return Err(refuse(&format!("has {} cells, not {}", cells.len(), self.cells())));
        }
        let (mut first, mut second, mut all) = (0_u128, 0_u128, 0);
        for column in 0..self.width() {
            let kind = |row: usize| KINDS[usize::from(cells[row * self.width() + column].cast_unsigned())];
            let fields = (0..self.height()).fold(0, |above, row| above << 1 | kind(row));
            first |= u128::from(fields as u16) << self.bit(column, 0);
            second |= u128::from((fields >> 16 | fields >> 32) as u16) << self.bit(column, 0);
            all |= fields;
        }
        match [16, 32, 48].map(|field| (all >> field) as u16) {
            [_, _, (1..)] => Err(refuse("has a cell that is neither empty nor one player's stone")),
            [(1..), (1..), _] => Err(refuse("has both 2 and -1 for the second player")),
            _ => (self.with_stones(first, second))
                .and_then(|position| require_turn(position.ply() as u32, side).map(|()| position))
                .map_err(|fault| refuse(&fault)),
        }
    }

    /// Boards whose columns are as tall, from either end, share a diagram.
    fn locality(&self, position: &Position) -> u64 {
        let filled = position.filled().min(self.mirrored(position).filled());
        (filled >> self.key_bits().saturating_sub(u64::BITS)) as u64
    }
}
