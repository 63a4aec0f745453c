//! Striking out dominated plans, round by round, at each information set.
//!
//! Forward induction is iterated conditional dominance (Shimoji and Watson, 1998): a plan that is struck anywhere is
//! struck everywhere, so a player who sees a surprising move looks for a rational reason for it. Backward inference,
//! after an idea of Schulte (2003), strikes it only at the sets that all plays through that one pass.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use smallvec::SmallVec;

use super::dominance::{is_strictly_dominated, is_weakly_dominated};
use super::plans::{Plan, each_profile, too_large, tree_and_plans, worth};
use crate::error::Result;
use crate::game::{Game, Kind, NodeId, Player, Value, product, scaled};
use crate::limits::Budget;
use crate::number::Number;
use crate::solve::choose::Choice;
use crate::solve::fold::Fold;
use crate::solve::{Options, Ties};

const STEPS: usize = 20_000_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Forward,
    Backward,
}

impl Direction {
    pub fn name(self) -> &'static str {
        match self {
            Self::Forward => "forward induction",
            Self::Backward => "backward inference",
        }
    }
}

pub struct Inference {
    pub direction: Direction,
    pub rounds: Vec<Vec<Struck>>,
    /// For each player, the plans that are left at the root.
    pub left: Vec<Vec<Plan>>,
    /// Every value that those give, in rising order.
    pub values: Vec<Value>,
}

pub struct Struck {
    pub player: Player,
    pub plan: Plan,
    /// The first node of a set at which it is dominated.
    pub node: NodeId,
}

/// The last round that a plan is in at some place, counted from 1.
type Lasted = u32;
const NEVER_THERE: Lasted = 0;
const LEFT: Lasted = Lasted::MAX;

/// The root, or an information set. The sets of a stage's players are one place.
struct Place {
    nodes: Vec<NodeId>,
    /// A bit for each leaf below it.
    leaves: Vec<u64>,
    /// By player and plan.
    lasted: Vec<Vec<Lasted>>,
}

struct Striker<'g> {
    tree: &'g Game,
    direction: Direction,
    plans: Vec<Vec<Plan>>,
    /// The root comes first.
    places: Vec<Place>,
    /// With hidden moves, what each node counts for each player: the probability of its draws, discounted.
    stakes: Vec<Value>,
}

/// What is left, and one way to play it, in the game as a tree.
pub fn solve<'g>(game: &'g Game, direction: Direction, options: &Options) -> Result<(Fold<'g>, Inference)> {
    let (tree, plans) = tree_and_plans(game, direction.name())?;
    let mut striker = Striker { tree, direction, places: places(tree, &plans), plans, stakes: stakes(tree) };
    let inference = striker.run(&mut Budget::new(STEPS));
    let inference =
        inference.ok_or_else(|| too_large(direction.name(), STEPS, "steps of setting plan against plan"))?;
    Ok((striker.fold(options)?, inference))
}

fn places(tree: &Game, plans: &[Vec<Plan>]) -> Vec<Place> {
    let place = |nodes: Vec<NodeId>| {
        let (mut leaves, mut waiting) = (vec![0; tree.nodes.len().div_ceil(64)], nodes.clone());
        while let Some(node) = waiting.pop() {
            leaves[node.index() / 64] |= u64::from(tree.kind(node) == Kind::Leaf) << (node.index() % 64);
            waiting.extend(tree.branches(node).iter().map(|branch| branch.to));
        }
        let start =
            |plan: &Plan| if nodes.iter().any(|&node| plan.action(node).is_some()) { LEFT } else { NEVER_THERE };
        Place { lasted: plans.iter().map(|own| own.iter().map(start).collect()).collect(), leaves, nodes }
    };
    let firsts = tree.order.iter().filter(|&&node| !tree.seats(node).is_empty() && tree.first_of_set(node) == node);
    [vec![tree.root()]].into_iter().chain(firsts.map(|&node| tree.nodes_of_set(node))).map(place).collect()
}

