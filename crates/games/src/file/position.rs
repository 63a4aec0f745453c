//! A position of a game file.

use super::grid::{CellId, members};
use super::layout::{Class, Content, MOST_CONTENTS};
use super::rules::Side;

const PLANES: usize = MOST_CONTENTS.ilog2() as usize;

/// What every cell holds: each word has one bit of each cell's [`Content`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Planes(pub [u64; PLANES]);

/// The cells that hold each content. Places off the board count as empty.
pub(super) struct Sets([u64; MOST_CONTENTS]);

/// How far the side to move is into its turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Progress {
    /// The part of the turn, from 0.
    pub stage: u8,
    /// The piece that has just moved, if this part begins there.
    pub focus: Option<CellId>,
}

/// The board, and who is to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    pub(super) planes: Planes,
    /// The sum of the cells' weights, kept up by each move.
    pub(super) layer: u32,
    pub(super) side: Side,
    pub(super) progress: Progress,
}

impl Position {
    /// What a cell holds.
    #[doc(hidden)]
    #[inline(always)]
    pub fn content(&self, cell: CellId) -> Content {
        self.planes.get(cell)
    }

    /// The side to move.
    #[doc(hidden)]
    #[inline(always)]
    pub fn side(&self) -> Side {
        self.side
    }
}

impl Planes {
    pub fn of(contents: impl IntoIterator<Item = (CellId, Content)>) -> Self {
        contents.into_iter().fold(Self::default(), |planes, (cell, content)| planes.with(cell, content))
    }

    #[inline(always)]
    pub fn get(&self, cell: CellId) -> Content {
        (0..PLANES).fold(0, |content, plane| content | ((self.0[plane] >> cell & 1) as Content) << plane)
    }

    #[inline(always)]
    pub fn with(self, cell: CellId, content: Content) -> Self {
        self.overlaid(1, &Self(std::array::from_fn(|plane| u64::from(content >> plane & 1))), cell)
    }

    /// With the `cells` of `other`, both moved up by `shift`, in place of its own.
    #[inline(always)]
    pub fn overlaid(self, cells: u64, other: &Self, shift: CellId) -> Self {
        Self(std::array::from_fn(|plane| self.0[plane] & !(cells << shift) | other.0[plane] << shift))
    }

    /// The cells in which two boards differ.
    #[inline(always)]
    pub fn differences(&self, other: &Self) -> impl Iterator<Item = CellId> + use<> {
        members((0..PLANES).fold(0, |cells, plane| cells | self.0[plane] ^ other.0[plane]))
    }

    #[inline(always)]
    pub fn sets(&self) -> Sets {
        let [a, b, c, d] = self.0;
        let (low, high) = ([!a & !b, a & !b, !a & b, a & b], [!c & !d, c & !d, !c & d, c & d]);
        let mut sets = [0; MOST_CONTENTS];
        for (four, high) in sets.as_chunks_mut::<4>().0.iter_mut().zip(high) {
            *four = [low[0] & high, low[1] & high, low[2] & high, low[3] & high];
        }
        Sets(sets)
    }
}

impl Sets {
    #[inline(always)]
    pub fn holding(&self, class: Class) -> u64 {
        class.contents().fold(0, |cells, content| cells | self.of(content))
    }

    #[inline(always)]
    pub fn of(&self, content: Content) -> u64 {
        self.0[usize::from(content) % MOST_CONTENTS]
    }
}
