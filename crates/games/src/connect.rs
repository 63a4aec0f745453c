//! Connect Four, on any board and with any length of line.
//!
//! ```
//! use hindsolve_games::connect::Connect;
//! use hindsolve_games::{Game, Value};
//!
//! let game = Connect::new(7, 6, 4)?;
//! let position = game.parse_position("4545454")?;
//! assert_eq!(game.outcome(&position), Some(Value::Loss));
//! # Ok::<(), hindsolve_games::GameError>(())
//! ```

mod arrays;
mod guide;
mod lines;
mod notation;
#[cfg(test)]
mod tests;

use self::lines::Swap;
use crate::{Arrays, Board, Cell, Game, GameError, Guide, Key, Layer, Route, Spec, Style, Value, Verdict};

const LONGEST_SIDE: u64 = 13;
const MOST_CELLS: u64 = 100;
const USUAL_LINE: u8 = 4;
const COLUMNS: [Move; LONGEST_SIDE as usize] = {
    let (mut moves, mut column) = ([Move(0); LONGEST_SIDE as usize], 0);
    while column < moves.len() {
        moves[column] = Move(column as u8);
        column += 1;
    }
    moves
};

/// The rules: stones drop into columns, and the first line of `k` wins, or in misère loses.
///
/// A set of cells is a bit set with bit `column * (height + 1) + row`. The spare bit above each column stops a line
/// from running on into the next. On a cylinder the last column is followed by the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Connect {
    width: u8,
    height: u8,
    line: u8,
    first_column: u8,
    misere: bool,
    cylinder: bool,
    /// Whether a set of cells fits 64 bits.
    narrow: bool,
    bottom_row: u128,
    /// The exchanges of columns that make a mirror image.
    swaps: [Swap; 3],
}

/// The stones on the board. The default is the empty board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Position {
    mover: u128,
    filled: u128,
    ply: u8,
}

/// A stone dropped into a column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move(u8);

impl Move {
    /// The column, counted from 0 at the left.
    pub fn column(self) -> usize {
        self.0.into()
    }
}

impl Position {
    const EMPTY: Self = Self { mover: 0, filled: 0, ply: 0 };

    /// How many stones are on the board.
    #[inline]
    pub fn ply(&self) -> usize {
        self.ply.into()
    }

    /// The cells of the side to move.
    #[doc(hidden)]
    #[inline]
    pub fn mover(&self) -> u128 {
        self.mover
    }

    /// The cells that hold a stone.
    #[doc(hidden)]
    #[inline]
    pub fn filled(&self) -> u128 {
        self.filled
    }

    /// The cells of the first player.
    #[doc(hidden)]
    #[inline]
    pub fn first_player(&self) -> u128 {
        if self.ply.is_multiple_of(2) { self.mover } else { self.waiting() }
    }

    #[inline]
    fn waiting(&self) -> u128 {
        self.mover ^ self.filled
    }
}

impl Connect {
    /// A board with sides of up to 13 and up to 100 cells, won by `line` stones in a row.
    pub fn new(width: u64, height: u64, line: u64) -> Result<Self, GameError> {
        if [width, height].iter().any(|side| !(1..=LONGEST_SIDE).contains(side)) {
            return Err(GameError::new(format!(
                "a Connect board's sides run from 1 to {LONGEST_SIDE}, and {width}x{height} is outside that"
            )));
        }
        if width * height > MOST_CELLS {
            return Err(GameError::new(format!(
                "a Connect board has at most {MOST_CELLS} cells, and {width}x{height} has {}",
                width * height
            )));
        }
        if !(2..=LONGEST_SIDE).contains(&line) {
            return Err(GameError::new(format!("k, the length of a line, runs from 2 to {LONGEST_SIDE}, not {line}")));
        }
        let bottom_row = (0..width).map(|column| 1 << (column * (height + 1))).sum();
        let narrow = width * (height + 1) <= u64::BITS.into();
        let swaps = Swap::to_mirror(width as u32, height as u32 + 1);
        let [width, height, line] = [width, height, line].map(|number| number as u8);
        Ok(Self { width, height, line, first_column: 1, misere: false, cylinder: false, narrow, bottom_row, swaps })
    }

