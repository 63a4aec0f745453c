//! Chomp: players bite a corner off a bar of chocolate, and whoever eats the poisoned square loses.

mod guide;
mod ranks;
#[cfg(test)]
mod tests;

#[doc(hidden)]
pub use ranks::Ranks;

use crate::spec::whole_number;
use crate::{Board, Cell, Countdown, Game, GameError, Guide, Key, Layer, Route, Spec, Style, Value};

/// No bar with a longer short side has ranks that fit.
const MAX_STRIPS: usize = 32;
const MAX_SIDE: u64 = 1_000_000;

/// Chomp on a bar of `rows x columns` squares.
///
/// ```
/// use hindsolve_games::{Game, chomp::Chomp};
///
/// let game = Chomp::new(3, 5)?;
/// let position = game.parse_position("5,5,3")?;
/// assert_eq!(game.row_lengths(&position), [5, 5, 3]);
/// # Ok::<(), hindsolve_games::GameError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Chomp {
    /// Numbers the bar laid on its long side.
    ranks: Ranks,
    /// Whether the bar has more rows than columns, so that its strips are its columns.
    upright: bool,
}

/// What is left of a bar.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    /// The lengths of the strips that run along the bar's long side, the poison's first.
    strips: [u32; MAX_STRIPS],
}

/// A move: eating one square, and all those above it and to its right.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bite {
    strip: u32,
    keep: u32,
}

impl Chomp {
    /// The game on a bar of this size.
    pub fn new(rows: u64, columns: u64) -> Result<Self, GameError> {
        let refuse = |why: &str| GameError::new(format!("chomp:{rows}x{columns} {why}"));
        let (short, long) = (rows.min(columns), rows.max(columns));
        if short == 0 {
            return Err(refuse("has no squares; a bar needs at least one row and one column"));
        }
        if long > MAX_SIDE {
            return Err(refuse(&format!("is too large: a side may have at most {MAX_SIDE} squares")));
        }
        let ranks = Ranks::new(short as usize, long as usize)
            .ok_or_else(|| refuse("is too large: it has more than 2^62 positions, so their ranks would overflow"))?;
        Ok(Self { ranks, upright: rows > columns })
    }

    /// The bar's rows.
    pub fn rows(&self) -> usize {
        self.turn(self.ranks.rows(), self.ranks.columns()).0
    }

    /// The bar's columns.
    pub fn columns(&self) -> usize {
        self.turn(self.ranks.rows(), self.ranks.columns()).1
    }

    /// The lengths of the rows that are not empty, the poison's first.
    pub fn row_lengths(&self, position: &Position) -> Vec<u32> {
        let strips = self.strips(position);
        if self.upright { transpose(strips) } else { strips.iter().copied().take_while(|&length| length > 0).collect() }
    }

    /// The numbering of the bar laid on its long side. A position's rank there is its [`Key`].
    #[doc(hidden)]
    pub fn ranks(&self) -> &Ranks {
        &self.ranks
    }

    /// The position's rows once the bar is laid on its long side, empty ones included.
    #[doc(hidden)]
    #[inline]
    pub fn strips<'a>(&self, position: &'a Position) -> &'a [u32] {
        &position.strips[..self.ranks.rows()]
    }

    /// Turns a row and a column into a strip and a place along it, or back.
    #[doc(hidden)]
    pub fn turn<T>(&self, first: T, second: T) -> (T, T) {
        if self.upright { (second, first) } else { (first, second) }
    }

    /// The position reflected in the diagonal, if the bar is square.
    #[inline]
    fn mirror_image(&self, position: &Position) -> Option<Position> {
        (self.ranks.rows() == self.ranks.columns()).then(|| {
            let mut strips = [0; MAX_STRIPS];
            for &length in self.strips(position) {
                (0..).zip(&mut strips).for_each(|(column, height)| *height += u32::from(length > column));
            }
            Position { strips }
        })
    }

    fn read_lengths(&self, text: &str) -> Result<Vec<u32>, GameError> {
        let what = format!("the position {text:?}");
        let fields: Vec<&str> =
            if text.contains(',') { text.split(',').collect() } else { text.split_whitespace().collect() };
        if fields.is_empty() {
            return Err(GameError::new("the position is blank; write row lengths such as 5,5,3, or 0 for no squares"));
        }
        let mut lengths = fields.iter().map(|field| whole_number(field, &what)).collect::<Result<Vec<_>, _>>()?;
        if let Some(row) = (1..lengths.len()).find(|&row| lengths[row] > lengths[row - 1]) {
            return Err(GameError::new(format!(
                "row {} of {text:?} is longer than row {row}; row lengths never grow, and the poison's row comes first",
                row + 1
            )));
        }
        lengths.retain(|&length| length > 0);
        let (rows, columns) = (lengths.len(), lengths.first().copied().unwrap_or(0));
        if rows > self.rows() || columns > self.columns() as u64 {
            let game = self.spec();
            return Err(GameError::new(format!("{what} does not fit in {game}: it needs a bar of {rows}x{columns}")));
        }
        Ok(lengths.into_iter().map(|length| length as u32).collect())
    }
}

/// The column heights of these row lengths.
fn transpose(lengths: &[u32]) -> Vec<u32> {
    let longest = lengths.first().copied().unwrap_or(0);
    (0..longest).map(|column| lengths.partition_point(|&length| length > column) as u32).collect()
}

