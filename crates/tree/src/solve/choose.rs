//! Choosing at one node, once all that follows it is settled.

use super::Ties;
use super::stage::{self, Mixture};
use crate::error::Result;
use crate::game::{Game, Seat, Value};

/// What the players do at a node.
#[derive(Clone, PartialEq)]
pub struct Choice {
    /// The branch; where they mix, that of their likeliest actions.
    pub pick: usize,
    /// Whether it is one of several best actions, or of a stage's pure equilibria.
    pub is_tied: bool,
    pub mixture: Option<Mixture>,
}

impl Choice {
    pub fn pure(pick: usize, is_tied: bool) -> Self {
        Self { pick, is_tied, mixture: None }
    }

    pub fn mixed(seats: &[Seat], mixture: Mixture) -> Self {
        Self { pick: mixture.likeliest_cell(seats), is_tied: false, mixture: Some(mixture) }
    }

    /// A pure equilibrium of the node if it has one, and then without a weakly dominated action if it can be.
    pub fn new(game: &Game, ties: Ties, seats: &[Seat], options: &[Value]) -> Result<Self> {
        let equilibria = stage::pure_equilibria(game, seats, options)?;
        let is_tied = equilibria.len() > 1;
        Ok(match ties.pick(game, &stage::undominated(game, seats, options, equilibria), options) {
            Some(pick) => Self::pure(pick, is_tied),
            None => Self::mixed(seats, stage::mix(game, seats, options)?),
        })
    }
}

impl Ties {
    pub(crate) fn pick(self, game: &Game, cells: &[usize], options: &[Value]) -> Option<usize> {
        // The mover gets the same from each tied action, so the total of all ranks them as the others' total does.
        let total = |&&cell: &&usize| game.total_score(&options[cell]);
        match self {
            _ if cells.len() == 1 => cells.first(),
            Self::First => cells.first(),
            Self::Last => cells.last(),
            Self::Kind => cells.iter().rev().max_by_key(total),
            Self::Spiteful | Self::Cautious => cells.iter().min_by_key(total),
        }
        .copied()
    }
}
