//! The same rules on a smaller board.

use super::grid::{CellId, Grid, set_of};
use super::rules::{EMPTY, HOLE, Rules};

/// Takes a column or a row away, whichever keeps the board more like `whole`. A board with holes loses one of each.
pub(super) fn shrunk(rules: &Rules, whole: &Grid) -> Option<Rules> {
    let Grid { width, height, .. } = rules.grid;
    let (columns, rows) = ((0..width).map(Some), (0..height).map(Some));
    let cuts: Vec<(Option<usize>, Option<usize>)> = if rules.start.contains(&HOLE) {
        columns.flat_map(|column| rows.clone().map(move |row| (column, row))).collect()
    } else if (width - 1) * whole.height >= (height - 1) * whole.width {
        columns.map(|column| (column, None)).collect()
    } else {
        rows.map(|row| (None, row)).collect()
    };
    // Keep the board's shape, then its cells, then its pieces; and else cut in the middle.
    let merit = |&(column, row): &(Option<usize>, Option<usize>)| {
        let (grid, places) = without(rules, column, row);
        let pieces = places.iter().filter(|&&place| ![EMPTY, HOLE].contains(&rules.start[place])).count();
        let off_centre = |line: Option<usize>, lines: usize| line.map_or(0, |line| (2 * line + 1).abs_diff(lines));
        let shape = if grid.cells == 0 { 0 } else { grid.motions().len() };
        (shape, grid.cells.count_ones(), pieces, usize::MAX - off_centre(column, width) - off_centre(row, height))
    };
    let (column, row) = cuts.into_iter().max_by_key(merit)?;
    let (grid, places) = without(rules, column, row);
    let mut smaller = Rules { grid, start: places.iter().map(|&place| rules.start[place]).collect(), ..rules.clone() };
    for (_, cells) in &mut smaller.regions {
        *cells = set_of((0..).zip(&places).filter(|(_, place)| *cells >> **place & 1 == 1).map(|(cell, _)| cell));
    }
    (grid.cells != 0).then_some(smaller)
}

/// The grid that is left, and the old number of each of its places.
fn without(rules: &Rules, column: Option<usize>, row: Option<usize>) -> (Grid, Vec<usize>) {
    let Grid { width, height, is_hex, .. } = rules.grid;
    let places: Vec<usize> =
        (0..width * height).filter(|place| Some(place % width) != column && Some(place / width) != row).collect();
    let cells = set_of((0..places.len()).filter(|&cell| rules.start[places[cell]] != HOLE).map(|cell| cell as CellId));
    (
        Grid {
            width: width - usize::from(column.is_some()),
            height: height - usize::from(row.is_some()),
            is_hex,
            cells,
        },
        places,
    )
}
