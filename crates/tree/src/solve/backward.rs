//! One equilibrium, by the method that the game and the rule for ties call for.

use super::choose::Choice;
use super::fold::{Fold, average};
use super::rows::Rows;
use super::{Options, Ties, stage, stationary};
use crate::error::Result;
use crate::game::{Branch, Game, Kind, Value};
use crate::meter::DigitMeter;

impl<'g> Fold<'g> {
    pub fn new(game: &'g Game, options: &Options) -> Result<Self> {
        game.require_every_move_seen()?;
        let mut fold = Self::blank(game, options)?;
        if game.has_loops() {
            stationary::solve(&mut fold)?;
        } else if options.ties == Ties::Cautious {
            choose_cautiously(&mut fold)?;
        } else {
            fold.fold_back(Self::settle)?;
        }
        Ok(fold)
    }

    /// An equilibrium of the same game, if these choices may not be one: cautious players can misjudge each other.
    pub fn without_caution(&self) -> Result<Option<Self>> {
        let options = Options { tremble: self.tremble.clone(), ties: Ties::Spiteful, ..Options::default() };
        (self.ties == Ties::Cautious).then(|| Self::new(self.game, &options)).transpose()
    }
}

/// Has each player choose by the worst that later ties can bring them, which with three players or more may be a
/// different line of play for each.
fn choose_cautiously(fold: &mut Fold) -> Result<()> {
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
