//! A small game as a table: a strategy is a plan for every decision of one player.

use super::require_equilibrium;
use crate::error::{Error, Result};
use crate::game::{Game, Kind, NodeId, Seat, Value};
use crate::limits;
use crate::prose::thousands;
use crate::solution::{Reasoning, Solution};
use crate::solve::fold::average;

/// With shared subgames copied out, since a plan may treat each copy differently.
const NODES: usize = 2000;

pub struct NormalForm {
    /// For each player, the decisions that a strategy settles.
    pub decisions: Vec<Vec<Decision>>,
    /// For each player, a seat whose actions are the player's strategies.
    pub seats: Vec<Seat>,
    pub cells: Vec<Cell>,
}

pub struct Decision {
    pub node: NodeId,
    pub seat: Seat,
    /// The branches from the root to this copy of the node.
    pub route: Vec<(NodeId, usize)>,
    /// Reads this decision's action out of a strategy.
    pub digit: Seat,
}

pub struct Cell {
    pub value: Value,
    pub is_nash: bool,
    pub is_perfect: bool,
}

/// A node of the unfolded tree.
struct Unfolded {
    node: NodeId,
    parent: Option<(usize, usize)>,
    children: Vec<usize>,
    /// For each seat, its index among its player's decisions.
    decisions: Vec<usize>,
}

impl NormalForm {
    pub fn new(solution: &Solution) -> Result<Self> {
        let game = solution.fold.game;
        match solution.reasoning {
            Reasoning::Inference(_) | Reasoning::Unsolved => game.require_whole_tree("the normal form")?,
            _ => require_equilibrium(solution, "the normal form")?,
        }
        let too_large = |limit, what| {
            Error::limit(format!("the normal form is for small games, of up to {} {what}", thousands(limit)))
        };
        if game.unfolded_size() > NODES {
            return Err(too_large(NODES, "nodes"));
        }
        let (copies, mut decisions) = unfold(game);
        let size = decisions.iter().flatten().map(|decision| decision.seat.actions).fold(1, usize::saturating_mul);
        if size > limits::NORMAL_FORM_CELLS {
            return Err(too_large(limits::NORMAL_FORM_CELLS, "cells"));
        }
        for own in &mut decisions {
            let digits = Seat::arrange(own.iter().map(|decision| (decision.seat.player, decision.seat.actions)));
            own.iter_mut().zip(digits).for_each(|(decision, digit)| decision.digit = digit);
        }
        let strategies = decisions.iter().map(|own| own.iter().map(|decision| decision.seat.actions).product());
        let mut form = Self { seats: Seat::arrange(game.each_player().zip(strategies)), decisions, cells: Vec::new() };
        // Where every move is seen, a profile is subgame perfect if no change of one action pays.
        let starts = if game.has_hidden_moves() { subgames(game, &copies) } else { Vec::new() };
        let mut in_subgames: Vec<Vec<Value>> = Vec::new();
        for cell in 0..size {
            let (values, is_perfect) = form.play(game, &copies, cell)?;
            form.cells.push(Cell { value: game.through(&game.entry, &values[0]), is_nash: false, is_perfect });
            in_subgames.push(starts.iter().map(|&start| values[start].clone()).collect());
        }
        for cell in 0..size {
            form.cells[cell].is_nash = form.is_stable(game, cell, |cell| &form.cells[cell].value);
            if game.has_hidden_moves() {
                form.cells[cell].is_perfect =
                    (0..starts.len()).all(|start| form.is_stable(game, cell, |cell| &in_subgames[cell][start]));
            }
        }
        Ok(form)
    }

