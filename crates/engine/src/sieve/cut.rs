//! Cuts a bar into units, segments and steps. The cut depends on the bar alone, and the plan records it.

use std::ops::Range;

use hindsolve_games::chomp::Ranks;
use hindsolve_storage::{Error, ErrorKind, Plan, Result};
use hindsolve_tablebase::sieve::Layout;

use super::unit::Unit;

const THIN: &str = "thin";
const STEPS: &str = "steps";

/// Each fixed row makes a unit dearer to start, so units are as large as leaves enough of them to share out.
const UNITS_WANTED: u64 = 256;
const UNIT_POSITIONS: Range<u64> = 1 << 21..1 << 30;
/// About a second's work.
const STEP_POSITIONS: u64 = 1 << 32;
const SEGMENTS_WANTED: u64 = 2000;
const LEAST_SEGMENTS_IN_LARGE_LAYER: u64 = 16;
/// A table of this many takes terabytes.
const MOST_POSITIONS: u64 = 1 << 52;
/// Planning this many takes gigabytes. Long bars of five to eight rows get here first.
const MOST_UNITS: f64 = (1 << 24) as f64;

/// The sizes that decide a cut, in positions.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cut {
    /// Whether the first row's lengths are solved in order, each carrying its set to the next. With long rows that
    /// beats threads, since a unit that starts afresh must read what every shorter row stored.
    pub thin: bool,
    pub unit: u64,
    /// A layer this large is a step of its own. Smaller layers share a step, and its one segment.
    pub step: u64,
    pub segment: u64,
}

/// The units of each segment of a step.
type Segments = Vec<Vec<Unit>>;

impl Cut {
    pub fn of(ranks: &Ranks) -> Self {
        let (rows, columns) = (ranks.rows(), ranks.columns());
        let thin = rows > 1 && columns > 15 * rows && (rows <= 4 || ranks.block(rows - 1, columns) <= 1 << 33);
        let segment = ranks.total() / SEGMENTS_WANTED;
        let unit = if thin {
            segment.max(STEP_POSITIONS)
        } else {
            (ranks.total() / UNITS_WANTED).clamp(UNIT_POSITIONS.start, UNIT_POSITIONS.end)
        };
        Self { thin, unit, step: STEP_POSITIONS.max(segment), segment }
    }

    /// Refuses a bar that no machine could even plan.
    pub fn check(self, game: &str, ranks: &Ranks) -> Result<()> {
        let refuse = |message| Err(Error::new(ErrorKind::WillNotFit, message));
        if ranks.total() > MOST_POSITIONS {
            let total = ranks.total() as f64;
            return refuse(format!("{game} has {total:.1e} positions, and the sieve takes at most 2^52 (4.5e15)"));
        }
        match self.units(ranks) {
            units if units > MOST_UNITS => {
                refuse(format!("{game} falls into {units:.1e} units, and the sieve takes at most 2^24 (1.7e7)"))
            }
            _ => Ok(()),
        }
    }

    pub fn record(self, plan: Plan, ranks: &Ranks) -> Result<Plan> {
        self.check(&plan.game, ranks)?;
        let steps = self.steps(ranks);
        let first_ranks = |units: &Vec<Unit>| units.iter().map(|unit| unit.first_rank(ranks)).collect();
        let segments: Vec<Vec<u64>> = steps.iter().flatten().map(first_ranks).collect();
        Ok(Layout::record(plan, ranks, &segments)
            .with_choice(THIN, [u64::from(self.thin)])
            .with_choice(STEPS, steps.iter().map(|segments| segments.len() as u64)))
    }

    /// The longest that rows may be in a unit with this many of them free.
    pub fn longest(self, ranks: &Ranks, rows: usize) -> usize {
        // Units with one fixed row form a chain that only one thread can work on, so they are kept small.
        let chained = rows + 1 >= ranks.rows() && self.unit > UNIT_POSITIONS.start;
        let most = if chained { self.unit / 16 } else { self.unit };
        let fits = |&longest: &usize| rows == 1 || ranks.block(rows, longest) <= most;
        (1..=ranks.columns()).take_while(fits).count()
    }

