//! A unit of work: the positions under some fixed first rows.

use std::ops::Range;

use hindsolve_games::chomp::Ranks;

/// The positions that start with `head`, and whose other rows are no longer than `longest`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Unit {
    pub head: Vec<u32>,
    pub longest: usize,
    /// In a thin bar the head is one row, and the unit goes on through this many longer ones.
    pub further: usize,
}

impl Unit {
    /// The unit that has exactly these ranks, if there is one.
    pub fn with_ranks(ranks: &Ranks, wanted: Range<u64>, thin: bool) -> Option<Self> {
        let (mut head, mut last) = (vec![0; ranks.rows()], vec![0; ranks.rows()]);
        ranks.unrank(wanted.start, &mut head);
        ranks.unrank(wanted.end - 1, &mut last);
        head.truncate(if thin { 1 } else { head.partition_point(|&length| length > 0) });
        let longest = *last.get(head.len())? as usize;
        let unit = match head[..] {
            [first] if thin => Self { longest: first as usize, further: (last[0] - first) as usize, head },
            _ => Self { head, longest, further: 0 },
        };
        (unit.first_rank(ranks) == wanted.start && unit.positions(ranks) == wanted.end - wanted.start).then_some(unit)
    }

    /// The rows that are not fixed.
    pub fn rows(&self, ranks: &Ranks) -> usize {
        ranks.rows() - self.head.len()
    }

    /// The squares of the head. A bite in the head leads to a unit with fewer, so units with as many are independent.
    pub fn layer(&self) -> u64 {
        self.head.iter().copied().map(u64::from).sum()
    }

    /// The head but for its last row. Units that share it form a *chain*, in which each needs the one before.
    pub fn chain(&self) -> &[u32] {
        &self.head[..self.head.len().saturating_sub(1)]
    }

    /// Whether this comes later in the same chain, and has the same free rows as far as `earlier`'s can reach.
    pub fn follows(&self, earlier: &Self) -> bool {
        let (Some(&last), Some(&before)) = (self.head.last(), earlier.head.last()) else { return false };
        self.chain() == earlier.chain() && before < last && earlier.longest == self.longest.min(before as usize)
    }

    pub fn first_rank(&self, ranks: &Ranks) -> u64 {
        ranks.rank(ranks.rows(), self.head.iter().copied())
    }

    pub fn positions(&self, ranks: &Ranks) -> u64 {
        (self.longest..=self.longest + self.further).map(|longest| ranks.block(self.rows(ranks), longest)).sum()
    }
}
