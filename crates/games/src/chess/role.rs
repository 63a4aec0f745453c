//! The kinds of men.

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
