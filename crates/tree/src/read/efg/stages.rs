//! Tells simultaneous moves from hidden information.
//!
//! A stage starts at a decision, and goes on for as long as all the nodes one level down make up
//! exactly one information set, of a player who has not yet moved in it.

use rustc_hash::FxHashMap;

use super::numbered::Numbered;
use crate::builder::Builder;
use crate::error::Result;
use crate::game::hidden::Set;
use crate::game::{Branch, Game, Kind, Label, NodeId, Player, sum};

#[derive(Default)]
pub struct InformationSets {
    /// The first node of each set: for chance, and then for each player.
    first_by_number: Vec<Numbered<NodeId>>,
    /// The players' sets of several nodes, by their first node.
    shared: FxHashMap<NodeId, Shared>,
    /// The first node of the set, for each later one.
    first_by_member: FxHashMap<NodeId, NodeId>,
}

struct Shared {
    set: Set,
    second_offset: usize,
}

impl InformationSets {
    /// Puts a node in a set, and gives the set's first node if there was one already.
    pub fn join(
        &mut self,
        node: NodeId,
        mover: Option<Player>,
        number: u64,
        name: &str,
        offset: usize,
    ) -> Option<NodeId> {
        let owner = mover.map_or(0, |player| player.index() + 1);
        if self.first_by_number.len() <= owner {
            self.first_by_number.resize_with(owner + 1, Numbered::default);
        }
        let Some(first) = self.first_by_number[owner].get(number) else {
            self.first_by_number[owner].insert(number, node);
            return None;
        };
        if let Some(player) = mover {
            let shared = self.shared.entry(first).or_insert_with(|| {
                let name = if name.is_empty() { number.to_string() } else { name.to_owned() };
                Shared { set: Set { name, player, nodes: vec![first] }, second_offset: offset }
            });
            shared.set.nodes.push(node);
            self.first_by_member.insert(node, first);
        }
        Some(first)
    }

    /// Makes each stage one node, and gives the sets that are left over, each with its place in the file.
    pub fn merge_stages(mut self, builder: &mut Builder) -> Result<(Vec<Set>, Vec<usize>)> {
        let mut hidden = (Vec::new(), Vec::new());
        for node in (0..builder.game.nodes.len() as u32).map(NodeId) {
            if self.shared.is_empty() {
                break;
            }
            // In preorder, a stage that this set belongs to would have taken it by now.
            match self.shared.remove(&node) {
                Some(shared) => hidden.extend([(shared.set, shared.second_offset)]),
                None if self.first_by_member.contains_key(&node) => {}
                None => self.merge_stage(builder, node)?,
            }
        }
        Ok(hidden)
    }

    fn merge_stage(&mut self, builder: &mut Builder, root: NodeId) -> Result<()> {
        let labels = |game: &Game, node| game.branches(node).iter().map(|branch| branch.label).collect::<Vec<Label>>();
        let Kind::Decision(player) = builder.game.kind(root) else { return Ok(()) };
        let mut movers = vec![(player, labels(&builder.game, root))];
        let mut cells = builder.game.branches(root).to_vec();
        while let Kind::Decision(player) = builder.game.kind(cells[0].to)
            && self.is_one_set(&cells)
            && movers.iter().all(|(mover, _)| *mover != player)
        {
            self.shared.remove(&cells[0].to);
            movers.push((player, labels(&builder.game, cells[0].to)));
            for cell in std::mem::take(&mut cells) {
                for branch in builder.game.branches(cell.to).to_vec() {
                    let gain = sum(builder.game.gain(cell.gain), builder.game.gain(branch.gain));
                    cells.push(Branch { label: Label::default(), gain: builder.gain(&gain)?, to: branch.to });
                }
                builder.define(cell.to, Kind::Leaf, &[])?;
            }
        }
        if movers.len() > 1 {
            let stage = builder.stage(movers, false);
            builder.define(root, stage, &cells)?;
        }
        Ok(())
    }

    fn is_one_set(&self, cells: &[Branch]) -> bool {
        let first = cells[0].to;
        self.shared.get(&first).is_some_and(|shared| shared.set.nodes.len() == cells.len())
            && cells[1..].iter().all(|cell| self.first_by_member.get(&cell.to) == Some(&first))
    }
}
