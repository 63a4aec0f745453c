//! How a bar's ranks are cut into units, and the units gathered into segments.

use std::ops::Range;

use hindsolve_games::chomp::{Chomp, Ranks};
use hindsolve_storage::{Plan, Result};

const BAR: &str = "bar";
const UNITS: &str = "units";
const SEGMENTS: &str = "segments";

/// A table's units, numbered in the order in which they are stored.
pub struct Layout {
    ranks: Ranks,
    /// Each unit's ranks and segment.
    units: Vec<(Range<u64>, usize)>,
    /// Each unit's first rank and number, by rank.
    by_rank: Vec<(u64, usize)>,
    /// The first unit of each segment, and then the number of units.
    segment_starts: Vec<usize>,
}

impl Layout {
    /// Records the bar, laid on its side, and the first rank of each unit of each segment.
    pub fn record(plan: Plan, ranks: &Ranks, segments: &[Vec<u64>]) -> Plan {
        plan.with_choice(BAR, [ranks.rows() as u64, ranks.columns() as u64])
            .with_choice(UNITS, segments.iter().flatten().copied())
            .with_choice(SEGMENTS, segments.iter().map(|units| units.len() as u64))
    }

    pub(super) fn read(game: &Chomp, plan: &Plan) -> Result<Self> {
        let fits = |side: u64, most: usize| (1..=most as u64).contains(&side);
        let ranks = match *plan.choice(BAR)? {
            [rows, columns] if fits(rows, game.ranks().rows()) && fits(columns, game.ranks().columns()) => {
                Ranks::new(rows as usize, columns as usize)
            }
            _ => None,
        };
        let ranks = ranks.ok_or_else(|| plan.unusable("its bar does not fit in its game"))?;
        let (firsts, sizes) = (plan.choice(UNITS)?, plan.choice(SEGMENTS)?);
        let mut by_rank: Vec<(u64, usize)> = firsts.iter().copied().zip(0..).collect();
        by_rank.sort_unstable();
        let ends = || by_rank.iter().skip(1).map(|&(first, _)| first).chain([ranks.total()]);
        let tiled = firsts.contains(&0) && by_rank.iter().zip(ends()).all(|(&(first, _), end)| first < end);
        if !tiled || sizes.iter().try_fold(0u64, |sum, &size| sum.checked_add(size)) != Some(firsts.len() as u64) {
            return Err(plan.unusable("its units do not cover its bar"));
        }

        let (mut units, mut segment_starts) = (Vec::with_capacity(firsts.len()), vec![0]);
        for (segment, &size) in sizes.iter().enumerate() {
            units.resize(units.len() + size as usize, (0..0, segment));
            segment_starts.push(units.len());
        }
        for (&(first, unit), end) in by_rank.iter().zip(ends()) {
            units[unit].0 = first..end;
        }
        Ok(Self { ranks, units, by_rank, segment_starts })
    }

    /// The numbering of the table's bar.
    #[inline]
    pub fn ranks(&self) -> &Ranks {
        &self.ranks
    }

    /// How many units there are.
    pub fn units(&self) -> usize {
        self.units.len()
    }

    /// How many segments there are.
    pub fn segments(&self) -> usize {
        self.segment_starts.len() - 1
    }

    /// The unit that holds a rank.
    #[inline]
    pub fn unit_holding(&self, rank: u64) -> usize {
        self.by_rank[self.by_rank.partition_point(|&(first, _)| first <= rank) - 1].1
    }

    /// The ranks that a unit holds.
    #[inline]
    pub fn ranks_of(&self, unit: usize) -> Range<u64> {
        self.units[unit].0.clone()
    }

    /// The segment that holds a unit.
    #[inline]
    pub fn segment_of(&self, unit: usize) -> usize {
        self.units[unit].1
    }

    /// The units that a segment holds.
    #[inline]
    pub fn units_of(&self, segment: usize) -> Range<usize> {
        self.segment_starts[segment]..self.segment_starts[segment + 1]
    }
}
