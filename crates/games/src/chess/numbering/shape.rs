//! One layer: which men it has, and how their squares make a rank.
//!
//! A rank's digits are the turn, the pair of kings up to symmetry, and each man's square, or a pawn's file.
//! Of the ranks that a position's images and the orders of its like men would give, it has the least.

use std::cmp::Reverse;
use std::sync::Arc;

use super::kings::{KingPair, KingPairs};
use crate::chess::geometry::{Colour, Man, Role, Square, Symmetry};
use crate::chess::{Material, Position};

/// A man's stage and colour, as one number below this. The stage is what a layer fixes about the man: 0 for none,
/// 1 to 6 for a pawn's row, and then the pieces.
pub(super) const CLASSES: usize = 22;

#[inline]
pub(super) fn class(man: Man) -> usize {
    // By role, colour and row: a lookup is quicker than asking whether the man is a pawn.
    const BY_CODE: [u8; 128] = {
        let (mut classes, mut code) = ([0; 128], 0);
        while code < 6 * 16 {
            let (role, colour, row) = (code / 16, code / 8 % 2, code % 8);
            classes[code as usize] = 2 * if role > 1 { role + 5 } else { role * (row ^ (7 * colour)) } + colour;
            code += 1;
        }
        classes
    };
    BY_CODE[usize::from(man.0 >> 3 & 127)].into()
}

pub(super) fn stage(man: Man) -> usize {
    class(man) / 2
}

/// Where a layer's men stand, which may be no legal position.
#[derive(Clone, Copy, Debug)]
pub(super) struct Setup {
    pub kings: [Square; 2],
    /// In the order of [`Shape::men`].
    pub squares: [Square; 3],
    pub turn: Colour,
}

#[derive(Clone, Debug)]
pub(super) struct Shape {
    /// In the order of their digits, after any that are absent. Pawns stand on their row's a-file.
    pub men: [Man; 3],
    pub material: Material,
    pub pairs: Arc<KingPairs>,
    /// For each man, which bits of its square are its digit, and where they go.
    masks: [u8; 3],
    shifts: [u8; 3],
    kings_shift: u8,
    /// Whether the first two men are alike, and the last two. Their order then says nothing.
    pub twins: [bool; 2],
    /// The sides are alike, so White is always taken to be the mover.
    pub level: bool,
}

impl Shape {
    /// `kings` are the pairs without pawns, and with.
    pub fn new(men: [Man; 3], kings: &[Arc<KingPairs>; 2]) -> Self {
        let [a, b, c] = men.map(|man| [0, 3, 6][(man.role() as usize).min(2)]);
        let alike = |slot: usize| men[slot].is_present() && class(men[slot]) == class(men[slot + 1]);
        Self {
            men,
            material: Material::of(men),
            pairs: Arc::clone(&kings[usize::from(men.iter().any(|man| man.role() == Role::Pawn))]),
            masks: [a, b, c].map(|bits| (1 << bits) - 1),
            shifts: [b + c, c, 0],
            kings_shift: a + b + c,
            twins: [alike(0), alike(1)],
            level: !men[0].is_present() && stage(men[1]) == stage(men[2]) && !alike(1),
        }
    }

    /// Fewer men come later, then fewer pawns, then pawns further on.
    pub fn depth(&self) -> impl Ord + use<> {
        let pawn_rows = || self.men.into_iter().filter(|man| man.role() == Role::Pawn).map(stage);
        (Reverse(self.material.men()), Reverse(pawn_rows().count()), pawn_rows().sum::<usize>())
    }

    pub fn size(&self) -> u64 {
        (self.pairs.by_number.len() as u64) << (self.kings_shift + u8::from(!self.level))
    }

    /// The digits of the men, once a symmetry has moved them.
    #[inline(always)]
    pub fn digits(&self, squares: [Square; 3], symmetry: Symmetry) -> u32 {
        let digit = |slot: usize| u32::from(symmetry.apply(squares[slot]).0 & self.masks[slot]);
        let (mut a, mut b, mut c) = (digit(0), digit(1), digit(2));
        if self.twins != [false; 2] {
            let order = |alike: bool, x: u32, y: u32| if alike { (x.min(y), x.max(y)) } else { (x, y) };
            (a, b) = order(self.twins[0], a, b);
            (b, c) = order(self.twins[1], b, c);
            (a, b) = order(self.twins[0], a, b);
        }
        a << self.shifts[0] | b << self.shifts[1] | c
    }

    /// The digits of the turn and the kings.
    #[inline(always)]
    pub fn first_rank(&self, turn: Colour, pair: KingPair) -> u32 {
        (turn as u32 * self.pairs.by_number.len() as u32 + u32::from(pair.number)) << self.kings_shift
    }

    #[inline(always)]
    pub fn rank(&self, mut setup: Setup) -> u64 {
        if self.level && setup.turn == Colour::Black {
            let (Setup { kings: [white, black], squares: [a, b, c], .. }, over) =
                (setup, |square: Square| square.seen_by(Colour::Black));
            setup = Setup { kings: [over(black), over(white)], squares: [a, over(c), over(b)], turn: Colour::White };
        }
        let pair = self.pairs.of(setup.kings);
        let mut men = self.digits(setup.squares, pair.symmetry);
        if pair.on_diagonal {
            men = men.min(self.digits(setup.squares, pair.symmetry.then_diagonal()));
        }
        (self.first_rank(setup.turn, pair) | men).into()
    }

    /// What the digits of a rank below [`Shape::size`] spell.
    #[inline(always)]
    pub fn setup(&self, rank: u64) -> Setup {
        let square =
            |slot: usize| Square(self.men[slot].square().0 | (rank >> self.shifts[slot]) as u8 & self.masks[slot]);
        let (kings, pairs) = ((rank >> self.kings_shift) as usize, &self.pairs.by_number);
        let (turn, pair) = kings.checked_sub(pairs.len()).map_or((Colour::White, kings), |pair| (Colour::Black, pair));
        Setup { kings: pairs[pair], squares: [square(0), square(1), square(2)], turn }
    }

    #[inline(always)]
    pub fn man(&self, setup: &Setup, slot: usize) -> Man {
        self.men[slot].on(setup.squares[slot])
    }

    #[inline(always)]
    pub fn position(&self, setup: &Setup) -> Position {
        Position::new(setup.kings, [self.man(setup, 0), self.man(setup, 1), self.man(setup, 2)], setup.turn)
    }

    /// The position with this rank, if there is one.
    #[inline(always)]
    pub fn unrank(&self, rank: u64) -> Option<Position> {
        let setup = self.setup(rank);
        let position = self.position(&setup);
        let ([a, b, c], kings) = (position.men.map(Man::bit), setup.kings[0].bit() | setup.kings[1].bit());
        let apart = a & b | (a | b) & c | (a | b | c) & kings == 0;
        (apart && self.rank(setup) == rank && !position.is_in_check(setup.turn.other())).then_some(position)
    }
}
