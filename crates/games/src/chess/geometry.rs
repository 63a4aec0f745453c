//! Squares, men, and what each man attacks.
//!
//! With four men at most, a line has few blockers, so one table of the squares hidden
//! behind a blocker does the work of magic bitboards.

use std::fmt;

/// A set of squares, a bit for each.
pub(super) type Squares = u64;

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

/// `Absent` fills the slot of a man that is not on the board, and attacks nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Role {
    Absent,
    Pawn,
    Knight,
    Bishop,
    Rook,
    Queen,
    King,
}

impl Role {
    pub const PROMOTIONS: [Self; 4] = [Self::Queen, Self::Rook, Self::Bishop, Self::Knight];

    pub fn letter(self) -> char {
        char::from(b".pnbrqk"[self as usize])
    }

    pub fn from_letter(letter: char) -> Option<Self> {
        Self::PROMOTIONS
            .into_iter()
            .chain([Self::Pawn, Self::King])
            .find(|role| role.letter() == letter.to_ascii_lowercase())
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
pub(super) fn between(from: Square, to: Square) -> Squares {
    let Some((files, rows)) = direction(from.at(), to.at()) else { return 0 };
    ray(from.at(), files, rows, 7) & !BEHIND[from.at()][to.at()] & !to.bit()
}

/// The squares in rising order. Its length is exact, so that a `Vec` is extended by it without checks.
#[inline]
pub(super) fn each(mut squares: Squares) -> impl Iterator<Item = Square> {
    (0..squares.count_ones()).map(move |_| {
        let first = Square(squares.trailing_zeros() as u8);
        squares &= squares - 1;
        first
    })
}

const fn ray(from: usize, files: i8, rows: i8, mut steps: u8) -> Squares {
    let (mut file, mut row, mut squares) = ((from % 8) as i8 + files, (from / 8) as i8 + rows, 0);
    while steps > 0 && 0 <= file && file < 8 && 0 <= row && row < 8 {
        squares |= 1 << (row * 8 + file);
        (file, row, steps) = (file + files, row + rows, steps - 1);
    }
    squares
}

const fn direction(from: usize, to: usize) -> Option<(i8, i8)> {
    let (files, rows) = ((to % 8) as i8 - (from % 8) as i8, (to / 8) as i8 - (from / 8) as i8);
    let aligned = from != to && (files == 0 || rows == 0 || files.abs() == rows.abs());
    if aligned { Some((files.signum(), rows.signum())) } else { None }
}

/// A step and its three quarter turns.
const fn star(from: usize, a: i8, b: i8, steps: u8) -> Squares {
    ray(from, a, b, steps) | ray(from, -b, a, steps) | ray(from, -a, -b, steps) | ray(from, b, -a, steps)
}

/// By colour, role and square: the attacks on an empty board.
static OPEN_ATTACKS: [[[Squares; 64]; 7]; 2] = {
    let mut table = [[[0; 64]; 7]; 2];
    let mut entry = 0;
    while entry < 128 {
        let (roles, from, ahead) = (&mut table[entry / 64], entry % 64, if entry < 64 { 1 } else { -1 });
        roles[Role::Pawn as usize][from] = ray(from, -1, ahead, 1) | ray(from, 1, ahead, 1);
        roles[Role::Knight as usize][from] = star(from, 1, 2, 1) | star(from, 2, 1, 1);
        roles[Role::Bishop as usize][from] = star(from, 1, 1, 7);
        roles[Role::Rook as usize][from] = star(from, 1, 0, 7);
        roles[Role::Queen as usize][from] = star(from, 1, 1, 7) | star(from, 1, 0, 7);
        roles[Role::King as usize][from] = star(from, 1, 1, 1) | star(from, 1, 0, 1);
        entry += 1;
    }
    table
};

/// By the square looked from and the blocker's: the squares that the blocker hides.
static BEHIND: [[Squares; 64]; 64] = {
    let mut table = [[0; 64]; 64];
    let mut entry = 0;
    while entry < 64 * 64 {
        let (from, blocker) = (entry / 64, entry % 64);
        if let Some((files, rows)) = direction(from, blocker) {
            table[from][blocker] = ray(blocker, files, rows, 7);
        }
        entry += 1;
    }
    table
};

static IMAGES: [[u8; 64]; 8] = {
    let mut table = [[0; 64]; 8];
    let mut entry = 0;
    while entry < 8 * 64 {
        let (symmetry, square) = (entry / 64, entry % 64);
        let mirrored = square ^ (7 * (symmetry & 1)) ^ (28 * (symmetry & 2));
        table[symmetry][square] = if symmetry & 4 == 0 { mirrored } else { mirrored % 8 * 8 + mirrored / 8 } as u8;
        entry += 1;
    }
    table
};
