//! The board's geometry: its lines and its mirror image.

use std::ops::{BitAnd, BitOr, Shl, Shr};

use super::{Connect, Position, USUAL_LINE};
use crate::Game;

impl Connect {
    /// The position with left and right exchanged.
    #[doc(hidden)]
    #[inline]
    pub fn mirrored(&self, position: &Position) -> Position {
        Position { mover: self.mirror(position.mover), filled: self.mirror(position.filled), ply: position.ply }
    }

    /// The cells of every line.
    #[doc(hidden)]
    pub fn lines(&self) -> Vec<u128> {
        let line = |start: usize, (across, up): (usize, isize)| -> Option<u128> {
            let cell = |step: usize| {
                let column = start / self.height() + step * across;
                let column = if self.cylinder { column % self.width() } else { column };
                let row = (start % self.height()).checked_add_signed(up * step as isize)?;
                (column < self.width() && row < self.height()).then(|| 1_u128 << self.bit(column, row))
            };
            (0..self.line_length())
                .try_fold(0, |line, step| cell(step).filter(|cell| line & cell == 0).map(|cell| line | cell))
        };
        let ways = [(1, 0), (0, 1), (1, 1), (1, -1)];
        let mut lines: Vec<u128> =
            (0..self.cells()).flat_map(|start| ways.map(|way| line(start, way))).flatten().collect();
        // Going round a cylinder, several starts may give one line.
        lines.sort_unstable();
        lines.dedup();
        lines
    }

    /// Whether these cells hold a whole line.
    #[doc(hidden)]
    #[inline]
    pub fn has_line(&self, cells: u128) -> bool {
        if self.key_bits() <= u64::BITS { self.has_line_in(cells as u64) } else { self.has_line_in(cells) }
    }

    #[inline]
    pub(super) fn has_line_in<B: Bits>(&self, cells: B) -> bool {
        if self.cylinder {
            return self.has_line_round(cells.into());
        }
        let height = u32::from(self.height);
        let steps = [1, height, height + 1, height + 2];
        let run_starts = if self.line == USUAL_LINE {
            steps.map(|step| (cells & cells >> step, step)).map(|(pairs, step)| pairs & pairs >> (2 * step))
        } else {
            steps.map(|step| (1..self.line).fold(cells, |runs, _| cells & runs >> step))
        };
        run_starts[0] | run_starts[1] | run_starts[2] | run_starts[3] != B::from(0)
    }

    /// The bits form a ring, so each step of a line is a rotation. A row too short for a line must not meet itself.
    fn has_line_round(&self, cells: u128) -> bool {
        let (height, bits) = (u32::from(self.height), self.key_bits());
        let steps = [1, height, height + 2, if self.width < self.line { 1 } else { height + 1 }];
        let runs = |step: u32| (1..self.line).fold(cells, |runs, _| cells & (runs >> step | runs << (bits - step)));
        steps.into_iter().any(|step| runs(step % bits) != 0)
    }

    #[inline]
    pub(super) fn mirror(&self, cells: u128) -> u128 {
        if self.key_bits() <= u64::BITS { self.mirror_in(cells as u64).into() } else { self.mirror_in(cells) }
    }

    #[inline]
    fn mirror_in<B: Bits>(&self, mut cells: B) -> B {
        let stride = u32::from(self.height) + 1;
        let column = B::from((1 << stride) - 1);
        let mut image = B::from(0);
        for _ in 0..self.width {
            image = image << stride | cells & column;
            cells = cells >> stride;
        }
        image
    }
}

/// A bit set. Boards that fit 64 bits use that width, which is twice as fast.
pub(super) trait Bits:
    Copy
    + Eq
    + From<u16>
    + Into<u128>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
}

impl Bits for u64 {}
impl Bits for u128 {}
