//! The dense index of an ending and of all the endings that it leads to.
//!
//! A layer fixes the men and the row of each pawn, so captures and pawn moves lead to deeper
//! layers, and a position with a capture in passing is never part of a cycle. Inside a layer a
//! rank's digits are the turn, the pair of kings up to symmetry, and each man's square or file.

use std::cmp::Reverse;

use super::geometry::{Colour, Man, Role, Square, Symmetry, king_steps};
use super::{Material, Position};
use crate::{Index, Layer, Place, Rank, Tally};

/// What a layer fixes about one man: 0 for none, 1 to 6 for a pawn's row, and then the pieces.
type Stage = u8;
const STAGES: usize = 11;

#[inline]
fn stage(man: Man) -> Stage {
    (class(man) / 2) as Stage
}

/// One layer. Its first man is White and of the later stage; pawns stand on their row's a-file.
#[derive(Clone, Copy, Debug)]
struct Shape {
    men: [Man; 2],
    /// The width of each man's digit: 6 for a square, 3 for a file, 0 for no man.
    bits: [u8; 2],
    pawns: bool,
    /// The two men are alike, so their order says nothing.
    twins: bool,
    /// The sides are alike, so White is always taken to be the mover.
    level: bool,
}

impl Shape {
    fn new(a: Man, b: Man) -> Self {
        let (alike, allies) = (stage(a) == stage(b), a.colour() == b.colour());
        let bits = |man: Man| [0, 3, 6][(man.role() as usize).min(2)];
        Self {
            men: [a, b],
            bits: [bits(a), bits(b)],
            pawns: a.role() == Role::Pawn || b.role() == Role::Pawn,
            twins: alike && allies && a.is_present(),
            level: alike && (!allies || !a.is_present()),
        }
    }

    /// Fewer men come later, then fewer pawns, then pawns further on.
    fn depth(&self) -> impl Ord + use<> {
        let pawn_rows = || self.men.into_iter().filter(|man| man.role() == Role::Pawn).map(stage);
        let men = self.men.iter().filter(|man| man.is_present()).count();
        (Reverse(men), Reverse(pawn_rows().count()), pawn_rows().sum::<u8>())
    }
}

/// A man's stage and colour, as one number below `2 * STAGES`.
#[inline]
fn class(man: Man) -> usize {
    // By role, colour and row: a lookup is quicker than asking whether the man is a pawn.
    const CLASSES: [u8; 128] = {
        let (mut classes, mut code) = ([0; 128], 0);
        while code < 6 * 16 {
            let (role, colour, row) = (code / 16, code / 8 % 2, code % 8);
            classes[code as usize] = 2 * if role > 1 { role + 5 } else { role * (row ^ (7 * colour)) } + colour;
            code += 1;
        }
        classes
    };
    CLASSES[usize::from(man.0 >> 3 & 127)].into()
}

#[inline]
fn view_slot([a, b]: [Man; 2], turn: Colour) -> usize {
    (class(a) * 2 * STAGES + class(b)) * 2 + turn as usize
}

/// How positions with some classes of men and some turn map to their layer. Ranking is the solver's
/// hot loop, so all that does not depend on the squares is worked out beforehand.
#[derive(Clone, Copy, Debug)]
struct View {
    layer: u8,
    /// Who plays White in the layer.
    white: Colour,
    pawns: bool,
    twins: bool,
    /// For each of the position's men, which bits of its square are its digit, and where they go.
    masks: [u8; 2],
    shifts: [u8; 2],
    kings_shift: u8,
    /// What the turn adds to the number of the pair of kings.
    first_pair: u16,
}

/// How to bring a pair of kings to its least image.
#[derive(Clone, Copy, Debug)]
struct KingPair {
    number: u16,
    symmetry: Symmetry,
    /// Both kings end on the long diagonal, so the other men choose between two images.
    on_diagonal: bool,
}

/// The legal pairs of kings up to symmetry: 462, or 1,806 with pawns.
#[derive(Clone, Debug)]
struct KingPairs {
    by_squares: Box<[KingPair; 64 * 64]>,
    by_number: Vec<[Square; 2]>,
}

impl KingPairs {
    fn new(pawns: bool) -> Self {
        let slot = |[white, black]: [Square; 2]| white.at() * 64 + black.at();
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
}

#[derive(Clone, Debug)]
pub(super) struct Numbering {
    named: Material,
    shapes: Vec<Shape>,
    /// By [`view_slot`]. The endings that this one does not lead to have none.
    views: Vec<Option<View>>,
    /// Without pawns, and with.
    kings: [KingPairs; 2],
}

impl Numbering {
    pub fn new(named: Material) -> Self {
        let staged = |colour: Colour| {
            let pawns = (1..7).map(move |row| Man::new(Role::Pawn, colour, Square(row * 8).seen_by(colour)));
            pawns.chain(Role::PROMOTIONS.map(|role| Man::new(role, colour, Square(0))))
        };
        let whites = || staged(Colour::White).chain([Man::ABSENT]);
        let mut shapes: Vec<Shape> = whites()
            .flat_map(|a| whites().chain(staged(Colour::Black)).map(move |b| (a, b)))
            .filter(|&(a, b)| stage(a) >= stage(b) && named.leads_to(Material::of([a, b])))
            .map(|(a, b)| Shape::new(a, b))
            .collect();
        shapes.sort_by_key(Shape::depth);
        let kings = [KingPairs::new(false), KingPairs::new(true)];
        let mut views = vec![None; 8 * STAGES * STAGES];
        for (layer, &Shape { men, bits, pawns, twins, level }) in (0..).zip(&shapes) {
            let pairs = kings[usize::from(pawns)].by_number.len() as u16;
            let (masks, shifts, kings_shift) = (bits.map(|bits| (1 << bits) - 1), [bits[1], 0], bits[0] + bits[1]);
            for &turn in &Colour::BOTH[..if level { 1 } else { 2 }] {
                for white in Colour::BOTH {
                    let [a, b] = men.map(|man| if white == Colour::White { man } else { man.with_colour_swapped() });
                    let first_pair = turn as u16 * pairs;
                    let mut view = View { layer, white, pawns, twins, masks, shifts, kings_shift, first_pair };
                    let turn = if turn == Colour::White { white } else { white.other() };
                    views[view_slot([a, b], turn)] = Some(view);
                    view.masks.reverse();
                    view.shifts.reverse();
                    views[view_slot([b, a], turn)] = Some(view);
                }
            }
        }
        Self { named, shapes, views, kings }
    }

