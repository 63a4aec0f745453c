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
    match man.role {
        Role::Absent => 0,
        Role::Pawn => man.square.seen_by(man.colour).row(),
        role => role as u8 + 5,
    }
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
        let (alike, allies) = (stage(a) == stage(b), a.colour == b.colour);
        let bits = |man: Man| [0, 3, 6][(man.role as usize).min(2)];
        Self {
            men: [a, b],
            bits: [bits(a), bits(b)],
            pawns: a.role == Role::Pawn || b.role == Role::Pawn,
            twins: alike && allies && a.is_present(),
            level: alike && (!allies || !a.is_present()),
        }
    }

    /// Fewer men come later, then fewer pawns, then pawns further on.
    fn depth(&self) -> impl Ord + use<> {
        let pawn_rows = || self.men.into_iter().filter(|man| man.role == Role::Pawn).map(stage);
        let men = self.men.iter().filter(|man| man.is_present()).count();
        (Reverse(men), Reverse(pawn_rows().count()), pawn_rows().sum::<u8>())
    }
}

#[inline]
fn shape_slot(a: Man, b: Man) -> usize {
    let enemies = b.is_present() && a.colour != b.colour;
    (usize::from(stage(a)) * STAGES + usize::from(stage(b))) * 2 + usize::from(enemies)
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
    /// By [`shape_slot`]. The endings that this one does not lead to have no layer.
    layers: [Option<u8>; STAGES * STAGES * 2],
    /// Without pawns, and with.
    kings: [KingPairs; 2],
}

impl Numbering {
    pub fn new(named: Material) -> Self {
        let staged = |colour: Colour| {
            let pawns =
                (1..7).map(move |row| Man { role: Role::Pawn, colour, square: Square(row * 8).seen_by(colour) });
            pawns.chain(Role::PROMOTIONS.map(|role| Man { role, colour, square: Square(0) }))
        };
        let whites = || staged(Colour::White).chain([Man::ABSENT]);
        let mut shapes: Vec<Shape> = whites()
            .flat_map(|a| whites().chain(staged(Colour::Black)).map(move |b| (a, b)))
            .filter(|&(a, b)| stage(a) >= stage(b) && named.leads_to(Material::of([a, b])))
            .map(|(a, b)| Shape::new(a, b))
            .collect();
        shapes.sort_by_key(Shape::depth);
        let mut layers = [None; STAGES * STAGES * 2];
        for (layer, shape) in (0..).zip(&shapes) {
            layers[shape_slot(shape.men[0], shape.men[1])] = Some(layer);
        }
        Self { named, shapes, layers, kings: [KingPairs::new(false), KingPairs::new(true)] }
    }

    /// The place of the position, whatever its right to take in passing. `None` for men outside this ending.
    #[inline]
    pub fn place(&self, position: &Position) -> Option<Place> {
        let [a, b] = position.men;
        let b_leads = stage(b) > stage(a) || stage(b) == stage(a) && b.colour == position.turn;
        let (a, b) = if b_leads { (b, a) } else { (a, b) };
        let layer = self.layers[shape_slot(a, b)]?;
        let shape = &self.shapes[usize::from(layer)];
        let pairs = &self.kings[usize::from(shape.pawns)];

        // Whoever has the first man plays White.
        let white = if a.is_present() { a.colour } else { position.turn };
        let king = |colour| position.king(colour).seen_by(white).at();
        let pair = pairs.by_squares[king(white) * 64 + king(white.other())];
        let digits = |first: Square, second: Square| {
            let digit = |square: Square, bits: u8| u64::from(square.0) & ((1 << bits) - 1);
            let (first, second) = (digit(first, shape.bits[0]), digit(second, shape.bits[1]));
            let (first, second) = if shape.twins && second < first { (second, first) } else { (first, second) };
            first << shape.bits[1] | second
        };
        let (first, second) =
            (pair.symmetry.apply(a.square.seen_by(white)), pair.symmetry.apply(b.square.seen_by(white)));
        let mut men = digits(first, second);
        if pair.on_diagonal {
            men = men.min(digits(Symmetry::DIAGONAL.apply(first), Symmetry::DIAGONAL.apply(second)));
        }
        let kings = u64::from(position.turn != white) * pairs.by_number.len() as u64 + u64::from(pair.number);
        Some(Place { layer: Layer(layer.into()), rank: Rank(kings << (shape.bits[0] + shape.bits[1]) | men) })
    }

    /// The men that a place's digits spell, which may be no legal position.
    #[inline]
    pub fn spell(&self, place: Place) -> Option<Position> {
        let shape = self.shapes.get(place.layer.0 as usize)?;
        let pairs = &self.kings[usize::from(shape.pawns)].by_number;
        let man = |slot: usize, digits: u64| {
            let digit = digits as u8 & ((1 << shape.bits[slot]) - 1);
            Man { square: Square(shape.men[slot].square.0 | digit), ..shape.men[slot] }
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
