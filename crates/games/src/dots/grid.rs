//! The board's edges and boxes, and its reflections and rotations.
//!
//! Each is a cell of the picture: dots have an even row and column, boxes odd ones, and edges one of each. Edges and
//! boxes are numbered in reading order.

use crate::Cell;

#[derive(Clone, Debug)]
pub(super) struct Grid {
    pub width: usize,
    pub height: usize,
    pub edges: Vec<Cell>,
    pub boxes: Vec<Cell>,
    /// All but the identity.
    pub symmetries: Vec<Symmetry>,
    /// For each edge, the boxes on either side: a box's other three edges, and its bit, or 0 past the border.
    beside: Vec<[(u128, u64); 2]>,
}

#[derive(Clone, Debug)]
pub(super) struct Symmetry {
    /// Where each byte of a set of edges goes.
    bytes: Vec<[u128; 256]>,
    boxes: Vec<usize>,
}

impl Grid {
    pub fn new(width: usize, height: usize) -> Self {
        let cells = (0..=2 * height).flat_map(|row| (0..=2 * width).map(move |column| Cell { row, column }));
        let edges: Vec<Cell> = cells.clone().filter(|cell| (cell.row + cell.column) % 2 == 1).collect();
        let boxes: Vec<Cell> = cells.filter(|cell| cell.row % 2 == 1 && cell.column % 2 == 1).collect();

        let mut beside = vec![[(0, 0); 2]; edges.len()];
        for (number, cell) in boxes.iter().enumerate() {
            let touches =
                |edge: &usize| edges[*edge].row.abs_diff(cell.row) + edges[*edge].column.abs_diff(cell.column) == 1;
            let around = (0..edges.len()).filter(touches).fold(0, |set, edge| set | 1 << edge);
            for edge in members(around) {
                let free = usize::from(beside[edge][0].1 != 0);
                beside[edge][free] = (around ^ 1 << edge, 1 << number);
            }
        }

        let symmetry = |which: u32| {
            let image = |cell: &Cell| {
                let column = if which & 1 == 0 { cell.column } else { 2 * width - cell.column };
                let row = if which & 2 == 0 { cell.row } else { 2 * height - cell.row };
                if which & 4 == 0 { Cell { row, column } } else { Cell { row: column, column: row } }
            };
            let moved = |all: &[Cell]| -> Vec<usize> {
                all.iter().filter_map(|cell| all.iter().position(|other| *other == image(cell))).collect()
            };
            let byte = |targets: &[usize]| {
                let image =
                    |set: usize| members(set as u128).filter_map(|bit| targets.get(bit)).map(|to| 1 << to).sum();
                std::array::from_fn(image)
            };
            Symmetry { bytes: moved(&edges).chunks(8).map(byte).collect(), boxes: moved(&boxes) }
        };
        let symmetries = (1..if width == height { 8 } else { 4 }).map(symmetry).collect();
        Self { width, height, edges, boxes, symmetries, beside }
    }

    #[inline]
    pub fn all_edges(&self) -> u128 {
        u128::MAX >> (u128::BITS as usize - self.edges.len())
    }

    /// The boxes that `edge` closes once these are drawn.
    #[inline]
    pub fn closed_by(&self, drawn: u128, edge: usize) -> u64 {
        self.beside[edge].iter().map(|&(others, bit)| if drawn & others == others { bit } else { 0 }).sum()
    }

    /// The letter of the dots in this column of the picture.
    pub fn column_name(column: usize) -> char {
        char::from(b'a' + (column / 2) as u8)
    }

    /// The number of the dots in this row of the picture. They count from the bottom.
    pub fn row_name(&self, row: usize) -> usize {
        self.height + 1 - row / 2
    }

    /// Such as `a1-b1` or `a1-a2`: the left or lower dot comes first.
    pub fn edge_name(&self, edge: usize) -> String {
        let Cell { row, column } = self.edges[edge];
        let dot = |row, column| format!("{}{}", Self::column_name(column), self.row_name(row));
        format!("{}-{}", dot(row + row % 2, column - column % 2), dot(row - row % 2, column + column % 2))
    }
}

impl Symmetry {
    #[inline]
    pub fn edges(&self, set: u128) -> u128 {
        self.bytes.iter().zip(set.to_le_bytes()).fold(0, |image, (table, byte)| image | table[usize::from(byte)])
    }

    pub fn boxes(&self, set: u64) -> u64 {
        members(set.into()).map(|number| 1 << self.boxes[number]).sum()
    }
}

/// The numbers of the set bits, lowest first.
#[inline]
pub(super) fn members(mut set: u128) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let member = (set != 0).then(|| set.trailing_zeros())?;
        set &= set - 1;
        Some(member as usize)
    })
}
