//! The moves inside a layer, by arithmetic on ranks.
//!
//! Checks are ignored here: a move that is illegal leads to a rank that no position has, and so does an unmove.
//! Where the last digit is a piece with no like, a word of ranks is that piece's 64 squares, and another man's move
//! takes them all to one other word.

use super::Numbering;
use super::kings::KingPair;
use super::shape::{Setup, Shape};
use crate::chess::Position;
use crate::chess::geometry::{Colour, Role, Square, Squares, Symmetry, between, each, king_steps};
use crate::{Bulk, Exit, Index, Layer, RankSet, Value};

const LAST: usize = 2;
const ON_OR_BELOW_DIAGONAL: Squares = 0x80c0_e0f0_f8fc_feff;

/// The word that holds a setup's ranks for every square of the last man.
#[derive(Clone, Copy)]
struct Word {
    number: u64,
    /// Takes that man's square to its bit.
    symmetry: Symmetry,
    /// The rest is its own image in the diagonal, so that only one of two mirrored bits is a position's.
    is_mirrored: bool,
}

impl Word {
    #[inline(always)]
    fn with_mirrored(self, bits: u64) -> u64 {
        if self.is_mirrored { bits | Symmetry::DIAGONAL.apply_to_all(bits) } else { bits }
    }

    #[inline(always)]
    fn ranks(self, squares: Squares) -> RankSet {
        RankSet { word: self.number, bits: self.with_mirrored(self.symmetry.apply_to_all(squares)) }
    }

    /// The last man's squares for which a bitmap of the layer holds the position.
    #[inline(always)]
    fn squares_in(self, bitmap: &[u64]) -> Squares {
        self.symmetry.inverse().apply_to_all(self.with_mirrored(RankSet { word: self.number, bits: !0 }.among(bitmap)))
    }
}

impl Shape {
    fn has_words(&self) -> bool {
        self.men[LAST].role() > Role::Pawn && !self.twins[1] && !self.level
    }

    #[inline(always)]
    fn word(&self, setup: &Setup, pair: KingPair) -> Word {
        let digits = |symmetry| self.digits(setup.squares, symmetry) / 64;
        let (mut symmetry, mut men, mut is_mirrored) = (pair.symmetry, digits(pair.symmetry), false);
        if pair.on_diagonal {
            let other = digits(symmetry.then_diagonal());
            is_mirrored = other == men;
            if other < men {
                (symmetry, men) = (symmetry.then_diagonal(), other);
            }
        }
        Word { number: u64::from((self.first_rank(setup.turn, pair) / 64) | men), symmetry, is_mirrored }
    }

    /// Where the kings and the first `MEN` slots stand.
    #[inline(always)]
    fn occupied<const MEN: usize>(&self, setup: &Setup) -> Squares {
        (0..MEN)
            .fold(setup.kings[0].bit() | setup.kings[1].bit(), |squares, slot| squares | self.man(setup, slot).bit())
    }

    /// Visits the steps to empty squares of the king and of the pieces in the first `MEN` slots, until `visit` gives
    /// `true`. It is given the setup with the turn changed, its kings' pair, and the squares passed over.
    #[inline(always)]
    fn any_step<const MEN: usize>(
        &self,
        setup: &Setup,
        colour: Colour,
        mut visit: impl FnMut(&Setup, KingPair, Squares) -> bool,
    ) -> bool {
        let (occupied, pair) = (self.occupied::<MEN>(setup), self.pairs.of(setup.kings));
        let turned = Setup { turn: setup.turn.other(), ..*setup };
        let [white, black] = setup.kings;
        let (king, other) = if colour == Colour::White { (white, black) } else { (black, white) };
        for to in each(king_steps(king) & !king_steps(other) & !occupied) {
            let kings = if colour == Colour::White { [to, black] } else { [white, to] };
            if visit(&Setup { kings, ..turned }, self.pairs.of(kings), 0) {
                return true;
            }
        }
        for slot in 0..MEN {
            let (man, mut moved) = (self.man(setup, slot), turned);
            if man.colour() == colour && man.role() > Role::Pawn {
                for to in each(man.attacks(occupied) & !occupied) {
                    moved.squares[slot] = to;
                    if visit(&moved, pair, between(man.square(), to)) {
                        return true;
                    }
                }
            }
        }
        false
    }

    /// The word with the turn changed, and where the last man goes from a square, if it is of this colour.
    #[inline(always)]
    fn last_steps(&self, setup: &Setup, colour: Colour) -> Option<(Word, impl Fn(Square) -> Squares)> {
        let (man, occupied) = (self.men[LAST], self.occupied::<LAST>(setup));
        let word = || self.word(&Setup { turn: setup.turn.other(), ..*setup }, self.pairs.of(setup.kings));
        (man.colour() == colour).then(|| (word(), move |from| man.on(from).attacks(occupied)))
    }