    /// Whether no player has a strategy that brings a better `value`.
    fn is_stable<'v>(&self, game: &Game, cell: usize, value: impl Fn(usize) -> &'v Value) -> bool {
        !self.seats.iter().any(|seat| seat.line(cell).any(|other| game.prefers(seat.player, value(other), value(cell))))
    }

    /// What each copy is worth, and whether no one gains by changing one action at one decision.
    fn play(&self, game: &Game, copies: &[Unfolded], cell: usize) -> Result<(Vec<Value>, bool)> {
        let (mut values, mut is_perfect) = (vec![game.zero(); copies.len()], true);
        for (index, copy) in copies.iter().enumerate().rev().filter(|(_, copy)| !copy.children.is_empty()) {
            let below = game.branches(copy.node).iter().zip(&copy.children);
            let options: Vec<Value> = below.map(|(branch, &child)| game.through(branch, &values[child])).collect();
            if let Kind::Chance(_) = game.kind(copy.node) {
                values[index] = average(game, &options, game.probabilities(copy.node))?;
                continue;
            }
            let seats = game.seats(copy.node);
            let action = |seat: &Seat| {
                let strategy = self.seats[seat.player.index()].action(cell);
                self.decisions[seat.player.index()][copy.decisions[seat.position]].digit.action(strategy)
            };
            let pick: usize = seats.iter().map(|seat| action(seat) * seat.stride).sum();
            let is_tempted =
                |seat: &Seat| seat.line(pick).any(|other| game.prefers(seat.player, &options[other], &options[pick]));
            is_perfect &= !seats.iter().any(is_tempted);
            values[index] = options[pick].clone();
        }
        Ok((values, is_perfect))
    }
}

/// The tree in preorder, and each player's decisions in it.
fn unfold(game: &Game) -> (Vec<Unfolded>, Vec<Vec<Decision>>) {
    let mut copies: Vec<Unfolded> = Vec::new();
    let mut decisions: Vec<Vec<Decision>> = game.each_player().map(|_| Vec::new()).collect();
    let mut waiting: Vec<(NodeId, Option<(usize, usize)>)> = vec![(game.root(), None)];
    while let Some((node, parent)) = waiting.pop() {
        let index = copies.len();
        if let Some((above, _)) = parent {
            copies[above].children.push(index);
        }
        let ways = std::iter::successors(parent, |&(above, _)| copies[above].parent);
        let mut route: Vec<_> = ways.map(|(above, cell)| (copies[above].node, cell)).collect();
        route.reverse();
        let register = |seat: Seat| {
            let own = &mut decisions[seat.player.index()];
            if let Some(known) = game.set(node).and_then(|set| own.iter().position(|it| it.node == set.nodes[0])) {
                return known;
            }
            own.push(Decision { node, seat, route: route.clone(), digit: seat });
            own.len() - 1
        };
        copies.push(Unfolded {
            node,
            parent,
            children: Vec::new(),
            decisions: game.seats(node).into_iter().map(register).collect(),
        });
        waiting.extend(
            game.branches(node).iter().enumerate().rev().map(|(cell, branch)| (branch.to, Some((index, cell)))),
        );
    }
    (copies, decisions)
}

/// Where the smallest subgame round each choice starts. A subgame cuts no information set.
fn subgames(tree: &Game, copies: &[Unfolded]) -> Vec<usize> {
    let mut ends: Vec<usize> = (1..=copies.len()).collect();
    for (index, copy) in copies.iter().enumerate().rev() {
        ends[index] = copy.children.last().map_or(index + 1, |&last| ends[last]);
    }
    let index_of = |node: &NodeId| copies.iter().position(|copy| copy.node == *node).unwrap_or(0);
    let sets: Vec<Vec<usize>> = tree.hidden.sets.iter().map(|set| set.nodes.iter().map(index_of).collect()).collect();
    let is_start = |&start: &usize| {
        let is_inside = |member: &usize| (start..ends[start]).contains(member);
        sets.iter().all(|set| set.iter().all(is_inside) || !set.iter().any(is_inside))
    };
    let is_choice = |copy: &Unfolded| !copy.decisions.is_empty() && copy.children.len() > 1;
    let is_first = |copy: &Unfolded| tree.first_of_set(copy.node) == copy.node;
    let choices = (0..copies.len()).filter(|&index| is_choice(&copies[index]) && is_first(&copies[index]));
    let above = |index: usize| std::iter::successors(Some(index), |&index| Some(copies[index].parent?.0));
    choices.filter_map(|index| above(index).find(is_start)).collect()
}
