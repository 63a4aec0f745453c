//! Plays that a pure Nash equilibrium gives but no subgame-perfect one does, and the threats behind them.
//!
//! Off the path a Nash equilibrium may do anything, so each subgame that a player could turn into is free
//! to hold that player to their minmax payoff. A play is Nash if nobody gains by turning off it against
//! that, and perfect if nobody gains against the worst equilibrium of that subgame.

use std::ops::Range;

use super::{Move, require_equilibrium};
use crate::error::{Error, Result};
use crate::game::{Game, Kind, NodeId, Player, Value, scaled, sum};
use crate::limits::Budget;
use crate::meter::steps_to_hold;
use crate::number::Number;
use crate::solution::Solution;
use crate::solve::equilibria::Sets;
use crate::solve::fold::Fold;

const STEPS: usize = 1_000_000;
const STEPS_PER_BRANCH: usize = 12;

pub struct ThreatenedPlay {
    pub value: Value,
    /// The branches that players take, in preorder.
    pub path: Vec<(NodeId, usize)>,
    pub threats: Vec<Threat>,
}

pub struct Threat {
    /// The move that the threat keeps a player from making.
    pub deters: Move,
    pub threatened: Move,
    /// What carrying it out is worth, and the action that its maker would rather take.
    pub value: Value,
    pub better: usize,
    pub better_value: Value,
}

impl Threat {
    /// In a ranked game this only orders threats.
    pub fn cost(&self, game: &Game) -> Number {
        let maker = self.threatened.seat.player;
        &game.score(maker, &self.better_value) - &game.score(maker, &self.value)
    }
}

/// A Nash play of one subgame.
struct Play {
    value: Value,
    is_perfect: bool,
    step: Step,
}

enum Step {
    End,
    Take {
        node: NodeId,
        cell: usize,
        then: usize,
    },
    /// The plays after some of chance's branches, and after one more.
    Both(usize, usize),
}

struct Search<'f> {
    fold: &'f Fold<'f>,
    game: &'f Game,
    sets: Sets<'f>,
    /// For each node and player, the least that the others can hold the player to.
    minmax: Vec<Value>,
    plays: Vec<Play>,
    plays_of: Vec<Range<usize>>,
    budget: Budget,
}

/// The play of a leaf.
const END: usize = 0;

pub fn threatened_plays(solution: &Solution) -> Result<Vec<ThreatenedPlay>> {
    require_equilibrium(solution, "a list of threats")?;
    let (game, plain) = (solution.fold.game, solution.fold.without_caution()?);
    let fold = plain.as_ref().unwrap_or(&solution.fold);
    if game.is_pairwise() {
        return Err(Error::unsupported(
            "threats need payoffs or rankings: pairwise preferences need not have a worst outcome",
        ));
    }
    let mut search = Search {
        fold,
        game,
        sets: Sets::new(fold, &game.order)?,
        minmax: vec![Value::new(); game.nodes.len()],
        plays: vec![Play { value: game.zero(), is_perfect: true, step: Step::End }],
        plays_of: vec![END..END + 1; game.nodes.len()],
        budget: Budget::new(STEPS + STEPS_PER_BRANCH * game.branches.len()),
    };
    search.run().ok_or_else(|| {
        Error::limit("the Nash equilibria have too many outcomes to list, past the limit on work; try a smaller game")
    })
}

