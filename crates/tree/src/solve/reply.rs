//! One player's best reply to others who need not be rational.

use smallvec::SmallVec;

use super::choose::Choice;
use super::fold::{Fold, average};
use super::rows::Rows;
use super::{Ties, stage};
use crate::error::Result;
use crate::game::{Game, Kind, NodeId, Player, Seat, Value};
use crate::meter::DigitMeter;
use crate::number::Number;

/// The probability of each action of a seat.
pub type Lottery = Vec<Number>;

/// For each action of `player` at a node, the cells that may come of it and their probabilities. A player who does
/// not move there has one action.
pub fn prospects(
    game: &Game,
    node: NodeId,
    player: Player,
    belief: impl Fn(NodeId, Seat) -> Lottery,
) -> Vec<Vec<(usize, Number)>> {
    let (seats, own) = (game.seats(node), game.seat(node, player));
    let others: SmallVec<[_; 2]> =
        seats.iter().filter(|seat| seat.player != player).map(|&seat| (seat, belief(node, seat))).collect();
    let mut prospects = vec![Vec::new(); own.actions];
    for cell in 0..game.branches(node).len() {
        let drawn = game.probabilities(node).get(cell).cloned().unwrap_or(Number::ONE);
        let chance = others.iter().fold(drawn, |chance, (seat, lottery)| &chance * &lottery[seat.action(cell)]);
        prospects[own.action(cell)].extend((!chance.is_zero()).then_some((cell, chance)));
    }
    prospects
}

/// What each node is worth if `player` does best against `belief`. The player's actions are handed to `chosen`.
pub fn best_reply(
    game: &Game,
    player: Player,
    ties: Ties,
    belief: impl Fn(NodeId, Seat) -> Lottery,
    mut chosen: impl FnMut(NodeId, Choice),
) -> Result<Rows> {
    let (mut values, mut digits) = (Rows::new(game.nodes.len(), game.width()), DigitMeter::default());
    for &node in game.order.iter().rev().filter(|&&node| game.kind(node) != Kind::Leaf) {
        let worth = |prospect: Vec<(usize, Number)>| {
            let through = |branch| game.through(branch, values.get(branch.to));
            let (cells, chances): (Vec<_>, Vec<_>) =
                prospect.into_iter().map(|(cell, chance)| (through(&game.branches(node)[cell]), chance)).unzip();
            average(game, &cells, &chances)
        };
        let options: Vec<Value> =
            prospects(game, node, player, &belief).into_iter().map(worth).collect::<Result<_>>()?;
        let alone = Seat { player, actions: options.len(), stride: 1, position: 0 };
        let best = stage::pure_equilibria(game, &[alone], &options)?;
        let pick = ties.pick(game, &best, &options).unwrap_or(0);
        chosen(node, Choice::pure(pick, best.len() > 1));
        digits.add(&options[pick])?;
        values.set(node, &options[pick]);
    }
    Ok(values)
}

/// The actions that are worse for a seat than its best, when the others keep to their choices.
pub fn ruled_out(fold: &Fold, node: NodeId, seat: Seat) -> Vec<usize> {
    let options = fold.options(node);
    let worth = |prospect: &Vec<(usize, Number)>| -> Number {
        prospect.iter().map(|(cell, chance)| chance * &options[*cell][seat.player.index()]).sum()
    };
    let worths: Vec<Number> =
        prospects(fold.game, node, seat.player, |node, seat| fold.lottery(node, seat)).iter().map(worth).collect();
    let best = worths.iter().max();
    (0..seat.actions).filter(|&action| Some(&worths[action]) < best).collect()
}
