//! A picture of a position, which both the terminal and the web explorer draw.

/// What kind of board to draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Style {
    /// A grid of letters.
    Grid,
    /// Discs `x` and `o`, dropped into columns.
    Discs,
    /// Marks `x` and `o`, written on a grid.
    Marks,
    /// A bar of chocolate: `#` is a square and `P` the poison.
    Chocolate,
    /// A heap in each row: `o` is a counter.
    Heaps,
    /// Chessmen by their FEN letters.
    Chess,
    /// Men `b` and `w`, kings `B` and `W`.
    Checkers,
    /// Holes `o` and stores `S`, whose seeds are the board's numbers. The side to move has the bottom row.
    Pits,
    /// Dots `*`, the edges `-` and `|` between them, and between those each closed box's owner.
    Dots,
    /// Square cells with the letters of [`Board::pieces`], and blocks `%`.
    Squares,
    /// The same on hexagons: each row lies half a cell to the right of the one above.
    Hexagons,
}

/// A place on a [`Board`], counted from 0 at the top left as drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell {
    /// The row, from the top.
    pub row: usize,
    /// The column, from the left.
    pub column: usize,
}

/// Where a move shows on a [`Board`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Route {
    /// The cell that a piece leaves, if one does.
    pub from: Option<Cell>,
    /// The cell that is moved to, filled or bitten.
    pub to: Cell,
}

/// An edge of a [`Board`] that a chain of pieces is to touch.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Edge {
    /// The cells along it.
    pub cells: Vec<Cell>,
    /// The step that leaves the board there: columns to the right, and rows down.
    pub outward: (i32, i32),
    /// The side whose edge it is, 0 for the first, unless it is both sides'.
    pub owner: Option<usize>,
}

/// A grid of characters with labels. `.` is an empty cell, and a space is no cell at all.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Board {
    /// What the characters stand for.
    pub style: Style,
    /// The cells, top row first.
    pub rows: Vec<Vec<char>>,
    /// A label for each row, top first, or none.
    pub row_labels: Vec<String>,
    /// A label for each column, left first, or none.
    pub column_labels: Vec<String>,
    /// The cells that hold a number, which is drawn in place of their character.
    pub numbers: Vec<(Cell, u64)>,
    /// The names of the sides that own the pieces and the edges, the first side first. A puzzle has one.
    pub sides: Vec<&'static str>,
    /// The letters of the first side's pieces and of the second's, where the style does not tell.
    pub pieces: [String; 2],
    /// The edges that are to be joined.
    pub edges: Vec<Edge>,
    /// The cells that the rules name, such as a throne.
    pub marked: Vec<Cell>,
}

impl Board {
    /// A board with these cells, top row first, and no labels.
    pub fn new(style: Style, rows: Vec<Vec<char>>) -> Self {
        let (row_labels, column_labels, numbers, sides, pieces, edges, marked) = Default::default();
        Self { style, rows, row_labels, column_labels, numbers, sides, pieces, edges, marked }
    }

    /// Puts numbers into cells, such as the seeds in a hole.
    pub fn with_numbers(mut self, numbers: impl IntoIterator<Item = (Cell, u64)>) -> Self {
        self.numbers = numbers.into_iter().collect();
        self
    }

    /// Labels the rows, top first.
    pub fn with_row_labels(mut self, labels: impl IntoIterator<Item = impl ToString>) -> Self {
        self.row_labels = labels.into_iter().map(|label| label.to_string()).collect();
        self
    }

    /// Labels the columns, left first.
    pub fn with_column_labels(mut self, labels: impl IntoIterator<Item = impl ToString>) -> Self {
        self.column_labels = labels.into_iter().map(|label| label.to_string()).collect();
        self
    }
}