fn stakes(tree: &Game) -> Vec<Value> {
    let mut stakes = vec![Value::from_elem(Number::ONE, tree.width()); tree.nodes.len()];
    for &node in tree.order.iter().filter(|_| tree.has_hidden_moves()) {
        for (cell, branch) in tree.branches(node).iter().enumerate() {
            let drawn = scaled(&stakes[node.index()], tree.probabilities(node).get(cell).unwrap_or(&Number::ONE));
            stakes[branch.to.index()] = tree.discount(branch.gain).map_or(drawn.clone(), |it| product(&drawn, it));
        }
    }
    stakes
}

impl<'g> Striker<'g> {
    fn run(&mut self, budget: &mut Budget) -> Option<Inference> {
        let (tree, direction, mut rounds) = (self.tree, self.direction, Vec::new());
        for round in 1.. {
            let mut dominated = Vec::new();
            for (index, place) in self.places.iter().enumerate().skip(1) {
                for seat in tree.seats(place.nodes[0]) {
                    let is_weak = round == 1 && direction == Direction::Backward;
                    let plans = self.dominated_at(place, seat.player, is_weak, budget)?;
                    dominated.extend(plans.into_iter().map(|plan| (seat.player.index(), plan, index)));
                }
            }
            if dominated.is_empty() {
                break;
            }
            // A plan is put down to the place that says most: the first going forward, and the last going backward.
            if direction == Direction::Backward {
                dominated.reverse();
            }
            dominated.retain(|&(player, plan, place)| self.strike(player, plan, place, round));
            dominated.sort_by_key(|&(player, plan, place)| {
                (player, (direction == Direction::Backward).then_some(place), plan)
            });
            let struck = |(player, plan, place): (usize, usize, usize)| Struck {
                player: Player(player as u32),
                plan: self.plans[player][plan].clone(),
                node: self.places[place].nodes[0],
            };
            rounds.push(dominated.into_iter().map(struck).collect());
        }
        let (left, mut values) = (self.left(&self.places[0]), BTreeSet::new());
        each_profile(&left, |profile| {
            values.insert(tree.through(&tree.entry, &worth(tree, tree.root(), profile, budget)?));
            Some(())
        })?;
        let left = left.into_iter().map(|plans| plans.into_iter().cloned().collect()).collect();
        Some(Inference { direction, rounds, left, values: values.into_iter().collect() })
    }

    /// Strikes a plan at a place and wherever that carries to. False if it was struck there already.
    fn strike(&mut self, player: usize, plan: usize, place: usize, round: Lasted) -> bool {
        if self.places[place].lasted[player][plan] != LEFT {
            return false;
        }
        let leaves = self.places[place].leaves.clone();
        for other in self.places.iter_mut().filter(|other| other.lasted[player][plan] == LEFT) {
            let is_passed = || leaves.iter().zip(&other.leaves).all(|(here, there)| here & !there == 0);
            if self.direction == Direction::Forward || is_passed() {
                other.lasted[player][plan] = round;
            }
        }
        true
    }

    /// For each player, the plans that are left at a place.
    fn left(&self, place: &Place) -> Vec<Vec<&Plan>> {
        let own = self.plans.iter().zip(&place.lasted).map(|(plans, lasted)| plans.iter().zip(lasted));
        own.map(|own| own.filter(|(_, lasted)| **lasted == LEFT).map(|(plan, _)| plan).collect()).collect()
    }

