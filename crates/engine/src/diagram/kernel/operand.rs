//! A diagram with a stone fixed or added, sharing nearly all its nodes with the original.

use std::borrow::Cow;

use hindsolve_tablebase::diagram::{Diagram, Leaf, Node, Side};

/// A function to be combined with others.
#[derive(Clone)]
pub struct Operand<'a> {
    pub(super) levels: Vec<Cow<'a, [Node]>>,
    pub(super) leaves: Vec<Leaf>,
    pub(super) root: u32,
    /// Whether the first two nodes of every level still stand for the first two leaves.
    has_constants: bool,
}

impl<'a> Operand<'a> {
    /// The diagram as it is.
    pub fn of(diagram: &'a Diagram) -> Self {
        let levels = (0..diagram.levels.len()).map(|level| diagram.level(level).into()).collect();
        Self { levels, leaves: diagram.leaves.clone(), root: diagram.root, has_constants: true }
    }

    /// The function of one stone fewer, with the stone of this level given to `owner`.
    pub fn fixing(mut self, level: usize, owner: Side) -> Self {
        let fixed = self.levels.remove(level);
        let follow = |place: u32| fixed[place as usize][owner as usize];
        match level.checked_sub(1) {
            None => self.root = follow(self.root),
            Some(above) => self.levels[above] = self.levels[above].iter().map(|node| node.map(follow)).collect(),
        }
        self
    }

    /// The set with one stone more, at this level, which must be `owner`'s.
    pub fn requiring(mut self, level: usize, owner: Side) -> Self {
        let node = |place| if owner == Side::First { [0, place] } else { [place, 0] };
        self.levels.insert(level, (0..self.width(level) as u32).map(node).collect());
        self.has_constants = false;
        self
    }

    /// The function with each value changed.
    pub fn mapping(mut self, change: impl Fn(Leaf) -> Leaf) -> Self {
        self.leaves.iter_mut().for_each(|leaf| *leaf = change(*leaf));
        self
    }

    pub(super) fn depth(&self) -> usize {
        self.levels.len()
    }

    /// How many nodes a level has. The leaves are the level after the last.
    pub(super) fn width(&self, level: usize) -> usize {
        self.levels.get(level).map_or(self.leaves.len(), |nodes| nodes.len())
    }

    /// The most nodes in any level down to this one.
    pub(super) fn widest(&self, level: usize) -> usize {
        (0..=level).map(|level| self.width(level)).max().unwrap_or(0)
    }

    /// The place that stands for this value in every level, if one does.
    pub(super) fn constant(&self, value: Leaf) -> Option<u32> {
        (0..2).find(|&place| self.has_constants && self.leaves[place as usize] == value)
    }
}
