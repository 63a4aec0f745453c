//! Which games can be saturated, and in which orders of their cells.

use hindsolve_games::file::grid::{CellId, members};
use hindsolve_games::file::layout::Layout;

use super::moves::{Moves, Unfit};

/// A way to go over any board: line by line, and along each line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Sweep {
    lines: (i32, i32),
    along: (i32, i32),
}

impl Sweep {
    /// Rows, columns, diagonals and two steeper slopes, each from every side and either way along.
    fn all() -> impl Iterator<Item = Self> {
        let slopes =
            [(0, 1), (1, 0), (1, 1), (1, -1), (1, 2), (2, 1), (1, -2), (2, -1), (1, 3), (3, 1), (1, -3), (3, -1)];
        slopes.into_iter().flat_map(|(east, south)| {
            let sweep = move |(side, way): (i32, i32)| Self {
                lines: (side * east, side * south),
                along: (way * south, -way * east),
            };
            [(1, 1), (1, -1), (-1, 1), (-1, -1)].map(sweep)
        })
    }

    /// Small boards flatter steep slopes, so their nodes count for more: in tenths.
    pub fn handicap(self) -> usize {
        [10, 10, 13, 16][(self.lines.0 * self.lines.1).unsigned_abs() as usize]
    }

    pub fn order(self, layout: &Layout) -> Vec<CellId> {
        let mut cells: Vec<CellId> = members(layout.free).collect();
        cells.sort_by_key(|&cell| {
            let (column, row) = layout.grid.place(cell);
            [self.lines, self.along].map(|(east, south)| east * column + south * row)
        });
        cells
    }
}

/// The sweeps in which every move raises its first changed cell, the plainest first, or why there is none.
pub(super) fn sweeps(layout: &Layout) -> Result<impl Iterator<Item = Sweep>, String> {
    let whole = [
        (layout.is_solo, "it has `players: 1`"),
        (layout.has_points, "it has `points`"),
        (layout.stuck.is_none(), "it has `stuck: pass`"),
    ];
    if let Some((_, cause)) = whole.into_iter().find(|cause| cause.0) {
        return Err(cause.to_owned());
    }
    for (_, rule) in layout.rules() {
        let riders = [
            (!rule.riders.effects.is_empty(), "`then`"),
            (!rule.riders.conditions.is_empty(), "`if`"),
            (rule.riders.is_forced, "`forced`"),
            (rule.riders.next.is_some(), "a further part"),
            (rule.events.iter().any(|(event, _)| !event.rewrite.copies.is_empty()), "`$`"),
        ];
        if let Some((_, rider)) = riders.into_iter().find(|rider| rider.0) {
            return Err(format!("the move on line {} has {rider}", rule.line));
        }
    }
    let unfit = |sweep: Sweep| Moves::new(layout, &sweep.order(layout)).err();
    let mut fitting = Sweep::all().filter(move |&sweep| unfit(sweep).is_none()).peekable();
    match Sweep::all().next().filter(|_| fitting.peek().is_none()).and_then(unfit) {
        None => Ok(fitting),
        Some(Unfit::TooManyStates) => Err("its moves overlap in too many ways".to_owned()),
        Some(Unfit::Circle(lines)) => {
            let lines: Vec<String> = lines.iter().map(usize::to_string).collect();
            let moves = if let [line] = &lines[..] {
                format!("move on line {line}")
            } else {
                format!("moves on lines {}", lines.join(", "))
            };
            Err(format!("the {moves} can change a cell and change it back, in every order of the cells that was tried"))
        }
    }
}
