//! Forward induction, as iterated conditional dominance (Shimoji and Watson, 1998).
//!
//! Each round strikes out every plan that is strictly dominated at some decision that it allows, among the plans
//! left that allow it too. So a player who sees a surprising move looks for a rational reason for it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::plans::{Plan, is_dominated, worth};
use crate::error::{Error, Result};
use crate::game::{Game, NodeId, Player, Value};
use crate::limits::Budget;
use crate::number::Number;
use crate::prose::thousands;
use crate::solve::choose::Choice;
use crate::solve::fold::Fold;
use crate::solve::{Options, Ties};

/// With shared subgames copied out.
const NODES: usize = 1000;
const PLANS: usize = 4096;
const STEPS: usize = 20_000_000;

pub struct Forward {
    pub rounds: Vec<Vec<Struck>>,
    /// For each player, the plans that are left.
    pub left: Vec<Vec<Plan>>,
    /// Every value that those give, in rising order.
    pub values: Vec<Value>,
}

pub struct Struck {
    pub player: Player,
    pub plan: Plan,
    /// The first decision at which it is dominated.
    pub node: NodeId,
}

/// The game as a tree, in which a node is known by the moves that led to it.
pub fn tree(game: &Game) -> Result<&Game> {
    game.require_whole_tree("forward induction")?;
    if game.is_pairwise() {
        return Err(Error::unsupported("forward induction needs payoffs or rankings, not pairwise preferences"));
    }
    if game.unfolded_size() > NODES { Err(too_large(NODES, "nodes")) } else { Ok(game.unfolded()) }
}

fn too_large(limit: usize, what: &str) -> Error {
    Error::limit(format!("forward induction is for small games, of up to {} {what}", thousands(limit)))
}

/// Of the plans that are left, the reported ones keep closest to `backward`, and then to the rule for ties.
pub fn solve<'g>(tree: &'g Game, options: &Options, backward: Option<&Fold>) -> Result<(Fold<'g>, Forward)> {
    let left = tree.each_player().map(|player| Plan::all(tree, player, PLANS)).collect::<Option<_>>();
    let left = left.ok_or_else(|| too_large(PLANS, "plans for a player"))?;
    let mut forward = Forward { rounds: Vec::new(), left, values: Vec::new() };
    forward.run(tree, &mut Budget::new(STEPS)).ok_or_else(|| too_large(STEPS, "steps of work"))?;
    let mut fold = Fold::blank(tree, options)?;
    for player in tree.each_player() {
        let own: Vec<_> = tree.decisions().filter(|(_, seat)| seat.player == player).collect();
        let struck = forward.rounds.iter().enumerate().flat_map(|(round, all)| all.iter().map(move |it| (round, it)));
        let struck = struck.filter(|(_, it)| it.player == player).map(|(round, it)| (round, &it.plan));
        let mut plans: Vec<_> =
            forward.left[player.index()].iter().map(|plan| (usize::MAX, plan)).chain(struck).collect();
        if options.ties == Ties::Last {
            plans.reverse();
        }
        plans.sort_by_cached_key(|&(round, plan)| {
            let differs = |fold: &Fold| {
                own.iter()
                    .filter(|(node, seat)| {
                        plan.action(*node).is_some_and(|action| action != seat.action(fold.pick(*node)))
                    })
                    .count()
            };
            (Reverse(round), backward.map(differs))
        });
        // Where the player's own plan keeps play away, the plan that lasted longest says what the others expect.
        for &(node, seat) in &own {
            let mut actions = plans.iter().filter_map(|&(round, plan)| Some((round, plan.action(node)?)));
            let (round, action) = actions.next().expect("some plan leads to each node");
            let is_tied = actions.any(|other| other.0 == round && other.1 != action);
            fold.adopt(node, Choice::pure(fold.pick(node) + action * seat.stride, is_tied || fold.is_tied(node)));
        }
    }
    fold.revalue()?;
    Ok((fold, forward))
}

/// Calls `visit` with each way to take one plan from each list.
fn each_profile<'p>(lists: &[Vec<&'p Plan>], mut visit: impl FnMut(&mut [&'p Plan]) -> Option<()>) -> Option<()> {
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

impl Forward {
    fn run(&mut self, tree: &Game, budget: &mut Budget) -> Option<()> {
        loop {
            // The first decision at which each plan is dominated, by player and index.
            let mut dominated = BTreeMap::new();
            for (node, seat) in tree.decisions() {
                for index in self.dominated_at(tree, node, seat.player, budget)? {
                    dominated.entry((seat.player.index(), index)).or_insert(node);
                }
            }
            if dominated.is_empty() {
                break;
            }
            let strike = |((player, index), node): ((usize, usize), NodeId)| Struck {
                player: Player(player as u32),
                plan: self.left[player].remove(index),
                node,
            };
            let mut round: Vec<Struck> = dominated.into_iter().rev().map(strike).collect();
            round.reverse();
            self.rounds.push(round);
        }
        let mut values = BTreeSet::new();
        each_profile(&self.allowing(tree.root()), |profile| {
            values.insert(tree.through(&tree.entry, &worth(tree, tree.root(), profile, budget)?));
            Some(())
        })?;
        self.values = values.into_iter().collect();
        Some(())
    }

    /// For each player, the plans left that let play come to a node.
    fn allowing(&self, node: NodeId) -> Vec<Vec<&Plan>> {
        self.left.iter().map(|plans| plans.iter().filter(|plan| plan.action(node).is_some()).collect()).collect()
    }

    /// The indexes of the player's plans that are dominated, given that play has come to `node`.
    fn dominated_at(&self, tree: &Game, node: NodeId, player: Player, budget: &mut Budget) -> Option<Vec<usize>> {
        let mut lists = self.allowing(node);
        if lists.iter().any(Vec::is_empty) {
            return Some(Vec::new());
        }
        let own = std::mem::take(&mut lists[player.index()]);
        lists[player.index()].push(own[0]);
        let mut columns = BTreeSet::new();
        each_profile(&lists, |profile| {
            let score = |&plan| {
                profile[player.index()] = plan;
                Some(tree.score(player, &worth(tree, node, profile, budget)?))
            };
            columns.insert(own.iter().map(score).collect::<Option<Vec<Number>>>()?);
            Some(())
        })?;
        let indexes = self.left[player.index()].iter().enumerate().filter(|(_, plan)| plan.action(node).is_some());
        let mut rows: BTreeMap<Vec<Number>, Vec<usize>> = BTreeMap::new();
        for (row, (index, _)) in indexes.enumerate() {
            rows.entry(columns.iter().map(|column| column[row].clone()).collect()).or_default().push(index);
        }
        let (all, mut dominated) = (rows.keys().collect::<Vec<_>>(), Vec::new());
        for (row, indexes) in &rows {
            if is_dominated(row, &all, tree.rankings.is_none(), budget)? {
                dominated.extend(indexes);
            }
        }
        Some(dominated)
    }
}
