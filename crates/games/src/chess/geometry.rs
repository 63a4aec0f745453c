//! Squares, men, and what each man attacks.
//!
//! With five men at most, a line has few blockers, so one table of the squares hidden
//! behind a blocker does the work of magic bitboards.

use std::fmt;

pub(super) use super::lines::Squares;
use super::lines::{BEHIND, BETWEEN, IMAGES, OPEN_ATTACKS};
pub(super) use super::role::Role;
use crate::RankSet;

/// 0 is a1, 1 is b1, and 63 is h8.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Square(pub u8);

impl Square {
    #[inline]
    pub fn file(self) -> u8 {
        self.0 & 7
    }

    #[inline]
    pub fn row(self) -> u8 {
        self.0 >> 3
    }

    #[inline]
    pub fn bit(self) -> Squares {
        1 << self.at()
    }

    #[inline]
    pub fn at(self) -> usize {
        usize::from(self.0 & 63)
    }

    /// The square as `colour` sees it, with its own back row first.
    #[inline]
    pub fn seen_by(self, colour: Colour) -> Self {
        Self(self.0 ^ (56 * colour as u8))
    }

    /// The next square towards the other side.
    #[inline]
    pub fn ahead(self, colour: Colour) -> Self {
        Self(self.seen_by(colour).0 + 8).seen_by(colour)
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", char::from(b'a' + self.file()), self.row() + 1)
    }
}

/// One of the board's eight symmetries: bit 0 mirrors the files, bit 1 the rows, and bit 2 then swaps the two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Symmetry(pub u8);

impl Symmetry {
    pub const DIAGONAL: Self = Self(4);

    /// The symmetries that keep the rules, the identity first.
    pub fn all(pawns: bool) -> impl Iterator<Item = Self> {
        (0..if pawns { 2 } else { 8 }).map(Self)
    }

    #[inline]
    pub fn apply(self, square: Square) -> Square {
        Square(IMAGES[usize::from(self.0 & 7)][square.at()])
    }

    /// This symmetry and then [`Symmetry::DIAGONAL`].
    #[inline]
    pub fn then_diagonal(self) -> Self {
        Self(self.0 ^ 4)
    }

    #[inline]
    pub fn apply_to_all(self, mut squares: Squares) -> Squares {
        if self.0 & 1 != 0 {
            squares = squares.reverse_bits().swap_bytes();
        }
        if self.0 & 2 != 0 {
            squares = squares.swap_bytes();
        }
        if self.0 & 4 != 0 {
            // Exchanges the off-diagonal quarters of the board, then of each quarter, and then of each of theirs.
            for (shift, lower) in [(28, 0xf0f0_f0f0), (14, 0x0000_cccc_0000_cccc), (7, 0x00aa_00aa_00aa_00aa)] {
                let differences = (squares ^ squares >> shift) & lower;
                squares ^= differences | differences << shift;
            }
        }
        squares
    }

    /// The symmetry that undoes this one.
    #[inline]
    pub fn inverse(self) -> Self {
        Self([0, 1, 2, 3, 4, 6, 5, 7][usize::from(self.0 & 7)])
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Colour {
    White,
    Black,
}

impl Colour {
    pub const BOTH: [Self; 2] = [Self::White, Self::Black];

    #[inline]
    pub fn other(self) -> Self {
        if self == Self::White { Self::Black } else { Self::White }
    }

    pub fn name(self) -> &'static str {
        ["white", "black"][self as usize]
    }
}

/// A role, a colour and a square, in 3, 1 and 6 bits. Men sort in that order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Man(pub u16);

impl Man {
    pub const ABSENT: Self = Self(0);

    #[inline]
    pub fn new(role: Role, colour: Colour, square: Square) -> Self {
        Self((role as u16) << 7 | (colour as u16) << 6).on(square)
    }

    #[inline]
    pub fn role(self) -> Role {
        match self.0 >> 7 {
            0 => Role::Absent,
            1 => Role::Pawn,
            2 => Role::Knight,
            3 => Role::Bishop,
            4 => Role::Rook,
            5 => Role::Queen,
            _ => Role::King,
        }
    }

    #[inline]
    pub fn colour(self) -> Colour {
        if self.0 & 64 == 0 { Colour::White } else { Colour::Black }
    }

    #[inline]
    pub fn square(self) -> Square {
        Square(self.0 as u8 & 63)
    }

    /// The same man on another square.
    #[inline]
    pub fn on(self, square: Square) -> Self {
        Self(self.0 & !63 | u16::from(square.0))
    }

    #[inline]
    pub fn is_present(self) -> bool {
        self != Self::ABSENT
    }

    #[inline]
    pub fn belongs_to(self, colour: Colour) -> bool {
        self.is_present() && self.colour() == colour
    }

    #[inline]
    pub fn bit(self) -> Squares {
        Squares::from(self.is_present()) << self.square().at()
    }

    /// The man of the other colour, on the board turned over.
    pub fn with_colour_swapped(self) -> Self {
        let swapped = Self::new(self.role(), self.colour().other(), self.square().seen_by(Colour::Black));
        if self.is_present() { swapped } else { self }
    }

    /// The squares attacked, the first blocker of each line included.
    #[inline]
    pub fn attacks(self, occupied: Squares) -> Squares {
        let mut attacked = OPEN_ATTACKS[self.colour() as usize][self.role() as usize][self.square().at()];
        let mut blockers = attacked & occupied;
        while blockers != 0 {
            attacked &= !BEHIND[self.square().at()][blockers.trailing_zeros() as usize];
            blockers &= blockers - 1;
        }
        attacked
    }
}

#[inline]
pub(super) fn king_steps(square: Square) -> Squares {
    OPEN_ATTACKS[0][Role::King as usize][square.at()]
}

/// The squares strictly between two on a line, and none if they share no line.
#[inline]
pub(super) fn between(from: Square, to: Square) -> Squares {
    BETWEEN[from.at()][to.at()]
}

/// The squares in rising order.
#[inline]
pub(super) fn each(squares: Squares) -> impl Iterator<Item = Square> {
    RankSet { word: 0, bits: squares }.ranks().map(|square| Square(square as u8))
}
