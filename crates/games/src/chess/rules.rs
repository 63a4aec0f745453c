//! Moves and unmoves with two kings and at most two other men.

use super::geometry::{Colour, Man, Role, Square, Squares, Symmetry, between, each, king_steps};

/// A legal chess position of up to four men, with no castling right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    pub(super) kings: [Square; 2],
    /// The other men, the greater first, so that equal positions compare equal.
    pub(super) men: [Man; 2],
    pub(super) turn: Colour,
    /// Whether the mover's pawn can take the other pawn in passing.
    pub(super) en_passant: bool,
}

/// A chess move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(align(4))]
pub struct Move {
    pub(super) from: Square,
    pub(super) to: Square,
    pub(super) promotion: Role,
}

impl Position {
    #[inline]
    pub(super) fn new(kings: [Square; 2], [a, b]: [Man; 2], turn: Colour) -> Self {
        Self { kings, men: [a.max(b), a.min(b)], turn, en_passant: false }
    }

    #[inline]
    pub(super) fn king(&self, colour: Colour) -> Square {
        self.kings[colour as usize]
    }

    #[inline]
    pub(super) fn occupied(&self) -> Squares {
        self.kings[0].bit() | self.kings[1].bit() | self.men[0].bit() | self.men[1].bit()
    }

    pub(super) fn has_pawns(&self) -> bool {
        self.men.iter().any(|man| man.role() == Role::Pawn)
    }

    /// The squares that the king and men of `colour` attack.
    #[inline]
    fn attacked_by(&self, colour: Colour, occupied: Squares) -> Squares {
        let attacks = |man: Man| if man.colour() == colour { man.attacks(occupied) } else { 0 };
        king_steps(self.king(colour)) | attacks(self.men[0]) | attacks(self.men[1])
    }

    #[inline]
    pub(super) fn is_in_check(&self, colour: Colour) -> bool {
        self.attacked_by(colour.other(), self.occupied()) & self.king(colour).bit() != 0
    }

    /// Where a man lifted from `from` must stand so that `attacker` does not check the king of `colour`.
    #[inline]
    fn shields(&self, colour: Colour, attacker: Man, from: Square) -> Squares {
        let king = self.king(colour);
        let checks = attacker.colour() != colour && attacker.attacks(self.occupied() ^ from.bit()) & king.bit() != 0;
        if checks { between(attacker.square(), king) | attacker.bit() } else { !0 }
    }

    #[inline]
    fn king_targets(&self) -> Squares {
        let king = self.king(self.turn);
        let own = |man: Man| if man.colour() == self.turn { man.bit() } else { 0 };
        let attacked = self.attacked_by(self.turn.other(), self.occupied() ^ king.bit());
        king_steps(king) & !attacked & !own(self.men[0]) & !own(self.men[1])
    }

    #[inline]
    fn targets(&self, man: Man, other: Man) -> Squares {
        if !man.belongs_to(self.turn) {
            return 0;
        }
        let occupied = self.occupied();
        let prey = if other.colour() == self.turn { 0 } else { other.bit() };
        let shields = self.shields(self.turn, other, man.square());
        if man.role() != Role::Pawn {
            return man.attacks(occupied) & (!occupied | prey) & shields;
        }
        let ahead = man.square().ahead(self.turn);
        let mut pushes = ahead.bit() & !occupied;
        if pushes != 0 && man.square().seen_by(self.turn).row() == 1 {
            pushes |= ahead.ahead(self.turn).bit() & !occupied;
        }
        // Taking in passing leaves the other side a bare king, so it is always legal.
        let in_passing = if self.en_passant { other.square().ahead(self.turn).bit() } else { 0 };
        (pushes | man.attacks(occupied) & prey) & shields | in_passing
    }

    #[inline]
    pub(super) fn can_move(&self) -> bool {
        let [a, b] = self.men;
        self.king_targets() != 0 || self.targets(a, b) != 0 || self.targets(b, a) != 0
    }

