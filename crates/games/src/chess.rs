//! Chess endings of up to five men, with no castling.

mod counter;
mod epd;
mod fen;
mod geometry;
mod guide;
mod key;
mod lines;
mod material;
mod notation;
mod numbering;
mod role;
mod rules;
mod san;
#[cfg(test)]
mod tests;

pub use rules::{Move, Position};

use crate::text::quoted;
use crate::{Annotation, Board, Cell, Game, GameError, Guide, Index, Key, Layer, Route, Spec, Style, Value};
use counter::{Counter, FIFTY_MOVES};
use geometry::{Role, Square, Symmetry};
use material::Material;
use numbering::Numbering;

const LIMITS: &str = "chess tables hold up to 5 men, with no castling";

/// A chess ending, with every ending that its captures and promotions lead to, for either colour.
///
/// ```
/// use hindsolve_games::{Game, Value, chess::Chess};
///
/// let game = Chess::from_spec(&"chess:KQvKR".parse()?)?;
/// let mated = game.parse_position("k7/1Q6/2K5/8/8/8/8/7r b - - 0 1")?;
/// assert_eq!(game.outcome(&mated), Some(Value::Loss));
/// # Ok::<(), hindsolve_games::GameError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Chess {
    material: Material,
    numbering: Numbering,
}

impl Game for Chess {
    type Position = Position;
    type Move = Move;

    const NAME: &'static str = "chess";
    const EXAMPLE: &'static str = "chess:KQvKR";
    const SUMMARY: &'static str =
        "Chess endings of up to five men, with no castling; chess:KQvKR,fifty obeys the fifty-move rule";

    fn from_spec(spec: &Spec) -> Result<Self, GameError> {
        let missing = || GameError::new(format!("chess needs the men of an ending, as in chess:KQvKR; {LIMITS}"));
        let material = spec.size().ok_or_else(missing)?.parse()?;
        spec.allow_options(&["fifty"]).map_err(|error| GameError::new(format!("{error}; {LIMITS}")))?;
        Ok(Self { material, numbering: Numbering::new(material, spec.flag("fifty")?) })
    }

    fn spec(&self) -> String {
        self.numbering.name(self.numbering.fifty)
    }

    fn start(&self) -> Option<Position> {
        None
    }

    #[inline]
    fn outcome(&self, position: &Position) -> Option<Value> {
        match position.can_move() {
            true => (position.counter.plies() == FIFTY_MOVES).then_some(Value::Draw),
            false => Some(if position.is_in_check(position.turn) { Value::Loss } else { Value::Draw }),
        }
    }

    #[inline]
    fn moves(&self, position: &Position, moves: &mut Vec<Move>) {
        position.moves(moves);
    }

    #[inline]
    fn play(&self, position: &Position, chosen: Move) -> Position {
        let after = position.play(chosen);
        if !self.numbering.counts(position) {
            return after;
        }
        let is_pawn = position.men.iter().any(|man| man.role() == Role::Pawn && man.square() == chosen.from);
        Position { counter: position.counter.after(is_pawn || position.occupied() & chosen.to.bit() != 0), ..after }
    }

    #[inline]
    fn layer(&self, position: &Position) -> Layer {
        self.numbering.place(position).map_or(Layer(0), |place| place.layer)
    }

    fn key_bits(&self) -> u32 {
        key::bits(self.material)
    }

    #[inline]
    fn key(&self, position: &Position) -> Key {
        key::pack(position)
    }

    fn position(&self, key: Key) -> Position {
        key::unpack(key)
    }

    #[inline]
    fn canonical_key(&self, position: &Position) -> Key {
        key::pack(&self.numbering.canonical(position))
    }

    fn parse_position(&self, text: &str) -> Result<Position, GameError> {
        self.parse_annotated(text).map(|(position, _)| position)
    }

    fn parse_annotated(&self, text: &str) -> Result<(Position, Annotation), GameError> {
        let refuse = |cause: String| GameError::new(format!("the position {} {cause}", quoted(text)));
        let (mut position, mut annotation) = notation::parse(text.trim()).map_err(refuse)?;
        if let Some(plies) = annotation.quiet_plies.take_if(|plies| *plies > 0) {
            position.counter = Counter::new(plies, !self.numbering.fifty);
        }
        let material = Material::of(position.men);
        if !self.material.leads_to(material) {
            return Err(refuse(format!("is not in {} or an ending it leads to; ask chess:{material}", self.spec())));
        }
        Ok((position, annotation))
    }

    fn format_position(&self, position: &Position) -> String {
        fen::format(position)
    }

    fn format_move(&self, _position: &Position, chosen: Move) -> String {
        san::in_squares(chosen)
    }

    fn parse_move(&self, position: &Position, text: &str) -> Result<Option<Move>, GameError> {
        san::parse(position, text).map_err(|cause| GameError::new(format!("{} {cause}", quoted(text))))
    }

    fn to_move(&self, position: &Position) -> Option<&'static str> {
        Some(position.turn.name())
    }

    fn guide(&self) -> Option<&dyn Guide<Position, Move>> {
        Some(self)
    }

    fn board(&self, position: &Position) -> Option<Board> {
        Some(Board::new(Style::Chess, fen::grid(position)).with_row_labels((1..=8).rev()).with_column_labels('a'..='h'))
    }

    fn route(&self, _position: &Position, chosen: Move) -> Option<Route> {
        let cell = |square: Square| Cell { row: usize::from(7 - square.row()), column: usize::from(square.file()) };
        Some(Route { from: Some(cell(chosen.from)), to: cell(chosen.to) })
    }

    fn symmetric_images(&self, position: &Position, images: &mut Vec<Position>) {
        for image in Symmetry::all(position.has_pawns()).map(|symmetry| position.image(symmetry)) {
            images.extend([image, image.with_colours_swapped()].into_iter().filter(|image| image != position));
        }
    }

    fn index(&self) -> Option<&dyn Index<Position>> {
        Some(&self.numbering)
    }
}
