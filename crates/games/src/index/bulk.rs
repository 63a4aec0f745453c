//! A game's moves, 64 ranks at a time and without building the positions that they lead to.

use crate::{Layer, Place, Value};

/// Some of the 64 ranks from `64 * word` on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RankSet {
    /// The first rank, over 64.
    pub word: u64,
    /// A bit for each rank in the set.
    pub bits: u64,
}

impl RankSet {
    /// The set of this one rank.
    #[inline]
    pub fn of(rank: u64) -> Self {
        Self { word: rank / 64, bits: 1 << (rank % 64) }
    }

    /// The ranks, in rising order.
    #[inline]
    pub fn ranks(self) -> impl Iterator<Item = u64> {
        let mut left = self.bits;
        std::iter::from_fn(move || {
            let first = (left != 0).then(|| 64 * self.word + u64::from(left.trailing_zeros()));
            left &= left.wrapping_sub(1);
            first
        })
    }

    /// The bits of the ranks that pass this test.
    #[inline]
    pub fn filter(self, mut test: impl FnMut(u64) -> bool) -> u64 {
        self.ranks().fold(0, |bits, rank| bits | u64::from(test(rank)) << (rank % 64))
    }

    /// The bits of the ranks that a bitmap of the layer holds too.
    #[inline]
    pub fn among(self, bitmap: &[u64]) -> u64 {
        bitmap.get(self.word as usize).map_or(0, |bits| bits & self.bits)
    }
}

/// A way in which play leaves a layer.
#[derive(Clone, Copy, Debug)]
pub enum Exit<Position> {
    /// The game is over, with this outcome.
    Finished(Value),
    /// A move to this place.
    To(Place),
    /// A move to a position that the index declines.
    Declined(Position),
}

/// What the solver needs of a game whose moves all hand over the turn and score nothing.
///
/// The solver trusts it, where it checks every plain move and unmove. So the tests compare the two.
pub trait Bulk<Position>: Sync {
    /// The bits of those ranks that a position has. Appends each one's rank with each of its exits.
    fn survey(&self, layer: Layer, ranks: RankSet, exits: &mut Vec<(u64, Exit<Position>)>) -> u64;

    /// Appends the ranks that have a move to one of these positions. Repeats, and ranks that no position has, do no harm.
    fn parents(&self, layer: Layer, positions: RankSet, parents: &mut Vec<RankSet>);

    /// The bits of those positions that have a move to one of `targets`, a bitmap of positions of the same layer.
    fn with_move_into(&self, layer: Layer, positions: RankSet, targets: &[u64]) -> u64;
}
