//! In a stage that is repeated without end, the outcomes that a threat can hold: that after any deviation, all
//! go back to the stage's equilibrium for good.
//!
//! A loop is a repeated stage if every way round it passes through one node, and no choice changes how much the return
//! to it counts. An outcome then holds if nobody gains more by deviating once than they lose in all later rounds.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::game::{Branch, Game, Kind, NodeId, Player, Value, product, scaled, sum};
use crate::limits::Budget;
use crate::number::Number;
use crate::solution::Solution;
use crate::solve::fold::{Fold, average};

const STEPS: usize = 1_000_000;

/// An outcome of a repeated stage that every player prefers to the stage's equilibrium.
#[derive(Clone, Debug)]
pub struct Trigger {
    pub(crate) value: Value,
    pub(crate) holds: bool,
    pub(crate) largest_end: Number,
    /// The player whose temptation sets that bound, if anyone is tempted.
    pub(crate) tempted: Option<Player>,
    /// The branches that players take in a round, the first one last.
    pub(crate) path: Vec<(NodeId, usize)>,
}

impl Trigger {
    /// What each player expects from the first round on, if every round has this outcome.
    pub fn payoffs(&self) -> &[Number] {
        &self.value
    }

    /// Whether it is a subgame-perfect equilibrium to keep to it, and after any deviation to revert for good.
    pub fn holds(&self) -> bool {
        self.holds
    }

    /// The largest chance of ending after each round at which it holds. A discount of `d` counts as a chance of `1 - d`.
    pub fn largest_end(&self) -> &Number {
        &self.largest_end
    }
}

pub enum Triggers {
    NotRepeated,
    OutOfReach,
    /// The start of the stage, and its outcomes. Those that hold up to the highest chance of ending come first.
    Listed(NodeId, Vec<Trigger>),
}

/// One way to play the rest of a round.
#[derive(Clone)]
struct Round {
    /// What it is worth, with the equilibrium from the next round on.
    value: Value,
    /// The most that each player gains by deviating, as it counts at the start of the round.
    temptations: Value,
    path: Vec<(NodeId, usize)>,
}

pub fn triggers(solution: &Solution) -> Triggers {
    if !solution.is_solved() {
        return Triggers::NotRepeated;
    }
    let fold = &solution.fold;
    let game = fold.game;
    let loops = game.loops.iter().filter(|_| game.players.len() > 1 && fold.tremble.is_none());
    let mut loops = loops.map(|range| &game.order[range.clone()]);
    let Some((nodes, weights)) = loops.find_map(|nodes| Some((nodes, repeated_stage(game, nodes)?))) else {
        return Triggers::NotRepeated;
    };
    let (start, Some(rounds)) = (nodes[0], rounds(fold, nodes, &weights)) else { return Triggers::OutOfReach };
    let (usual, weight) = (fold.value(start), &weights[&start]);
    let trigger = |round: Round| {
        let surplus: Value = round.value.iter().zip(usual).map(|(agreed, usual)| agreed - usual).collect();
        surplus.iter().all(|surplus| *surplus > Number::ZERO).then_some(())?;
        let end = |player: Player| &Number::ONE - &weight[player.index()];
        // With a chance `e` of ending, deviating once loses surplus * (1 - e) / e.
        let bound = |player: Player| {
            let (surplus, gain) = (&surplus[player.index()], &round.temptations[player.index()]);
            surplus / &(surplus + gain)
        };
        let tempted = game.each_player().min_by_key(|&player| bound(player))?;
        let value: Value =
            game.each_player().map(|it| &usual[it.index()] + &(&surplus[it.index()] / &end(it))).collect();
        Some(Trigger {
            value: if start == game.root() { game.through(&game.entry, &value) } else { value },
            holds: game.each_player().all(|player| end(player) <= bound(player)),
            largest_end: bound(tempted),
            tempted: Some(tempted).filter(|&player| bound(player) < Number::ONE),
            path: round.path,
        })
    };
    let mut triggers: Vec<Trigger> = rounds.into_iter().filter_map(trigger).collect();
    triggers.sort_by(|a, b| b.largest_end.cmp(&a.largest_end));
    Triggers::Listed(start, triggers)
}

