//! What play is worth to the players, and how they compare it.

use std::cmp::Ordering;

use smallvec::SmallVec;

use super::{Branch, Game, Kind, Player};
use crate::game::preferences::Rankings;
use crate::number::Number;

/// One payoff for each player or, in a ranked game, the index of the outcome alone.
pub(crate) type Value = SmallVec<[Number; 3]>;

#[inline]
pub(crate) fn sum(a: &[Number], b: &[Number]) -> Value {
    a.iter().zip(b).map(|(a, b)| if a.is_zero() { b.clone() } else { a + b }).collect()
}

pub(crate) fn scaled(value: &[Number], weight: &Number) -> Value {
    value.iter().map(|payoff| payoff * weight).collect()
}

pub(crate) fn product(a: &[Number], b: &[Number]) -> Value {
    a.iter().zip(b).map(|(a, b)| a * b).collect()
}

impl Game {
    /// What a branch is worth, if the node that it leads to is worth `value`.
    #[inline]
    pub(crate) fn through(&self, branch: &Branch, value: &[Number]) -> Value {
        match self.discount(branch.gain) {
            None => sum(self.gain(branch.gain), value),
            Some(factors) => sum(self.gain(branch.gain), &product(factors, value)),
        }
    }

    /// Like [`Self::through`] for one player's [`Self::score`].
    #[inline]
    pub(crate) fn score_through(&self, branch: &Branch, player: Player, score: &Number) -> Number {
        match (&self.rankings, self.discount(branch.gain)) {
            (Some(_), _) if self.kind(branch.to) == Kind::Leaf => self.score(player, self.gain(branch.gain)),
            (Some(_), _) => score.clone(),
            (None, None) => score + &self.gain(branch.gain)[player.index()],
            (None, Some(factors)) => &(score * &factors[player.index()]) + &self.gain(branch.gain)[player.index()],
        }
    }

    /// How `player` likes `a` against `b`; `None` for a pair of outcomes with no stated preference.
    #[inline]
    pub(crate) fn compare(&self, player: Player, a: &[Number], b: &[Number]) -> Option<Ordering> {
        match &self.rankings {
            None => Some(a[player.index()].cmp(&b[player.index()])),
            Some(rankings) => rankings.compare(player, a, b),
        }
    }

    pub(crate) fn prefers(&self, player: Player, a: &[Number], b: &[Number]) -> bool {
        self.compare(player, a, b) == Some(Ordering::Greater)
    }

    /// A payoff, or a number that grows with the outcome's rank. It decides [`Self::compare`] unless
    /// the player's preferences are pairwise.
    pub(crate) fn score(&self, player: Player, value: &[Number]) -> Number {
        match &self.rankings {
            None => value[player.index()].clone(),
            Some(rankings) => rankings.score(player, value),
        }
    }

    pub(crate) fn total_score(&self, value: &[Number]) -> Number {
        self.each_player().map(|player| self.score(player, value)).sum()
    }

    pub(crate) fn is_pairwise(&self) -> bool {
        self.rankings.as_ref().is_some_and(Rankings::is_pairwise)
    }

    /// The outcome that a value stands for in a ranked game.
    pub(crate) fn outcome(&self, value: &[Number]) -> Option<&str> {
        self.rankings.as_ref().map(|rankings| rankings.name(value))
    }

    /// The value itself, unless the game is ranked.
    pub(crate) fn payoffs<'v>(&self, value: &'v [Number]) -> Option<&'v [Number]> {
        self.rankings.is_none().then_some(value)
    }
}
