//! A position's key: a digit for each free cell, under one for the side to move and the part of its turn.

use std::ops::Add;

use super::grid::{CellId, MOST_CELLS, Permutation, members};
use super::layout::{Content, Layout};
use super::position::{Planes, Position, Progress};
use super::rules::Side;
use super::weights::Weights;
use crate::Key;

/// How many images' keys are summed side by side.
const LANES: usize = 4;
/// The most values of the digits that are unpacked by one look-up.
const MOST_IN_CHUNK: u64 = 256;
/// The foci that a part of a turn can have: each cell, or none.
const FOCI: u128 = MOST_CELLS as u128 + 1;

/// What each value of each byte of a plane adds to the keys of [`LANES`] images.
type Sums<Word> = Vec<[[Word; LANES]; 256]>;

#[derive(Clone, Debug)]
enum Tables {
    Narrow(Vec<Sums<u64>>),
    Wide(Vec<Sums<u128>>),
}

#[derive(Clone, Debug)]
pub(super) struct Keys {
    pub bits: u32,
    pub symmetries: Vec<Permutation>,
    planes: usize,
    stages: usize,
    /// How many boards there are.
    boards: u128,
    tables: Tables,
    /// For each few digits from the lowest, the cells and the weight that each of their values stands for.
    chunks: Vec<Vec<(Planes, u32)>>,
    /// The blocks that never change.
    fixed: Planes,
}

impl Keys {
    pub fn new(layout: &Layout, symmetries: Vec<Permutation>, weights: &Weights) -> Self {
        let (cells, radix) = (Vec::from_iter(members(layout.free)), layout.contents as u128);
        let states = match layout.stages.len() as u128 {
            1 if layout.is_solo => 1,
            1 => 2,
            stages => 2 * stages * FOCI,
        };
        let boards = radix.checked_pow(cells.len() as u32);
        let bits = match boards.and_then(|boards| boards.checked_mul(states)) {
            Some(keys) => u128::BITS - (keys - 1).max(1).leading_zeros(),
            None => (cells.len() as f64 * (radix as f64).log2() + (states as f64).log2()) as u32 + 1,
        };
        // Keys of over 128 bits are never used.
        let (cells, boards) = if bits <= u128::BITS { (cells, boards.unwrap_or(1)) } else { (Vec::new(), 1) };
        let mut units = [0; MOST_CELLS];
        (0..).zip(&cells).for_each(|(digit, &cell)| units[usize::from(cell)] = radix.pow(digit));
        let bytes = (layout.grid.width * layout.grid.height).div_ceil(8);
        let tables = match bits {
            ..=64 => Tables::Narrow(sums(&symmetries, bytes, units.map(|unit| unit as u64))),
            _ => Tables::Wide(sums(&symmetries, bytes, units)),
        };
        let chunk = |cells: &[CellId]| {
            cells.iter().fold(vec![(Planes::default(), 0)], |lower: Vec<(Planes, u32)>, &cell| {
                let digits = (0..layout.contents).flat_map(|digit| lower.iter().map(move |lower| (digit, lower)));
                digits
                    .map(|(it, lower)| (lower.0.with(cell, it as Content), lower.1 + weights[usize::from(cell)][it]))
                    .collect()
            })
        };
        let chunks = cells.chunks(MOST_IN_CHUNK.ilog(radix.max(2) as u64) as usize).map(chunk).collect();
        let fixed = Planes::of(members(layout.grid.cells & !layout.free).map(|it| (it, layout.start[usize::from(it)])));
        let planes = layout.contents.next_power_of_two().ilog2() as usize;
        Self { bits, symmetries, planes, stages: layout.stages.len(), boards, tables, chunks, fixed }
    }

    pub fn key(&self, position: &Position) -> Key {
        let board = match &self.tables {
            Tables::Narrow(tables) => self.lanes(&tables[0], &position.planes)[0].into(),
            Tables::Wide(tables) => self.lanes(&tables[0], &position.planes)[0],
        };
        let Progress { stage, focus } = position.progress;
        let progress = u128::from(stage) * FOCI + focus.map_or(0, |focus| u128::from(focus) + 1);
        Key((2 * progress + position.side as u128) * self.boards + board)
    }

