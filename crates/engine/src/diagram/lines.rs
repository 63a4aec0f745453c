//! The colourings in which a player has, or can make, a line.

use hindsolve_tablebase::diagram::{Diagram, Layout, Levels, Profile, Side, Square};

use super::kernel::{Kernel, Result};

/// The state of the machine once a line is whole. Until then it is the set of lines that still may be.
const COMPLETE: u128 = u128::MAX;
const LINES_AT_ONCE: usize = 127;

/// A winning line that the root has not spoilt for its player.
struct Line {
    /// Its squares that the root leaves empty.
    squares: Vec<Square>,
    cells: u128,
    is_upright: bool,
}

/// What the root leaves of the board's lines, averaged over the players.
pub struct Openings {
    /// The empty cells that lie on any line.
    pub cells: f64,
    /// The lines that cross columns.
    pub crossing: f64,
    /// How many lines a random colouring would complete.
    pub chances: f64,
    /// The lines within one column, which the figures above leave out.
    pub upright: f64,
}

/// Every line that each player may yet make.
pub struct Lines<'a> {
    layout: &'a Layout,
    open: [Vec<Line>; 2],
}

impl<'a> Lines<'a> {
    pub fn new(layout: &'a Layout) -> Self {
        let (filled, first) = (layout.root.filled(), layout.root.first_player());
        let line = |all: u128| Line {
            squares: layout.squares().iter().copied().filter(|&square| all >> layout.bit(square) & 1 == 1).collect(),
            cells: all & !filled,
            is_upright: all >> all.trailing_zeros() == (1 << layout.game.line_length()) - 1,
        };
        let unspoilt = |opposing: u128| layout.game.lines().into_iter().filter(move |line| line & opposing == 0);
        let open = [first, filled ^ first].map(|opposing| unspoilt(opposing).map(line).collect());
        Self { layout, open }
    }

    /// Sets whose union is the colourings in which `mover` can complete a line at once.
    pub fn one_short(
        &self,
        kernel: &mut Kernel,
        profile: &Profile,
        order: &Levels,
        mover: Side,
    ) -> Result<Vec<Diagram>> {
        let (filled, playable) = self.cells_of(profile);
        let lacks_one = |line: &&Line| (line.cells & !filled).is_power_of_two() && line.cells & playable != 0;
        owning_any(kernel, self.open[mover as usize].iter().filter(lacks_one).collect(), profile, order, mover)
    }

    /// Sets whose union is the colourings in which `mover` has a line through the top stone of a column.
    pub fn just_made(
        &self,
        kernel: &mut Kernel,
        profile: &Profile,
        order: &Levels,
        mover: Side,
    ) -> Result<Vec<Diagram>> {
        let (filled, playable) = self.cells_of(profile);
        let is_new = |line: &&Line| line.cells & !filled == 0 && line.cells & playable >> 1 != 0;
        owning_any(kernel, self.open[mover as usize].iter().filter(is_new).collect(), profile, order, mover)
    }

    pub fn openings(&self) -> Openings {
        let (upright, crossing): (Vec<_>, Vec<_>) = self.open.iter().flatten().partition(|line| line.is_upright);
        let mean = |of: fn(f64) -> f64| crossing.iter().map(|line| of(line.squares.len() as f64)).sum::<f64>() / 2.0;
        Openings {
            cells: crossing.iter().fold(0, |cells, line| cells | line.cells).count_ones().into(),
            crossing: mean(|_| 1.0),
            chances: mean(|empty| (-empty).exp2()),
            upright: upright.len() as f64 / 2.0,
        }
    }

    /// The filled cells, and the cell above each column's top stone.
    fn cells_of(&self, profile: &Profile) -> (u128, u128) {
        let game = &self.layout.game;
        let row = |height: &dyn Fn(usize) -> usize| -> u128 {
            (0..game.width()).map(|column| 1 << game.bit(column, height(column))).sum()
        };
        let above = row(&|column| profile.height(column));
        (above - row(&|_| 0), above)
    }
}

/// Sets whose union is the colourings in which `owner` has all the stones that the profile holds of some line.
fn owning_any(
    kernel: &mut Kernel,
    lines: Vec<&Line>,
    profile: &Profile,
    order: &Levels,
    owner: Side,
) -> Result<Vec<Diagram>> {
    let depth = order.squares().len();
    let mut unfold = |lines: &[&Line]| {
        let (mut through, mut ending) = (vec![0; depth], vec![0; depth]);
        let mut start = (1 << lines.len()) - 1;
        for (index, line) in lines.iter().enumerate() {
            let levels =
                line.squares.iter().filter(|&&square| profile.holds(square)).map(|&square| order.level(square));
            levels.clone().for_each(|level| through[level] |= 1 << index);
            match levels.max() {
                Some(last) => ending[last] |= 1 << index,
                None => start = COMPLETE,
            }
        }
        let step = |level: usize| {
            let (through, ending): (u128, u128) = (through[level], ending[level]);
            move |possible: u128| {
                let owned = if possible & ending == 0 { possible } else { COMPLETE };
                let lost = if possible == COMPLETE { possible } else { possible & !through };
                if owner == Side::First { [lost, owned] } else { [owned, lost] }
            }
        };
        kernel.unfold(depth, start, step, |state| state == COMPLETE)
    };
    lines.chunks(LINES_AT_ONCE).map(&mut unfold).collect()
}
