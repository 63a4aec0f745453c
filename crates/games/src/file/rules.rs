//! What a game file says, once it has been read and before it is laid on the board.

use super::grid::{Grid, Offset};
use crate::Value;

pub(super) const EMPTY: char = '.';
pub(super) const BLOCK: char = '%';
pub(super) const HOLE: char = '_';

/// One of the two sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Side {
    /// The side that moves first.
    First,
    /// The other.
    Second,
}

impl Side {
    /// Both, in order.
    pub const BOTH: [Self; 2] = [Self::First, Self::Second];

    /// The opponent.
    #[inline(always)]
    pub fn other(self) -> Self {
        if self == Self::First { Self::Second } else { Self::First }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Rules {
    pub name: Option<String>,
    pub about: Option<String>,
    pub sides: [String; 2],
    pub grid: Grid,
    /// What each place of the grid's rectangle holds at the start.
    pub start: Vec<char>,
    /// Each side's letters, in matching order.
    pub pieces: [Vec<char>; 2],
    pub regions: Vec<(String, u64)>,
    pub moves: Vec<MoveRule>,
    /// The parts that a turn can have. Every turn begins with the first.
    pub parts: Vec<Part>,
    pub ends: Vec<EndRule>,
    /// The result for a side with no move, or `None` if it passes.
    pub stuck: Option<Value>,
    pub has_points: bool,
    pub is_solo: bool,
    /// A hash of all that decides play.
    pub digest: u64,
}

impl Rules {
    pub fn players(&self) -> &'static [Side] {
        &Side::BOTH[..if self.is_solo { 1 } else { 2 }]
    }

    pub fn owner(&self, symbol: char) -> Option<Side> {
        Side::BOTH.into_iter().find(|&side| self.pieces[side as usize].contains(&symbol))
    }

    /// The other side's piece of the same kind.
    pub fn exchanged(&self, symbol: char) -> char {
        let [first, second] = &self.pieces;
        let mut pairs = first.iter().zip(second).chain(second.iter().zip(first));
        pairs.find(|(own, _)| **own == symbol).map_or(symbol, |(_, other)| *other)
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Part {
    /// Indices into [`Rules::moves`].
    pub moves: Vec<usize>,
    /// Whether the player may stop instead.
    pub is_optional: bool,
}

#[derive(Clone, Debug)]
pub(super) struct MoveRule {
    pub line: usize,
    pub side: Option<Side>,
    pub change: Change,
    pub conditions: Vec<Clause>,
    pub effects: Vec<(Need, Change)>,
    pub is_forced: bool,
    /// As a further part of a turn, it need not begin at the piece that has moved.
    pub is_anywhere: bool,
    /// The part that follows it.
    pub next: Option<usize>,
}

/// What an effect's match means for its move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Need {
    /// Nothing.
    May,
    /// Without one the move is not legal.
    Must,
    /// With one the move is not legal.
    Never,
}

#[derive(Clone, Debug)]
pub(super) struct EndRule {
    pub line: usize,
    pub side: Option<Side>,
    /// For the side that has just moved.
    pub value: Value,
    pub conditions: Vec<Clause>,
}

/// A condition, or its opposite.
#[derive(Clone, Debug)]
pub(super) struct Clause {
    pub is_negated: bool,
    pub claim: Claim,
}

#[derive(Clone, Debug)]
pub(super) enum Claim {
    Matches(Change),
    /// The count lies between these two, inclusive.
    Count(Term, u32, u32),
    Joins(Term, Vec<Region>, Along),
}

/// `LEFT -> RIGHT` along some directions. A bare pattern keeps every cell.
#[derive(Clone, Debug)]
pub(super) struct Change {
    pub left: Vec<Term>,
    /// In a pattern of two dimensions, the terms in each row.
    pub row_length: Option<usize>,
    pub right: Vec<Output>,
    pub along: Along,
}

/// One item of a pattern.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Term {
    pub symbols: Vec<char>,
    /// It matches every content but `symbols`.
    pub is_negated: bool,
    /// It matches a place off the board too.
    pub may_be_off: bool,
    pub region: Option<Region>,
    /// The fewest cells that it takes, if it repeats.
    pub repeat: Option<usize>,
}

impl Term {
    pub fn admits(&self, symbol: char) -> bool {
        self.symbols.contains(&symbol) != self.is_negated
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Output {
    Keep,
    Put(char),
    /// A copy of what the term with this index matched.
    Run(usize),
}

/// Some cells by name: a set that the file defines, or an edge.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Region {
    pub name: String,
    pub cells: Cells,
    pub is_outside: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cells {
    /// An index into [`Rules::regions`].
    Listed(usize),
    Edge(Direction),
}

impl Region {
    pub fn cells(&self, rules: &Rules, side: Side) -> u64 {
        let grid = &rules.grid;
        let cells = match self.cells {
            Cells::Listed(region) => rules.regions[region].1,
            Cells::Edge(direction) => grid.edge(direction.step(side)),
        };
        if self.is_outside { grid.cells & !cells } else { cells }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Along {
    pub names: Vec<String>,
    pub directions: Vec<Direction>,
}

/// A step, as the sum of what is the same for both sides and what turns with the side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Direction {
    pub fixed: Offset,
    pub facing: Offset,
}

impl Direction {
    pub fn step(self, side: Side) -> Offset {
        let sign = if side == Side::First { 1 } else { -1 };
        (self.fixed.0 + sign * self.facing.0, self.fixed.1 + sign * self.facing.1)
    }
}
