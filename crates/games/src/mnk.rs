//! The m,n,k games: two players mark cells in turn, and the first with k in a line wins.

mod arrays;
mod guide;
mod notation;
mod symmetry;
mod tictactoe;

use symmetry::Symmetries;
pub use tictactoe::TicTacToe;

use crate::{Arrays, Board, Cell, Game, GameError, Guide, Key, Layer, Route, Spec, Style, Value};

const MAX_CELLS: u64 = 64;
/// Columns are named by letters.
const MAX_WIDTH: u64 = 26;

/// An m,n,k game, such as `mnk:4x4,k=3`.
///
/// ```
/// use hindsolve_games::{Game, Value, mnk::Mnk};
///
/// let game = Mnk::new(4, 4, 3)?;
/// let position = game.parse_position("a1,a2,b1,b2,c1")?;
/// assert_eq!(game.outcome(&position), Some(Value::Loss));
/// # Ok::<(), hindsolve_games::GameError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Mnk {
    width: u32,
    height: u32,
    k: u32,
    directions: Vec<Direction>,
    symmetries: Symmetries,
}

/// The marks on an m,n,k board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    // Bit `row * width + column`, from the bottom left.
    x: u64,
    o: u64,
    x_to_move: bool,
}

/// The cell to mark.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move(u32);

/// One of the ways a line can run.
#[derive(Clone, Copy, Debug)]
struct Direction {
    /// The distance in bits between neighbours.
    stride: u32,
    /// The cells from which a whole line stays on the board.
    starts: u64,
}

impl Position {
    const EMPTY: Self = Self { x: 0, o: 0, x_to_move: true };

    #[inline]
    fn new(x: u64, o: u64) -> Self {
        Self { x, o, x_to_move: (x | o).count_ones().is_multiple_of(2) }
    }

    /// The marks of the side to move, and of the side that has just moved.
    #[inline]
    fn sides(&self) -> (u64, u64) {
        if self.x_to_move { (self.x, self.o) } else { (self.o, self.x) }
    }
}

impl Mnk {
    /// The game on a board of at most 64 cells and 26 columns, won by `k` in a line.
    pub fn new(width: u64, height: u64, k: u64) -> Result<Self, GameError> {
        if width == 0 || height == 0 {
            return Err(GameError::new(format!("a {width}x{height} board has no cells")));
        }
        if width > MAX_WIDTH || width.saturating_mul(height) > MAX_CELLS {
            return Err(GameError::new(format!(
                "a {width}x{height} board is too large: mnk takes up to {MAX_CELLS} cells and {MAX_WIDTH} columns"
            )));
        }
        if !(1..=MAX_CELLS).contains(&k) {
            return Err(GameError::new(format!("k={k} is not a line's length; give one from 1 to {MAX_CELLS}")));
        }
        let (width, height, k) = (width as i32, height as i32, k as i32);
        let direction = |(right, up): (i32, i32)| {
            let fits = |cell: &i32| {
                (0..width).contains(&(cell % width + right * (k - 1))) && cell / width + up * (k - 1) < height
            };
            let starts = (0..width * height).filter(fits).fold(0, |starts, cell| starts | 1 << cell);
            (starts != 0).then_some(Direction { stride: (up * width + right) as u32, starts })
        };
        let directions = [(1, 0), (0, 1), (1, 1), (-1, 1)].into_iter().filter_map(direction).collect();
        let (width, height, k) = (width as u32, height as u32, k as u32);
        Ok(Self { width, height, k, directions, symmetries: Symmetries::new(width, height) })
    }

    #[inline]
    fn empty_cells(&self, position: &Position) -> u64 {
        (u64::MAX >> (64 - self.width * self.height)) & !(position.x | position.o)
    }

    #[inline]
    fn has_line(&self, marks: u64) -> bool {
        let line_starts =
            |way: &Direction| (0..self.k).fold(way.starts, |run, step| run & marks >> (step * way.stride));
        self.directions.iter().fold(0, |found, way| found | line_starts(way)) != 0
    }

    /// The cells as `x`, `o` and `.`, top row first.
    fn rows(&self, position: &Position) -> Vec<Vec<char>> {
        let mark = |cell: u32| match (position.x >> cell & 1, position.o >> cell & 1) {
            (1, _) => 'x',
            (_, 1) => 'o',
            _ => '.',
        };
        (0..self.height).rev().map(|row| (row * self.width..(row + 1) * self.width).map(mark).collect()).collect()
    }
}

/// The numbers of the set bits, lowest first.
#[inline]
fn cells(mut set: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let cell = (set != 0).then(|| set.trailing_zeros())?;
        set &= set - 1;
        Some(cell)
    })
}

fn column_letter(column: u32) -> char {
    char::from(b'a' + column as u8)
}

impl Game for Mnk {
    type Position = Position;
    type Move = Move;

    const NAME: &'static str = "mnk";
    const EXAMPLE: &'static str = "mnk:4x4,k=3";
    const SUMMARY: &'static str = "Mark any cell of a width x height board; k in a line wins (3 by default)";

