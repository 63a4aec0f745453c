//! Moves a diagram between the store and a table's segment.

use hindsolve_games::file::Side;
use hindsolve_games::file::layout::Content;
use hindsolve_storage::{Result, SegmentWriter};
use hindsolve_tablebase::instructions::prefetch;
use hindsolve_tablebase::saturate::{Leaves, LevelWriter, Levels};

use super::kernel::Pair;
use super::nodes::{Id, Nodes};
use crate::Job;

/// How many edges ahead their nodes' numbers are fetched.
const AHEAD: usize = 16;

/// Numbers the nodes of one level after another. One node may stand at several levels, so numbers only ever rise.
struct Numbering {
    leaves: Id,
    numbers: Vec<u32>,
    /// The number of the level's first node.
    first: u32,
    level: Vec<Id>,
}

impl Numbering {
    /// Turns the ids on some edges into references, and gives the nodes that they lead to.
    fn refer(&mut self, edges: &mut [Id]) -> Vec<Id> {
        for at in 0..edges.len() {
            edges.get(at + AHEAD).into_iter().for_each(|&id| prefetch(&self.numbers[id as usize]));
            let id = edges[at];
            if id >= self.leaves {
                let number = &mut self.numbers[id as usize];
                if *number < self.first {
                    *number = self.first + self.level.len() as u32;
                    self.level.push(id);
                }
                edges[at] = self.leaves + (*number - self.first);
            }
        }
        self.first += self.level.len() as u32;
        std::mem::take(&mut self.level)
    }
}

/// Turns the roots into references, and gives those on the edges of each level from the top. A reference is a leaf, or
/// the count of leaves plus a node's place in its level.
pub(super) fn by_level(
    nodes: &Nodes,
    levels: usize,
    roots: &mut [Id],
    mut take: impl FnMut(&[u32]) -> Result<()>,
) -> Result<()> {
    let mut numbering =
        Numbering { leaves: nodes.shape.leaves, numbers: vec![0; nodes.len()], first: 1, level: Vec::new() };
    let mut level = numbering.refer(roots);
    for _ in 0..levels {
        let mut edges = Vec::with_capacity(level.len() * nodes.shape.arity);
        edges.extend(level.iter().flat_map(|&id| (0..nodes.shape.arity).map(move |content| nodes.child(id, content))));
        drop(level);
        level = numbering.refer(&mut edges);
        take(&edges)?;
    }
    Ok(())
}

pub(super) fn write(
    nodes: &Nodes,
    levels: usize,
    leaves: Leaves,
    mut roots: Pair,
    job: &Job<'_>,
    out: &mut SegmentWriter,
) -> Result<()> {
    let mut writer = LevelWriter::new(leaves);
    by_level(nodes, levels, &mut roots, |edges| {
        out.append(&writer.level((edges.len() / nodes.shape.arity) as u32, edges))?;
        job.advance(1.0 / levels as f64)
    })?;
    out.append(&writer.finish(roots))
}

/// Reads a side's diagram from the bottom up. `leaf` gives a leaf's id, and `make` turns one level's edges, as ids, into
/// the ids of its nodes.
pub(super) fn read(
    diagram: &Levels<'_>,
    (levels, arity): (usize, usize),
    leaves: Leaves,
    side: Side,
    leaf: impl Fn(u32) -> Id,
    mut make: impl FnMut(Vec<Id>) -> Result<Vec<Id>>,
) -> Result<Id> {
    let id = |below: &[Id], reference: u32| match reference.checked_sub(leaves.count()) {
        None => Ok(leaf(reference)),
        Some(node) => below.get(node as usize).copied().ok_or_else(|| diagram.stray_edge()),
    };
    let mut below = Vec::new();
    for level in (0..levels).rev() {
        let edges =
            (0..diagram.nodes(level)?).flat_map(|node| (0..arity).map(move |content| (node, content as Content)));
        below = make(
            edges.map(|(node, content)| id(&below, diagram.child(level, node, content)?)).collect::<Result<_>>()?,
        )?;
    }
    id(&below, diagram.root(side)?)
}
