//! Dots and Boxes: players join neighbouring dots, and whoever closes more boxes wins.

mod grid;
mod guide;
mod notation;
#[cfg(test)]
mod tests;

use self::grid::{Grid, members};
use crate::{Board, Game, GameError, Guide, Key, Layer, Route, Spec, Style, Value};

const MOST_EDGES: u64 = u128::BITS as u64;
/// Columns of dots are named by letters.
const MOST_WIDTH: u64 = 25;
/// The players, of whom the first begins.
const SIDES: [&str; 2] = ["A", "B"];

/// Dots and Boxes, such as `dots:3x3`, by its size in boxes. Closing a box keeps the turn, and no box need be taken.
///
/// ```
/// use hindsolve_games::{Game, dots::Dots};
///
/// let game = Dots::new(2, 1)?;
/// let position = game.parse_position("a1-b1,a1-a2,a2-b2,b1-b2")?;
/// assert_eq!(game.format_position(&position), "*-*.*/|B|../*-*.*:B");
/// # Ok::<(), hindsolve_games::GameError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Dots {
    grid: Grid,
}

/// The edges drawn, each side's boxes, and the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    edges: u128,
    boxes: [u64; 2],
    mover: usize,
}

/// The edge to draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move(usize);

impl Position {
    const EMPTY: Self = Self { edges: 0, boxes: [0; 2], mover: 0 };
}

impl Dots {
    /// The game on a board of so many boxes across and up, with at most 128 edges and 25 boxes across.
    pub fn new(width: u64, height: u64) -> Result<Self, GameError> {
        let refuse = |why: &str| Err(GameError::new(format!("dots:{width}x{height} {why}")));
        if width == 0 || height == 0 {
            return refuse("has no box; give the size in boxes, as in dots:3x2");
        }
        if width > MOST_WIDTH || height.saturating_mul(2 * width + 1).saturating_add(width) > MOST_EDGES {
            return refuse(&format!("is too large: it takes up to {MOST_EDGES} edges, and {MOST_WIDTH} boxes across"));
        }
        Ok(Self { grid: Grid::new(width as usize, height as usize) })
    }
}

impl Game for Dots {
    type Position = Position;
    type Move = Move;

    const NAME: &'static str = "dots";
    const EXAMPLE: &'static str = "dots:3x2";
    const SUMMARY: &'static str = "Dots and Boxes, by its size in boxes";

    fn from_spec(spec: &Spec) -> Result<Self, GameError> {
        spec.allow_options(&[])?;
        spec.size().ok_or_else(|| GameError::new("dots needs its size in boxes, as in dots:3x2"))?;
        let (width, height) = spec.dimensions()?;
        Self::new(width, height)
    }

    fn spec(&self) -> String {
        format!("dots:{}x{}", self.grid.width, self.grid.height)
    }

    fn start(&self) -> Option<Position> {
        Some(Position::EMPTY)
    }

    #[inline]
    fn outcome(&self, position: &Position) -> Option<Value> {
        (position.edges == self.grid.all_edges()).then(|| Value::of_margin(self.lead(position)))
    }

    #[inline]
    fn moves(&self, position: &Position, moves: &mut Vec<Move>) {
        moves.extend(members(self.grid.all_edges() & !position.edges).map(Move));
    }

    #[inline]
    fn play(&self, position: &Position, Move(edge): Move) -> Position {
        let closed = self.grid.closed_by(position.edges, edge);
        let boxes = [0, 1].map(|side| position.boxes[side] | if side == position.mover { closed } else { 0 });
        Position { edges: position.edges | 1 << edge, boxes, mover: position.mover ^ usize::from(closed == 0) }
    }

    #[inline]
    fn keeps_turn(&self, position: &Position, Move(edge): Move) -> bool {
        self.grid.closed_by(position.edges, edge) != 0
    }

    #[inline]
    fn has_points(&self) -> bool {
        true
    }

    #[inline]
    fn lead(&self, position: &Position) -> i32 {
        let ahead = position.boxes[0].count_ones() as i32 - position.boxes[1].count_ones() as i32;
        if position.mover == 0 { ahead } else { -ahead }
    }

    /// The edges drawn.
    #[inline]
    fn layer(&self, position: &Position) -> Layer {
        Layer(position.edges.count_ones().into())
    }

    fn key_bits(&self) -> u32 {
        self.grid.edges.len() as u32
    }

    #[inline]
    fn key(&self, position: &Position) -> Key {
        Key(position.edges)
    }

    /// The key leaves out who took the boxes, so the edges are played in the order of their numbers.
    #[inline]
    fn position(&self, key: Key) -> Position {
        members(key.0).fold(Position::EMPTY, |position, edge| self.play(&position, Move(edge)))
    }

    #[inline]
    fn canonical_key(&self, position: &Position) -> Key {
        Key(self.grid.symmetries.iter().map(|symmetry| symmetry.edges(position.edges)).fold(position.edges, u128::min))
    }

    fn symmetric_images(&self, position: &Position, images: &mut Vec<Position>) {
        images.extend(self.grid.symmetries.iter().map(|symmetry| Position {
            edges: symmetry.edges(position.edges),
            boxes: position.boxes.map(|boxes| symmetry.boxes(boxes)),
            mover: position.mover,
        }));
    }

    fn reachable(&self, root: &Position) -> Option<f64> {
        let kept = self.grid.symmetries.iter().filter(|symmetry| symmetry.edges(root.edges) == root.edges).count();
        let free = (self.grid.all_edges() & !root.edges).count_ones();
        Some((2f64.powi(free as i32) / (kept + 1) as f64).max(f64::from(free) + 1.0))
    }

    fn parse_position(&self, text: &str) -> Result<Position, GameError> {
        notation::parse(self, text)
    }

    fn format_position(&self, position: &Position) -> String {
        let rows: Vec<String> = notation::draw(&self.grid, position).into_iter().map(String::from_iter).collect();
        format!("{}:{}", rows.join("/"), SIDES[position.mover])
    }

    fn format_move(&self, _: &Position, Move(edge): Move) -> String {
        self.grid.edge_name(edge)
    }

    fn parse_move(&self, position: &Position, text: &str) -> Result<Option<Move>, GameError> {
        Ok(notation::parse_edge(&self.grid, text).filter(|edge| position.edges >> edge & 1 == 0).map(Move))
    }

    #[inline]
    fn to_move(&self, position: &Position) -> Option<&'static str> {
        Some(if position.mover == 0 { SIDES[0] } else { SIDES[1] })
    }

    fn guide(&self) -> Option<&dyn Guide<Position, Move>> {
        Some(self)
    }

    fn board(&self, position: &Position) -> Option<Board> {
        let grid = &self.grid;
        let at_dots = |at: usize, label: String| if at.is_multiple_of(2) { label } else { String::new() };
        let rows = (0..=2 * grid.height).map(|row| at_dots(row, grid.row_name(row).to_string()));
        let columns = (0..=2 * grid.width).map(|column| at_dots(column, Grid::column_name(column).into()));
        Some(Board::new(Style::Dots, notation::draw(grid, position)).with_row_labels(rows).with_column_labels(columns))
    }

    fn route(&self, _: &Position, Move(edge): Move) -> Option<Route> {
        Some(Route { from: None, to: self.grid.edges[edge] })
    }
}
