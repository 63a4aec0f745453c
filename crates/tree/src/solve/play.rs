//! Looking forward: what happens when the reported equilibrium is played.

use std::borrow::Cow;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::fold::Fold;
use super::rows::Rows;
use crate::error::Result;
use crate::game::{Account, Kind, NodeId, Seat, Value};
use crate::limits::Budget;
use crate::meter::{DigitMeter, steps_to_hold};
use crate::number::Number;
use crate::wording::Routes;

/// Steps for adding up the payoffs of all the ways that play can go, on top of an allowance for each branch.
const ENDING_STEPS: usize = 1_000_000;

/// The play that everyone intends, without trembles.
pub struct Play {
    /// Whether it goes round a loop.
    pub is_endless: bool,
    /// The probability of coming to each node; if play is endless, 1 for each that it can come to.
    reach: Rows,
    /// The inner nodes on the path of play.
    nodes: Vec<NodeId>,
    pub routes: Routes,
}

/// A move on the path of play, by a seat or else by chance.
pub struct Step {
    pub node: NodeId,
    pub seat: Option<Seat>,
    pub action: usize,
    /// That play comes to the node and takes this action.
    pub probability: Number,
}

/// A way for the game to end.
pub struct Ending<'g> {
    pub name: &'g str,
    pub value: Value,
    pub probability: Number,
}

impl Play {
    pub fn new(fold: &Fold) -> Result<Self> {
        let (game, mut digits) = (fold.game, DigitMeter::default());
        let (mut reach, mut nodes) = (Rows::new(game.nodes.len(), 1), Vec::new());
        let (order, is_endless) = order(fold, |node| fold.weights(node));
        reach.set(game.root(), &[Number::ONE]);
        for &node in order.iter() {
            if is_endless {
                reach.set(node, &[Number::ONE]);
            }
            if reach.get(node)[0].is_zero() || game.kind(node) == Kind::Leaf {
                continue;
            }
            let here = reach.get(node)[0].clone();
            digits.add(reach.get(node))?;
            nodes.push(node);
            for (cell, branch) in game.branches(node).iter().enumerate().filter(|_| !is_endless) {
                reach.set(branch.to, &[&(&here * &fold.weight(node, cell)) + &reach.get(branch.to)[0]]);
            }
        }
        let is_played = |node, cell| !reach.get(node)[0].is_zero() && !fold.weight(node, cell).is_zero();
        Ok(Self { routes: Routes::new(game, is_played), reach, nodes, is_endless })
    }

    pub fn reach(&self, node: NodeId) -> &Number {
        &self.reach.get(node)[0]
    }

    pub fn is_reached(&self, node: NodeId) -> bool {
        !self.reach(node).is_zero()
    }

    pub fn nodes(&self) -> impl Iterator<Item = NodeId> + Clone + '_ {
        self.nodes.iter().copied()
    }

    pub fn steps<'a>(&'a self, fold: &'a Fold) -> impl Iterator<Item = Step> + 'a {
        self.nodes().flat_map(move |node| {
            let draws = fold.game.probabilities(node).iter().cloned().enumerate().map(|draw| (None, draw));
            let moves = fold
                .game
                .seats(node)
                .into_iter()
                .flat_map(move |seat| fold.actions(node, seat).into_iter().map(move |action| (Some(seat), action)));
            let possible = draws.chain(moves).filter(|(_, (_, weight))| !weight.is_zero());
            possible.map(move |(seat, (action, weight))| Step {
                node,
                seat,
                action,
                probability: self.reach(node) * &weight,
            })
        })
    }
}

/// An order for the nodes that branches with some weight lead to, and whether those branches go round a loop.
fn order<'g>(fold: &Fold<'g>, weights: impl Fn(NodeId) -> Vec<Number>) -> (Cow<'g, [NodeId]>, bool) {
    let game = fold.game;
    if !game.has_loops() {
        return (game.order[..].into(), false);
    }
    let (order, has_loops) = game.walk(|node| {
        game.branches(node)
            .iter()
            .zip(weights(node))
            .filter(|(_, weight)| !weight.is_zero())
            .map(|(branch, _)| branch.to)
    });
    (order.into(), has_loops)
}

/// How the game can end, trembles included, likeliest first; `None` if there are too many ways, as when play loops.
pub fn endings<'g>(fold: &Fold<'g>) -> Option<Vec<Ending<'g>>> {
    let game = fold.game;
    let (order, false) = order(fold, |node| fold.chances(node)) else { return None };
    let mut budget = Budget::new(ENDING_STEPS + 2 * game.branches.len());
    let start = BTreeMap::from([(Account::new(game).after(game, &game.entry), Number::ONE)]);
    // For each node that play has come to: the probability of each total paid so far.
    let mut arrivals = FxHashMap::from_iter([(game.root(), start)]);
    let mut endings = BTreeMap::new();
    for &node in order.iter() {
        if arrivals.is_empty() {
            break;
        }
        let Some(here) = arrivals.remove(&node) else { continue };
        let chances = fold.chances(node);
        for (account, probability) in here {
            for (branch, chance) in game.branches(node).iter().zip(&chances).filter(|(_, chance)| !chance.is_zero()) {
                budget.spend(steps_to_hold(&account.paid) + probability.heap_bits() / 128)?;
                add(arrivals.entry(branch.to).or_default(), account.after(game, branch), &probability * chance);
            }
            if game.kind(node) == Kind::Leaf {
                add(&mut endings, (account.paid, game.name(node)), probability);
            }
        }
    }
    let mut endings: Vec<_> =
        endings.into_iter().map(|((value, name), probability)| Ending { name, value, probability }).collect();
    endings.sort_by(|a, b| b.probability.cmp(&a.probability));
    Some(endings)
}

fn add<K: Ord>(probabilities: &mut BTreeMap<K, Number>, key: K, probability: Number) {
    probabilities.entry(key).and_modify(|known| *known = &*known + &probability).or_insert(probability);
}
