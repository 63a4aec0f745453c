//! Dense numbering of a game's positions.

mod bulk;
mod check;
mod clock;

pub use bulk::{Bulk, Exit, RankSet};
pub use check::{check_index, check_place, place_of};
pub use clock::Clock;

use crate::Layer;

/// A position's number inside its layer, counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Rank(pub u64);

/// Where an [`Index`] puts a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    /// The position's [`Game::layer`](crate::Game::layer).
    pub layer: Layer,
    /// Its number there.
    pub rank: Rank,
}

/// What a stored position adds to one row of `stats`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// The row's `layer`, which need not be a [`Layer`]: chess and checkers give the number of pieces.
    pub layer: u64,
    /// The row's `to_move`, if the sides are counted apart.
    pub to_move: Option<&'static str>,
    /// How many positions the stored one stands for.
    pub positions: u64,
}

impl Tally {
    /// So many positions in the row for this layer and side.
    pub fn new(layer: u64, to_move: Option<&'static str>, positions: u64) -> Self {
        Self { layer, to_move, positions }
    }
}

/// Numbers a game's positions, so that the solver need not discover or store them.
///
/// Two positions share a [`Place`] exactly when they share a [`Game::canonical_key`](crate::Game::canonical_key).
/// Raise [`Game::RULES_VERSION`](crate::Game::RULES_VERSION) whenever the numbering changes.
///
/// ```
/// use hindsolve_games::{Index, Layer, Place, Rank};
///
/// /// A counter that moves one cell on round a ring of ten.
/// struct Ring;
///
/// impl Index<u64> for Ring {
///     fn layers(&self) -> Vec<(Layer, u64)> {
///         vec![(Layer(0), 10)]
///     }
///     fn rank(&self, &cell: &u64) -> Option<Place> {
///         Some(Place { layer: Layer(0), rank: Rank(cell) })
///     }
///     fn unrank(&self, place: Place) -> Option<u64> {
///         Some(place.rank.0)
///     }
///     fn unmoves(&self, &cell: &u64, parents: &mut Vec<u64>) {
///         parents.push((cell + 9) % 10);
///     }
/// }
/// ```
pub trait Index<Position>: Sync {
    /// Every layer, in rising order, with how many ranks it has.
    fn layers(&self) -> Vec<(Layer, u64)>;

    /// The position's place, or `None` to leave it out of the table.
    ///
    /// An unfinished position that is left out is valued by looking one ply ahead. Its moves must all lead to
    /// positions that are ranked or finished, and only moves from a smaller layer may lead to it.
    fn rank(&self, position: &Position) -> Option<Place>;

    /// A position with this place, or `None` if no position has it. The rank is below its layer's size.
    fn unrank(&self, place: Place) -> Option<Position>;

    /// Appends every unfinished position of the same layer that has a move to this one.
    /// Repeats and symmetric stand-ins do no harm. A game whose moves all lead to larger layers needs none.
    fn unmoves(&self, _position: &Position, _parents: &mut Vec<Position>) {}

    /// Whether `stats` counts this layer. Chess counts only the ending that was named.
    fn is_counted(&self, _layer: Layer) -> bool {
        true
    }

    /// Appends what a position from [`Index::unrank`] adds to `stats`. If that is nothing,
    /// the position and its symmetric images are counted under their [`Layer`].
    fn tally(&self, _position: &Position, _up_to_symmetry: bool, _tallies: &mut Vec<Tally>) {}

    /// The rule that draws a game which stays too long in one layer, if there is one.
    #[doc(hidden)]
    fn clock(&self) -> Option<&dyn Clock<Position>> {
        None
    }

    /// A quicker way through the moves, which the built-in games have.
    #[doc(hidden)]
    fn bulk(&self) -> Option<&dyn Bulk<Position>> {
        None
    }
}
