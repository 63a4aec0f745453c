//! A decision diagram in memory.

use std::ops::Range;

/// A player. As an index, it picks the edge to follow where a stone is that player's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// `o`.
    Second = 0,
    /// `x`.
    First = 1,
}

impl Side {
    /// Who moves when there are this many stones.
    #[inline]
    pub fn to_move(ply: usize) -> Self {
        if ply.is_multiple_of(2) { Self::First } else { Self::Second }
    }

    /// The opponent.
    #[inline]
    pub fn other(self) -> Self {
        if self == Self::First { Self::Second } else { Self::First }
    }
}

/// A value **for the first player**, who prefers the greater.
///
/// A table with distances moves a win one step from its extreme towards [`Leaf::DRAW`] for each of the winner's moves
/// after the first; in misère, for each of the loser's moves. The top two bits alone tell win (11), draw (01) and loss (00) apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Leaf(pub u8);

impl Leaf {
    /// The second player wins; or "no", in a diagram of a set.
    pub const LOW: Self = Self(0);
    /// Nobody wins.
    pub const DRAW: Self = Self(127);
    /// The first player wins; or "yes", in a diagram of a set.
    pub const HIGH: Self = Self(255);

    /// The best there is for this side.
    #[inline]
    pub fn best_for(side: Side) -> Self {
        if side == Side::First { Self::HIGH } else { Self::LOW }
    }

    /// Who wins, and how many steps the value lies from that side's best.
    #[inline]
    pub fn winner(self) -> Option<(Side, u32)> {
        match self {
            Self::DRAW => None,
            Self(code) if self > Self::DRAW => Some((Side::First, u32::from(!code))),
            Self(code) => Some((Side::Second, u32::from(code))),
        }
    }

    /// The win that lies so many steps from this side's best.
    #[inline]
    pub fn win(side: Side, steps: u32) -> Self {
        Self(if side == Side::First { !(steps as u8) } else { steps as u8 })
    }

    /// The value one step further off, if it is a win for `side`.
    #[inline]
    pub fn later_for(self, side: Side) -> Self {
        self.winner().filter(|(winner, _)| *winner == side).map_or(self, |(_, steps)| Self::win(side, steps + 1))
    }
}

/// For each [`Side`], a place in the next level.
pub type Node = [u32; 2];

/// The first two nodes of every level, which stand for [`Leaf::LOW`] and [`Leaf::HIGH`] everywhere.
pub const CONSTANTS: [Node; 2] = [[0, 0], [1, 1]];

/// A function from the owners of some stones to a [`Leaf`], with a level of nodes for each stone.
///
/// No edge skips a level, so that a whole level can be worked on in one loop with no branches.
#[derive(Clone, Debug)]
pub struct Diagram {
    /// The nodes of all levels.
    pub nodes: Vec<Node>,
    /// Where each level lies in `nodes`, top first. Each starts with [`CONSTANTS`].
    pub levels: Vec<Range<usize>>,
    /// What the last level points into. It starts with [`Leaf::LOW`] and [`Leaf::HIGH`].
    pub leaves: Vec<Leaf>,
    /// The place to start at in the first level.
    pub root: u32,
}

impl Diagram {
    /// The function of `depth` stones that is `leaf` everywhere.
    pub fn constant(depth: usize, leaf: Leaf) -> Self {
        let mut leaves = vec![Leaf::LOW, Leaf::HIGH];
        let root = leaves.iter().position(|&extreme| extreme == leaf).unwrap_or(2);
        let mut nodes = CONSTANTS.to_vec();
        if root == 2 {
            leaves.push(leaf);
            nodes.push([2, 2]);
        }
        Self { levels: vec![0..nodes.len(); depth], nodes, leaves, root: root as u32 }
    }

    /// The function with this truth table, whose first level is the highest bit of a place. No nodes are shared.
    pub fn of_table(table: &[Leaf]) -> Self {
        let mut leaves = vec![Leaf::LOW, Leaf::HIGH];
        let mut place_of = |leaf: &Leaf| {
            let place = leaves.iter().position(|other| other == leaf).unwrap_or(leaves.len());
            leaves.extend((place == leaves.len()).then_some(leaf));
            place as u32
        };
        let mut places: Vec<u32> = table.iter().map(&mut place_of).collect();
        let (mut nodes, mut levels) = (Vec::new(), Vec::new());
        while places.len() > 1 {
            let start = nodes.len();
            nodes.extend(CONSTANTS.iter().chain(places.as_chunks().0));
            levels.insert(0, start..nodes.len());
            places = (CONSTANTS.len() as u32..(nodes.len() - start) as u32).collect();
        }
        Self { nodes, levels, leaves, root: places[0] }
    }

    /// The nodes of one level.
    #[inline]
    pub fn level(&self, level: usize) -> &[Node] {
        &self.nodes[self.levels[level].clone()]
    }

    /// The function's value where bit `i` of `path` says whether the stone of level `i` is the first player's.
    pub fn at(&self, path: u128) -> Leaf {
        let follow = |place: u32, level| self.level(level)[place as usize][(path >> level & 1) as usize];
        self.leaves[(0..self.levels.len()).fold(self.root, follow) as usize]
    }

    /// The memory that it holds.
    pub fn bytes(&self) -> usize {
        const BOOKKEEPING: usize = 256;
        self.nodes.capacity() * size_of::<Node>() + size_of_val(self.levels.as_slice()) + BOOKKEEPING
    }
}