    #[inline]
    pub(super) fn moves(&self, moves: &mut Vec<Move>) {
        let plain = |from| move |to| Move { from, to, promotion: Role::Absent };
        moves.extend(each(self.king_targets()).map(plain(self.king(self.turn))));
        let [a, b] = self.men;
        for (man, other) in [(a, b), (b, a)] {
            let (from, targets) = (man.square(), each(self.targets(man, other)));
            if man.role() == Role::Pawn && from.seen_by(man.colour()).row() == 6 {
                moves.extend(targets.flat_map(|to| Role::PROMOTIONS.map(|promotion| Move { from, to, promotion })));
            } else {
                moves.extend(targets.map(plain(from)));
            }
        }
    }

    #[inline]
    pub(super) fn play(&self, Move { from, to, promotion }: Move) -> Self {
        let survivor = |man: Man| if man.square() == to { Man::ABSENT } else { man };
        let [a, b] = self.men;
        if from == self.king(self.turn) {
            return Self::new(self.kings_with(self.turn, to), [survivor(a), survivor(b)], self.turn.other());
        }
        let (man, other) = if a.square() == from { (a, b) } else { (b, a) };
        let is_pawn = man.role() == Role::Pawn;
        // A pawn that leaves its file takes the only man it can, whether in passing or not.
        let other = if is_pawn && from.file() != to.file() { Man::ABSENT } else { survivor(other) };
        let moved = if promotion == Role::Absent { man.on(to) } else { Man::new(promotion, self.turn, to) };
        let en_passant = is_pawn && from.row().abs_diff(to.row()) == 2 && can_take_in_passing(other, moved);
        Self { en_passant, ..Self::new(self.kings, [moved, other], self.turn.other()) }
    }

    /// The positions that lead here with no capture or pawn move.
    #[inline]
    pub(super) fn unmoves(&self, parents: &mut Vec<Self>) {
        let (mover, occupied, [a, b]) = (self.turn.other(), self.occupied(), self.men);
        let (king, waiting_king) = (self.king(mover), self.king(self.turn));
        // Before the move, the side that now has the turn was not in check.
        let shields = self.shields(self.turn, a, king) & self.shields(self.turn, b, king);
        let origins = king_steps(king) & !occupied & !king_steps(waiting_king) & shields;
        let before = Self { turn: mover, en_passant: false, ..*self };
        parents.extend(each(origins).map(|from| Self { kings: self.kings_with(mover, from), ..before }));
        for (man, other) in [(a, b), (b, a)] {
            if man.colour() == mover && man.role() > Role::Pawn {
                let checking = man.on(waiting_king).attacks(occupied ^ man.bit());
                let origins =
                    man.attacks(occupied) & !occupied & !checking & self.shields(self.turn, other, man.square());
                parents.extend(each(origins).map(|square| Self::new(self.kings, [man.on(square), other], mover)));
            }
        }
    }

    #[inline]
    fn kings_with(&self, colour: Colour, square: Square) -> [Square; 2] {
        if colour == Colour::White { [square, self.kings[1]] } else { [self.kings[0], square] }
    }

    pub(super) fn image(&self, symmetry: Symmetry) -> Self {
        let men = self.men.map(|man| if man.is_present() { man.on(symmetry.apply(man.square())) } else { man });
        let kings = self.kings.map(|king| symmetry.apply(king));
        Self { en_passant: self.en_passant, ..Self::new(kings, men, self.turn) }
    }

    /// The same position with the colours exchanged and the board turned over.
    pub(super) fn with_colours_swapped(&self) -> Self {
        let over = |square: Square| square.seen_by(Colour::Black);
        let men = self.men.map(Man::with_colour_swapped);
        let kings = [over(self.kings[1]), over(self.kings[0])];
        Self { en_passant: self.en_passant, ..Self::new(kings, men, self.turn.other()) }
    }
}

/// Whether `taker` is an enemy pawn beside a pawn that has just made its double step.
#[inline]
pub(super) fn can_take_in_passing(taker: Man, pawn: Man) -> bool {
    let beside =
        taker.square().row() == pawn.square().row() && taker.square().file().abs_diff(pawn.square().file()) == 1;
    taker.role() == Role::Pawn && taker.colour() != pawn.colour() && beside
}
