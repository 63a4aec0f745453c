//! The board's geometry: its cells, their names, and the ways in which it can be turned onto itself.

/// A cell's number: its row from the top, times the width, plus its column.
pub type CellId = u8;

/// A step, or a place that may lie off the board: columns to the east, and rows to the south.
pub(super) type Offset = (i32, i32);

/// The most places in the rectangle round a board, so that a set of cells is one word.
pub const MOST_CELLS: usize = 64;
/// Columns are named by letters.
pub(super) const LONGEST_SIDE: usize = 26;

/// A board with nothing on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grid {
    /// Its columns.
    pub width: usize,
    /// Its rows.
    pub height: usize,
    /// Whether each row lies half a cell to the right of the one above.
    pub is_hex: bool,
    /// The places that are part of the board.
    pub cells: u64,
}

/// Where a symmetry sends each cell.
pub type Permutation = [CellId; MOST_CELLS];

/// The members of a set, lowest first.
#[inline(always)]
pub fn members(mut set: u64) -> impl Iterator<Item = CellId> {
    std::iter::from_fn(move || {
        let member = (set != 0).then(|| set.trailing_zeros() as CellId)?;
        set &= set - 1;
        Some(member)
    })
}

pub(super) fn set_of(cells: impl IntoIterator<Item = CellId>) -> u64 {
    cells.into_iter().fold(0, |set, cell| set | 1 << cell)
}

pub(super) fn permuted(set: u64, permutation: &Permutation) -> u64 {
    set_of(members(set).map(|cell| permutation[usize::from(cell)]))
}

impl Grid {
    /// A cell's column and row, from the top left.
    pub fn place(&self, cell: CellId) -> (i32, i32) {
        (i32::from(cell) % self.width as i32, i32::from(cell) / self.width as i32)
    }

    pub(super) fn at(&self, (column, row): Offset) -> Option<CellId> {
        let is_inside = (0..self.width as i32).contains(&column) && (0..self.height as i32).contains(&row);
        is_inside.then(|| (row * self.width as i32 + column) as CellId).filter(|cell| self.cells >> cell & 1 == 1)
    }

    pub(super) fn neighbour(&self, cell: CellId, step: Offset) -> Option<CellId> {
        let (column, row) = self.place(cell);
        self.at((column + step.0, row + step.1))
    }

    /// The cells that have no cell in this direction.
    pub(super) fn edge(&self, step: Offset) -> u64 {
        set_of(members(self.cells).filter(|&cell| self.neighbour(cell, step).is_none()))
    }

    /// The step turned clockwise to the grid's next axis.
    pub(super) fn turned(&self, (east, south): Offset) -> Offset {
        (-south, if self.is_hex { east + south } else { east })
    }

    /// Rows count from the bottom, but on a hex grid from the top, as Hex players have it.
    pub(super) fn row_number(&self, row: usize) -> usize {
        if self.is_hex { row + 1 } else { self.height - row }
    }

    pub(super) fn column_letter(column: usize) -> char {
        char::from(b'a' + column as u8)
    }

    pub(super) fn name(&self, cell: CellId) -> String {
        let (column, row) = self.place(cell);
        format!("{}{}", Self::column_letter(column as usize), self.row_number(row as usize))
    }

    pub(super) fn named(&self, name: &str) -> Option<CellId> {
        members(self.cells).find(|&cell| self.name(cell).eq_ignore_ascii_case(name))
    }

    /// The rotations and reflections that map the board onto itself, each once, and the identity first.
    pub fn motions(&self) -> Vec<Permutation> {
        let mut motions = Vec::new();
        let mut places: Vec<Offset> = members(self.cells).map(|cell| self.place(cell)).collect();
        let corner = |places: &[Offset]| places.iter().fold((i32::MAX, i32::MAX), |a, b| (a.0.min(b.0), a.1.min(b.1)));
        let home = corner(&places);
        for _ in 0..2 {
            for _ in 0..if self.is_hex { 6 } else { 4 } {
                let (away, mut motion) = (corner(&places), std::array::from_fn(|cell| cell as CellId));
                let fits = members(self.cells).zip(&places).all(|(cell, place)| {
                    let image = self.at((place.0 - away.0 + home.0, place.1 - away.1 + home.1));
                    image.map(|image| motion[usize::from(cell)] = image).is_some()
                });
                if fits && !motions.contains(&motion) {
                    motions.push(motion);
                }
                places.iter_mut().for_each(|place| *place = self.turned(*place));
            }
            places.iter_mut().for_each(|place| *place = (place.1, place.0));
        }
        motions
    }
}