impl Game for Chomp {
    type Position = Position;
    type Move = Bite;

    const NAME: &'static str = "chomp";
    const EXAMPLE: &'static str = "chomp:8x10";
    const SUMMARY: &'static str = "Bite corners off a bar of rows x columns; whoever eats the poison loses";

    fn from_spec(spec: &Spec) -> Result<Self, GameError> {
        spec.allow_options(&[])?;
        let (rows, columns) = spec.dimensions()?;
        Self::new(rows, columns)
    }

    fn spec(&self) -> String {
        format!("chomp:{}x{}", self.rows(), self.columns())
    }

    fn start(&self) -> Option<Position> {
        let mut strips = [0; MAX_STRIPS];
        strips[..self.ranks.rows()].fill(self.ranks.columns() as u32);
        Some(Position { strips })
    }

    #[inline]
    fn outcome(&self, position: &Position) -> Option<Value> {
        (position.strips[0] == 0).then_some(Value::Win)
    }

    #[inline]
    fn moves(&self, position: &Position, moves: &mut Vec<Bite>) {
        for (strip, &length) in (0..).zip(self.strips(position)) {
            moves.extend((0..length).map(|keep| Bite { strip, keep }));
        }
    }

    #[inline]
    fn play(&self, position: &Position, bite: Bite) -> Position {
        let mut after = *position;
        for length in &mut after.strips[bite.strip as usize..self.ranks.rows()] {
            *length = bite.keep.min(*length);
        }
        after
    }

    /// The squares eaten.
    #[inline]
    fn layer(&self, position: &Position) -> Layer {
        let left: u32 = self.strips(position).iter().sum();
        Layer((self.ranks.rows() * self.ranks.columns()) as u64 - u64::from(left))
    }

    fn key_bits(&self) -> u32 {
        (self.ranks.total() - 1).ilog2() + 1
    }

    #[inline]
    fn key(&self, position: &Position) -> Key {
        Key(self.ranks.rank(self.ranks.rows(), self.strips(position).iter().copied()).into())
    }

    fn position(&self, key: Key) -> Position {
        let mut strips = [0; MAX_STRIPS];
        self.ranks.unrank(key.0 as u64, &mut strips[..self.ranks.rows()]);
        Position { strips }
    }

    #[inline]
    fn canonical_key(&self, position: &Position) -> Key {
        let key = self.key(position);
        self.mirror_image(position).map_or(key, |image| key.min(self.key(&image)))
    }

    fn symmetric_images(&self, position: &Position, images: &mut Vec<Position>) {
        images.extend(self.mirror_image(position));
    }

    fn reachable(&self, root: &Position) -> Option<f64> {
        // Strip by strip from the last: the ways to fill those so far, by the most that the latest may hold.
        let mut ways = vec![1.0; root.strips[0] as usize + 1];
        for &length in self.strips(root).iter().rev() {
            for most in 1..ways.len() {
                ways[most] = ways[most - 1] + if most <= length as usize { ways[most] } else { 0.0 };
            }
        }
        let is_symmetric = self.mirror_image(root) == Some(*root);
        ways.last().map(|all| if is_symmetric { (all / 2.0f64).ceil() } else { *all })
    }

    fn parse_position(&self, text: &str) -> Result<Position, GameError> {
        let rows = self.read_lengths(text.trim())?;
        let lengths = if self.upright { transpose(&rows) } else { rows };
        let mut strips = [0; MAX_STRIPS];
        strips[..lengths.len()].copy_from_slice(&lengths);
        Ok(Position { strips })
    }

    fn format_position(&self, position: &Position) -> String {
        let lengths: Vec<String> = self.row_lengths(position).iter().map(u32::to_string).collect();
        if lengths.is_empty() { "0".to_owned() } else { lengths.join(",") }
    }

    fn format_move(&self, _position: &Position, bite: Bite) -> String {
        let (row, column) = self.turn(bite.strip, bite.keep);
        format!("{}:{}", row + 1, column + 1)
    }

    fn count_moves(&self, position: &Position) -> usize {
        self.strips(position).iter().map(|&length| length as usize).sum()
    }

    fn countdown(&self) -> Option<Countdown> {
        let whole_board = |rows, columns: usize| vec![columns.to_string(); rows].join(",");
        Some(Countdown { heading: "Squares", shape: (self.rows(), self.columns()), whole_board })
    }

    fn guide(&self) -> Option<&dyn Guide<Position, Bite>> {
        Some(self)
    }

    fn board(&self, position: &Position) -> Option<Board> {
        let mut cells = vec![vec!['.'; self.columns()]; self.rows()];
        for (row, length) in cells.iter_mut().zip(self.row_lengths(position)) {
            row[..length as usize].fill('#');
        }
        if self.outcome(position).is_none() {
            cells[0][0] = 'P';
        }
        cells.reverse();
        let board = Board::new(Style::Chocolate, cells);
        Some(board.with_row_labels((1..=self.rows()).rev()).with_column_labels(1..=self.columns()))
    }

    fn route(&self, _position: &Position, bite: Bite) -> Option<Route> {
        let (row, column) = self.turn(bite.strip as usize, bite.keep as usize);
        Some(Route { from: None, to: Cell { row: self.rows() - 1 - row, column } })
    }
}
