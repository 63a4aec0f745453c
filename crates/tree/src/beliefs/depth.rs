//! How many levels of belief in rationality settle the opening.
//!
//! Each round strikes out, everywhere at once, an action whose best case is below another's worst, over all that is
//! left of later play. So round 1 needs only that each player is rational, round 2 that each believes so, and so on.

use rustc_hash::FxHashSet;

use crate::game::{Game, Kind, NodeId, Player, Seat};
use crate::limits::Budget;
use crate::number::Number;

/// Branches looked at, once for each player and round.
const STEPS: usize = 5_000_000;
const BRANCHES: usize = 100_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    Rounds(usize),
    /// Striking out leaves more than one opening.
    Unsettled,
    /// The game has a loop, hidden moves or pairwise preferences, is an outline, or is not solved by backward induction alone.
    Undefined,
    OutOfReach,
}

struct Striker<'g> {
    game: &'g Game,
    /// For each branch of the game, whether all the actions that make it are left.
    is_left: Vec<bool>,
    /// For each node and player, the least and the most that is left to them.
    bounds: Vec<[Number; 2]>,
}

pub fn depth(game: &Game) -> Depth {
    if game.has_loops() || game.is_pairwise() || game.is_outline || game.has_hidden_moves() {
        return Depth::Undefined;
    }
    let players = game.players.len();
    if game.branches.len() > BRANCHES || game.branches.len() * players > 10 * BRANCHES {
        return Depth::OutOfReach;
    }
    let bounds = vec![[Number::ZERO; 2]; game.nodes.len() * players];
    let (mut striker, mut budget) =
        (Striker { game, is_left: vec![true; game.branches.len()], bounds }, Budget::new(STEPS));
    let mut open: Vec<NodeId> =
        game.order.iter().rev().copied().filter(|&node| game.kind(node) != Kind::Leaf).collect();
    let (mut is_open, mut unsettled) = (vec![false; game.nodes.len()], openings(game));
    for round in 0.. {
        unsettled.retain(|&node| striker.left(node).nth(1).is_some());
        if unsettled.is_empty() {
            return Depth::Rounds(round);
        }
        if open.iter().try_for_each(|&node| budget.spend(striker.bound(node))).is_none() {
            break;
        }
        // A node that has nothing left to strike, there or below, keeps its bounds from now on.
        open.retain(|&node| {
            let mut onward = striker.left(node).map(|cell| game.branches(node)[cell].to);
            let has_choice = !game.seats(node).is_empty() && striker.left(node).nth(1).is_some();
            is_open[node.index()] = has_choice || onward.any(|next| is_open[next.index()]);
            is_open[node.index()]
        });
        let struck: Vec<usize> = open.iter().flat_map(|&node| striker.beaten(node)).collect();
        if struck.is_empty() {
            return Depth::Unsettled;
        }
        struck.into_iter().for_each(|branch| striker.is_left[branch] = false);
    }
    Depth::OutOfReach
}

/// The first nodes at which a player has a choice.
fn openings(game: &Game) -> Vec<NodeId> {
    let (mut found, mut seen, mut waiting) = (Vec::new(), FxHashSet::default(), vec![game.root()]);
    while let Some(node) = waiting.pop() {
        if game.seats(node).iter().any(|seat| seat.actions > 1) {
            found.push(node);
            continue;
        }
        let is_possible = |&(cell, _): &(usize, _)| game.probabilities(node).get(cell).is_none_or(|p| !p.is_zero());
        let onward = game.branches(node).iter().enumerate().filter(is_possible).map(|(_, branch)| branch.to);
        waiting.extend(onward.filter(|&next| seen.insert(next)));
    }
    found
}

impl Striker<'_> {
    fn first_branch(&self, node: NodeId) -> usize {
        self.game.nodes[node.index()].branches.start as usize
    }

    fn left(&self, node: NodeId) -> impl Iterator<Item = usize> {
        (0..self.game.branches(node).len()).filter(move |cell| self.is_left[self.first_branch(node) + cell])
    }

    /// The least and the most that a branch can bring a player.
    fn through(&self, node: NodeId, cell: usize, player: Player) -> [Number; 2] {
        let (game, branch) = (self.game, &self.game.branches(node)[cell]);
        let below = &self.bounds[branch.to.index() * game.players.len() + player.index()];
        below.each_ref().map(|score| game.score_through(branch, player, score))
    }

    /// Brings a node's bounds up to date, and gives the steps that it took.
    fn bound(&mut self, node: NodeId) -> usize {
        let game = self.game;
        // At a stage, striking out sets each action against every other.
        let seats = game.seats(node).into_iter().filter(|seat| seat.actions < game.branches(node).len());
        let mut steps: usize = seats.map(|seat| seat.actions * (seat.actions / 8)).sum();
        for player in game.each_player() {
            let cells = self.left(node).map(|cell| self.through(node, cell, player));
            let bounds = match game.probabilities(node) {
                [] => cells.reduce(|[a, b], [least, most]| [a.min(least), b.max(most)]),
                chances => {
                    let shares = cells.zip(chances).map(|(ends, chance)| ends.map(|end| &end * chance));
                    shares.reduce(|[a, b], [least, most]| [&a + &least, &b + &most])
                }
            };
            let bounds = bounds.expect("the action with the best worst case is never struck out");
            // A fraction takes some thirty times as long as a whole number.
            let bits = bounds[0].heap_bits() + bounds[1].heap_bits();
            steps += game.branches(node).len() * if bits == 0 { 1 } else { 30 + bits / 8 };
            self.bounds[node.index() * game.players.len() + player.index()] = bounds;
        }
        steps
    }

    /// The branches that a round strikes out at a node.
    fn beaten(&self, node: NodeId) -> Vec<usize> {
        let (cells, first) = (self.game.branches(node).len(), self.first_branch(node));
        let of_seat = |seat: Seat| -> Vec<usize> {
            let ends = |cell| self.through(node, cell, seat.player);
            if seat.actions == cells {
                let sure = self.left(node).map(|cell| ends(cell)[0].clone()).max();
                return self.left(node).filter(|&cell| Some(&ends(cell)[1]) < sure.as_ref()).collect();
            }
            // Each action's cells, in the same order of what the others do.
            let mut rows = vec![Vec::new(); seat.actions];
            self.left(node).for_each(|cell| rows[seat.action(cell)].push(ends(cell)));
            let beats =
                |a: &Vec<[Number; 2]>, b: &Vec<[Number; 2]>| !a.is_empty() && a.iter().zip(b).all(|(a, b)| a[0] > b[1]);
            let is_beaten: Vec<bool> = rows.iter().map(|row| rows.iter().any(|other| beats(other, row))).collect();
            self.left(node).filter(|&cell| is_beaten[seat.action(cell)]).collect()
        };
        self.game.seats(node).into_iter().flat_map(of_seat).map(|cell| first + cell).collect()
    }
}
