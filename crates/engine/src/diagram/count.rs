//! Counting forwards: each profile's reachable colourings follow from those of the profiles with one stone fewer.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use hindsolve_storage::{Error, ErrorKind, Result, SegmentId, SegmentWriter, Store};
use hindsolve_tablebase::diagram::{Diagram, Layout, Leaf, Ply, Profile, Side, Square, directory};

use super::estimate::Model;
use super::kernel::{self, Kernel, Operand, Precision};
use super::lines::Lines;
use super::pool::{Failure, KernelPool};
use super::tally::Census;
use super::{solve, symmetry};
use crate::{Job, LayerCounts, Scheduler, Stats, StatsOptions, Step, Task};

/// The stem of the files that hold each profile's reachable, unfinished colourings, and then their [`Census`].
const REACHED: &str = "reached";
/// The stem of the files that keep a ply's [`Census`] once its diagrams have gone.
const TALLY: &str = "tally";

/// A profile's reachable colourings, and those of them that have no line.
type Reach = [Diagram; 2];

struct Counter<'a> {
    pool: KernelPool<'a>,
    lines: Lines<'a>,
    table: &'a Store,
    work: &'a Store,
    up_to_symmetry: bool,
}

pub fn count(layout: &Layout, table: &Store, options: &StatsOptions, scheduler: &Scheduler) -> Result<Stats> {
    let last = options.to_ply.unwrap_or(u64::MAX).min(layout.last_answered() as u64) as usize;
    let counter = Counter {
        pool: KernelPool::new(layout, scheduler.resources()),
        lines: Lines::new(layout),
        table,
        work: scheduler.store(),
        up_to_symmetry: options.up_to_symmetry,
    };
    let model = Model::new(layout, &counter.lines);
    let plies = layout.root.ply()..=last;
    let steps: Vec<_> = plies.clone().flat_map(|ply| steps(layout, &model, ply)).collect();
    scheduler.build(&steps, |job, writer| counter.work_on(job, writer))?;
    let mut layers = plies.map(|ply| counter.row(ply)).collect::<Result<Vec<_>>>()?;
    // With short lines every game may be over before the board fills.
    layers.retain(|row| row.counts.positions() > 0);
    if layers.iter().try_fold(0_u64, |total, row| total.checked_add(row.counts.positions())).is_none() {
        return Err(too_many());
    }
    Ok(Stats { layers, complete: table.manifest().is_some() && last == *layout.plies().end(), ..Stats::default() })
}

fn too_many() -> Error {
    Error::new(ErrorKind::WillNotFit, "the table has more than 2^64 positions; count fewer plies with --to-ply")
}

fn reached_files(layout: &Layout, ply: usize) -> impl Iterator<Item = SegmentId> {
    (0..layout.segments(ply)).map(move |segment| SegmentId::scratch(REACHED, ply as u64, segment))
}

fn tally_file(ply: usize) -> SegmentId {
    SegmentId::kept(TALLY, ply as u64, 0)
}

/// The steps that count one ply. The first ply after a kept one also remakes the values that the table leaves out.
fn steps(layout: &Layout, model: &Model, ply: usize) -> Vec<Step> {
    /// How many times longer a ply takes to count than to solve.
    const EFFORT: f64 = 2.0;
    let stride = layout.keep.stride();
    let gap = if layout.depth(ply) % stride == 1 { stride - 1 } else { 0 };
    let left_out = (ply..ply + gap).rev().filter(|ply| layout.plies().contains(ply));
    let cost = EFFORT * model.seconds(ply) / layout.segments(ply) as f64;
    let shallower = (ply > layout.root.ply()).then(|| reached_files(layout, ply - 1)).into_iter().flatten();
    let reach = reached_files(layout, ply).map(|file| Task::new(file, cost));
    let tally = Task::new(tally_file(ply), 0.0).reading(reached_files(layout, ply));
    let label = format!("ply {ply}");
    let counting =
        [Step::new(&label, reach).reading(shallower.chain(layout.value_files(ply))), Step::new(&label, [tally])];
    left_out.map(|ply| solve::step(layout, model, ply)).chain(counting).collect()
}

