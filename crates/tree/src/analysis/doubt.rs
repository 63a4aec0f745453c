//! Best replies after a move that backward induction rules out.
//!
//! The others then give some probability, the doubt, to its player being odd: sure to go on making moves that are
//! ruled out, evenly if there are several. Otherwise the move was a slip, and the equilibrium resumes. The player's
//! next real choice shows which it is, so each plan of an observer is worth a straight line in the doubt, and the
//! best reply changes exactly where the lines cross.

use rustc_hash::FxHashSet;

use super::envelope::{Line, pruned, sums, upper};
use super::{Move, require_equilibrium};
use crate::error::{Error, Result};
use crate::game::{Kind, NodeId, Player, Seat};
use crate::limits::Budget;
use crate::number::Number;
use crate::solution::Solution;
use crate::solve::fold::Fold;
use crate::solve::reply::{Lottery, best_reply, prospects, ruled_out};

const STEPS: usize = 2_000_000;

/// An observer's first decision after a move that is ruled out.
pub struct Reply {
    pub after: Move,
    /// The decision, with its action in the equilibrium.
    pub usual: Move,
    /// The other actions that become best as the doubt grows, each with the doubt above which it is best.
    pub changes: Vec<(Number, usize)>,
}

impl Reply {
    pub fn action(&self, doubt: &Number) -> usize {
        self.changes.iter().rfind(|(above, _)| above < doubt).map_or(self.usual.action, |&(_, action)| action)
    }
}

/// Those after a move on the path of play come first.
pub fn replies(solution: &Solution) -> Result<Vec<Reply>> {
    let (fold, game) = (&solution.fold, solution.fold.game);
    require_equilibrium(solution, "doubt")?;
    game.require_finite_payoffs("doubt")?;
    if solution.regret().is_some() {
        return Err(Error::input("doubt needs an equilibrium, and cautious play is not one in this game"));
    }
    let (mut replies, mut budget) = (Vec::new(), Budget::new(STEPS));
    for (suspect, observer) in game.each_player().flat_map(|a| game.each_player().map(move |b| (a, b))) {
        if suspect != observer {
            spend(&mut budget, game.branches.len())?;
            Observer::new(fold, suspect, observer, &mut budget)?.gather(&mut replies, &mut budget)?;
        }
    }
    let mut places = vec![0; game.nodes.len()];
    game.order.iter().enumerate().for_each(|(place, node)| places[node.index()] = place);
    replies.sort_by_key(|Reply { after, .. }| (!solution.play.is_reached(after.node), places[after.node.index()]));
    Ok(replies)
}

fn spend(budget: &mut Budget, steps: usize) -> Result<()> {
    budget.spend(steps).ok_or_else(|| Error::limit("weighing the doubt passes the limit on work; try a smaller game"))
}

/// What one player makes of another who may be odd.
struct Observer<'f> {
    fold: &'f Fold<'f>,
    suspect: Player,
    player: Player,
    /// For each node, the suspect's actions there that are ruled out.
    ruled_out: Vec<Vec<usize>>,
    /// For each node, the changes of best reply there.
    changes: Vec<Vec<(Number, usize)>>,
}

