//! Solving a game: one equilibrium in full, and the count and payoffs of all the pure ones.

pub mod count;
pub mod equilibria;
pub mod fold;
mod mixed;
pub mod play;
pub mod rows;
pub mod stage;

use self::equilibria::Equilibria;
use self::fold::Fold;
use self::play::Play;
use crate::error::{Error, Result};
use crate::game::{Game, Value};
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
}

/// A solved game.
pub struct Solution<'g> {
    pub(crate) fold: Fold<'g>,
    pub(crate) play: Play,
    pub(crate) value: Value,
    pub(crate) equilibria: Option<Equilibria>,
    /// The same game played without errors, if this one has them.
    pub(crate) steady: Option<Fold<'g>>,
}

impl Game {
    /// Finds the subgame-perfect equilibria by backward induction.
    pub fn solve(&self, options: &Options) -> Result<Solution<'_>> {
        let solve = || {
            let fold = Fold::new(self, options)?;
            let equilibria = match (!options.skip_count).then(|| Equilibria::new(&fold)) {
                // Trembles carry every tie, however remote, into the payoffs, so even a small game has a vast number.
                Some(Err(_)) if fold.tremble.is_some() => None,
                equilibria => equilibria.transpose()?,
            };
            // A stage may have a pure equilibrium only when players err, and then there is nothing to compare with.
            let steady =
                fold.tremble.as_ref().and_then(|_| Fold::new(self, &Options { tremble: None, ..*options }).ok());
            Ok(Solution { play: Play::new(&fold)?, value: fold.result(), fold, equilibria, steady })
        };
        solve().map_err(|error: Error| error.within(&self.origin))
    }
}

impl<'g> Solution<'g> {
    /// The first action; `None` unless the game starts with one player's decision.
    pub fn opening(&self) -> Option<&'g str> {
        self.fold.opening()
    }

    /// Each player's expected payoff in the reported equilibrium; `None` in a ranked game.
    pub fn payoffs(&self) -> Option<&[Number]> {
        self.fold.game.payoffs(&self.value)
    }

    /// The outcome of a ranked game.
    pub fn outcome(&self) -> Option<&'g str> {
        self.fold.game.outcome(&self.value)
    }

    /// The number of pure subgame-perfect equilibria; `None` if it is out of reach, or every equilibrium mixes.
    pub fn equilibrium_count(&self) -> Option<Number> {
        self.equilibria.as_ref()?.count.to_number().filter(|count| !count.is_zero())
    }

    /// Every list of payoffs that a pure subgame-perfect equilibrium gives, in rising order; `None` in a
    /// ranked game, or if they were not counted.
    pub fn equilibrium_payoffs(&self) -> Option<Vec<&[Number]>> {
        self.equilibria.as_ref()?.values.iter().map(|value| self.fold.game.payoffs(value)).collect()
    }
}

impl std::fmt::Debug for Solution<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Solution")
            .field("opening", &self.opening())
            .field("payoffs", &self.payoffs())
            .finish_non_exhaustive()
    }
}
