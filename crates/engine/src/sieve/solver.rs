//! Turns a plan into tasks, and does them: each solves a run of units and writes them as one segment.

use std::cmp::Reverse;
use std::mem::take;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};

use hindsolve_games::chomp::{Chomp, Ranks};
use hindsolve_storage::{Error, ErrorKind, Result, SegmentWriter};
use hindsolve_tablebase::instructions::{Instructions, Portable};
use hindsolve_tablebase::sieve::elias_fano::{self, Shape};
use hindsolve_tablebase::sieve::{List, Losing, Run, segment_id};
use rayon::prelude::*;

use super::buffers::Buffers;
use super::cut::Schedule;
use super::estimate::{self, Needs};
use super::kernel::{Block, Kernel};
use super::lanes::{Lanes, Words};
use super::leaves::{self, Leaf};
use super::unit::Unit;
use crate::control::lock;
use crate::{Job, Scheduler, Step, Task};

pub(super) fn solve(game: &Chomp, scheduler: &Scheduler, instructions: Instructions) -> Result<()> {
    let stored = Losing::open(game, scheduler.store())?;
    let schedule = Schedule::read(scheduler.store().plan(), stored.layout())?;
    let ranks = stored.layout().ranks();
    let needs = schedule.units.iter().map(|unit| Needs::of(ranks, unit)).fold(Needs::default(), Needs::max);
    let needs = if schedule.thin { needs } else { needs.with_chain_if_it_pays(ranks, scheduler.resources()) };
    let leaves = scheduler.install(|| leaves::tabulate(ranks));
    let solver = Solver { ranks, stored: &stored, schedule, leaves, needs, instructions, idle: Mutex::default() };
    let (steps, workers): (Vec<Step>, Vec<usize>) =
        solver.schedule.steps.iter().map(|segments| solver.step(segments.clone(), scheduler)).unzip();
    scheduler.build(&steps, |job, writer| solver.write_segment(job, workers[job.step], writer))
}

struct Solver<'a> {
    ranks: &'a Ranks,
    stored: &'a Losing,
    schedule: Schedule,
    leaves: Vec<Leaf>,
    needs: Needs,
    instructions: Instructions,
    /// Fresh memory costs a fault for each page, so workers' buffers are handed on from task to task.
    idle: Mutex<Vec<Buffers>>,
}

/// A unit's losing positions, as they are stored.
type Encoded = (Shape, Vec<u8>);

/// A segment in the making.
struct Batch<'a> {
    job: &'a Job<'a>,
    units: Range<usize>,
    positions: u64,
    /// The units in the order in which they are taken. Each run goes to one worker.
    runs: Vec<Vec<usize>>,
    next: AtomicUsize,
    lists: Vec<OnceLock<Result<Encoded>>>,
    output: Mutex<Output<'a>>,
}

struct Output<'a> {
    writer: &'a mut SegmentWriter,
    /// The offset and count of each list written so far.
    directory: Vec<[u64; 2]>,
}

