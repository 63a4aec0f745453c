//! Keys, and the reflections and rotations of the board.
//!
//! A key has a base-3 digit for each cell, which keeps neighbouring keys close and so the table small.

use super::{Position, cells};
use crate::Key;

/// The most cells whose key fits 64 bits.
const NARROW_CELLS: u32 = 40;
const DIGITS_AT_ONCE: u32 = 5;
const DIGITS_BASE: usize = 3usize.pow(DIGITS_AT_ONCE);

/// The x and o marks that five digits stand for.
const MARKS: [[u8; 2]; DIGITS_BASE] = {
    let mut marks = [[0; 2]; DIGITS_BASE];
    let mut digits = 1;
    while digits < DIGITS_BASE {
        let [x, o] = marks[digits / 3];
        marks[digits] = [x << 1 | (digits % 3 == 1) as u8, o << 1 | (digits % 3 == 2) as u8];
        digits += 1;
    }
    marks
};

#[derive(Clone, Debug)]
pub(super) struct Symmetries {
    /// Where each symmetry sends each cell. The first is the identity.
    maps: Vec<Vec<u32>>,
    /// What each byte of a set of marks adds to the keys of four images, for each four symmetries.
    /// It is empty where keys are too wide.
    sums: Vec<Vec<[[u64; 4]; 256]>>,
}

impl Symmetries {
    pub(super) fn new(width: u32, height: u32) -> Self {
        let image = |symmetry: u32, cell: u32| {
            let column = if symmetry & 1 == 0 { cell % width } else { width - 1 - cell % width };
            let row = if symmetry & 2 == 0 { cell / width } else { height - 1 - cell / width };
            if symmetry & 4 == 0 { row * width + column } else { column * width + row }
        };
        let (count, area) = (if width == height { 8 } else { 4 }, width * height);
        let maps: Vec<Vec<u32>> = (0..count).map(|which| (0..area).map(|cell| image(which, cell)).collect()).collect();
        let byte_sums = |four: &[Vec<u32>], byte: u32| {
            std::array::from_fn(|marks| {
                let marks = (marks as u64) << (8 * byte) & ((1 << area) - 1);
                std::array::from_fn(|which| weight(&four[which], marks) as u64)
            })
        };
        let sums = (maps.chunks(4).filter(|_| area <= NARROW_CELLS))
            .map(|four| (0..area.div_ceil(8)).map(|byte| byte_sums(four, byte)).collect())
            .collect();
        Self { maps, sums }
    }

    #[inline]
    pub(super) fn key(&self, position: &Position) -> Key {
        match self.sums.first() {
            Some(sums) => Key(four_keys(sums, position)[0].into()),
            None => wide_key(&self.maps[0], position),
        }
    }

    #[inline]
    pub(super) fn least_key(&self, position: &Position) -> Key {
        if self.sums.is_empty() {
            return self.maps.iter().map(|map| wide_key(map, position)).fold(Key(u128::MAX), Key::min);
        }
        let least = |least, sums: &Vec<_>| four_keys(sums, position).into_iter().fold(least, u64::min);
        Key(self.sums.iter().fold(u64::MAX, least).into())
    }

    pub(super) fn images(&self, position: &Position) -> impl Iterator<Item = Position> {
        self.maps[1..].iter().map(|map| {
            let moved = |marks| cells(marks).fold(0, |image, cell| image | 1 << map[cell as usize]);
            Position { x: moved(position.x), o: moved(position.o), ..*position }
        })
    }
}

#[inline]
fn four_keys(sums: &[[[u64; 4]; 256]], position: &Position) -> [u64; 4] {
    let (mut x, mut o, mut keys) = (position.x, position.o, [0; 4]);
    for byte in sums {
        let (of_x, of_o) = (byte[usize::from(x as u8)], byte[usize::from(o as u8)]);
        keys = std::array::from_fn(|which| keys[which] + of_x[which] + 2 * of_o[which]);
        (x, o) = (x >> 8, o >> 8);
    }
    keys
}

fn weight(map: &[u32], marks: u64) -> u128 {
    cells(marks).map(|cell| 3u128.pow(map[cell as usize])).sum()
}

fn wide_key(map: &[u32], position: &Position) -> Key {
    Key(weight(map, position.x) + 2 * weight(map, position.o))
}

#[inline]
pub(super) fn position(Key(mut rest): Key) -> Position {
    let (mut x, mut o, mut cell) = (0, 0, 0);
    while rest != 0 && cell < u64::BITS {
        // Dividing 128 bits is a library call, so it is avoided where it can be.
        let higher =
            u64::try_from(rest).map_or_else(|_| rest / DIGITS_BASE as u128, |r| (r / DIGITS_BASE as u64).into());
        let [five_x, five_o] = MARKS[(rest - higher * DIGITS_BASE as u128) as usize];
        (x, o) = (x | u64::from(five_x) << cell, o | u64::from(five_o) << cell);
        (rest, cell) = (higher, cell + DIGITS_AT_ONCE);
    }
    Position::new(x, o)
}