/// If a loop is a repeated stage, how much the next round counts for each player at each of its nodes.
fn repeated_stage(game: &Game, nodes: &[NodeId]) -> Option<FxHashMap<NodeId, Value>> {
    nodes.iter().flat_map(|&node| game.seats(node)).find(|seat| seat.actions > 1)?;
    let (start, inside) = (nodes[0], nodes.iter().copied().collect::<FxHashSet<_>>());
    let mut weights: FxHashMap<NodeId, Value> = FxHashMap::default();
    for &node in nodes.iter().rev() {
        let through = |branch: &Branch| {
            let below = match branch.to {
                to if to == start => Value::from_elem(Number::ONE, game.width()),
                to if inside.contains(&to) => weights.get(&to)?.clone(),
                _ => game.zero(),
            };
            Some(game.discount(branch.gain).map_or(below.clone(), |factors| product(factors, &below)))
        };
        let cells: Vec<Value> = game.branches(node).iter().map(through).collect::<Option<_>>()?;
        let weight = match game.kind(node) {
            Kind::Chance(_) => average(game, &cells, game.probabilities(node)).ok()?,
            _ => cells.iter().all(|cell| *cell == cells[0]).then(|| cells[0].clone())?,
        };
        weights.insert(node, weight);
    }
    Some(weights)
}

/// Every pure way to play a round; `None` if there are too many.
fn rounds(fold: &Fold, nodes: &[NodeId], weights: &FxHashMap<NodeId, Value>) -> Option<Vec<Round>> {
    let (game, start, mut budget) = (fold.game, nodes[0], Budget::new(STEPS));
    let idle = Round { value: game.zero(), temptations: game.zero(), path: Vec::new() };
    let mut rounds: FxHashMap<NodeId, Vec<Round>> = FxHashMap::default();
    for &node in nodes.iter().rev() {
        let (options, is_chance) = (fold.options(node), game.seats(node).is_empty());
        let mut here = if is_chance { vec![idle.clone()] } else { Vec::new() };
        for (cell, branch) in game.branches(node).iter().enumerate() {
            let over = [Round { value: fold.value(branch.to).into(), ..idle.clone() }];
            let below = rounds.get(&branch.to).filter(|_| branch.to != start).map_or(&over[..], |rounds| rounds);
            let before = if is_chance { std::mem::take(&mut here) } else { vec![idle.clone()] };
            let chance = game.probabilities(node).get(cell).unwrap_or(&Number::ONE);
            if chance.is_zero() {
                here = before;
                continue;
            }
            for (before, below) in before.iter().flat_map(|before| below.iter().map(move |below| (before, below))) {
                budget.spend(
                    4 + before.path.len()
                        + below.path.len()
                        + game.seats(node).iter().map(|it| it.actions / 8).sum::<usize>(),
                )?;
                let mut round = Round {
                    value: sum(&before.value, &scaled(&game.through(branch, &below.value), chance)),
                    temptations: before
                        .temptations
                        .iter()
                        .zip(&below.temptations)
                        .map(|(a, b)| a.max(b).clone())
                        .collect(),
                    path: [&below.path[..], &before.path].concat(),
                };
                for seat in game.seats(node) {
                    let me = seat.player.index();
                    let best = seat.line(cell).filter(|&other| other != cell).map(|other| &options[other][me]).max();
                    let gain = best.map_or(Number::ZERO, |best| best - &round.value[me]);
                    // The next round counts for more, and the threat with it, once part of this one has gone by.
                    let gain = (&gain * &weights[&start][me]).divided_by(&weights[&node][me]).unwrap_or(gain);
                    round.temptations[me] = gain.max(round.temptations[me].clone());
                }
                round.path.extend((!is_chance).then_some((node, cell)));
                here.push(round);
            }
        }
        rounds.insert(node, here);
    }
    rounds.remove(&start)
}

impl Solution<'_> {
    /// The outcomes that every player prefers to the equilibrium of a stage repeated without end; `None` in any
    /// other game, or if they are too many to list.
    pub fn triggers(&self) -> Option<Vec<Trigger>> {
        if let Triggers::Listed(_, triggers) = triggers(self) { Some(triggers) } else { None }
    }
}