impl Search<'_> {
    fn run(&mut self) -> Option<Vec<ThreatenedPlay>> {
        let game = self.game;
        for &node in game.order.iter().rev().filter(|&&node| game.kind(node) != Kind::Leaf) {
            self.minmax[node.index()] = game.each_player().map(|player| self.hold_down(node, player)).collect();
            self.plays_of[node.index()] = match game.kind(node) {
                Kind::Chance(_) => self.chance_plays(node)?,
                _ => self.chosen_plays(node)?,
            };
        }
        let mut found = Vec::new();
        for play in self.plays_of[game.root().index()].clone() {
            if !self.plays[play].is_perfect {
                found.extend(Some(self.explain(play)?).filter(|play| !play.threats.is_empty()));
            }
        }
        Some(found)
    }

    /// The least that a player can be held to, once a branch is taken.
    fn floor(&self, node: NodeId, cell: usize, player: Player) -> Number {
        let branch = &self.game.branches(node)[cell];
        self.game.score_through(
            branch,
            player,
            self.minmax[branch.to.index()].get(player.index()).unwrap_or(&Number::ZERO),
        )
    }

    /// The equilibrium value behind a branch that is worst for a player; the reported one, if all of them mix.
    fn worst_credible(&self, node: NodeId, cell: usize, player: Player) -> Value {
        let branch = &self.game.branches(node)[cell];
        let values = self.sets.through(branch).into_iter().map(|(value, _)| value);
        let worst = values.min_by_key(|value| self.game.score(player, value));
        worst.unwrap_or_else(|| self.game.through(branch, self.fold.value(branch.to)))
    }

    fn credible_floor(&self, node: NodeId, cell: usize, player: Player) -> Number {
        self.game.score(player, &self.worst_credible(node, cell, player))
    }

    fn hold_down(&self, node: NodeId, player: Player) -> Number {
        let (floor, cells) = (|cell| self.floor(node, cell, player), self.game.branches(node).len());
        match self.game.probabilities(node) {
            [] => self
                .game
                .seat(node, player)
                .lines(cells)
                .filter_map(|line| line.map(floor).max())
                .min()
                .unwrap_or(Number::ZERO),
            probabilities => probabilities.iter().enumerate().map(|(cell, p)| p * &floor(cell)).sum(),
        }
    }

    fn add(&mut self, play: Play) -> Option<()> {
        self.budget.spend(steps_to_hold(&play.value))?;
        self.plays.push(play);
        Some(())
    }

    fn chance_plays(&mut self, node: NodeId) -> Option<Range<usize>> {
        let mut so_far = END..END + 1;
        let draws = self.game.branches(node).iter().zip(self.game.probabilities(node));
        for (branch, probability) in draws.filter(|(_, probability)| !probability.is_zero()) {
            let start = self.plays.len();
            for before in so_far {
                for next in self.plays_of[branch.to.index()].clone() {
                    let (a, b) = (&self.plays[before], &self.plays[next]);
                    let value = sum(&a.value, &scaled(&self.game.through(branch, &b.value), probability));
                    self.add(Play { value, is_perfect: a.is_perfect && b.is_perfect, step: Step::Both(before, next) })?;
                }
            }
            so_far = start..self.plays.len();
        }
        Some(so_far)
    }

    fn chosen_plays(&mut self, node: NodeId) -> Option<Range<usize>> {
        let (game, start) = (self.game, self.plays.len());
        let (seats, branches) = (game.seats(node), game.branches(node));
        // For each cell and seat, what the seat can make sure of by turning off: against anything, and
        // against equilibrium play. The cell itself may be included, as its plays are no worse than its floors.
        let mut temptations = vec![Vec::new(); branches.len()];
        for seat in &seats {
            for line in seat.lines(branches.len()) {
                let against_anything = line.clone().map(|cell| self.floor(node, cell, seat.player)).max();
                let against_equilibrium = line.clone().map(|cell| self.credible_floor(node, cell, seat.player)).max();
                line.for_each(|cell| temptations[cell].push([against_anything.clone(), against_equilibrium.clone()]));
            }
        }
        for (cell, branch) in branches.iter().enumerate() {
            self.budget.spend(self.plays_of[branch.to.index()].len() / 4)?;
            for then in self.plays_of[branch.to.index()].clone() {
                let value = game.through(branch, &self.plays[then].value);
                let [is_nash, is_credible] = [0, 1].map(|against| {
                    seats
                        .iter()
                        .all(|seat| Some(game.score(seat.player, &value)) >= temptations[cell][seat.position][against])
                });
                if is_nash {
                    let is_perfect = is_credible && self.plays[then].is_perfect;
                    self.add(Play { value, is_perfect, step: Step::Take { node, cell, then } })?;
                }
            }
        }
        Some(start..self.plays.len())
    }

    fn explain(&mut self, play: usize) -> Option<ThreatenedPlay> {
        let game = self.game;
        let value = game.through(&game.entry, &self.plays[play].value);
        let (mut path, mut threats, mut waiting) = (Vec::new(), Vec::new(), vec![play]);
        while let Some(play) = waiting.pop() {
            match self.plays[play].step {
                Step::End => {}
                Step::Both(before, next) => waiting.extend([next, before]),
                Step::Take { node, cell, then } => {
                    self.budget.spend(game.branches(node).len())?;
                    path.push((node, cell));
                    waiting.push(then);
                    for seat in game.seats(node) {
                        let share = game.score(seat.player, &self.plays[play].value);
                        for road in seat.line(cell).filter(|&road| road != cell) {
                            if self.credible_floor(node, road, seat.player) > share {
                                threats.extend(self.threat(
                                    Move { node, seat, action: seat.action(road) },
                                    road,
                                    share.clone(),
                                )?);
                            }
                        }
                    }
                }
            }
        }
        Some(ThreatenedPlay { value, path, threats })
    }

    /// Goes down a road on which the deterred player can be held to `bound`, though not in equilibrium, until
    /// it comes to the decision where someone has to act against their own interest. The outer `None` is
    /// for running out of steps.
    fn threat(&mut self, deters: Move, mut cell: usize, mut bound: Number) -> Option<Option<Threat>> {
        let (game, victim, mut node) = (self.game, deters.seat.player, deters.node);
        loop {
            let branch = game.branches(node)[cell];
            if game.rankings.is_none() {
                bound = &bound - &game.gain(branch.gain)[victim.index()];
            }
            if let Some(factors) = game.discount(branch.gain) {
                bound = bound.divided_by(&factors[victim.index()]).unwrap_or(bound);
            }
            node = branch.to;
            let cells = game.branches(node).len();
            self.budget.spend(cells)?;
            let (floor, credible) =
                (|cell| self.floor(node, cell, victim), |cell| self.credible_floor(node, cell, victim));
            if let Kind::Chance(_) = game.kind(node) {
                let has_slack =
                    |&cell: &usize| !game.probabilities(node)[cell].is_zero() && credible(cell) > floor(cell);
                let Some(next) = (0..cells).find(has_slack) else { return Some(None) };
                (cell, bound) = (next, floor(next));
                continue;
            }
            // For each way that the others can keep to the bound, the victim's best reply.
            let holding =
                game.seat(node, victim).lines(cells).filter(|line| line.clone().all(|cell| floor(cell) <= bound));
            let replies = holding.filter_map(|line| line.max_by_key(|&cell| credible(cell)));
            let (here, deeper): (Vec<usize>, Vec<usize>) = replies.partition(|&cell| credible(cell) <= bound);
            self.budget.spend(here.len() * cells / 8)?;
            let cheapest = here
                .iter()
                .filter_map(|&cell| self.temptation(deters, node, cell))
                .min_by_key(|threat| threat.cost(game));
            match (cheapest, deeper.first()) {
                (None, Some(&next)) => cell = next,
                (threat, _) => return Some(threat),
            }
        }
    }

    /// The switch away from a punishing cell that gains one of the punishers most, if any gains.
    fn temptation(&self, deters: Move, node: NodeId, cell: usize) -> Option<Threat> {
        let value = &self.worst_credible(node, cell, deters.seat.player);
        let punishers = self.game.seats(node).into_iter().filter(|seat| seat.player != deters.seat.player);
        let switches = punishers.flat_map(|seat| {
            seat.line(cell).filter(|&other| other != cell).map(move |other| Threat {
                deters,
                threatened: Move { node, seat, action: seat.action(cell) },
                value: value.clone(),
                better: seat.action(other),
                better_value: self.worst_credible(node, other, seat.player),
            })
        });
        switches.min_by_key(|threat| -&threat.cost(self.game)).filter(|threat| threat.cost(self.game) > Number::ZERO)
    }
}
