//! Runs a pass over a layer: in this process, or as a step whose tasks the ranks of a cluster share.
//!
//! A pass is cut into pieces, each of which finds a list of pairs of numbers. A task's file holds its pieces' lists,
//! each after a pair that gives its length and its [`Trace`]. A later run would read such a file as it is, so a
//! change to the pieces or to their lists needs a new [`STEM`].

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use hindsolve_games::Layer;
use hindsolve_storage::{Result, Segment, SegmentId};
use hindsolve_tablebase::enumerate::by_index::Layout;
use rayon::prelude::*;

use super::walk::Trace;
use crate::control::lock;
use crate::enumerate::space::{Buffer, Space};
use crate::{Job, Resources, Scheduler, Step, Task};

const STEM: &str = "pass";
/// What one piece needs at most, with its list.
pub(super) const PIECE_MEMORY: u64 = 2 << 20;

/// Two little-endian numbers.
#[derive(Clone, Copy)]
pub(super) struct Pair(pub u64, pub u64);

type Record = [u8; 16];

impl Pair {
    #[inline]
    fn encode(self) -> Record {
        (u128::from(self.1) << 64 | u128::from(self.0)).to_le_bytes()
    }

    #[inline]
    fn decode(record: &Record) -> Self {
        let both = u128::from_le_bytes(*record);
        Self(both as u64, (both >> 64) as u64)
    }
}

/// Half of the memory is for arrays, which spill beyond that, and half for the pieces under way.
pub(super) struct Budget {
    pub space: Space,
    /// See [`Layout::slice`].
    pub slice: u64,
    /// The pieces that a task does at once.
    width: u64,
}

impl Budget {
    pub fn new(scheduler: &Scheduler, layout: &Layout) -> Self {
        let space = Space::new(scheduler.store().path(), scheduler.resources().task_memory() / 2);
        Self { space, slice: layout.slice(), width: Self::width(scheduler.resources()) }
    }

    pub fn width(resources: Resources) -> u64 {
        (resources.task_memory() / 2 / PIECE_MEMORY).clamp(1, 16 * resources.threads as u64)
    }

    /// Twice what a task uses, as the scheduler does not know of the arrays' half.
    pub fn task_memory(&self) -> u64 {
        2 * self.width * PIECE_MEMORY
    }

    /// Does the pieces in parallel, a few at a time, and hands on their results in order. The thread that finishes the
    /// next one does that, while the others work on.
    pub fn in_order<T: Send>(
        &self,
        pieces: Range<u64>,
        work: impl Fn(u64) -> Result<T> + Sync,
        take: impl FnMut(T) -> Result<()> + Send,
    ) -> Result<()> {
        let (unstarted, queue) = (AtomicU64::new(pieces.start), Mutex::new((pieces.start, BTreeMap::new(), take)));
        for first in pieces.clone().step_by(self.width as usize) {
            (0..self.width.min(pieces.end - first) as usize).into_par_iter().with_max_len(1).try_for_each(|_| {
                let piece = unstarted.fetch_add(1, Relaxed);
                let result = work(piece);
                let (next, waiting, take) = &mut *lock(&queue);
                waiting.insert(piece, result);
                // A failure holds up all that follow it, so the one reported is the same on any threads.
                while let Some(result) = waiting.remove(next) {
                    take(result?)?;
                    *next += 1;
                }
                Ok(())
            })?;
        }
        Ok(())
    }
}

/// What one piece found.
pub(super) struct List(Backing);

enum Backing {
    Own(Buffer<Record>),
    File(Arc<Segment>, Range<u64>),
}

impl List {
    /// Shows `visit` the pairs from the `first` on, until it says to stop. Gives the number of the first that it refused.
    pub fn read(&self, first: usize, mut visit: impl FnMut(Pair) -> bool) -> Result<usize> {
        let mut read = |records: &[Record]| {
            first + records[first..].iter().take_while(|record| visit(Pair::decode(record))).count()
        };
        Ok(match &self.0 {
            Backing::Own(records) => read(records),
            Backing::File(file, range) => read(file.bytes(range.clone())?.as_chunks().0),
        })
    }
}

