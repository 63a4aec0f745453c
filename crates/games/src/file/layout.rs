//! Rules as they lie on the board: each is a few cells to test and a few to set. Play, symmetries, layers and the
//! `saturate` method all start from here.

use super::grid::{CellId, Grid};
use super::rules::{Need, Side};
use crate::Value;

/// The most things that a cell can hold, emptiness included.
pub const MOST_CONTENTS: usize = 16;

/// What a cell holds, as an index into [`Layout::symbols`]. 0 is empty.
pub type Content = u8;

/// A set of contents.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Class(pub u16);

impl Class {
    /// The set of one content.
    pub fn only(content: Content) -> Self {
        Self(1 << content)
    }

    /// Whether the content is in the set.
    #[inline]
    pub fn has(self, content: Content) -> bool {
        self.0 >> content & 1 == 1
    }

    /// Its contents.
    #[inline(always)]
    pub fn contents(self) -> impl Iterator<Item = Content> {
        super::grid::members(self.0.into())
    }
}

/// Cells with what each must hold, in order of cell.
pub type Tests = Vec<(CellId, Class)>;

/// One pattern in one place.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Rewrite {
    /// What must be there.
    pub tests: Tests,
    /// The cells that are set, in order.
    pub writes: Vec<(CellId, Content)>,
    /// The cells that take what another held, as target and source, in order.
    pub copies: Vec<(CellId, CellId)>,
}

impl Rewrite {
    /// What the cell can hold where this matches.
    pub fn class(&self, cell: CellId, any: Class) -> Class {
        self.tests.iter().find(|test| test.0 == cell).map_or(any, |test| test.1)
    }

    /// Whether no board matches both.
    pub(super) fn excludes(&self, other: &Self) -> bool {
        self.tests.iter().any(|&(cell, class)| other.class(cell, class).0 & class.0 == 0)
    }
}

/// A move's rule in one place.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Event {
    /// What it does.
    pub rewrite: Rewrite,
    /// Where the piece that has just moved must stand, in a further part of a turn.
    pub origin: Option<CellId>,
    /// Where its effects and its next part begin, if it has any.
    pub anchor: Option<CellId>,
}

/// The cells that a move is named by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Path {
    /// Where it begins, if it has two ends.
    pub from: Option<CellId>,
    /// Where it ends.
    pub to: CellId,
}

/// One entry of `moves`, for one side.
#[derive(Clone, Debug)]
pub struct Rule {
    /// Which of the file's moves it is.
    pub entry: usize,
    /// Its line in the file.
    pub line: usize,
    /// Every place where it can apply.
    pub events: Vec<(Event, Path)>,
    /// All that it has besides.
    pub riders: Riders,
}

/// What a rule has beside its pattern. The default is nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Riders {
    /// Its `if`.
    pub conditions: Vec<Condition>,
    /// Its `then`: for each effect, the matches to try from each anchor.
    pub effects: Vec<(Need, Vec<Vec<Rewrite>>)>,
    /// Its `forced`.
    pub is_forced: bool,
    /// The part of the turn that follows it.
    pub next: Option<usize>,
}

/// Something that holds on some boards.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Condition {
    /// It holds where `fact` does not.
    pub is_negated: bool,
    /// What is asked.
    pub fact: Fact,
}

/// The kinds of condition.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Fact {
    /// One of these matches.
    Matches(Vec<Tests>),
    /// So many of `cells` hold one of `class`.
    #[expect(missing_docs)]
    Count { class: Class, cells: u64, least: u32, most: u32 },
    /// One chain of `class` within `cells` touches each of `edges`. Each link has its lower cell first.
    #[expect(missing_docs)]
    Joins { class: Class, cells: u64, links: Vec<(CellId, CellId)>, edges: Vec<u64> },
}

/// One entry of `ends`, for one side.
#[derive(Clone, Debug)]
pub struct End {
    /// Which of the file's ends it is.
    pub entry: usize,
    /// The result for the side that has just moved.
    pub value: Value,
    /// They must all hold.
    pub conditions: Vec<Condition>,
}

/// One part of a turn.
#[derive(Clone, Debug)]
pub struct Stage {
    /// Each side's rules.
    pub rules: [Vec<Rule>; 2],
    /// Whether the player may stop instead.
    pub is_optional: bool,
}

/// A whole game, laid out.
#[derive(Clone, Debug)]
pub struct Layout {
    /// The board.
    pub grid: Grid,
    /// How each content is written. Blocks that never change come last.
    pub symbols: Vec<char>,
    /// How many contents a free cell can hold.
    pub contents: usize,
    /// The cells that can change: all but such blocks. Patterns and writes name no others.
    pub free: u64,
    /// The content of each place at the start.
    pub start: Vec<Content>,
    /// Each side's pieces.
    pub pieces: [Class; 2],
    /// The parts of a turn. Each turn begins with the first.
    pub stages: Vec<Stage>,
    /// The ends, by the side that has just moved.
    pub ends: [Vec<End>; 2],
    /// The result for a side with no move, or `None` if it passes.
    pub stuck: Option<Value>,
    /// Whether the margin of pieces decides.
    pub has_points: bool,
    /// Whether the first side makes every move.
    pub is_solo: bool,
}

impl Layout {
    /// All that a free cell can hold.
    pub fn any(&self) -> Class {
        Class(u16::MAX >> (MOST_CONTENTS - self.contents))
    }

    /// Every rule, with its side.
    pub fn rules(&self) -> impl Iterator<Item = (Side, &Rule)> {
        self.stages.iter().flat_map(|stage| {
            Side::BOTH.into_iter().flat_map(|side| stage.rules[side as usize].iter().map(move |rule| (side, rule)))
        })
    }
}