    /// The same game, reading and writing the leftmost column as `first`, which is 0 or 1.
    pub fn counting_columns_from(self, first: u8) -> Self {
        Self { first_column: first.min(1), ..self }
    }

    /// How many columns there are.
    #[inline]
    pub fn width(&self) -> usize {
        self.width.into()
    }

    /// How many rows there are.
    #[inline]
    pub fn height(&self) -> usize {
        self.height.into()
    }

    /// How many stones in a row win.
    #[inline]
    pub fn line_length(&self) -> usize {
        self.line.into()
    }

    /// Whether whoever makes a line loses.
    #[inline]
    pub fn is_misere(&self) -> bool {
        self.misere
    }

    /// Whether rows and diagonals wrap round from the last column to the first.
    #[inline]
    pub fn is_cylinder(&self) -> bool {
        self.cylinder
    }

    /// Pascal Pons' score for the verdict of `position` or of one of its moves: 0 for a draw, and further from 0 the
    /// sooner the game is won. `None` for a win or loss with no distance.
    pub fn score(&self, position: &Position, verdict: Verdict) -> Option<i32> {
        let sign = match verdict.value() {
            Value::Draw => return Some(0),
            Value::Win => 1,
            Value::Loss => -1,
        };
        let stones = i64::from(position.ply) + i64::from(verdict.plies_to_end()?);
        Some(sign * ((self.cells() as i64 + 2 - stones) / 2) as i32)
    }

    /// How many cells there are.
    #[doc(hidden)]
    #[inline]
    pub fn cells(&self) -> usize {
        self.width() * self.height()
    }

    /// The bit of a cell, with rows counted from the bottom.
    #[doc(hidden)]
    #[inline]
    pub fn bit(&self, column: usize, row: usize) -> usize {
        column * (self.height() + 1) + row
    }

    /// How many stones are in a column.
    #[doc(hidden)]
    #[inline]
    pub fn stones_in(&self, position: &Position, column: usize) -> usize {
        ((position.filled >> self.bit(column, 0)) as u32).trailing_ones() as usize
    }

    fn column_label(&self, column: usize) -> usize {
        column + usize::from(self.first_column)
    }

    /// The cells as `x`, `o` and `.`, top row first.
    fn rows(&self, position: &Position) -> impl Iterator<Item = impl Iterator<Item = char>> {
        let (first, filled) = (position.first_player(), position.filled);
        let stone = move |bit: usize| ['.', 'o', 'x'][((filled >> bit & 1) + (first >> bit & 1)) as usize];
        (0..self.height()).rev().map(move |row| (0..self.width()).map(move |column| stone(self.bit(column, row))))
    }
}

impl Game for Connect {
    type Position = Position;
    type Move = Move;

    const NAME: &'static str = "connect";
    const EXAMPLE: &'static str = "connect:7x6";
    const SUMMARY: &'static str =
        "Connect Four, width x height; k=3 changes the length of a line; also misere and cylinder";

    fn from_spec(spec: &Spec) -> Result<Self, GameError> {
        spec.allow_options(&["k", "misere", "cylinder"])?;
        let (width, height) = spec.dimensions()?;
        let game = Self::new(width, height, spec.number("k")?.unwrap_or(USUAL_LINE.into()))?;
        Ok(Self { misere: spec.flag("misere")?, cylinder: spec.flag("cylinder")?, ..game })
    }

    fn spec(&self) -> String {
        let option = if self.line == USUAL_LINE { String::new() } else { format!(",k={}", self.line) };
        let flags =
            [(self.misere, ",misere"), (self.cylinder, ",cylinder")].map(|(on, flag)| if on { flag } else { "" });
        format!("connect:{}x{}{option}{}", self.width, self.height, flags.concat())
    }

    fn start(&self) -> Option<Position> {
        Some(Position::EMPTY)
    }

    #[inline(always)]
    fn outcome(&self, position: &Position) -> Option<Value> {
        if self.has_line(position.waiting()) {
            Some(if self.misere { Value::Win } else { Value::Loss })
        } else {
            (position.ply() == self.cells()).then_some(Value::Draw)
        }
    }

