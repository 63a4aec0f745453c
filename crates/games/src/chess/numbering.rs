//! The dense index of an ending and of all the endings that it leads to.
//!
//! A layer fixes the men and the row of each pawn, so captures and pawn moves lead to deeper
//! layers, and a position with a capture in passing is never part of a cycle.

mod bulk;
mod kings;
mod shape;

use std::sync::Arc;

use self::kings::KingPairs;
use self::shape::{CLASSES, Setup, Shape, class, stage};
use super::counter::{Counter, FIFTY_MOVES};
use super::geometry::{Colour, Man, Role, Square, Symmetry};
use super::material::ORDERS;
use super::{Material, Position};
use crate::{Bulk, Clock, Index, Layer, Place, Rank, Tally};

/// How positions with some classes of men map to their layer.
#[derive(Clone, Copy, Debug)]
struct View {
    layer: u16,
    /// Who plays White in the layer.
    white: Colour,
    /// For each of the layer's men, which of the position's it is.
    order: [u8; 3],
}

#[inline]
fn view_slot([a, b, c]: [Man; 3]) -> usize {
    (class(a) * CLASSES + class(b)) * CLASSES + class(c)
}

#[derive(Clone, Debug)]
pub(super) struct Numbering {
    named: Material,
    /// Whether tables obey the fifty-move rule.
    pub fifty: bool,
    shapes: Vec<Shape>,
    /// By [`view_slot`]. The endings that this one does not lead to have none.
    views: Vec<Option<View>>,
}

/// The men of every layer of any ending, in the order of their digits.
fn all_men() -> impl Iterator<Item = [Man; 3]> {
    let staged = |colour: Colour| {
        let pawns = (1..7).map(move |row| Man::new(Role::Pawn, colour, Square(row * 8).seen_by(colour)));
        pawns.chain(Role::PROMOTIONS.map(|role| Man::new(role, colour, Square(0))))
    };
    // Of up to two men, the first is White's and of the later stage.
    let whites = move || staged(Colour::White).chain([Man::ABSENT]);
    let pairs = move || {
        let all = whites().flat_map(move |a| whites().chain(staged(Colour::Black)).map(move |b| (a, b)));
        all.filter(|&(a, b)| stage(a) >= stage(b))
    };
    let few = pairs().map(|(a, b)| if b.is_present() { [Man::ABSENT, a, b] } else { [Man::ABSENT, b, a] });
    // Of three, two at least are White's. A piece with no like comes last, where the solver takes 64 squares at once.
    let threes = pairs().filter(|(_, b)| b.belongs_to(Colour::White)).flat_map(move |(a, b)| {
        let thirds = staged(Colour::White).filter(move |&c| stage(c) <= stage(b)).chain(staged(Colour::Black));
        thirds.map(move |c| {
            let is_lone = |man: Man| [a, b, c].iter().filter(|&&other| other == man).count() == 1;
            let mut men = [a, b, c];
            men.sort_by_key(|&man| (man.role() != Role::Pawn && is_lone(man), class(man)));
            men
        })
    });
    few.chain(threes)
}

impl Numbering {
    pub fn new(named: Material, fifty: bool) -> Self {
        let kings = [false, true].map(|pawns| Arc::new(KingPairs::new(pawns)));
        let reached = all_men().filter(|&men| named.leads_to(Material::of(men)));
        let mut shapes: Vec<Shape> = reached.map(|men| Shape::new(men, &kings)).collect();
        shapes.sort_by_key(Shape::depth);
        let mut views = vec![None; CLASSES.pow(3)];
        for (layer, shape) in (0..).zip(&shapes) {
            for (white, men) in [(Colour::Black, shape.men.map(Man::with_colour_swapped)), (Colour::White, shape.men)] {
                for order in ORDERS {
                    let mut listed = men;
                    (0..3).for_each(|slot| listed[order[slot]] = men[slot]);
                    views[view_slot(listed)] = Some(View { layer, white, order: order.map(|slot| slot as u8) });
                }
            }
        }
        Self { named, fifty, shapes, views }
    }

    pub fn name(&self, fifty: bool) -> String {
        format!("chess:{}{}", self.named, if fifty { ",fifty" } else { "" })
    }

    /// Whether the fifty-move rule holds for this position.
    #[inline]
    pub fn counts(&self, position: &Position) -> bool {
        self.fifty || position.counter.is_invoked()
    }

    /// The place of the position, whatever its right to take in passing. `None` for men outside this ending.
    #[inline(always)]
    pub fn place(&self, position: &Position) -> Option<Place> {
        let View { layer, white, order } = self.views[view_slot(position.men)]?;
        let king = |colour| position.king(colour).seen_by(white);
        let square = |slot: usize| position.men[usize::from(order[slot])].square().seen_by(white);
        let setup = Setup {
            kings: [king(white), king(white.other())],
            squares: [square(0), square(1), square(2)],
            turn: if position.turn == white { Colour::White } else { Colour::Black },
        };
        Some(Place { layer: Layer(layer.into()), rank: Rank(self.shapes[usize::from(layer)].rank(setup)) })
    }

    /// The one image of a position that stands for them all.
    #[inline]
    pub fn canonical(&self, position: &Position) -> Position {
        let Some(place) = self.place(position) else { return *position };
        let shape = &self.shapes[place.layer.0 as usize];
        let stored = shape.position(&shape.setup(place.rank.0));
        if position.en_passant.is_none() {
            return stored;
        }
        let images = Symmetry::all(true).map(|symmetry| position.image(symmetry));
        let mut images = images.flat_map(|image| [image, image.with_colours_swapped()]);
        images.find(|&image| self.reset(&Position { en_passant: None, ..image }) == stored).unwrap_or(*position)
    }
}

impl Index<Position> for Numbering {
    fn layers(&self) -> Vec<(Layer, u64)> {
        (0..).map(Layer).zip(self.shapes.iter().map(Shape::size)).collect()
    }

    fn rank(&self, position: &Position) -> Option<Place> {
        if position.en_passant.is_some() { None } else { self.place(position) }
    }

    fn unrank(&self, place: Place) -> Option<Position> {
        self.shapes.get(place.layer.0 as usize).filter(|shape| place.rank.0 < shape.size())?.unrank(place.rank.0)
    }

    fn unmoves(&self, position: &Position, parents: &mut Vec<Position>) {
        position.unmoves(parents);
    }

    fn is_counted(&self, layer: Layer) -> bool {
        let material = self.shapes.get(layer.0 as usize).map(|shape| shape.material);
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

    fn clock(&self) -> Option<&dyn Clock<Position>> {
        Some(self)
    }

    fn bulk(&self) -> Option<&dyn Bulk<Position>> {
        Some(self)
    }
}

impl Clock<Position> for Numbering {
    fn limit(&self) -> Option<u32> {
        self.fifty.then_some(FIFTY_MOVES)
    }

    fn obeying_game(&self) -> String {
        self.name(true)
    }

    fn plies_left(&self, position: &Position) -> Option<u32> {
        self.counts(position).then(|| FIFTY_MOVES - position.counter.plies())
    }

    fn started(&self, position: &Position) -> Position {
        Position { counter: Counter::new(position.counter.plies(), !self.fifty), ..*position }
    }

    fn reset(&self, position: &Position) -> Position {
        Position { counter: Counter::default(), ..*position }
    }
}
