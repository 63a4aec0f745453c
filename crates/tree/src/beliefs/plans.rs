//! The plans of a small tree, and whether one is dominated. A plan is a strategy without the decisions that its own
//! earlier moves rule out.

use crate::game::{Game, Kind, NodeId, Player, Value};
use crate::limits::Budget;
use crate::number::Number;
use crate::solve::fold::average;
use crate::solve::mixed::Bimatrix;

/// For each node of the tree, the player's action: 0 where they have no move, and `None` where the plan keeps play away.
#[derive(Clone)]
pub struct Plan(Vec<Option<u16>>);

impl Plan {
    pub fn action(&self, node: NodeId) -> Option<usize> {
        self.0[node.index()].map(usize::from)
    }

    /// All of a player's plans, in the order of their actions; `None` if there are more than `most`.
    pub fn all(tree: &Game, player: Player, most: usize) -> Option<Vec<Self>> {
        let mut plans = vec![Self(vec![None; tree.nodes.len()])];
        plans[0].0[tree.root().index()] = Some(0);
        for &node in &tree.order {
            let seat = tree.seat(node, player);
            for plan in std::mem::take(&mut plans) {
                if plan.action(node).is_none() {
                    plans.push(plan);
                    continue;
                }
                for (action, mut plan) in std::iter::repeat_n(plan, seat.actions).enumerate() {
                    plan.0[node.index()] = Some(action as u16);
                    let onward =
                        tree.branches(node).iter().enumerate().filter(|&(cell, _)| seat.action(cell) == action);
                    onward.for_each(|(_, branch)| plan.0[branch.to.index()] = Some(0));
                    plans.push(plan);
                }
                if plans.len() > most {
                    return None;
                }
            }
        }
        Some(plans)
    }
}

/// The branch that a plan for each player takes at a node that they all allow.
fn cell(tree: &Game, node: NodeId, profile: &[&Plan]) -> usize {
    tree.seats(node).iter().map(|seat| profile[seat.player.index()].action(node).unwrap_or(0) * seat.stride).sum()
}

/// What a node is worth under a plan for each player; `None` if the budget runs out.
pub fn worth(tree: &Game, node: NodeId, profile: &[&Plan], budget: &mut Budget) -> Option<Value> {
    budget.spend(1)?;
    let mut through = |branch| Some(tree.through(branch, &worth(tree, branch.to, profile, budget)?));
    match tree.kind(node) {
        Kind::Leaf => Some(tree.zero()),
        Kind::Chance(_) => {
            let draws: Vec<Value> = tree.branches(node).iter().map(through).collect::<Option<_>>()?;
            budget.spend(10 * draws.len())?;
            average(tree, &draws, tree.probabilities(node)).ok()
        }
        _ => through(&tree.branches(node)[cell(tree, node, profile)]),
    }
}

/// Whether another row, or if `can_mix` a mixture of rows, pays more than `own` in every column.
pub fn is_dominated(own: &[Number], rows: &[&Vec<Number>], can_mix: bool, budget: &mut Budget) -> Option<bool> {
    budget.spend(rows.len() * own.len() / 8)?;
    if rows.iter().any(|row| row.iter().zip(own).all(|(theirs, own)| theirs > own)) {
        return Some(true);
    }
    if !can_mix || (0..own.len()).any(|column| rows.iter().all(|row| row[column] <= own[column])) {
        return Some(false);
    }
    // The best mixture is that of the zero-sum game for the margin over `own`.
    budget.spend(rows.len() * own.len() * (rows.len() + own.len()) * 4)?;
    let margin = |row: usize, column: usize| &rows[row][column] - &own[column];
    let game = Bimatrix::new(rows.len(), own.len(), |row, column| [margin(row, column), -&margin(row, column)]);
    let [mixture, _] = game.equilibrium();
    let expected = |column| mixture.iter().enumerate().map(|(row, p)| p * &margin(row, column)).sum::<Number>();
    Some((0..own.len()).all(|column| expected(column) > Number::ZERO))
}