    fn from_spec(spec: &Spec) -> Result<Self, GameError> {
        spec.allow_options(&["k"])?;
        let (width, height) = spec.dimensions()?;
        Self::new(width, height, spec.number("k")?.unwrap_or(3))
    }

    fn spec(&self) -> String {
        format!("mnk:{}x{},k={}", self.width, self.height, self.k)
    }

    fn start(&self) -> Option<Position> {
        Some(Position::EMPTY)
    }

    #[inline]
    fn outcome(&self, position: &Position) -> Option<Value> {
        if self.has_line(position.sides().1) {
            return Some(Value::Loss);
        }
        (self.empty_cells(position) == 0).then_some(Value::Draw)
    }

    #[inline]
    fn moves(&self, position: &Position, moves: &mut Vec<Move>) {
        moves.extend(cells(self.empty_cells(position)).map(Move));
    }

    #[inline]
    fn play(&self, position: &Position, Move(cell): Move) -> Position {
        let Position { x, o, x_to_move } = *position;
        Position { x: x | u64::from(x_to_move) << cell, o: o | u64::from(!x_to_move) << cell, x_to_move: !x_to_move }
    }

    #[inline]
    fn layer(&self, position: &Position) -> Layer {
        Layer((position.x | position.o).count_ones().into())
    }

    fn key_bits(&self) -> u32 {
        3u128.pow(self.width * self.height).ilog2() + 1
    }

    #[inline]
    fn key(&self, position: &Position) -> Key {
        self.symmetries.key(position)
    }

    #[inline]
    fn position(&self, key: Key) -> Position {
        // A key from a malformed table may have a digit past the board.
        let (Position { x, o, .. }, board) = (symmetry::position(key), u64::MAX >> (64 - self.width * self.height));
        Position::new(x & board, o & board)
    }

    #[inline]
    fn canonical_key(&self, position: &Position) -> Key {
        self.symmetries.least_key(position)
    }

    fn symmetric_images(&self, position: &Position, images: &mut Vec<Position>) {
        images.extend(self.symmetries.images(position));
    }

    fn parse_position(&self, text: &str) -> Result<Position, GameError> {
        notation::parse(self, text)
    }

    fn format_position(&self, position: &Position) -> String {
        self.rows(position).iter().map(String::from_iter).collect::<Vec<_>>().join("/")
    }

    fn format_move(&self, _position: &Position, Move(cell): Move) -> String {
        format!("{}{}", column_letter(cell % self.width), cell / self.width + 1)
    }

    fn to_move(&self, position: &Position) -> Option<&'static str> {
        Some(if position.x_to_move { "x" } else { "o" })
    }

    fn last_ply(&self) -> Option<usize> {
        Some((self.width * self.height) as usize)
    }

    fn arrays(&self) -> Option<&dyn Arrays<Position>> {
        Some(self)
    }

    fn guide(&self) -> Option<&dyn Guide<Position, Move>> {
        Some(self)
    }

    fn board(&self, position: &Position) -> Option<Board> {
        let board = Board::new(Style::Marks, self.rows(position));
        Some(board.with_row_labels((1..=self.height).rev()).with_column_labels((0..self.width).map(column_letter)))
    }

    fn route(&self, _position: &Position, Move(cell): Move) -> Option<Route> {
        let to = Cell { row: (self.height - 1 - cell / self.width) as usize, column: (cell % self.width) as usize };
        Some(Route { from: None, to })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::conformance;

    #[test]
    fn boards_of_every_shape_conform() {
        for (width, height, k) in
            [(1, 1, 1), (3, 3, 3), (5, 4, 4), (1, 9, 2), (26, 2, 5), (8, 5, 4), (8, 8, 5), (2, 2, 9)]
        {
            conformance::check(&Mnk::new(width, height, k).unwrap()).unwrap();
        }
        conformance::check(&TicTacToe::new()).unwrap();
    }

    #[test]
    fn lines_are_found_as_a_walk_over_the_grid_finds_them() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let (width, height, k) = (random.i64(1..=8), random.i64(1..=8), random.i64(1..=5));
            let game = Mnk::new(width as u64, height as u64, k as u64).unwrap();
            let marks = random.u64(..) & game.empty_cells(&Position::EMPTY);
            let marked =
                |x, y| (0..width).contains(&x) && (0..height).contains(&y) && marks >> (y * width + x) & 1 == 1;
            let line_from = |cell: i64| {
                let along = |(dx, dy): (i64, i64)| (0..k).all(|i| marked(cell % width + i * dx, cell / width + i * dy));
                [(1, 0), (0, 1), (1, 1), (1, -1)].into_iter().any(along)
            };
            assert_eq!(game.has_line(marks), (0..width * height).any(line_from), "{} {marks:b}", game.spec());
        }
    }

    #[test]
    fn impossible_sizes_are_refused() {
        for (width, height, k) in [(0, 3, 3), (9, 8, 3), (27, 1, 3), (3, u64::MAX, 3), (3, 3, 0), (3, 3, 65)] {
            assert!(Mnk::new(width, height, k).is_err(), "{width}x{height},k={k}");
        }
    }
}