impl Counter<'_> {
    fn work_on(&self, job: &Job, writer: &mut SegmentWriter) -> Result<()> {
        let ply = job.output.layer as usize;
        match job.output.stem {
            REACHED => self.write_reached(job, writer),
            TALLY => {
                let mut total = Census::default();
                for file in reached_files(self.pool.layout, ply) {
                    total.add(Census::read(&self.work.segment(file)?)?);
                }
                writer.append(&[total.to_bytes(), directory(&[])].concat())
            }
            _ => solve::write_values(&self.pool, &self.lines, self.home_of_values(ply + 1), job, writer),
        }
    }

    fn home_of_values(&self, ply: usize) -> &Store {
        if self.pool.layout.keeps(ply) { self.table } else { self.work }
    }

    fn row(&self, ply: usize) -> Result<LayerCounts> {
        Census::read(&self.work.segment(tally_file(ply))?)?.row(self.pool.layout, ply).ok_or_else(too_many)
    }

    fn write_reached(&self, job: &Job, writer: &mut SegmentWriter) -> Result<()> {
        let (layout, ply) = (self.pool.layout, job.output.layer as usize);
        let shallower = Ply::diagrams(self.work, reached_files(layout, ply.saturating_sub(1).max(layout.root.ply())));
        let values = Ply::values(layout, self.home_of_values(ply), ply);
        let slowest_win = AtomicU32::new(0);
        let make = |kernel: &mut Kernel, profile: &Profile| {
            let sets = self.reach(kernel, &shallower, profile)?;
            let values = self.pool.load(kernel, &values, profile)?;
            kernel.hold(values.bytes())?;
            let count = |kernel: &mut Kernel, sets: &Reach| self.tally(kernel, sets, &values, profile, &slowest_win);
            let mut tally = count(kernel, &sets)?;
            if self.up_to_symmetry {
                tally = tally.without(self.repeats(kernel, &shallower, profile, &sets, count)?);
            } else if !layout.stores(&profile.mirrored()) {
                tally.add(tally);
            }
            let [_, unfinished] = sets;
            Ok((unfinished, tally))
        };
        let mut total = Census::default();
        let directory = self.pool.write_diagrams(job, writer, make, |tally| total.add(tally))?;
        total.slowest_win = slowest_win.into_inner().into();
        writer.append(&[total.to_bytes(), directory].concat())
    }

    /// The positions that are left out so that a reachable pair of mirror images counts once.
    fn repeats(
        &self,
        kernel: &mut Kernel,
        shallower: &Ply,
        profile: &Profile,
        sets: &Reach,
        count: impl Fn(&mut Kernel, &Reach) -> kernel::Result<Census>,
    ) -> Result<Census, Failure> {
        let (layout, image) = (self.pool.layout, profile.mirrored());
        if !(profile.leans_left() || image == *profile) || !symmetry::may_pair(layout, profile) {
            return Ok(Census::default());
        }
        let images = self.reach(kernel, shallower, &image)?;
        let mut paired = sets.clone();
        for (set, image) in paired.iter_mut().zip(&images) {
            *set = symmetry::paired(kernel, layout, profile, set, image)?;
        }
        // Where both of a pair have this profile, it is the later of the two that is left out.
        if image == *profile {
            let later = symmetry::after_their_images(kernel, layout, profile)?;
            for set in &mut paired {
                *set = kernel.best_of(&[Operand::of(set), Operand::of(&later)], Side::Second, Precision::Set)?;
            }
        }
        Ok(count(kernel, &paired)?)
    }

    fn reach(&self, kernel: &mut Kernel, shallower: &Ply, profile: &Profile) -> Result<Reach, Failure> {
        let (layout, order) = (self.pool.layout, &self.pool.layout.order(profile));
        let base = layout.profiles.base();
        if profile == base {
            let has_line = layout.game.has_line(layout.root.mover() ^ layout.root.filled());
            return Ok(
                [Leaf::HIGH, if has_line { Leaf::LOW } else { Leaf::HIGH }].map(|leaf| Diagram::constant(0, leaf))
            );
        }
        let mover = Side::to_move(profile.ply()).other();
        let mut parents = Vec::with_capacity(layout.game.width());
        for column in (0..layout.game.width()).filter(|&column| profile.height(column) > base.height(column)) {
            let row = profile.height(column) - 1;
            let parent = self.pool.fetch(kernel, shallower, &profile.with_height(column, row))?;
            parents.push((parent, order.level(Square { column, row })));
        }
        let moves: Vec<_> =
            parents.iter().map(|(parent, level)| Operand::of(parent).requiring(*level, mover)).collect();
        let all = kernel.best_of(&moves, Side::First, Precision::Set)?;

        let lines = self.lines.just_made(kernel, profile, order, mover)?;
        let no_line = lines.iter().map(|set| Operand::of(set).mapping(|leaf| Leaf(!leaf.0)));
        let conditions: Vec<_> = no_line.chain([Operand::of(&all)]).collect();
        let unfinished = kernel.best_of(&conditions, Side::Second, Precision::Set)?;
        Ok([all, unfinished])
    }

    /// Counts what [`Counter::reach`] found. `slowest_win` is raised, as [`Census`] counts it, if one here is slower.
    fn tally(
        &self,
        kernel: &mut Kernel,
        [all, unfinished]: &Reach,
        values: &Diagram,
        profile: &Profile,
        slowest_win: &AtomicU32,
    ) -> kernel::Result<Census> {
        let (layout, mover) = (self.pool.layout, Side::to_move(profile.ply()));
        let moves_to_win =
            |leaf: Leaf| leaf.winner().filter(|(winner, _)| *winner == mover).map_or(0, |(_, steps)| steps + 1);
        let known = slowest_win.load(Relaxed);
        let mut slower: Vec<_> = values.leaves.iter().map(|&leaf| moves_to_win(leaf)).collect();
        slower.retain(|&moves| layout.distance && moves > known);

        let wins_in: Vec<_> = slower.iter().map(|&moves| move |leaf| moves_to_win(leaf) == moves).collect();
        let (is_win, is_draw) = (|leaf| moves_to_win(leaf) > 0, |leaf| leaf == Leaf::DRAW);
        let mut tests: Vec<&dyn Fn(Leaf) -> bool> = vec![&is_win, &is_draw];
        tests.extend(wins_in.iter().map(|test| test as &dyn Fn(Leaf) -> bool));
        let counts = kernel.overlaps(unfinished, values, &tests)?;
        for (&moves, _) in slower.iter().zip(&counts[2..]).filter(|(_, count)| **count > 0) {
            slowest_win.fetch_max(moves, Relaxed);
        }
        let (all, open) = (kernel::size(all), kernel::size(unfinished));
        let full_boards = if profile.ply() == layout.game.cells() { open } else { 0 };
        Ok(Census { all, wins: counts[0], draws: counts[1], lines: all - open, full_boards, slowest_win: 0 })
    }
}
