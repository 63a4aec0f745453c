//! A game with its shared subgames copied out, for reasoning that depends on how a node was reached.

use std::sync::OnceLock;

use super::{Game, Label, Naming, Node, NodeId};

impl Game {
    /// The number of nodes with every shared subgame copied out, or `usize::MAX` if there are more.
    pub(crate) fn unfolded_size(&self) -> usize {
        let mut sizes = vec![1usize; self.nodes.len()];
        for &node in self.order.iter().rev() {
            let below = self.branches(node).iter().map(|branch| sizes[branch.to.index()]);
            sizes[node.index()] = below.fold(1, usize::saturating_add);
        }
        sizes[self.root().index()]
    }

    /// The same game as a tree. It must have no loops, and a small [`Self::unfolded_size`].
    pub(crate) fn unfolded(&self) -> &Self {
        if self.unfolded_size() == self.node_count() {
            self
        } else {
            self.tree.get_or_init(|| Box::new(self.unfold().0))
        }
    }

    /// The tree, and the node that each of its own, in order, is a copy of.
    pub(super) fn unfold(&self) -> (Self, Vec<NodeId>) {
        let mut originals = Vec::new();
        let mut tree = Self {
            naming: Naming::Subgames,
            order: Vec::new(),
            nodes: Vec::new(),
            branches: Vec::new(),
            phrases: Default::default(),
            tree: OnceLock::new(),
            ..self.clone()
        };
        // Each node still to be copied, and the copied branch that leads to it.
        let mut waiting: Vec<(NodeId, Option<usize>)> = vec![(self.root(), None)];
        while let Some((node, way_in)) = waiting.pop() {
            let (copy, start) = (NodeId(tree.nodes.len() as u32), tree.branches.len());
            way_in.map_or(&mut tree.entry, |branch| &mut tree.branches[branch]).to = copy;
            tree.branches.extend_from_slice(self.branches(node));
            let (old, end) = (&self.nodes[node.index()], tree.branches.len());
            // Copies are told apart by the moves that lead to them, so only endings keep their names.
            let name = if start == end { old.name } else { Label::default() };
            tree.nodes.push(Node { kind: old.kind, branches: start as u32..end as u32, name, number: copy.0 });
            tree.order.push(copy);
            originals.push(node);
            waiting.extend((start..end).rev().map(|branch| (tree.branches[branch].to, Some(branch))));
        }
        (tree, originals)
    }
}