    /// The place of the position, whatever its right to take in passing. `None` for men outside this ending.
    #[inline(always)]
    pub fn place(&self, position: &Position) -> Option<Place> {
        let view = self.views[view_slot(position.men, position.turn)].as_ref()?;
        let king = |colour| position.king(colour).seen_by(view.white).at();
        let pair = self.kings[usize::from(view.pawns)].by_squares[king(view.white) * 64 + king(view.white.other())];
        let square = |slot: usize| pair.symmetry.apply(position.men[slot].square().seen_by(view.white));
        let digits = |a: Square, b: Square| {
            let digit = |square: Square, slot: usize| u32::from(square.0 & view.masks[slot]) << view.shifts[slot];
            let digits = digit(a, 0) | digit(b, 1);
            if view.twins { digits.min(digit(b, 0) | digit(a, 1)) } else { digits }
        };
        let mut men = digits(square(0), square(1));
        if pair.on_diagonal {
            men = men.min(digits(Symmetry::DIAGONAL.apply(square(0)), Symmetry::DIAGONAL.apply(square(1))));
        }
        let rank = u32::from(view.first_pair + pair.number) << view.kings_shift | men;
        Some(Place { layer: Layer(view.layer.into()), rank: Rank(rank.into()) })
    }

    /// The men that a place's digits spell, which may be no legal position.
    #[inline]
    pub fn spell(&self, place: Place) -> Option<Position> {
        let shape = self.shapes.get(place.layer.0 as usize)?;
        let pairs = &self.kings[usize::from(shape.pawns)].by_number;
        let man = |slot: usize, digits: u64| {
            let digit = digits as u8 & ((1 << shape.bits[slot]) - 1);
            shape.men[slot].on(Square(shape.men[slot].square().0 | digit))
        };
        let men = [man(0, place.rank.0 >> shape.bits[1]), man(1, place.rank.0)];
        let kings = (place.rank.0 >> (shape.bits[0] + shape.bits[1])) as usize;
        let (turn, pair) = kings.checked_sub(pairs.len()).map_or((Colour::White, kings), |pair| (Colour::Black, pair));
        Some(Position::new(*pairs.get(pair)?, men, turn))
    }
}

impl Index<Position> for Numbering {
    fn layers(&self) -> Vec<(Layer, u64)> {
        let size = |shape: &Shape| {
            let pairs = self.kings[usize::from(shape.pawns)].by_number.len() as u64;
            pairs << (shape.bits[0] + shape.bits[1] + u8::from(!shape.level))
        };
        (0..).map(Layer).zip(self.shapes.iter().map(size)).collect()
    }

    fn rank(&self, position: &Position) -> Option<Place> {
        if position.en_passant { None } else { self.place(position) }
    }

    fn unrank(&self, place: Place) -> Option<Position> {
        let position = self.spell(place)?;
        let [a, b] = position.men;
        let apart =
            a.bit() & b.bit() == 0 && (a.bit() | b.bit()) & (position.kings[0].bit() | position.kings[1].bit()) == 0;
        (apart && !position.is_in_check(position.turn.other()) && self.place(&position) == Some(place))
            .then_some(position)
    }

    fn unmoves(&self, position: &Position, parents: &mut Vec<Position>) {
        position.unmoves(parents);
    }

    fn is_counted(&self, layer: Layer) -> bool {
        let material = self.shapes.get(layer.0 as usize).map(|shape| Material::of(shape.men));
        material == Some(self.named) || material == Some(self.named.swapped())
    }

    fn tally(&self, position: &Position, up_to_symmetry: bool, tallies: &mut Vec<Tally>) {
        let positions = match (up_to_symmetry, position.has_pawns()) {
            (true, _) => 1,
            (false, true) => 2,
            // Only the diagonal can leave a stored position as it is.
            (false, false) if position.image(Symmetry::DIAGONAL) == *position => 4,
            (false, false) => 8,
        };
        let material = Material::of(position.men);
        for (material, turn) in [(material, position.turn), (material.swapped(), position.turn.other())] {
            if material == self.named {
                tallies.push(Tally::new(material.men(), Some(turn.name()), positions));
            }
        }
    }
}
