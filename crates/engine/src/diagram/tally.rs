//! The counts of some profiles, as they are kept between steps.

use hindsolve_storage::{Result, Segment};
use hindsolve_tablebase::diagram::{Layout, Leaf, Side, end_of_diagrams};

use crate::{Counts, LayerCounts};

/// Reachable positions. A count that has reached `u64::MAX` stays there.
#[derive(Clone, Copy, Default)]
pub struct Census {
    pub all: u64,
    pub wins: u64,
    pub draws: u64,
    /// Over already, by a line.
    pub lines: u64,
    /// Drawn already.
    pub full_boards: u64,
    /// One more than the steps of its [`Leaf`]; 0 if there is none, or distances are not known.
    pub slowest_win: u64,
}

impl Census {
    const FIELDS: usize = 6;

    fn fields(self) -> [u64; Self::FIELDS] {
        [self.all, self.wins, self.draws, self.lines, self.full_boards, self.slowest_win]
    }

    fn from_fields([all, wins, draws, lines, full_boards, slowest_win]: [u64; Self::FIELDS]) -> Self {
        Self { all, wins, draws, lines, full_boards, slowest_win }
    }

    pub fn add(&mut self, other: Self) {
        let (ours, theirs) = (self.fields(), other.fields());
        let sums = Self::from_fields(std::array::from_fn(|field| ours[field].saturating_add(theirs[field])));
        *self = Self { slowest_win: self.slowest_win.max(other.slowest_win), ..sums };
    }

    pub fn without(self, part: Self) -> Self {
        let (whole, part) = (self.fields(), part.fields());
        let less = |field: usize| if whole[field] == u64::MAX { u64::MAX } else { whole[field] - part[field] };
        Self::from_fields(std::array::from_fn(less))
    }

    pub fn to_bytes(self) -> Vec<u8> {
        self.fields().into_iter().flat_map(u64::to_le_bytes).collect()
    }

    /// The tally that follows a segment's diagrams.
    pub fn read(segment: &Segment) -> Result<Self> {
        let (start, mut fields) = (end_of_diagrams(segment)?, [0; Self::FIELDS]);
        for (field, offset) in fields.iter_mut().zip((start..).step_by(size_of::<u64>())) {
            *field = segment.u64_at(offset)?;
        }
        Ok(Self::from_fields(fields))
    }

    /// The row of the report, unless a count has overflowed.
    pub fn row(self, layout: &Layout, ply: usize) -> Option<LayerCounts> {
        let won = if layout.game.is_misere() { self.lines } else { 0 };
        let (wins, slowest_win) = (self.wins.checked_add(won)?, self.slowest_win.max(won.min(1)));
        let plies = |steps| layout.verdict(Leaf::win(Side::First, steps as u32), Side::First).plies_to_end();
        (self.all < u64::MAX).then(|| LayerCounts {
            layer: ply as u64,
            counts: Counts { wins, draws: self.draws, losses: self.all - wins - self.draws },
            finished: Some(Counts { wins: won, draws: self.full_boards, losses: self.lines - won }),
            longest_win: slowest_win.checked_sub(1).and_then(plies),
            ..LayerCounts::default()
        })
    }
}
