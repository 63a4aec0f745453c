//! Information sets: decisions that their player cannot tell apart.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use super::{Game, Kind, NodeId, Player};
use crate::error::{Error, Location, Result};
use crate::prose::quoted;

/// Nodes of a game whose sets are given by name.
const NAMED_NODES: usize = 1_000_000;

/// The sets of several nodes that are not part of a simultaneous stage.
#[derive(Clone, Default)]
pub(crate) struct Hidden {
    pub sets: Vec<Set>,
    by_node: FxHashMap<NodeId, usize>,
    /// Where the file first hides a move.
    location: Option<Location>,
}

#[derive(Clone)]
pub(crate) struct Set {
    pub name: String,
    pub player: Player,
    /// In preorder. They have the same actions.
    pub nodes: Vec<NodeId>,
}

impl Set {
    /// `information set 2`, or `information set "entered"`.
    pub fn say(&self) -> String {
        let is_number = self.name.parse::<u64>().is_ok();
        format!("information set {}", if is_number { self.name.clone() } else { quoted(&self.name) })
    }
}

impl Game {
    /// Whether some player cannot tell two decisions apart, other than in a simultaneous stage.
    pub fn has_hidden_moves(&self) -> bool {
        !self.hidden.sets.is_empty()
    }

    pub(crate) fn set(&self, node: NodeId) -> Option<&Set> {
        self.hidden.by_node.get(&node).map(|&index| &self.hidden.sets[index])
    }

    /// The first node of a node's set, which stands for all of them.
    pub(crate) fn first_of_set(&self, node: NodeId) -> NodeId {
        self.set(node).map_or(node, |set| set.nodes[0])
    }

    /// The nodes that the mover cannot tell from `node`, itself included.
    pub(crate) fn nodes_of_set(&self, node: NodeId) -> Vec<NodeId> {
        self.set(node).map_or(vec![node], |set| set.nodes.clone())
    }

    /// Gives a tree its sets, each of several nodes, and refuses one whose player has forgotten something.
    pub(crate) fn hide(&mut self, sets: Vec<Set>, locate: impl Fn(usize) -> Location) -> Result<()> {
        let members = sets.iter().enumerate().flat_map(|(index, set)| set.nodes.iter().map(move |&node| (node, index)));
        self.hidden = Hidden { by_node: members.collect(), location: sets.first().map(|_| locate(0)), sets };
        for player in self.each_player().filter(|&player| self.hidden.sets.iter().any(|set| set.player == player)) {
            // If the player's last move is the same throughout each set, so are all the earlier ones.
            let mut last_moves = vec![None; self.nodes.len()];
            for &node in &self.order {
                let seat = self.seats(node).into_iter().find(|seat| seat.player == player);
                for (cell, branch) in self.branches(node).iter().enumerate() {
                    let own = seat.map(|seat| (self.first_of_set(node), seat.action(cell)));
                    last_moves[branch.to.index()] = own.or(last_moves[node.index()]);
                }
            }
            for (index, set) in self.hidden.sets.iter().enumerate().filter(|(_, set)| set.player == player) {
                let differs = |node: &&NodeId| last_moves[node.index()] != last_moves[set.nodes[0].index()];
                if let Some(&other) = set.nodes.iter().find(differs) {
                    return Err(Error::unsupported(format!(
                        "hidden information without perfect recall: {}, though they differ in what that player did or \
                         knew before. Gambit (gambit-project.org) reads such games",
                        self.say_confusion(set, other)
                    ))
                    .at(locate(index)));
                }
            }
        }
        Ok(())
    }

    pub(crate) fn require_every_move_seen(&self) -> Result<()> {
        let Some((set, location)) = self.hidden.sets.first().zip(self.hidden.location) else { return Ok(()) };
        Err(Error::unsupported(format!(
            "hidden information: {}, and this is not a stage of simultaneous moves. Backward induction does not apply, \
             but --backward, --forward, --evolve and --normal-form do; Gambit (gambit-project.org) finds equilibria",
            self.say_confusion(set, set.nodes[1])
        ))
        .at(location))
    }

    fn say_confusion(&self, set: &Set, other: NodeId) -> String {
        let name = |node: NodeId| match self.name(node) {
            "" => self.say_id(node),
            name => format!("{} ({})", self.say_id(node), quoted(name)),
        };
        let (player, first) = (self.say_player(set.player), name(set.nodes[0]));
        format!("{player} cannot tell {first} from {}, both in {}", name(other), set.say())
    }

    /// Like [`Self::hide`] for a game that may share subgames: each copy of a node in `names` joins the set of its
    /// player and name.
    pub(crate) fn hide_by_name(self, names: &FxHashMap<NodeId, (String, Location)>) -> Result<Self> {
        self.require_whole_tree("an information set")?;
        if self.unfolded_size() > NAMED_NODES {
            return Err(crate::limits::too_many("nodes once shared subgames are copied out for `set`", NAMED_NODES));
        }
        let copied = (self.unfolded_size() > self.node_count()).then(|| self.unfold());
        let (tree, originals) = copied.as_ref().map_or((&self, &self.order), |(tree, originals)| (tree, originals));
        let (mut sets, mut indexes) = (Vec::new(), FxHashMap::default());
        for (&node, original) in tree.order.iter().zip(originals) {
            if let (Kind::Decision(player), Some((name, location))) = (tree.kind(node), names.get(original)) {
                let index = *indexes.entry((player, name)).or_insert(sets.len());
                if index == sets.len() {
                    sets.push((Set { name: name.clone(), player, nodes: Vec::new() }, *location));
                }
                sets[index].0.nodes.push(node);
            }
        }
        // A slip in a name would show the player a move, and change the answer without a word.
        let mut spellings = FxHashMap::default();
        for (set, location) in &sets {
            let name = set.name.nfkc().collect::<String>().to_lowercase().trim_end_matches(['.', ' ']).to_owned();
            let actions =
                BTreeSet::from_iter(tree.branches(set.nodes[0]).iter().map(|branch| tree.label(branch.label)));
            if let Some(other) = spellings.insert((set.player, name, actions), &set.name) {
                let (name, other) = (quoted(&set.name), quoted(other));
                let advice = "spell them alike if they are one set, and otherwise less alike";
                return Err(Error::input(format!("the set {name} is nearly {other}; {advice}")).at(*location));
            }
        }
        let lone = sets.iter().find(|(set, _)| set.nodes.len() == 1);
        let note = lone.map(|(set, _)| format!("Only one decision is in {}, so it hides nothing.", set.say()));
        let (sets, locations): (Vec<_>, Vec<_>) = sets.into_iter().filter(|(set, _)| set.nodes.len() > 1).unzip();
        let mut game = copied.filter(|_| !sets.is_empty()).map_or(self, |(tree, _)| tree);
        game.notes.extend(note);
        game.hide(sets, |index| locations[index]).map(|()| game)
    }
}
