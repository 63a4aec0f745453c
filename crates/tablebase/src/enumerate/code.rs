//! The stored value, and the one step from a child's value to the move's.

use std::cmp::Ordering;
use std::hint::select_unpredictable as select;

use hindsolve_games::{Value, Verdict};
use hindsolve_storage::{Error, ErrorKind, Result};

/// A verdict as it is stored: 0 is a draw, `1 + 2d` a loss in `d` plies and `2 + 2d` a win.
/// Codes that are better for the side to move compare greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Code(pub u32);

impl Code {
    /// A draw.
    pub const DRAW: Self = Self(0);
    /// The longest distance that a code holds.
    pub const MOST_PLIES: u32 = (1 << 30) - 2;

    /// `plies` is at most [`Code::MOST_PLIES`], and means nothing for a draw.
    #[inline]
    pub fn new(value: Value, plies: u32) -> Self {
        match value {
            Value::Draw => Self::DRAW,
            Value::Loss => Self(1 + 2 * plies),
            Value::Win => Self(2 + 2 * plies),
        }
    }

    /// The value for the side to move.
    #[inline]
    pub fn value(self) -> Value {
        match self.0 {
            0 => Value::Draw,
            code if code % 2 == 1 => Value::Loss,
            _ => Value::Win,
        }
    }

    /// The distance, which is 0 for a draw.
    #[inline]
    pub fn plies(self) -> u32 {
        self.0.saturating_sub(1) / 2
    }

    /// The verdict that it stands for.
    #[inline]
    pub fn verdict(self) -> Verdict {
        Verdict::new(self.value(), Some(self.plies()))
    }

    /// What the move into a position with this code is worth to the player who makes it.
    #[inline]
    pub fn before_move(self) -> Result<Self> {
        if self.plies() >= Self::MOST_PLIES {
            return Err(too_long());
        }
        Ok(Self(select(self.0 == 0, 0, (self.0.wrapping_sub(1) ^ 1).wrapping_add(3))))
    }

    /// Slow losses rank above quick ones, then come draws, slow wins and quick wins. It takes no branch.
    #[inline]
    fn merit(self) -> u32 {
        select(self.0 % 2 == 1, self.0, select(self.0 == 0, 1 << 31, !self.0))
    }
}

impl Ord for Code {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.merit().cmp(&other.merit())
    }
}

impl PartialOrd for Code {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

#[cold]
fn too_long() -> Error {
    let message = format!("a game lasts over {} plies, the most that a table holds", Code::MOST_PLIES);
    Error::new(ErrorKind::WillNotFit, message)
}