    #[inline(always)]
    pub fn least_key(&self, position: &Position) -> Key {
        match &self.tables {
            Tables::Narrow(tables) if position.progress.stage == 0 => {
                Key((position.side as u64 * self.boards as u64 + self.least(tables, &position.planes, u64::MAX)).into())
            }
            _ => self.least_key_of_any(position),
        }
    }

    #[inline(never)]
    fn least_key_of_any(&self, position: &Position) -> Key {
        match &self.tables {
            Tables::Wide(tables) if position.progress.stage == 0 => {
                Key(position.side as u128 * self.boards + self.least(tables, &position.planes, u128::MAX))
            }
            _ => self.images(position).map(|image| self.key(&image)).fold(self.key(position), Key::min),
        }
    }

    #[inline(always)]
    fn least<Word: Number>(&self, tables: &[Sums<Word>], planes: &Planes, mut least: Word) -> Word {
        for sums in tables {
            let [a, b, c, d] = self.lanes(sums, planes);
            least = least.min(a.min(b)).min(c.min(d));
        }
        least
    }

    #[inline(always)]
    fn lanes<Word: Number>(&self, sums: &Sums<Word>, planes: &Planes) -> [Word; LANES] {
        let mut keys = [Word::default(); LANES];
        for &(mut plane) in planes.0[..self.planes].iter().rev() {
            keys = added(keys, keys);
            for byte in sums {
                keys = added(keys, byte[usize::from(plane as u8)]);
                plane >>= 8;
            }
        }
        keys
    }

    /// The position under each symmetry but the identity.
    pub fn images(&self, position: &Position) -> impl Iterator<Item = Position> {
        self.symmetries[1..].iter().map(move |symmetry| {
            let planes = Planes(position.planes.0.map(|plane| super::grid::permuted(plane, symmetry)));
            let focus = position.progress.focus.map(|focus| symmetry[usize::from(focus)]);
            Position { planes, progress: Progress { focus, ..position.progress }, ..*position }
        })
    }

    /// Any number gives some position, even one from a malformed table.
    #[inline(always)]
    pub fn position(&self, Key(mut rest): Key) -> Position {
        let (mut planes, mut layer) = (self.fixed, 0);
        for chunk in &self.chunks {
            // Dividing 128 bits is a library call, so it is avoided where it can be.
            let values = chunk.len() as u64;
            let higher = u64::try_from(rest).map_or_else(|_| rest / u128::from(values), |rest| (rest / values).into());
            let (cells, weight) = &chunk[(rest as u64).wrapping_sub((higher as u64).wrapping_mul(values)) as usize];
            (planes, layer, rest) = (planes.overlaid(0, cells, 0), layer + weight, higher);
        }
        let (side, progress) = (Side::BOTH[rest as usize % 2], rest as usize / 2);
        let progress = match (progress / FOCI as usize, progress % FOCI as usize) {
            (stage, focus) if stage < self.stages => {
                Progress { stage: stage as u8, focus: (focus as u8).checked_sub(1) }
            }
            _ => Progress::default(),
        };
        Position { planes, layer, side, progress }
    }
}

trait Number: Copy + Default + Ord + Add<Output = Self> {}
impl Number for u64 {}
impl Number for u128 {}

#[inline(always)]
fn added<Word: Number>(one: [Word; LANES], other: [Word; LANES]) -> [Word; LANES] {
    [one[0] + other[0], one[1] + other[1], one[2] + other[2], one[3] + other[3]]
}

/// Spare lanes repeat a symmetry.
fn sums<Word: Number>(symmetries: &[Permutation], bytes: usize, units: [Word; MOST_CELLS]) -> Vec<Sums<Word>> {
    let byte_sums = |some: &[Permutation], byte: usize| {
        let mut sums = [[Word::default(); LANES]; 256];
        for value in 1..256_usize {
            let cell = 8 * byte + value.trailing_zeros() as usize;
            let unit = std::array::from_fn(|lane| units[usize::from(some[lane % some.len()][cell])]);
            sums[value] = added(sums[value & (value - 1)], unit);
        }
        sums
    };
    symmetries.chunks(LANES).map(|some| (0..bytes).map(|byte| byte_sums(some, byte)).collect()).collect()
}
