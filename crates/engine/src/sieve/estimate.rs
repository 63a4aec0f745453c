//! What a solve will cost, from a model fitted to solved bars.

use hindsolve_games::chomp::Ranks;

use super::bits::room;
use super::cut::Cut;
use super::kernel::workspace_bytes;
use super::unit::Unit;
use crate::{Basis, Estimate, Resources, machine};

/// The largest bars that the model was fitted to have about this many positions.
const FITTED_POSITIONS: f64 = 4e12;
const LARGEST_CHAINED: usize = 32 << 20;
/// What making the plan and keeping it at hand take for each unit.
pub(super) const PLAN_BYTES: f64 = 400.0;

/// The memory that one worker needs, in bytes.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Needs {
    pub won: usize,
    pub workspace: usize,
    /// For a second set like `won`, which makes a chain of units quicker. It is 0 where there is none.
    pub chain: usize,
    /// For the ranks that it finds. Unlike the others, this is a prediction.
    losing: usize,
}

impl Needs {
    pub fn of(ranks: &Ranks, unit: &Unit) -> Self {
        let (rows, longest) = (unit.rows(ranks), unit.longest + unit.further);
        // A unit of one fixed row may be in a thin bar, and then leaves the next one its set.
        let widest = if unit.head[..] == [unit.longest as u32] { ranks.columns().min(longest + 1) } else { longest };
        Self {
            won: room(ranks.block(rows, widest) as usize),
            workspace: workspace_bytes(ranks, rows, longest),
            chain: 0,
            losing: (losing_in(ranks, unit) * 12.0) as usize,
        }
    }

    /// Chains are long only where a segment holds many layers, so where units are small. They never cost a thread.
    pub fn with_chain_if_it_pays(self, ranks: &Ranks, resources: Resources) -> Self {
        let chained = Self { chain: self.won, ..self };
        let wanted = shared_bytes(ranks, Cut::of(ranks)) + (resources.threads as u64 * chained.bytes()) as f64;
        if self.won <= LARGEST_CHAINED && wanted <= resources.task_memory() as f64 { chained } else { self }
    }

    /// Enough for either.
    pub fn max(self, other: Self) -> Self {
        Self {
            won: self.won.max(other.won),
            workspace: self.workspace.max(other.workspace),
            chain: self.chain.max(other.chain),
            losing: self.losing.max(other.losing),
        }
    }

    pub fn bytes(self) -> u64 {
        (self.won + self.workspace + self.chain + self.losing) as u64
    }
}

/// How many positions there are for each losing one. It grows with the area, and is higher in squarer bars.
fn sparsity(rows: usize, columns: usize) -> f64 {
    let (rows, columns) = (rows as f64, columns as f64);
    let squareness = rows.min(columns) / rows.max(columns);
    (rows * columns * (0.31 + 0.4 * squareness * squareness)).max(2.0)
}

/// About how many positions of a unit are losing. They are as dense as in the smallest bar that holds it.
fn losing_in(ranks: &Ranks, unit: &Unit) -> f64 {
    let columns = unit.head.first().map_or(unit.longest, |&first| first as usize + unit.further);
    unit.positions(ranks) as f64 / sparsity(ranks.rows(), columns.max(1))
}

/// The stored size of this many of a bar's positions.
pub(super) fn list_bytes(ranks: &Ranks, positions: u64) -> f64 {
    let sparsity = sparsity(ranks.rows(), ranks.columns());
    positions as f64 / sparsity * (sparsity.log2() + 2.3) / 8.0
}

/// What no worker owns: the plan, and the lists of one segment.
fn shared_bytes(ranks: &Ranks, cut: Cut) -> f64 {
    cut.units(ranks) * PLAN_BYTES + list_bytes(ranks, ranks.total().min(cut.step))
}

pub(super) fn estimate(ranks: &Ranks, resources: Resources) -> Estimate {
    let (cut, positions) = (Cut::of(ranks), ranks.total() as f64);
    let table_bytes = list_bytes(ranks, ranks.total()) + 600.0;
    let least = largest_needs(ranks, cut);
    let worker = if cut.thin { least } else { least.with_chain_if_it_pays(ranks, resources) }.bytes() as f64;
    let fixed = Resources::OVERHEAD as f64 + shared_bytes(ranks, cut);
    let useful = if cut.thin { 1.0 } else { (positions / cut.unit as f64 / 16.0).ceil() };
    let affordable = ((resources.memory as f64 - fixed) / worker).floor();
    let workers = (resources.threads as f64).min(useful).min(affordable).max(1.0);
    let fitted = positions <= FITTED_POSITIONS;
    let times = positions / FITTED_POSITIONS;
    let beyond = format!("The bar has {times:.0} times the positions of the largest that the model was fitted to.");
    Estimate {
        seconds: Some((0.02 + cpu_seconds(ranks, cut) / workers) * machine::slowness()),
        memory_bytes: Some(fixed + worker * workers),
        least_memory_bytes: Some((fixed + least.bytes() as f64).max(Resources::LEAST_MEMORY as f64)),
        peak_disk_bytes: Some(table_bytes),
        table_bytes: Some(table_bytes),
        positions: Some(positions),
        basis: if fitted { Basis::Fitted } else { Basis::Extrapolated },
        note: (!fitted).then_some(beyond),
        ..Estimate::default()
    }
}

/// Time goes to passes over the bits, and to finding and marking each losing position.
fn cpu_seconds(ranks: &Ranks, cut: Cut) -> f64 {
    let (positions, rows, columns) = (ranks.total() as f64, ranks.rows() as f64, ranks.columns() as f64);
    let (for_each_position, for_each_losing) = if cut.thin {
        (0.007 * (rows - 2.0).max(0.4), 55.0)
    } else {
        // A losing position is marked again for each bite that reaches it from another unit. Those grow with the
        // rows that are fixed, and with how much one row is longer than the next.
        let fixed_rows = (positions / cut.unit as f64).max(1.0).ln() / (1.0 + columns / rows).ln();
        (0.16, 30.0 + 1.6 * fixed_rows * columns / rows)
    };
    positions * (for_each_position + for_each_losing / sparsity(ranks.rows(), ranks.columns())) * 1e-9
}

/// What the largest units need, found without listing them all.
fn largest_needs(ranks: &Ranks, cut: Cut) -> Needs {
    let columns = ranks.columns();
    if cut.thin {
        return cut.thin_units(ranks).iter().map(|unit| Needs::of(ranks, unit)).fold(Needs::default(), Needs::max);
    }
    let mut needs = Needs::default();
    for rows in (1..=ranks.rows()).rev() {
        let unit =
            Unit { head: vec![columns as u32; ranks.rows() - rows], longest: cut.longest(ranks, rows), further: 0 };
        // The shortest head has the most losing positions under it.
        let first = Unit { head: vec![unit.longest as u32; unit.head.len()], ..unit };
        needs = needs.max(Needs::of(ranks, &unit)).max(Needs::of(ranks, &first));
        if unit.longest == columns {
            break;
        }
    }
    needs
}
