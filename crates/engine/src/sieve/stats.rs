//! Counts a table's wins and losses by the squares left. Only the losing positions are visited.

use std::iter::from_fn;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use hindsolve_games::chomp::{Chomp, Ranks};
use hindsolve_storage::{Result, Store};
use hindsolve_tablebase::sieve::{Losing, segment_id};
use rayon::prelude::*;

use super::{bars, shapes};
use crate::{Counts, LayerCounts, Scheduler, Stats, StatsOptions};

/// The squares of each position are tabulated for blocks up to this size.
const TABULATED: u64 = 1 << 16;

pub(super) fn count(game: &Chomp, table: &Store, options: &StatsOptions, scheduler: &Scheduler) -> Result<Stats> {
    let stored = Losing::open(game, table)?;
    let (layout, ranks) = (stored.layout(), stored.layout().ranks());
    let root = hindsolve_tablebase::root(game, table.plan())?.expect("Chomp has a start");
    let root = game.strips(&root);
    let scope = Scope { root, mirrored: options.up_to_symmetry && game.rows() == game.columns() };

    // No position of a unit has fewer squares than its first.
    let fewest_squares = |unit| {
        let mut first = vec![0; ranks.rows()];
        ranks.unrank(layout.ranks_of(unit).start, &mut first);
        shapes::squares(&first)
    };
    let is_missing = |&segment: &usize| table.file_bytes(&segment_id(segment).file_name()).is_none();
    let missing = (0..layout.segments()).filter(|_| table.manifest().is_none()).filter(is_missing);
    let solved = missing.flat_map(|segment| layout.units_of(segment)).map(fewest_squares).min();
    let asked = options.to_ply.map(|last| (last as usize).saturating_add(1));
    let all = shapes::squares(root) + 1;
    let end = solved.into_iter().chain(asked).fold(all, usize::min);

    let tails = tabulate_squares(ranks);
    let workers = workers(ranks, &scope, &tails, end, options, scheduler)?;
    let units: Vec<usize> = (0..layout.units()).filter(|&unit| fewest_squares(unit) < end).collect();
    // A byte of the table holds about one losing position, and counting that costs about a probe.
    let unit_cost = table.table_bytes()? as f64 / layout.units() as f64;
    let cost = unit_cost * units.len() as f64 + if options.bars { bars::cost(ranks) } else { 0.0 };
    scheduler.control().begin(cost, cost);
    scheduler.control().set_activity("counting losing positions");

    let count_unit = |mut losses: Vec<u64>, unit| {
        scheduler.check()?;
        let span = layout.ranks_of(unit);
        let losing = stored.list(unit)?.run(span.clone()).map(|rank| span.start + rank);
        let losing = losing.take_while(|&rank| rank < span.end);
        if scope.is_whole(ranks) {
            tally_all(ranks, &tails, losing, &mut losses);
        } else {
            scope.tally(ranks, losing, &mut losses);
        }
        scheduler.control().advance(unit_cost);
        Ok(losses)
    };
    let none = || vec![0; ranks.rows() * ranks.columns() + 1];
    let add = |first: Vec<u64>, second: Vec<u64>| Ok(first.into_iter().zip(second).map(|(a, b)| a + b).collect());
    let next = AtomicUsize::new(0);
    let work = |_| from_fn(|| units.get(next.fetch_add(1, Relaxed)).copied()).try_fold(none(), count_unit);
    let losses = (0..workers).into_par_iter().map(work).try_reduce_with(add).expect("there is a worker")?;

    scheduler.control().set_activity("counting all positions");
    let positions = scope.positions(scheduler)?;
    let layer = |squares: usize| LayerCounts {
        layer: squares as u64,
        counts: Counts { wins: positions[squares].saturating_sub(losses[squares]), draws: 0, losses: losses[squares] },
        ..LayerCounts::default()
    };
    Ok(Stats {
        scope: None,
        layers: (1..end).map(layer).collect(),
        complete: end == all && table.manifest().is_some(),
        bars: options.bars.then(|| bars::census(game, &stored, scheduler)).transpose()?,
    })
}

