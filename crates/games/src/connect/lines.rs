//! The board's geometry: its lines and its mirror image.

use std::ops::{BitAnd, BitOr, BitXor, Shl, Shr, Sub};

use super::{Connect, Move, Position, USUAL_LINE};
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
    #[inline(always)]
    pub fn has_line(&self, cells: u128) -> bool {
        if self.narrow { self.has_line_in(cells as u64) } else { self.has_line_in(cells) }
    }

    #[inline(always)]
    pub(super) fn has_line_in<B: Bits>(&self, cells: B) -> bool {
        if self.cylinder {
            return self.has_line_round(cells.into());
        }
        let height = u32::from(self.height);
        if self.line != USUAL_LINE {
            let runs = |step: u32| (1..self.line).fold(cells, |runs, _| cells & runs >> step);
            return runs(1) | runs(height) | runs(height + 1) | runs(height + 2) != B::from(0);
        }
        let fours = |step: u32| {
            let pairs = cells & cells >> step;
            pairs & pairs >> (2 * step)
        };
        fours(1) | fours(height) | fours(height + 1) | fours(height + 2) != B::from(0)
    }

    /// Whether one more stone makes four in a row of these. `open` has the bit above each column's top stone.
    #[inline(always)]
    pub(super) fn makes_four<B: Bits>(&self, stones: B, open: B) -> bool {
        let height = u32::from(self.height);
        let gaps = |step: u32| {
            let (before, after) = (stones << step, stones >> step);
            let (two_before, two_after) = (before & before << step, after & after >> step);
            two_before & (two_before << step | after) | two_after & (two_after >> step | before)
        };
        let wanted = stones << 1 & stones << 2 & stones << 3 | gaps(height) | gaps(height + 1) | gaps(height + 2);
        wanted & open & self.all_cells() != B::from(0)
    }

    #[inline(always)]
    fn all_cells<B: Bits>(&self) -> B {
        let bottom_row = B::low(self.bottom_row);
        (bottom_row << u32::from(self.height)) - bottom_row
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
        if self.narrow { self.mirror_in(cells as u64).into() } else { self.mirror_in(cells) }
    }

    #[inline(always)]
    pub(super) fn mirror_in<B: Bits>(&self, cells: B) -> B {
        let [halves, quarters, eighths] = &self.swaps;
        let image = quarters.apply(halves.apply(cells));
        if self.width < 8 { image } else { eighths.apply(image) }
    }

    /// Appends a move for each column whose top cell is empty.
    #[inline(always)]
    pub(super) fn open_columns<B: Bits>(&self, empty: B, moves: &mut Vec<Move>) {
        let (mut top_row, mut open) = (empty >> u32::from(self.height - 1), 0_u32);
        for column in 0..self.width {
            open |= (top_row.into() as u32 & 1) << column;
            top_row = top_row >> u32::from(self.height + 1);
        }
        moves.extend((0..open.count_ones()).map(|_| {
            let column = open.trailing_zeros();
            open &= open - 1;
            Move(column as u8)
        }));
    }

    /// The cells below the highest bit of each column. Each round doubles how far the bits have run down.
    #[inline(always)]
    pub(super) fn below_markers<B: Bits>(&self, key: B) -> B {
        let mut room: B = self.all_cells();
        let mut filled = key >> 1 & room;
        for step in [1, 2, 4, 8] {
            filled = filled | filled >> step & room;
            room = room & room >> step;
        }
        filled
    }
}

/// Exchanges some columns with those that lie a fixed distance to their right.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Swap {
    left: u128,
    distance: u32,
}

impl Swap {
    /// Exchanges the board's halves, then the halves of each half, and so on. An odd column in the middle stays.
    pub fn to_mirror(width: u32, column_bits: u32) -> [Self; 3] {
        // A bit at the start of each run of columns that is still to be reversed.
        let (mut starts, mut length) = (1_u128, width);
        std::array::from_fn(|_| {
            let half = length / 2;
            let distance = if half == 0 { 0 } else { (length - half) * column_bits };
            let left = (starts << (half * column_bits)) - starts;
            (starts, length) = (starts | starts << distance, half);
            Self { left, distance }
        })
    }

    #[inline(always)]
    fn apply<B: Bits>(&self, cells: B) -> B {
        let differing = (cells ^ cells >> self.distance) & B::low(self.left);
        cells ^ differing ^ differing << self.distance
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
    + BitXor<Output = Self>
    + Sub<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    /// As many of the low bits as fit.
    fn low(cells: u128) -> Self;
}

impl Bits for u64 {
    #[inline(always)]
    fn low(cells: u128) -> Self {
        cells as u64
    }
}

impl Bits for u128 {
    #[inline(always)]
    fn low(cells: u128) -> Self {
        cells
    }
}
