//! The plans of a small tree. A plan is a strategy without the decisions that its own earlier moves rule out.

use crate::error::{Error, Result};
use crate::game::{Game, Kind, NodeId, Player, Seat, Value};
use crate::limits::Budget;
use crate::prose::{joined, thousands};
use crate::solve::fold::average;

/// With shared subgames copied out.
const NODES: usize = 1000;
const PLANS: usize = 4096;

pub fn too_large(what: &str, limit: usize, noun: &str) -> Error {
    Error::limit(format!("{what} is for small games, of up to {} {noun}", thousands(limit)))
}

/// The game as a tree, in which a node is known by the moves that led to it, and each player's plans in it.
pub fn tree_and_plans<'g>(game: &'g Game, what: &str) -> Result<(&'g Game, Vec<Vec<Plan>>)> {
    game.require_whole_tree(what)?;
    if game.is_pairwise() {
        return Err(Error::unsupported(format!("{what} needs payoffs or rankings, not pairwise preferences")));
    }
    if game.unfolded_size() > NODES {
        return Err(too_large(what, NODES, "nodes"));
    }
    let tree = game.unfolded();
    let plans = |player| {
        let refusal =
            || too_large(what, PLANS, &format!("plans for a player, and {} has more", tree.say_player(player)));
        Plan::all(tree, player).ok_or_else(refusal)
    };
    Ok((tree, tree.each_player().map(plans).collect::<Result<_>>()?))
}

/// For each node of the tree, the player's action: 0 where they have no move, and `None` where the plan keeps play away.
#[derive(Clone)]
pub struct Plan(Vec<Option<u16>>);

impl Plan {
    pub fn action(&self, node: NodeId) -> Option<usize> {
        self.0[node.index()].map(usize::from)
    }

    /// The plan's action at each of its player's decisions, in the order of the tree and once for an information set.
    pub fn moves(&self, tree: &Game, player: Player) -> impl Iterator<Item = (NodeId, Seat, usize)> {
        let own =
            tree.decisions().filter(move |&(node, seat)| seat.player == player && tree.first_of_set(node) == node);
        own.filter_map(|(node, seat)| Some((node, seat, self.action(node)?)))
    }

    pub fn name(&self, tree: &Game, player: Player) -> String {
        joined(self.moves(tree, player).map(|(node, seat, action)| tree.say_action(node, seat, action)), ", ")
    }

    /// All of a player's plans, in the order of their actions; `None` if there are too many.
    fn all(tree: &Game, player: Player) -> Option<Vec<Self>> {
        let mut plans = vec![Self(vec![None; tree.nodes.len()])];
        plans[0].0[tree.root().index()] = Some(0);
        for &node in &tree.order {
            let seat = tree.seat(node, player);
            for plan in std::mem::take(&mut plans) {
                if plan.action(node).is_none() {
                    plans.push(plan);
                    continue;
                }
                let first = tree.set(node).filter(|set| set.player == player).map_or(node, |set| set.nodes[0]);
                let chosen = plan.action(first).filter(|_| first != node);
                let actions = chosen.map_or(0..seat.actions, |action| action..action + 1);
                for (action, mut plan) in actions.clone().zip(std::iter::repeat_n(plan, actions.len())) {
                    plan.0[node.index()] = Some(action as u16);
                    let onward =
                        tree.branches(node).iter().enumerate().filter(|&(cell, _)| seat.action(cell) == action);
                    onward.for_each(|(_, branch)| plan.0[branch.to.index()] = Some(0));
                    plans.push(plan);
                }
                if plans.len() > PLANS {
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

/// Calls `visit` with each way to take one plan from each list, the first list varying fastest.
pub fn each_profile<'p>(lists: &[Vec<&'p Plan>], mut visit: impl FnMut(&mut [&'p Plan]) -> Option<()>) -> Option<()> {
    let count = lists.iter().map(Vec::len).fold(1, usize::saturating_mul);
    (0..count).try_for_each(|mut code| {
        let take = |list: &Vec<&'p Plan>| {
            let plan = list[code % list.len()];
            code /= list.len();
            plan
        };
        visit(&mut lists.iter().map(take).collect::<Vec<_>>())
    })
}
