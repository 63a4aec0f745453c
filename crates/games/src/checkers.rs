//! English draughts endings.

mod fen;
mod guide;
mod numbering;
mod pdn;
mod rules;
#[cfg(test)]
mod tests;

pub use rules::{Move, Position};

use crate::spec::whole_number;
use crate::text::quoted;
use crate::{Annotation, Board, Cell, Game, GameError, Guide, Index, Key, Layer, Route, Spec, Style, Value};
use numbering::Numbering;
use rules::{Colour, Squares, each, number, square};

const MOST_PIECES: usize = 6;

/// Every position of English draughts with up to so many pieces. Jumps are forced, and a side that cannot move loses.
///
/// ```
/// use hindsolve_games::{Game, checkers::Checkers};
///
/// let game = Checkers::from_spec(&"checkers:4".parse()?)?;
/// let position = game.parse_position("B:W15,23:B11")?;
/// let mut moves = Vec::new();
/// game.moves(&position, &mut moves);
/// assert_eq!(game.format_move(&position, moves[0]), "11x18x27");
/// # Ok::<(), hindsolve_games::GameError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Checkers {
    pieces: usize,
    numbering: Numbering,
}

/// Square 1 is drawn in the top row, as in the books.
fn cell(square: Squares) -> Cell {
    let (row, along) = (number(square) as usize / 4, number(square) as usize % 4);
    Cell { row, column: 2 * along + 1 - row % 2 }
}

impl Game for Checkers {
    type Position = Position;
    type Move = Move;

    const NAME: &'static str = "checkers";
    const EXAMPLE: &'static str = "checkers:4";
    const SUMMARY: &'static str = "English draughts endings of up to so many pieces";

    fn from_spec(spec: &Spec) -> Result<Self, GameError> {
        spec.allow_options(&[])?;
        let size = spec.size().ok_or_else(|| GameError::new("checkers needs the most pieces, as in checkers:4"))?;
        let pieces = whole_number(size, "the size of checkers")?;
        if !(2..=MOST_PIECES as u64).contains(&pieces) {
            return Err(GameError::new(format!("checkers takes 2 to {MOST_PIECES} pieces, not {pieces}")));
        }
        Ok(Self { pieces: pieces as usize, numbering: Numbering::new(pieces as usize) })
    }

    fn spec(&self) -> String {
        format!("checkers:{}", self.pieces)
    }

    fn start(&self) -> Option<Position> {
        None
    }

    #[inline]
    fn outcome(&self, position: &Position) -> Option<Value> {
        if position.waiter == 0 { Some(Value::Win) } else { (!position.can_move()).then_some(Value::Loss) }
    }

    #[inline]
    fn moves(&self, position: &Position, moves: &mut Vec<Move>) {
        position.moves(moves);
    }

    #[inline]
    fn play(&self, position: &Position, chosen: Move) -> Position {
        position.play(chosen)
    }

    #[inline]
    fn layer(&self, position: &Position) -> Layer {
        self.numbering.rank(position).map_or(Layer(0), |place| place.layer)
    }

    fn key_bits(&self) -> u32 {
        36 + 2 * self.pieces as u32
    }

    /// The occupied squares, the turn, and then two bits for each piece.
    #[inline]
    fn key(&self, position: &Position) -> Key {
        let occupied = position.mover | position.waiter;
        let kind = |piece| u64::from(position.mover & piece != 0) | u64::from(position.kings & piece != 0) << 1;
        let kinds = each(occupied).enumerate().fold(0, |kinds, (count, piece)| kinds | kind(piece) << (2 * count));
        Key((kinds << 36 | (position.turn as u64) << 35 | occupied).into())
    }

    fn position(&self, Key(key): Key) -> Position {
        let occupied = key as u64 & rules::BOARD;
        let marked = |bit: usize| -> Squares {
            let pieces = each(occupied).enumerate();
            pieces.filter(|(count, _)| key >> (36 + 2 * count + bit) & 1 == 1).map(|(_, piece)| piece).sum()
        };
        let turn = if key >> 35 & 1 == 0 { Colour::Black } else { Colour::White };
        Position { mover: marked(0), waiter: occupied ^ marked(0), kings: marked(1), turn }
    }

    #[inline]
    fn canonical_key(&self, position: &Position) -> Key {
        self.key(&position.with_black_to_move())
    }

    fn parse_position(&self, text: &str) -> Result<Position, GameError> {
        self.parse_annotated(text).map(|(position, _)| position)
    }

    fn parse_annotated(&self, text: &str) -> Result<(Position, Annotation), GameError> {
        let refuse = |cause: String| GameError::new(format!("the position {} {cause}", quoted(text)));
        let (position, annotation) = pdn::parse(text).map_err(refuse)?;
        let pieces = (position.mover | position.waiter).count_ones() as usize;
        if !(1..=self.pieces).contains(&pieces) {
            return Err(refuse(format!("has {pieces} pieces, and {} holds 1 to {}", self.spec(), self.pieces)));
        }
        Ok((position, annotation))
    }

    fn format_position(&self, position: &Position) -> String {
        fen::format(position)
    }

    fn format_move(&self, _position: &Position, chosen: Move) -> String {
        pdn::format_move(chosen)
    }

    fn parse_move(&self, position: &Position, text: &str) -> Result<Option<Move>, GameError> {
        pdn::parse_move(position, text).map_err(|cause| GameError::new(format!("{} {cause}", quoted(text))))
    }

    fn to_move(&self, position: &Position) -> Option<&'static str> {
        Some(position.turn.name())
    }

    fn guide(&self) -> Option<&dyn Guide<Position, Move>> {
        Some(self)
    }

    fn board(&self, position: &Position) -> Option<Board> {
        let mut rows = vec![vec![' '; 8]; 8];
        for square in (0..32).map(square) {
            let on = |squares: Squares| squares & square != 0;
            let letter = match (on(position.pieces(Colour::Black)), on(position.pieces(Colour::White))) {
                (true, _) => 'b',
                (_, true) => 'w',
                _ => '.',
            };
            let Cell { row, column } = cell(square);
            rows[row][column] = if on(position.kings) { letter.to_ascii_uppercase() } else { letter };
        }
        let labels = (0..8).map(|row| format!("{}-{}", 4 * row + 1, 4 * row + 4));
        Some(Board::new(Style::Checkers, rows).with_row_labels(labels))
    }

    fn route(&self, _position: &Position, chosen: Move) -> Option<Route> {
        Some(Route { from: Some(cell(chosen.from)), to: cell(chosen.to) })
    }

    fn symmetric_images(&self, position: &Position, images: &mut Vec<Position>) {
        images.push(position.turned());
    }

    fn index(&self) -> Option<&dyn Index<Position>> {
        Some(&self.numbering)
    }
}