    /// The bits of a word that positions have, and those that may have an exit.
    fn sift(&self, word: u64) -> (Squares, Squares) {
        let setup @ Setup { turn, kings, .. } = self.setup(64 * word);
        let (occupied, stored) = (self.occupied::<LAST>(&setup), self.word(&setup, self.pairs.of(kings)));
        let (last, others) = (self.men[LAST], [self.man(&setup, 0), self.man(&setup, 1)]);
        let of = |colour| others.into_iter().filter(move |man| man.belongs_to(colour));
        if stored.number != word || u64::from(occupied.count_ones()) + 1 != self.material.men() {
            return (0, 0);
        }
        // A piece attacks a square from wherever it would attack, standing there.
        let last_attacks =
            |colour, square, occupied| if last.colour() == colour { last.on(square).attacks(occupied) } else { 0 };
        let (king, waiting_king) = (kings[turn as usize], kings[turn.other() as usize]);
        let mut positions = !occupied & !last_attacks(turn, waiting_king, occupied);
        for man in of(turn).filter(|man| man.attacks(occupied) & waiting_king.bit() != 0) {
            positions &= between(man.square(), waiting_king);
        }
        if stored.is_mirrored {
            positions &= ON_OR_BELOW_DIAGONAL;
        }

        let attacked = of(turn).fold(king_steps(king), |squares, man| squares | man.attacks(occupied));
        if of(turn).any(|man| man.role() == Role::Pawn) || of(turn.other()).any(|man| man.bit() & attacked != 0) {
            return (positions, !0);
        }
        let taken = if last.colour() == turn { 0 } else { attacked };
        let captures =
            of(turn.other()).fold(taken, |squares, prey| squares | last_attacks(turn, prey.square(), occupied));
        let lifted = occupied ^ king.bit();
        let guarded = of(turn.other()).fold(king_steps(waiting_king), |squares, man| squares | man.attacks(lifted));
        let flights = each(king_steps(king) & !occupied & !guarded);
        let stuck = flights.fold(!0, |squares, to| squares & (to.bit() | last_attacks(turn.other(), to, lifted)));
        (positions, captures | stuck)
    }
}

impl Bulk<Position> for Numbering {
    fn survey(&self, layer: Layer, ranks: RankSet, exits: &mut Vec<(u64, Exit<Position>)>) -> u64 {
        let shape = &self.shapes[layer.0 as usize];
        let (positions, doubtful) = match shape.has_words() {
            true => shape.sift(ranks.word),
            false => (ranks.filter(|rank| shape.unrank(rank).is_some()), !0),
        };
        for rank in (RankSet { bits: ranks.bits & positions & doubtful, ..ranks }).ranks() {
            let position = shape.position(&shape.setup(rank));
            let known = exits.len();
            position.visit_moves(position.men_of(position.turn.other()), |chosen| {
                let child = position.play(chosen);
                exits.push((rank, self.rank(&child).map_or(Exit::Declined(child), Exit::To)));
            });
            if exits.len() == known && !position.can_move() {
                let outcome = if position.is_in_check(position.turn) { Value::Loss } else { Value::Draw };
                exits.push((rank, Exit::Finished(outcome)));
            }
        }
        ranks.bits & positions
    }

    fn parents(&self, layer: Layer, positions: RankSet, parents: &mut Vec<RankSet>) {
        let shape = &self.shapes[layer.0 as usize];
        if !shape.has_words() {
            for setup in positions.ranks().map(|rank| shape.setup(rank)) {
                shape.any_step::<3>(&setup, setup.turn.other(), |parent, _, _| {
                    parents.push(RankSet::of(shape.rank(*parent)));
                    false
                });
            }
            return;
        }
        let setup = shape.setup(64 * positions.word);
        if let Some((word, steps)) = shape.last_steps(&setup, setup.turn.other()) {
            parents.push(word.ranks(each(positions.bits).fold(0, |origins, to| origins | steps(to))));
        }
        shape.any_step::<LAST>(&setup, setup.turn.other(), |parent, pair, passed| {
            parents.push(shape.word(parent, pair).ranks(positions.bits & !passed));
            false
        });
    }

    fn with_move_into(&self, layer: Layer, positions: RankSet, targets: &[u64]) -> u64 {
        let shape = &self.shapes[layer.0 as usize];
        if !shape.has_words() {
            return positions.filter(|rank| {
                let setup = shape.setup(rank);
                shape.any_step::<3>(&setup, setup.turn, |child, _, _| {
                    RankSet::of(shape.rank(*child)).among(targets) != 0
                })
            });
        }
        let (setup, mut without) = (shape.setup(64 * positions.word), positions.bits);
        if let Some((word, steps)) = shape.last_steps(&setup, setup.turn) {
            let squares = word.squares_in(targets);
            without = RankSet { word: 0, bits: without }.filter(|from| steps(Square(from as u8)) & squares == 0);
        }
        if without != 0 {
            shape.any_step::<LAST>(&setup, setup.turn, |child, pair, passed| {
                without &= !shape.word(child, pair).squares_in(targets) | passed;
                without == 0
            });
        }
        positions.bits & !without
    }
}
