//! Where a game leads back to itself, and whether it may do so for ever at no cost.

use std::ops::Range;

use super::{Game, Kind, NodeId, Player};
use crate::error::{Error, Result};
use crate::number::Number;

/// For each node, the branches into it.
type Entrances = Vec<Vec<(NodeId, usize)>>;

impl Game {
    pub(crate) fn has_loops(&self) -> bool {
        !self.loops.is_empty()
    }

    /// Refuses an outline for `what`, which weighs the actions that it leaves out.
    pub(crate) fn require_every_action(&self, what: &str) -> Result<()> {
        match self.is_outline {
            true => Err(Error::unsupported(format!("{what} needs every offer, so it needs a pie of whole slices"))),
            false => Ok(()),
        }
    }

    /// Refuses a game with loops, or an outline, for `what`, which works back from all the last moves.
    pub(crate) fn require_whole_tree(&self, what: &str) -> Result<()> {
        match self.has_loops() {
            true => Err(Error::unsupported(format!("{what} needs a game with a last move, and this one has a loop"))),
            false => self.require_every_action(what),
        }
    }

    /// Refuses a game that `what` cannot weigh, as it works back from the last moves and takes averages.
    pub(crate) fn require_finite_payoffs(&self, what: &str) -> Result<()> {
        self.require_whole_tree(what)?;
        match self.rankings {
            Some(_) => Err(Error::unsupported(format!(
                "{what} needs payoffs, and this game has only rankings; ranks cannot be averaged"
            ))),
            None => Ok(()),
        }
    }

    /// The nodes that `onward` leads to from the root, each before those that follow it unless they lead back to it,
    /// and whether any does.
    pub(crate) fn walk<I: DoubleEndedIterator<Item = NodeId>>(
        &self,
        onward: impl Fn(NodeId) -> I,
    ) -> (Vec<NodeId>, bool) {
        #[derive(Clone, Copy)]
        enum Visit {
            NotYet,
            Open,
            Done,
        }
        let mut visits = vec![Visit::NotYet; self.nodes.len()];
        let (mut order, mut has_loops) = (Vec::with_capacity(self.nodes.len()), false);
        // Postorder with the last branch first is preorder backwards.
        let mut stack = vec![(self.root(), onward(self.root()))];
        visits[self.root().index()] = Visit::Open;
        while let Some((node, rest)) = stack.last_mut() {
            match rest.next_back().map(|next| (next, visits[next.index()])) {
                Some((next, Visit::NotYet)) => {
                    visits[next.index()] = Visit::Open;
                    stack.push((next, onward(next)));
                }
                Some((_, Visit::Open)) => has_loops = true,
                Some((_, Visit::Done)) => {}
                None => {
                    visits[node.index()] = Visit::Done;
                    order.push(*node);
                    stack.pop();
                }
            }
        }
        order.reverse();
        (order, has_loops)
    }

    /// Brings the nodes of each loop together in `order`, which must come from [`Self::walk`] (Kosaraju's method).
    /// Fails with a node that play can keep coming back to, with no chance of an end and no discount.
    pub(crate) fn find_loops(&mut self) -> std::result::Result<(), NodeId> {
        let mut entrances: Entrances = vec![Vec::new(); self.nodes.len()];
        for &node in &self.order {
            for (cell, branch) in self.branches(node).iter().enumerate() {
                entrances[branch.to.index()].push((node, cell));
            }
        }
        let mut parts = vec![usize::MAX; self.nodes.len()];
        for (part, &first) in self.order.iter().enumerate() {
            let mut waiting = vec![first];
            while let Some(node) = waiting.pop() {
                if parts[node.index()] == usize::MAX {
                    parts[node.index()] = part;
                    waiting.extend(entrances[node.index()].iter().map(|&(from, _)| from));
                }
            }
        }
        self.order.sort_by_key(|node| parts[node.index()]);
        let (mut loops, mut start): (Vec<Range<usize>>, _) = (Vec::new(), 0);
        for part in self.order.chunk_by(|a, b| parts[a.index()] == parts[b.index()]) {
            if part.len() > 1 || self.branches(part[0]).iter().any(|branch| branch.to == part[0]) {
                loops.push(start..start + part.len());
            }
            start += part.len();
        }
        self.loops = loops;
        let players = self.each_player().take(if self.makeup().is_discounted { usize::MAX } else { 1 });
        players.filter_map(|player| self.trap(player, &parts, &entrances)).next().map_or(Ok(()), Err)
    }

    /// Strikes out each node from which play must leave its loop or be discounted for `player`, and gives one that is left.
    fn trap(&self, player: Player, parts: &[usize], entrances: &Entrances) -> Option<NodeId> {
        let is_possible = |node, cell: usize| self.probabilities(node).get(cell).is_none_or(|p| !p.is_zero());
        let stays = |node: NodeId, cell: usize| {
            let branch = self.branches(node)[cell];
            parts[branch.to.index()] == parts[node.index()]
                && self.discount(branch.gain).is_none_or(|factors| factors[player.index()] == Number::ONE)
        };
        // How many more of its ways to stay each node can lose before it is struck out.
        let mut ways = vec![0; self.nodes.len()];
        for &node in &self.order {
            let mut cells = (0..self.branches(node).len()).filter(|&cell| is_possible(node, cell));
            ways[node.index()] = match self.kind(node) {
                Kind::Chance(_) => usize::from(cells.all(|cell| stays(node, cell))),
                _ => cells.filter(|&cell| stays(node, cell)).count(),
            };
        }
        let mut struck: Vec<NodeId> = self.order.iter().copied().filter(|node| ways[node.index()] == 0).collect();
        while let Some(node) = struck.pop() {
            for &(from, cell) in &entrances[node.index()] {
                if ways[from.index()] > 0 && is_possible(from, cell) && stays(from, cell) {
                    ways[from.index()] -= 1;
                    struck.extend((ways[from.index()] == 0).then_some(from));
                }
            }
        }
        let left = self.order.iter().copied().filter(|node| ways[node.index()] > 0);
        left.min_by_key(|&node| self.name(node).is_empty())
    }
}

/// The refusal of a loop at the place called `name`.
pub fn endless(name: &str) -> Error {
    Error::unsupported(format!(
        "a cycle: {name} leads back to itself, and play may go round for ever with no discount; give the game a last \
         move, a chance of ending or a discount"
    ))
    .summed_up("play may never end")
}