/// How many threads there is memory to count with. Each has a count for every number of squares.
fn workers(
    ranks: &Ranks,
    scope: &Scope,
    tails: &[Vec<u32>],
    layers: usize,
    options: &StatsOptions,
    scheduler: &Scheduler,
) -> Result<usize> {
    let squares = ranks.rows() * ranks.columns();
    let counts = size_of::<u64>() * (squares + 1);
    let to_count_all = if scope.is_whole(ranks) { counts } else { counts * (ranks.rows() + 4) };
    let tails: usize = tails.iter().map(|tail| size_of_val(&tail[..])).sum();
    let bars = if options.bars { squares } else { 0 };
    let bytes = counts + to_count_all + tails + layers * size_of::<LayerCounts>() + bars * bars::BYTES_EACH;
    let spare = scheduler.room_for_report((layers.saturating_sub(1) + bars) as u64, bytes as u64)?;
    Ok(scheduler.resources().threads.min(1 + (spare / counts as u64) as usize))
}

/// The positions that are counted: those that play from the root reaches, with or without their mirror images.
struct Scope<'a> {
    root: &'a [u32],
    mirrored: bool,
}

impl Scope<'_> {
    fn is_whole(&self, ranks: &Ranks) -> bool {
        !self.mirrored && shapes::is_bar(&self.root[..ranks.rows()])
    }

    /// How many there are with each number of squares.
    fn positions(&self, scheduler: &Scheduler) -> Result<Vec<u64>> {
        let inside = |shape: &[u32]| {
            shapes::inside(&shape[..shape.partition_point(|&length| length > 0).max(1)], || scheduler.check())
        };
        let mut counts = inside(self.root)?;
        if self.mirrored {
            let shared: Vec<u32> = shapes::mirror(self.root).zip(self.root).map(|(a, &b)| a.min(b)).collect();
            for ((count, both), symmetric) in
                counts.iter_mut().zip(inside(&shared)?).zip(shapes::symmetric_inside(&shared))
            {
                *count -= (both - symmetric) / 2;
            }
        }
        Ok(counts)
    }

    fn tally(&self, ranks: &Ranks, losing: impl Iterator<Item = u64>, by_squares: &mut [u64]) {
        let (mut shape, mut image) = (vec![0; self.root.len()], Vec::new());
        for rank in losing {
            ranks.unrank(rank, &mut shape[..ranks.rows()]);
            let counted_as_image = self.mirrored && {
                image.clear();
                image.extend(shapes::mirror(&shape));
                image < shape && shapes::fits(&image, self.root)
            };
            if shapes::fits(&shape, self.root) && !counted_as_image {
                by_squares[shapes::squares(&shape)] += 1;
            }
        }
    }
}

/// Counts increasing ranks by their squares. Neighbours share their first rows, so few need unranking.
fn tally_all(ranks: &Ranks, tails: &[Vec<u32>], losing: impl Iterator<Item = u64>, by_squares: &mut [u64]) {
    let mut shape = vec![0; ranks.rows()];
    let (mut first, mut head_squares, mut tail): (u64, usize, &[u32]) = (0, 0, &[]);
    for rank in losing {
        if rank.wrapping_sub(first) >= tail.len() as u64 {
            ranks.unrank(rank, &mut shape);
            let is_tabulated = |&row: &usize| ranks.block(shape.len() - row, shape[row] as usize) <= TABULATED;
            let head = &shape[..(0..shape.len()).find(is_tabulated).unwrap_or(shape.len())];
            let (rows, longest) =
                (shape.len() - head.len(), head.last().map_or(ranks.columns(), |&last| last as usize));
            (first, head_squares) = (ranks.rank(shape.len(), head.iter().copied()), shapes::squares(head));
            tail = &tails[rows][..tails[rows].len().min(ranks.block(rows, longest) as usize)];
        }
        by_squares[head_squares + tail[(rank - first) as usize] as usize] += 1;
    }
}

/// For each number of rows, the squares of each position of the largest block that is tabulated.
fn tabulate_squares(ranks: &Ranks) -> Vec<Vec<u32>> {
    let mut tails = vec![vec![0]];
    for rows in 1..=ranks.rows() {
        let lengths = (0..=ranks.columns()).take_while(|&length| ranks.block(rows, length) <= TABULATED);
        let under = |length| &tails[rows - 1][..ranks.block(rows - 1, length) as usize];
        let squares = lengths.flat_map(|length| under(length).iter().map(move |rest| rest + length as u32)).collect();
        tails.push(squares);
    }
    tails
}
