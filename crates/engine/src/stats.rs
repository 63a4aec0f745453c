//! What `stats` asks and reports.

use std::collections::BTreeMap;
use std::iter::Sum;
use std::ops::AddAssign;

/// What to count.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct StatsOptions {
    /// Stop after the layer that is reported with this number.
    pub to_ply: Option<u64>,
    /// Count symmetric positions once.
    pub up_to_symmetry: bool,
    /// For Chomp, find the winning first bites of every bar.
    pub bars: bool,
}

/// Positions by their value for the side to move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// Won positions.
    pub wins: u64,
    /// Drawn positions.
    pub draws: u64,
    /// Lost positions.
    pub losses: u64,
}

impl Counts {
    /// All the positions.
    pub fn positions(self) -> u64 {
        self.wins + self.draws + self.losses
    }
}

impl AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.wins += other.wins;
        self.draws += other.draws;
        self.losses += other.losses;
    }
}

impl Sum for Counts {
    fn sum<I: Iterator<Item = Self>>(counts: I) -> Self {
        let mut total = Self::default();
        counts.for_each(|more| total += more);
        total
    }
}

/// One row of the report.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LayerCounts {
    /// The layer as users know it: the ply, or Chomp's squares left.
    pub layer: u64,
    /// The side to move, where a layer has a row for each.
    pub to_move: Option<String>,
    /// The layer's positions.
    pub counts: Counts,
    /// How many of them are finished, if the method counts that.
    pub finished: Option<Counts>,
    /// The distance of the slowest win, in plies, if there is one and distances are known.
    pub longest_win: Option<u32>,
    /// In a game with points, the positions by the net points still to come, whose sign is the value counted above.
    pub margins: BTreeMap<i32, u64>,
}

/// A whole bar of Chomp and its winning first bites.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bar {
    /// Its rows.
    pub rows: u64,
    /// Its columns.
    pub columns: u64,
    /// The bites, as `row:column`.
    pub bites: Vec<String>,
}

/// A table's statistics.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Stats {
    /// The rows, in order.
    pub layers: Vec<LayerCounts>,
    /// Whether every layer was counted: the table is finished and `to_ply` cut nothing off.
    pub complete: bool,
    /// A sentence on what is counted, where that is not what play reaches.
    pub scope: Option<String>,
    /// The bars, if they were asked for.
    pub bars: Option<Vec<Bar>>,
}

impl Stats {
    /// The sum of the rows.
    pub fn total(&self) -> Counts {
        self.layers.iter().map(|row| row.counts).sum()
    }

    /// The sum of the rows' margins.
    pub fn margins(&self) -> BTreeMap<i32, u64> {
        let mut total = BTreeMap::new();
        for (&margin, positions) in self.layers.iter().flat_map(|row| &row.margins) {
            *total.entry(margin).or_default() += positions;
        }
        total
    }
}
