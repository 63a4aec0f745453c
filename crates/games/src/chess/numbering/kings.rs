//! The legal pairs of kings up to symmetry: 462, or 1,806 with pawns.

use crate::chess::geometry::{Square, Symmetry, king_steps};

/// How to bring a pair of kings to its least image.
#[derive(Clone, Copy, Debug)]
pub(super) struct KingPair {
    pub number: u16,
    pub symmetry: Symmetry,
    /// Both kings end on the long diagonal, so the other men choose between two images.
    pub on_diagonal: bool,
}

#[derive(Clone, Debug)]
pub(super) struct KingPairs {
    by_squares: Box<[KingPair; 64 * 64]>,
    pub by_number: Vec<[Square; 2]>,
}

#[inline]
fn slot([white, black]: [Square; 2]) -> usize {
    white.at() * 64 + black.at()
}

impl KingPairs {
    pub fn new(pawns: bool) -> Self {
        let mut by_squares = Box::new([KingPair { number: 0, symmetry: Symmetry(0), on_diagonal: false }; 64 * 64]);
        let mut by_number = Vec::new();
        for kings in (0..64).flat_map(|white| (0..64).map(move |black| [Square(white), Square(black)])) {
            if (king_steps(kings[0]) | kings[0].bit()) & kings[1].bit() != 0 {
                continue;
            }
            let image = |symmetry: Symmetry| [symmetry.apply(kings[0]), symmetry.apply(kings[1])];
            let symmetry = Symmetry::all(pawns).min_by_key(|&symmetry| slot(image(symmetry))).unwrap_or(Symmetry(0));
            let least = image(symmetry);
            // Pairs come in rising order, so the least image already has its number.
            let number = if least == kings { by_number.len() as u16 } else { by_squares[slot(least)].number };
            by_number.extend((least == kings).then_some(kings));
            let on_diagonal = !pawns && least.iter().all(|king| king.file() == king.row());
            by_squares[slot(kings)] = KingPair { number, symmetry, on_diagonal };
        }
        Self { by_squares, by_number }
    }

    #[inline]
    pub fn of(&self, kings: [Square; 2]) -> KingPair {
        self.by_squares[slot(kings)]
    }
}
