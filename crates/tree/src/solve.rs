//! Backward induction: one equilibrium in full, and the count and payoffs of all the pure ones.

mod backward;
pub mod choose;
pub mod count;
pub mod equilibria;
pub mod fold;
mod linear;
pub mod mixed;
pub mod play;
pub mod reply;
pub mod rows;
pub mod stage;
pub mod stationary;

use crate::number::Number;

/// Which of several equally good actions, or of a stage's pure equilibria, is reported.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ties {
    /// The first listed.
    #[default]
    First,
    /// The last listed.
    Last,
    /// The one that gives the other players most in total.
    Kind,
    /// The one that gives the other players least in total.
    Spiteful,
    /// Each player expects the worst of later ties, and breaks their own as [`Self::Spiteful`] does.
    Cautious,
}

/// How to solve a game.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// How ties are broken in the reported equilibrium.
    pub ties: Ties,
    /// The probability that a player errs, spread evenly over the other actions and foreseen by all.
    pub tremble: Option<Number>,
    /// Find one equilibrium, and neither count the others nor list their payoffs.
    pub skip_count: bool,
    /// In place of an equilibrium, have all play this level: level 0 plays evenly at random, and each higher one
    /// best replies to the one below.
    pub level: Option<usize>,
    /// In place of backward induction, use forward induction: iterated conditional dominance, for small games.
    pub forward: bool,
    /// In place of backward induction, use iterated backward inference, for small games, in which moves may be hidden.
    pub backward: bool,
    /// Solve nothing, so that the report only poses the game.
    pub unsolved: bool,
}

impl Options {
    /// For backward induction alone, with the same rule for ties.
    pub(crate) fn plain(&self) -> Self {
        Self { ties: self.ties, ..Self::default() }
    }
}