    fn steps(self, ranks: &Ranks) -> Vec<Segments> {
        if self.thin {
            return self.thin_units(ranks).into_iter().map(|unit| vec![vec![unit]]).collect();
        }
        let limits: Vec<usize> = (0..=ranks.rows()).map(|rows| self.longest(ranks, rows)).collect();
        let mut units = Vec::new();
        split(&limits, &mut Vec::new(), ranks.columns(), &mut units);
        // Within a layer the largest go first, so that threads finish together.
        units.sort_by_cached_key(|unit| (unit.layer(), u64::MAX - unit.positions(ranks)));

        let mut steps: Vec<Segments> = Vec::new();
        let mut room = 0;
        for layer in units.chunk_by(|first, second| first.layer() == second.layer()) {
            let positions: u64 = layer.iter().map(|unit| unit.positions(ranks)).sum();
            if positions >= self.step {
                let wanted = (positions / self.segment.max(1)).max(LEAST_SEGMENTS_IN_LARGE_LAYER);
                steps.push(deal(layer, wanted as usize));
                room = 0;
            } else if let Some(shared) = steps.last_mut().filter(|_| positions <= room) {
                shared[0].extend_from_slice(layer);
                room -= positions;
            } else {
                steps.push(vec![layer.to_vec()]);
                room = self.step - positions;
            }
        }
        steps
    }

    /// How many units there are, without listing those of a bar that is not thin.
    pub fn units(self, ranks: &Ranks) -> f64 {
        if self.thin {
            return self.thin_units(ranks).len() as f64;
        }
        // For each length, how many heads of the depth reached so far end in it.
        let mut heads = vec![0.0; ranks.columns() + 1];
        heads[ranks.columns()] = 1.0;
        let mut units = 1.0;
        for rows in (1..=ranks.rows()).rev() {
            let (limit, mut longer) = (self.longest(ranks, rows), 0.0);
            for (length, count) in heads.iter_mut().enumerate().rev() {
                longer += *count;
                *count = if length > limit { longer } else { 0.0 };
                units += *count;
            }
        }
        units
    }

    pub fn thin_units(self, ranks: &Ranks) -> Vec<Unit> {
        let (mut units, mut first_rank): (Vec<Unit>, u64) = (Vec::new(), 0);
        for length in 0..=ranks.columns() {
            match units.last_mut().filter(|_| ranks.block(ranks.rows(), length) - first_rank <= self.unit) {
                Some(unit) => unit.further += 1,
                None => {
                    units.push(Unit { head: vec![length as u32], longest: length, further: 0 });
                    first_rank = ranks.before(ranks.rows(), length);
                }
            }
        }
        units
    }
}

/// Lists the units under a head: one for all the next rows that are short enough, and others under each longer one.
fn split(limits: &[usize], head: &mut Vec<u32>, longest: usize, units: &mut Vec<Unit>) {
    let limit = limits[limits.len() - 1 - head.len()];
    units.push(Unit { head: head.clone(), longest: longest.min(limit), further: 0 });
    for length in limit + 1..=longest {
        head.push(length as u32);
        split(limits, head, length, units);
        head.pop();
    }
}

/// Deals a layer's units out like cards.
fn deal(layer: &[Unit], hands: usize) -> Segments {
    (0..hands.min(layer.len())).map(|hand| layer.iter().skip(hand).step_by(hands).cloned().collect()).collect()
}

/// A cut, as a plan records it.
pub(super) struct Schedule {
    pub thin: bool,
    /// The segments of each step.
    pub steps: Vec<Range<usize>>,
    pub units: Vec<Unit>,
}

impl Schedule {
    pub fn read(plan: &Plan, layout: &Layout) -> Result<Self> {
        let thin = plan.choice(THIN)? == [1];
        let mut end = 0usize;
        let next = |&segments: &u64| {
            let start = end;
            end = end.saturating_add(segments as usize);
            start..end
        };
        let steps = plan.choice(STEPS)?.iter().map(next).collect();
        let units = (0..layout.units()).map(|unit| Unit::with_ranks(layout.ranks(), layout.ranks_of(unit), thin));
        match units.collect() {
            Some(units) if end == layout.segments() => Ok(Self { thin, steps, units }),
            _ => Err(plan.unusable("its steps and units are not those of its bar")),
        }
    }
}