impl Solver<'_> {
    /// The step that writes these segments, and how many workers each of its tasks has.
    fn step(&self, segments: Range<usize>, scheduler: &Scheduler) -> (Step, usize) {
        let (layout, resources) = (self.stored.layout(), scheduler.resources());
        let units = |segment| &self.schedule.units[layout.units_of(segment)];
        let lists = segments.clone().map(|segment| estimate::list_bytes(self.ranks, self.positions(segment)));
        let lists = lists.fold(0.0, f64::max) as u64;
        let plan = (self.schedule.units.len() as f64 * estimate::PLAN_BYTES) as u64;
        let affordable = (resources.task_memory().saturating_sub(lists + plan) / self.needs.bytes()) as usize;
        let useful = segments.clone().map(|segment| units(segment).len()).max().unwrap_or(0);
        let workers = resources.threads.div_ceil(segments.len().max(1)).min(affordable).min(useful).max(1);

        let reached = segments.clone().flat_map(units).map(|unit| unit.layer() + unit.further as u64).max();
        let label = format!("{} {}", if self.schedule.thin { "length" } else { "layer" }, reached.unwrap_or(0));
        let task = |segment| {
            Task::new(segment_id(segment), self.positions(segment) as f64)
                .needing(workers as u64 * self.needs.bytes() + lists)
        };
        (Step::new(label, segments.map(task)), workers)
    }

    fn positions(&self, segment: usize) -> u64 {
        let layout = self.stored.layout();
        layout.units_of(segment).map(|unit| layout.ranks_of(unit)).map(|ranks| ranks.end - ranks.start).sum()
    }

    fn write_segment(&self, job: &Job, workers: usize, writer: &mut SegmentWriter) -> Result<()> {
        let segment = self.schedule.steps[job.step].start + job.task;
        let units = self.stored.layout().units_of(segment);
        let batch = Batch {
            job,
            positions: self.positions(segment),
            runs: self.runs(units.clone()),
            next: AtomicUsize::new(0),
            lists: units.clone().map(|_| OnceLock::new()).collect(),
            units,
            output: Mutex::new(Output { writer, directory: Vec::new() }),
        };
        (0..workers).into_par_iter().with_max_len(1).try_for_each(|_| self.work(&batch))?;
        let output = &mut *lock(&batch.output);
        output.writer.append_u64s(output.directory.as_flattened())
    }

    /// Whole chains if workers have room to follow them, and else single units. A bite leads to an earlier unit of the
    /// same chain, or to a chain with fewer squares.
    fn runs(&self, units: Range<usize>) -> Vec<Vec<usize>> {
        if self.needs.chain == 0 {
            return units.map(|unit| vec![unit]).collect();
        }
        let chain = |&unit: &usize| self.schedule.units[unit].chain();
        let mut units: Vec<usize> = units.collect();
        units.sort_by_key(|unit| (chain(unit).iter().sum::<u32>(), Reverse(chain(unit))));
        units.chunk_by(|first, second| chain(first) == chain(second)).map(<[usize]>::to_vec).collect()
    }

    /// Takes runs in order until none is left. A worker waits only for units of earlier runs, which others have already
    /// taken, so layers need no barrier between them and nothing can deadlock.
    fn work(&self, batch: &Batch) -> Result<()> {
        let spare = lock(&self.idle).pop();
        let mut buffers = spare.map_or_else(|| Buffers::new(self.needs), Ok)?;
        while let Some(run) = batch.runs.get(batch.next.fetch_add(1, Relaxed)) {
            let slot = |unit: usize| &batch.lists[unit - batch.units.start];
            let attempt = catch_unwind(AssertUnwindSafe(|| {
                run.iter().try_for_each(|&unit| {
                    let list = self.solve_unit(unit, batch, &mut buffers)?;
                    slot(unit).get_or_init(|| Ok(list));
                    batch.write_finished_lists()
                })
            }));
            // After a failure, this releases those that wait for the rest of the run.
            let release = |error: &Error| run.iter().for_each(|&unit| _ = slot(unit).set(Err(error.clone())));
            let attempt = attempt.unwrap_or_else(|panic| {
                release(&Error::new(ErrorKind::Interrupted, "another thread failed"));
                resume_unwind(panic)
            });
            attempt.inspect_err(release)?;
        }
        lock(&self.idle).push(buffers);
        Ok(())
    }

    fn solve_unit(&self, unit: usize, batch: &Batch, buffers: &mut Buffers) -> Result<Encoded> {
        let (ranks, unit) = (self.stored.layout().ranks_of(unit), &self.schedule.units[unit]);
        match self.instructions {
            Instructions::Portable => self.find_losing(Words(Portable), unit, batch, buffers),
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx2(proof) => self.find_losing(proof, unit, batch, buffers),
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx512(_, proof) => self.find_losing(proof, unit, batch, buffers),
        }?;
        buffers.ready_for = self.schedule.thin.then_some(ranks.end);
        Ok(elias_fano::encode(ranks.end - ranks.start, &buffers.losing))
    }

    fn find_losing<L: Lanes>(&self, lanes: L, unit: &Unit, batch: &Batch, buffers: &mut Buffers) -> Result<()> {
        let first_rank = unit.first_rank(self.ranks);
        buffers.losing.clear();
        let mut kernel = Kernel { lanes, ranks: self.ranks, leaves: &self.leaves, losing: take(&mut buffers.losing) };
        let (won, workspace) = buffers.prepare(lanes, self.ranks, unit, &|ranks| self.losing_among(ranks, batch))?;
        let mut block = Block { rows: unit.rows(self.ranks), longest: unit.longest, base: 0 };
        for _ in 0..=unit.further {
            let (known, positions) = (kernel.losing.len(), self.ranks.block(block.rows, block.longest));
            // The empty bar is won with no bite at all: the other side has eaten the poison. Nothing follows from it.
            let empty_bar = u8::from(first_rank + block.base == 0);
            won[0] |= empty_bar;
            kernel.sieve(block, won, workspace);
            won[0] &= !empty_bar;
            if self.schedule.thin && block.longest < self.ranks.columns() {
                lanes.run(
                    #[inline(always)]
                    || kernel.carry(block, known, won),
                );
            }
            batch.job.count_work(positions.div_ceil(64));
            batch.job.advance(positions as f64 / batch.positions as f64)?;
            block = Block { longest: block.longest + 1, base: block.base + positions, ..block };
        }
        buffers.losing = kernel.losing;
        Ok(())
    }

    /// The losing positions in a range of an earlier unit, waiting for it if it is in this batch.
    fn losing_among<'a>(&'a self, ranks: Range<u64>, batch: &'a Batch) -> Result<Run<'a>> {
        batch.job.check()?;
        let layout = self.stored.layout();
        let unit = layout.unit_holding(ranks.start);
        let list = if batch.units.contains(&unit) {
            let (shape, bytes) = batch.lists[unit - batch.units.start].wait().as_ref().map_err(Error::clone)?;
            List::fresh(layout.ranks_of(unit).start, *shape, bytes)
        } else {
            self.stored.list(unit)?
        };
        Ok(list.run(ranks))
    }
}

impl Batch<'_> {
    /// Writes, in order, the lists that no unfinished one comes before.
    fn write_finished_lists(&self) -> Result<()> {
        let output = &mut *lock(&self.output);
        while let Some(Ok((shape, bytes))) = self.lists.get(output.directory.len()).and_then(OnceLock::get) {
            output.directory.push([output.writer.offset(), shape.count()]);
            output.writer.append(bytes)?;
        }
        Ok(())
    }
}