pub(super) struct Pass<'a> {
    pub layer: Layer,
    /// What the progress bar calls it.
    pub name: &'a str,
    pub pieces: u64,
    /// The pieces of one task. `None` is for a pass so small that every rank does it all, and writes no file.
    pub in_task: Option<u64>,
    pub cost: f64,
    pub work: &'a (dyn Fn(u64) -> Result<(Vec<Pair>, Trace)> + Sync),
}

/// The passes of one large layer, or of one task.
pub(super) struct Passes<'a> {
    pub scheduler: &'a Scheduler,
    pub budget: &'a Budget,
    /// The task that they are part of, with its cost.
    within: Option<(&'a Job<'a>, f64)>,
    files: Vec<SegmentId>,
    cost: f64,
}

impl<'a> Passes<'a> {
    pub fn new(scheduler: &'a Scheduler, budget: &'a Budget, within: Option<(&'a Job<'a>, f64)>) -> Self {
        Self { scheduler, budget, within, files: Vec::new(), cost: 0.0 }
    }

    /// Whether a pass can be a step.
    pub fn are_steps(&self) -> bool {
        self.within.is_none()
    }

    /// The cost of the steps so far.
    pub fn cost(&self) -> f64 {
        self.cost
    }

    /// The scratch that the steps wrote.
    pub fn into_files(self) -> Vec<SegmentId> {
        self.files
    }

    /// Gives each piece's list, and adds what they traced to `trace`.
    pub fn run(&mut self, pass: &Pass<'_>, trace: &mut Trace) -> Result<Vec<List>> {
        match pass.in_task {
            Some(in_task) if self.are_steps() => self.as_step(pass, in_task, trace),
            _ => self.scheduler.install(|| self.here(pass, trace)),
        }
    }

    fn here(&self, pass: &Pass<'_>, trace: &mut Trace) -> Result<Vec<List>> {
        let work = |piece| {
            let share = pass.cost / pass.pieces as f64;
            self.within.map_or_else(|| self.scheduler.check(), |(job, cost)| job.advance(share / cost))?;
            (pass.work)(piece)
        };
        let mut lists = Vec::new();
        self.budget.in_order(0..pass.pieces, work, |(pairs, traced)| {
            let mut records = self.budget.space.zeroed(pairs.len())?;
            records.iter_mut().zip(pairs).for_each(|(record, pair)| *record = pair.encode());
            lists.push(List(Backing::Own(records)));
            trace.add(traced);
            Ok(())
        })?;
        Ok(lists)
    }

    fn as_step(&mut self, pass: &Pass<'_>, in_task: u64, trace: &mut Trace) -> Result<Vec<List>> {
        let (tasks, known) = (pass.pieces.div_ceil(in_task), self.files.len());
        self.files.extend((0..tasks).map(|task| SegmentId::scratch(STEM, pass.layer.0, known as u64 + task)));
        self.cost += pass.cost;
        let task =
            |&file| Task::new(file, pass.cost / tasks as f64).needing(self.budget.task_memory()).held().unsynced();
        let step = Step::new(format!("layer {}, {}", pass.layer.0, pass.name), self.files[known..].iter().map(task));
        self.scheduler.build(&[step], |job, writer| {
            let bound = |task: usize| (task as u64 * pass.pieces).div_ceil(tasks);
            let work = |piece| job.check().and_then(|()| (pass.work)(piece));
            self.budget.in_order(bound(job.task)..bound(job.task + 1), work, |(pairs, traced)| {
                let head = Pair((pairs.len() as u64) << 1 | u64::from(traced.keeps_turn), traced.moves);
                writer.append(&head.encode())?;
                writer.append(pairs.into_iter().map(Pair::encode).collect::<Vec<_>>().as_flattened())
            })
        })?;
        let mut lists = Vec::new();
        for &file in &self.files[known..] {
            let (file, mut at) = (Arc::new(self.scheduler.store().segment(file)?), 0);
            while at < file.len() {
                let (head, moves) = (file.u64_at(at)?, file.u64_at(at + 8)?);
                let range = at + 16..at + 16 + 16 * (head >> 1);
                trace.add(Trace { moves, keeps_turn: head & 1 == 1 });
                at = range.end;
                lists.push(List(Backing::File(Arc::clone(&file), range)));
            }
        }
        Ok(lists)
    }
}