    #[inline(always)]
    fn moves(&self, position: &Position, moves: &mut Vec<Move>) {
        let empty = !position.filled;
        if self.narrow { self.open_columns(empty as u64, moves) } else { self.open_columns(empty, moves) }
    }

    #[inline(always)]
    fn play(&self, position: &Position, chosen: Move) -> Position {
        let bottom = self.bit(chosen.column(), 0);
        let filled = match self.narrow {
            true => (position.filled as u64 | (position.filled as u64 + (1 << bottom))).into(),
            false => position.filled | (position.filled + (1 << bottom)),
        };
        Position { mover: position.waiting(), filled, ply: position.ply + 1 }
    }

    #[inline]
    fn layer(&self, position: &Position) -> Layer {
        Layer(position.ply.into())
    }

    #[inline]
    fn key_bits(&self) -> u32 {
        self.bit(self.width(), 0) as u32
    }

    /// The mover's stones, and a marker above each column's top stone.
    #[inline]
    fn key(&self, position: &Position) -> Key {
        Key(position.mover | (position.filled + self.bottom_row))
    }

    #[inline(always)]
    fn position(&self, Key(key): Key) -> Position {
        let filled = if self.narrow { self.below_markers(key as u64).into() } else { self.below_markers(key) };
        Position { mover: key & filled, filled, ply: filled.count_ones() as u8 }
    }

    #[inline(always)]
    fn canonical_key(&self, position: &Position) -> Key {
        let Key(key) = self.key(position);
        Key(if self.narrow { self.mirror_in(key as u64).min(key as u64).into() } else { self.mirror_in(key).min(key) })
    }

    #[inline(always)]
    fn wins_at_once(&self, position: &Position) -> bool {
        let (mover, open) = (position.mover, position.filled + self.bottom_row);
        let is_usual = self.line == USUAL_LINE && !self.misere && !self.cylinder;
        is_usual && if self.narrow { self.makes_four(mover as u64, open as u64) } else { self.makes_four(mover, open) }
    }

    fn symmetric_images(&self, position: &Position, images: &mut Vec<Position>) {
        images.push(self.mirrored(position));
    }

    fn parse_position(&self, text: &str) -> Result<Position, GameError> {
        notation::parse(self, text.trim())
    }

    fn format_position(&self, position: &Position) -> String {
        self.rows(position).map(String::from_iter).collect::<Vec<_>>().join("/")
    }

    fn format_move(&self, _position: &Position, chosen: Move) -> String {
        self.column_label(chosen.column()).to_string()
    }

    fn all_moves(&self) -> &[Move] {
        &COLUMNS[..self.width()]
    }

    fn split_moves(&self, word: &str) -> Option<Vec<String>> {
        notation::split_moves(self, word)
    }

    fn counting_columns_from(self, first: u8) -> Self {
        Self::counting_columns_from(self, first)
    }

    fn greatest_score(&self) -> Option<u32> {
        Some(self.cells().div_ceil(2) as u32)
    }

    #[inline]
    fn score(&self, position: &Position, verdict: Verdict) -> Option<i32> {
        Self::score(self, position, verdict)
    }

    fn last_ply(&self) -> Option<usize> {
        Some(self.cells())
    }

    fn arrays(&self) -> Option<&dyn Arrays<Position>> {
        Some(self)
    }

    #[inline]
    fn to_move(&self, position: &Position) -> Option<&'static str> {
        Some(if position.ply.is_multiple_of(2) { "x" } else { "o" })
    }

    fn guide(&self) -> Option<&dyn Guide<Position, Move>> {
        Some(self)
    }

    fn board(&self, position: &Position) -> Option<Board> {
        let board = Board::new(Style::Discs, self.rows(position).map(Vec::from_iter).collect());
        Some(board.with_column_labels((0..self.width()).map(|column| self.column_label(column))))
    }

    fn route(&self, position: &Position, chosen: Move) -> Option<Route> {
        let row = self.height().checked_sub(self.stones_in(position, chosen.column()) + 1)?;
        Some(Route { from: None, to: Cell { row, column: chosen.column() } })
    }
}