impl<'f> Observer<'f> {
    fn new(fold: &'f Fold<'f>, suspect: Player, player: Player, budget: &mut Budget) -> Result<Self> {
        let (game, nodes) = (fold.game, fold.game.nodes.len());
        let mut odd_actions = vec![Vec::new(); nodes];
        for (node, seat) in game.decisions().filter(|(_, seat)| seat.player == suspect) {
            odd_actions[node.index()] = ruled_out(fold, node, seat);
        }
        let if_odd = |node: NodeId, seat: Seat| -> Lottery {
            let odd = &odd_actions[node.index()];
            if seat.player != suspect || odd.is_empty() {
                return fold.lottery(node, seat);
            }
            let mut lottery = vec![Number::ZERO; seat.actions];
            odd.iter().for_each(|&action| lottery[action] = Number::fraction(1, odd.len() as i64));
            lottery
        };
        let against_odd = best_reply(game, player, fold.ties, if_odd, |_, _| {})?;
        let (mut plans, mut changes) = (vec![vec![Line([Number::ZERO; 2])]; nodes], vec![Vec::new(); nodes]);
        for &node in game.order.iter().rev().filter(|&&node| game.kind(node) != Kind::Leaf) {
            let branches = game.branches(node);
            let share = |(cell, chance): &(usize, Number), below: &Number| {
                chance * &game.score_through(&branches[*cell], player, below)
            };
            let usual = prospects(game, node, player, |node, seat| fold.lottery(node, seat));
            let (mut lines, mut actions) = (Vec::new(), Vec::new());
            for (action, (usual, odd)) in usual.iter().zip(prospects(game, node, player, if_odd)).enumerate() {
                let mut own = vec![Line([Number::ZERO; 2])];
                if odd_actions[node.index()].is_empty() {
                    for way in usual {
                        let below = plans[branches[way.0].to.index()].iter();
                        let below: Vec<Line> =
                            below.map(|line| Line(line.0.each_ref().map(|end| share(way, end)))).collect();
                        spend(budget, own.len() * below.len() * (own.len() + below.len()) / 2)?;
                        own = sums(&own, &below);
                    }
                } else {
                    // The suspect's move here shows what they are.
                    let sane = usual.iter().map(|way| share(way, &fold.value(branches[way.0].to)[player.index()]));
                    let odd = odd.iter().map(|way| share(way, &against_odd.get(branches[way.0].to)[player.index()]));
                    own = vec![Line([sane.sum(), odd.sum()])];
                }
                actions.extend(own.iter().map(|_| action));
                lines.extend(own);
            }
            changes[node.index()] = Self::changes(&lines, &actions, game.seat(node, player).action(fold.pick(node)));
            plans[node.index()] = pruned(&lines);
        }
        Ok(Self { fold, suspect, player, ruled_out: odd_actions, changes })
    }

    /// Where the best of `lines`, each a plan that starts with one of `actions`, starts with another action.
    fn changes(lines: &[Line], actions: &[usize], usual: usize) -> Vec<(Number, usize)> {
        let (mut changes, mut before) = (Vec::new(), usual);
        for (top, above) in upper(lines) {
            if !lines.iter().zip(actions).any(|(line, &action)| action == before && *line == lines[top]) {
                before = actions[top];
                changes.push((above, before));
            }
        }
        changes
    }

    /// Follows the equilibrium from each move that is ruled out, until the observer or the suspect has a choice.
    fn gather(&self, replies: &mut Vec<Reply>, budget: &mut Budget) -> Result<()> {
        let (fold, game) = (self.fold, self.fold.game);
        for (start, mover) in game.decisions().filter(|(_, seat)| seat.player == self.suspect) {
            let ways = prospects(game, start, self.suspect, |node, seat| fold.lottery(node, seat));
            for &action in &self.ruled_out[start.index()] {
                let mut waiting: Vec<NodeId> =
                    ways[action].iter().map(|(cell, _)| game.branches(start)[*cell].to).collect();
                let mut seen = FxHashSet::default();
                while let Some(node) = waiting.pop() {
                    spend(budget, 1 + game.branches(node).len())?;
                    let seat = game.seat(node, self.player);
                    if !seen.insert(node) {
                        continue;
                    } else if seat.actions > 1 {
                        let (after, usual) = (
                            Move { node: start, seat: mover, action },
                            Move { node, seat, action: seat.action(fold.pick(node)) },
                        );
                        replies.push(Reply { after, usual, changes: self.changes[node.index()].clone() });
                    } else if self.ruled_out[node.index()].is_empty() {
                        let onward = game.branches(node).iter().zip(fold.weights(node)).rev();
                        waiting.extend(onward.filter(|(_, weight)| !weight.is_zero()).map(|(branch, _)| branch.to));
                    }
                }
            }
        }
        Ok(())
    }
}
