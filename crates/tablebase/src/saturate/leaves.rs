//! The values that a diagram's leaves stand for.

use hindsolve_games::{Value, Verdict};

/// The leaves are numbered in the order of the first side's liking: its losses from the quickest, the draw, and its
/// wins from the slowest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Leaves {
    draw: u32,
}

impl Leaves {
    /// The longest distance that a table holds.
    pub const MOST_PLIES: u32 = 2046;

    /// Three leaves, or one for each distance.
    pub fn new(has_distances: bool) -> Self {
        Self { draw: if has_distances { Self::MOST_PLIES + 1 } else { 1 } }
    }

    /// Whether there is one for each distance.
    #[inline(always)]
    pub fn has_distances(self) -> bool {
        self.draw > 1
    }

    /// The first side has won.
    #[inline(always)]
    pub fn last(self) -> u32 {
        2 * self.draw
    }

    /// How many there are.
    pub fn count(self) -> u32 {
        self.last() + 1
    }

    /// The leaf of a game that has ended with this result for the first side.
    pub fn finished(self, value: Value) -> u32 {
        value as u32 * self.draw
    }

    /// The leaf for one ply more, unless there is none.
    #[inline]
    pub fn aged(self, leaf: u32) -> Option<u32> {
        let older = leaf.wrapping_add_signed(self.draw.cmp(&leaf) as i32);
        (older != self.draw || leaf == self.draw).then_some(older)
    }

    /// The verdict for the first side.
    #[inline]
    pub fn verdict(self, leaf: u32) -> Verdict {
        let value = Value::of_margin(leaf as i32 - self.draw as i32);
        Verdict::new(value, self.has_distances().then(|| self.draw - leaf.abs_diff(self.draw)))
    }
}