    /// The indexes of the player's plans that are dominated, given that play has come to `place`.
    fn dominated_at(&self, place: &Place, player: Player, is_weak: bool, budget: &mut Budget) -> Option<Vec<usize>> {
        let mut lists = self.left(place);
        match lists.iter().map(Vec::len).fold(1, usize::saturating_mul) {
            0 => return Some(Vec::new()),
            profiles => budget.allows(profiles).then_some(())?,
        }
        let own = std::mem::take(&mut lists[player.index()]);
        lists[player.index()].push(own[0]);
        let mut columns = BTreeSet::new();
        each_profile(&lists, |profile| {
            // With perfect recall, which nodes of the set play can come to is up to the others.
            budget.spend(place.nodes.len() - 1)?;
            let is_allowed = |node: &NodeId| profile.iter().all(|plan| plan.action(*node).is_some());
            let nodes: SmallVec<[NodeId; 4]> = place.nodes.iter().copied().filter(is_allowed).collect();
            let score = |&plan| {
                profile[player.index()] = plan;
                self.score(&nodes, player, profile, budget)
            };
            if !nodes.is_empty() {
                columns.insert(own.iter().map(score).collect::<Option<Vec<Number>>>()?);
            }
            Some(())
        })?;
        let indexes = place.lasted[player.index()].iter().enumerate().filter(|(_, lasted)| **lasted == LEFT);
        let mut rows: BTreeMap<Vec<Number>, Vec<usize>> = BTreeMap::new();
        for (row, (index, _)) in indexes.enumerate().filter(|_| !columns.is_empty()) {
            rows.entry(columns.iter().map(|column| column[row].clone()).collect()).or_default().push(index);
        }
        let is_dominated = if is_weak { is_weakly_dominated } else { is_strictly_dominated };
        let (all, mut dominated) = (rows.keys().collect::<Vec<_>>(), Vec::new());
        for (row, indexes) in &rows {
            if is_dominated(row, &all, self.tree.rankings.is_none(), budget)? {
                dominated.extend(indexes);
            }
        }
        Some(dominated)
    }

    /// What a profile gives a player, up to a scale, if chance alone decides which of `nodes` play has come to.
    fn score(&self, nodes: &[NodeId], player: Player, profile: &[&Plan], budget: &mut Budget) -> Option<Number> {
        let mut from = |node| Some(self.tree.score(player, &worth(self.tree, node, profile, budget)?));
        if let [only] = nodes {
            return from(*only);
        }
        let stake = |node: &NodeId| &self.stakes[node.index()][player.index()];
        // If none of them can happen, they count alike.
        let is_void = nodes.iter().all(|node| stake(node).is_zero());
        nodes.iter().map(|node| Some(&from(*node)? * if is_void { &Number::ONE } else { stake(node) })).sum()
    }

    /// Of the plans that are left, the reported ones keep closest to backward induction, and then to the rule for ties.
    fn fold(&self, options: &Options) -> Result<Fold<'g>> {
        let tree = self.tree;
        let (mut fold, plain) = (Fold::blank(tree, options)?, Fold::new(tree, &options.plain()).ok());
        for (player, plans) in tree.each_player().zip(&self.plans) {
            let mut ranked: Vec<usize> = (0..plans.len()).collect();
            if options.ties == Ties::Last {
                ranked.reverse();
            }
            ranked.sort_by_cached_key(|&plan| {
                let differing = |plain: &Fold| {
                    let moves = plans[plan].moves(tree, player);
                    moves.filter(|&(node, seat, action)| action != seat.action(plain.pick(node))).count()
                };
                (Reverse(self.places[0].lasted[player.index()][plan]), plain.as_ref().map(differing))
            });
            // Where the player's own plan keeps play away, the plan that lasted longest says what the others expect.
            for place in &self.places[1..] {
                let (first, lasted) = (place.nodes[0], &place.lasted[player.index()]);
                let Some(seat) = tree.seats(first).into_iter().find(|seat| seat.player == player) else { continue };
                let longest = lasted.iter().max();
                let best = ranked.iter().filter(|&&plan| Some(&lasted[plan]) == longest);
                let mut actions = best.filter_map(|&plan| plans[plan].action(first));
                let action = actions.next().expect("some plan leads to each node");
                let is_tied = actions.any(|other| other != action) || fold.is_tied(first);
                let choice = Choice::pure(fold.pick(first) + action * seat.stride, is_tied);
                place.nodes.iter().for_each(|&node| fold.adopt(node, choice.clone()));
            }
        }
        fold.revalue().map(|()| fold)
    }
}
