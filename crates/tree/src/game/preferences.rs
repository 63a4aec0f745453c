//! Preferences over named outcomes, for games without numbers.

use std::cmp::Ordering;

use rustc_hash::FxHashMap;

use super::Player;
use crate::number::Number;

#[derive(Clone)]
pub struct Rankings {
    pub outcomes: Vec<String>,
    pub tastes: Vec<Taste>,
}

/// What one player thinks of the outcomes.
#[derive(Clone)]
pub struct Taste {
    /// For each outcome, how many it is preferred to.
    pub scores: Vec<usize>,
    /// Stated both ways round. They need be neither complete nor transitive. `None` for a ranking.
    pub pairs: Option<FxHashMap<(usize, usize), Ordering>>,
}

/// The outcome that a value stands for. Cautious players may each expect another, and then it has one for each.
fn index(player: Player, value: &[Number]) -> usize {
    value.get(player.index()).unwrap_or(&value[0]).whole().expect("the outcomes of a ranked game are never averaged")
        as usize
}

impl Rankings {
    pub fn name(&self, value: &[Number]) -> &str {
        &self.outcomes[index(Player(0), value)]
    }

    pub fn value(&self, name: &str) -> Option<[Number; 1]> {
        self.outcomes.iter().position(|outcome| outcome == name).map(|index| [Number::from_count(index)])
    }

    pub fn score(&self, player: Player, value: &[Number]) -> Number {
        Number::from_count(self.tastes[player.index()].scores[index(player, value)])
    }

    pub fn compare(&self, player: Player, a: &[Number], b: &[Number]) -> Option<Ordering> {
        let (taste, a, b) = (&self.tastes[player.index()], index(player, a), index(player, b));
        match &taste.pairs {
            Some(pairs) if a != b => pairs.get(&(a, b)).copied(),
            _ => Some(taste.scores[a].cmp(&taste.scores[b])),
        }
    }

    pub fn is_pairwise(&self) -> bool {
        self.tastes.iter().any(|taste| taste.pairs.is_some())
    }
}
