//! Choosing at one node, once all that follows it is settled.

use super::Ties;
use super::fold::{Fold, average};
use super::rows::Rows;
use super::stage::{self, Mixture};
use crate::error::Result;
use crate::game::{Branch, Game, Kind, Seat, Value};
use crate::limits::DigitMeter;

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

/// Has each player choose by the worst that later ties can bring them, which with three players or more may be a
/// different line of play for each.
pub fn choose_cautiously(fold: &mut Fold) -> Result<()> {
    let (game, players) = (fold.game, fold.game.players.len());
    let (mut worst, mut digits) = (Rows::new(game.nodes.len(), players), DigitMeter::default());
    for &node in game.order.iter().rev().filter(|&&node| game.kind(node) != Kind::Leaf) {
        let feared = |branch: &Branch| match (&game.rankings, game.kind(branch.to)) {
            (None, _) => game.through(branch, worst.get(branch.to)),
            (Some(_), Kind::Leaf) => Value::from_elem(game.gain(branch.gain)[0].clone(), players),
            (Some(_), _) => worst.get(branch.to).into(),
        };
        let (seats, options) = (game.seats(node), fold.shaken(node, game.branches(node).iter().map(feared).collect()));
        if !seats.is_empty() {
            fold.adopt(node, Choice::new(game, Ties::Cautious, &seats, &options).map_err(|it| game.refuse(node, it))?);
        }
        let value = if seats.is_empty() || fold.mixture(node).is_some() {
            average(game, &options, &fold.weights(node))?
        } else {
            let tied = stage::undominated(game, &seats, &options, stage::pure_equilibria(game, &seats, &options)?);
            let least = |player| {
                let is_worse = |a: usize, b: usize| game.prefers(player, &options[a], &options[b]);
                let cell = tied.iter().fold(fold.pick(node), |a, &b| if is_worse(a, b) { b } else { a });
                options[cell][player.index()].clone()
            };
            game.each_player().map(least).collect()
        };
        digits.add(&value)?;
        worst.set(node, &value);
    }
    fold.revalue()
}
