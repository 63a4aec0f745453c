//! Moves and unmoves with two kings and at most three other men.

use super::counter::Counter;
use super::geometry::{Colour, Man, Role, Square, Squares, Symmetry, between, each, king_steps};
use super::material::greatest_first;

/// A legal chess position of up to five men, with no castling right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    pub(super) kings: [Square; 2],
    /// The other men, the greatest first, so that equal positions compare equal.
    pub(super) men: [Man; 3],
    pub(super) turn: Colour,
    /// The square that a pawn has just passed, if the mover may take it there.
    pub(super) en_passant: Option<Square>,
    pub(super) counter: Counter,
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
    pub(super) fn new(kings: [Square; 2], men: [Man; 3], turn: Colour) -> Self {
        Self { kings, men: greatest_first(men), turn, en_passant: None, counter: Counter::default() }
    }

    #[inline]
    pub(super) fn king(&self, colour: Colour) -> Square {
        self.kings[colour as usize]
    }

    #[inline]
    pub(super) fn occupied(&self) -> Squares {
        self.men.iter().fold(self.kings[0].bit() | self.kings[1].bit(), |squares, man| squares | man.bit())
    }

    /// Where the men of `colour` stand, its king left out.
    #[inline]
    pub(super) fn men_of(&self, colour: Colour) -> Squares {
        self.men.iter().fold(0, |squares, man| squares | if man.colour() == colour { man.bit() } else { 0 })
    }

    pub(super) fn has_pawns(&self) -> bool {
        self.men.iter().any(|man| man.role() == Role::Pawn)
    }

    /// The squares that the king and men of `colour` attack.
    #[inline]
    fn attacked_by(&self, colour: Colour, occupied: Squares) -> Squares {
        let attacks = |man: &Man| if man.belongs_to(colour) { man.attacks(occupied) } else { 0 };
        self.men.iter().fold(king_steps(self.king(colour)), |squares, man| squares | attacks(man))
    }

    #[inline]
    pub(super) fn is_in_check(&self, colour: Colour) -> bool {
        self.attacked_by(colour.other(), self.occupied()) & self.king(colour).bit() != 0
    }

    /// Where a man lifted from `from` must stand so that no other man checks the king of `colour`.
    #[inline]
    fn shields(&self, colour: Colour, from: Square) -> Squares {
        let (king, occupied) = (self.king(colour), self.occupied() ^ from.bit());
        let checks = |man: &&Man| {
            man.belongs_to(colour.other()) && man.square() != from && man.attacks(occupied) & king.bit() != 0
        };
        self.men.iter().filter(checks).fold(!0, |squares, man| squares & (between(man.square(), king) | man.bit()))
    }

    #[inline]
    fn king_targets(&self, wanted: Squares) -> Squares {
        let king = self.king(self.turn);
        match king_steps(king) & wanted & !self.men_of(self.turn) {
            0 => 0,
            steps => steps & !self.attacked_by(self.turn.other(), self.occupied() ^ king.bit()),
        }
    }

    /// Where one of the mover's men may go: a piece to those of `wanted` that it can, and a pawn anywhere that it can.
    #[inline]
    fn targets(&self, man: Man, wanted: Squares) -> Squares {
        let (occupied, prey) = (self.occupied(), self.men_of(self.turn.other()));
        if man.role() != Role::Pawn {
            return match man.attacks(occupied) & (!occupied | prey) & wanted {
                0 => 0,
                steps => steps & self.shields(self.turn, man.square()),
            };
        }
        let ahead = man.square().ahead(self.turn);
        let mut pushes = ahead.bit() & !occupied;
        if pushes != 0 && man.square().seen_by(self.turn).row() == 1 {
            pushes |= ahead.ahead(self.turn).bit() & !occupied;
        }
        let in_passing = self.en_passant.filter(|&passed| self.may_take_in_passing(man, passed)).map_or(0, Square::bit);
        (pushes | man.attacks(occupied) & prey) & self.shields(self.turn, man.square()) | in_passing
    }

    /// Two men leave their squares, so the king's safety is seen by making the move.
    fn may_take_in_passing(&self, man: Man, passed: Square) -> bool {
        let take = Move { from: man.square(), to: passed, promotion: Role::Absent };
        let attacks = man.role() == Role::Pawn && man.colour() == self.turn && man.attacks(0) & passed.bit() != 0;
        attacks && !Self { en_passant: Some(passed), ..*self }.play(take).is_in_check(self.turn)
    }

    /// This position just after a pawn has passed that square.
    pub(super) fn after_passing(self, passed: Square) -> Self {
        Self { en_passant: self.men.iter().any(|&man| self.may_take_in_passing(man, passed)).then_some(passed), ..self }
    }

    #[inline]
    pub(super) fn can_move(&self) -> bool {
        self.king_targets(!0) != 0
            || self.men.iter().any(|&man| man.belongs_to(self.turn) && self.targets(man, !0) != 0)
    }

    #[inline]
    pub(super) fn moves(&self, moves: &mut Vec<Move>) {
        self.visit_moves(!0, |found| moves.push(found));
    }

    /// Visits the moves of pawns, and the other moves to these squares.
    #[inline]
    pub(super) fn visit_moves(&self, wanted: Squares, mut visit: impl FnMut(Move)) {
        let from = self.king(self.turn);
        each(self.king_targets(wanted)).for_each(|to| visit(Move { from, to, promotion: Role::Absent }));
        for &man in self.men.iter().filter(|man| man.belongs_to(self.turn)) {
            let from = man.square();
            let promotes = man.role() == Role::Pawn && from.seen_by(self.turn).row() == 6;
            let promotions: &[Role] = if promotes { &Role::PROMOTIONS } else { &[Role::Absent] };
            for to in each(self.targets(man, wanted)) {
                promotions.iter().for_each(|&promotion| visit(Move { from, to, promotion }));
            }
        }
    }

    #[inline]
    pub(super) fn play(&self, Move { from, to, promotion }: Move) -> Self {
        let is_pawn = self.men.contains(&Man::new(Role::Pawn, self.turn, from));
        let taken = if is_pawn && self.en_passant == Some(to) { to.ahead(self.turn.other()) } else { to };
        let after = |man: Man| match man.square() {
            square if square == taken => Man::ABSENT,
            square if square != from || !man.is_present() => man,
            _ if promotion == Role::Absent => man.on(to),
            _ => Man::new(promotion, self.turn, to),
        };
        let kings = self.kings.map(|king| if king == from { to } else { king });
        let next = Self::new(kings, self.men.map(after), self.turn.other());
        if is_pawn && from.row().abs_diff(to.row()) == 2 { next.after_passing(from.ahead(self.turn)) } else { next }
    }

    /// The positions that lead here with no capture or pawn move.
    pub(super) fn unmoves(&self, parents: &mut Vec<Self>) {
        let (mover, occupied) = (self.turn.other(), self.occupied());
        let (king, waiting_king) = (self.king(mover), self.king(self.turn));
        // Before the move, the side that now has the turn was not in check.
        let origins = king_steps(king) & !occupied & !king_steps(waiting_king) & self.shields(self.turn, king);
        let kings = |from| self.kings.map(|square| if square == king { from } else { square });
        parents.extend(each(origins).map(|from| Self::new(kings(from), self.men, mover)));
        for &man in self.men.iter().filter(|man| man.colour() == mover && man.role() > Role::Pawn) {
            let checking = man.on(waiting_king).attacks(occupied ^ man.bit());
            let origins = man.attacks(occupied) & !occupied & !checking & self.shields(self.turn, man.square());
            let men = |from| self.men.map(|other| if other == man { man.on(from) } else { other });
            parents.extend(each(origins).map(|from| Self::new(self.kings, men(from), mover)));
        }
    }

    pub(super) fn image(&self, symmetry: Symmetry) -> Self {
        let men = self.men.map(|man| if man.is_present() { man.on(symmetry.apply(man.square())) } else { man });
        let kings = self.kings.map(|king| symmetry.apply(king));
        let en_passant = self.en_passant.map(|passed| symmetry.apply(passed));
        Self { en_passant, counter: self.counter, ..Self::new(kings, men, self.turn) }
    }

    /// The same position with the colours exchanged and the board turned over.
    pub(super) fn with_colours_swapped(&self) -> Self {
        let over = |square: Square| square.seen_by(Colour::Black);
        let men = self.men.map(Man::with_colour_swapped);
        let kings = [over(self.kings[1]), over(self.kings[0])];
        Self {
            en_passant: self.en_passant.map(over),
            counter: self.counter,
            ..Self::new(kings, men, self.turn.other())
        }
    }
}
