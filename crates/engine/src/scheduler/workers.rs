//! The threads of one rank, doing the tasks that they are handed.
//!
//! Tasks compute in a rayon pool, so that they can share out their own work. Each is driven by a plain thread, which
//! also syncs its file; the pool meanwhile goes on with the next task.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, Scope};

use hindsolve_storage::{Error, ErrorKind, Result, SegmentWriter};

use super::gate::Gate;
use super::rank::{Rank, Work};
use super::{Job, Step};
use crate::cluster::{POLL, Report, Ticket};

pub(super) struct Workers<'scope, 'env> {
    scope: &'scope Scope<'scope, 'env>,
    bench: &'env Bench<'env>,
    reports: Receiver<Result<Report>>,
}

/// What the drivers share.
struct Bench<'a> {
    rank: &'a Rank,
    steps: &'a [Step],
    work: &'a Work<'a>,
    gate: Gate,
    abandoned: AtomicBool,
    reports: Sender<Result<Report>>,
}

impl Workers<'_, '_> {
    /// Runs `direct` with the workers. When it returns, tasks still under way are abandoned, and what they had to report
    /// is given along with its result.
    pub fn with(
        rank: &Rank,
        steps: &[Step],
        work: &Work<'_>,
        direct: impl FnOnce(&Workers<'_, '_>) -> Result<()>,
    ) -> (Result<()>, Vec<Report>) {
        let (sender, reports) = mpsc::channel();
        let gate = Gate::new(rank.resources.threads, rank.resources.task_memory());
        let bench = Bench { rank, steps, work, gate, abandoned: AtomicBool::new(false), reports: sender };
        let (outcome, reports) = thread::scope(|scope| {
            let workers = Workers { scope, bench: &bench, reports };
            let outcome = direct(&workers);
            bench.abandoned.store(true, Relaxed);
            (outcome, workers.reports)
        });
        (outcome, reports.try_iter().flatten().collect())
    }

    /// Starts a task as soon as there is room for it.
    pub fn start(&self, ticket: Ticket) -> Result<()> {
        let bench = self.bench;
        let drive = move || {
            let _alarm = PanicAlarm(bench);
            bench.tell(bench.run(ticket));
        };
        let spawned = thread::Builder::new().spawn_scoped(self.scope, drive);
        spawned.map(drop).map_err(|cause| Error::new(ErrorKind::WillNotFit, format!("cannot start a thread: {cause}")))
    }

    /// The next news of a task, or its failure. On a cluster it waits only briefly, as the wire needs watching too.
    pub fn next_report(&self) -> Result<Option<Report>> {
        let alone = self.bench.rank.cluster.size() == 1;
        if alone { self.reports.recv().ok() } else { self.reports.recv_timeout(POLL).ok() }.transpose()
    }
}

impl Bench<'_> {
    fn run(&self, ticket: Ticket) -> Result<Report> {
        let Rank { store, cluster, pool, control, stopwatch, writer, .. } = self.rank;
        let (step, place) = (&self.steps[ticket.step as usize], ticket.task as usize);
        let task = &step.tasks[place];
        let job = Job::new((ticket.step as usize, place), task, control, &self.abandoned);

        let pass = self.gate.enter(task.memory);
        job.check()?;
        let mut file = SegmentWriter::create(store, task.output, *writer)?;
        let lap = stopwatch.as_ref().map(|stopwatch| stopwatch.start());
        pool.install(|| (self.work)(&job, &mut file))?;
        lap.map_or(Ok(()), |lap| lap.record(&step.label, task.output, file.offset()))?;
        drop(pass);
        self.tell(Ok(Report::Computed));

        // Another host sees only what has reached the file server.
        let written = if task.synced || cluster.size() > 1 { file.finish() } else { file.finish_unsynced() }?;
        job.report(1.0);
        Ok(Report::Written { ticket, writer: written.writer, bytes: written.bytes, checksum: written.checksum })
    }

    fn tell(&self, report: Result<Report>) {
        // The receiver is gone only while a panic unwinds.
        let _ = self.reports.send(report);
    }
}

/// Wakes whoever directs the workers, which would else wait for ever. The panic itself is passed on by the scope.
struct PanicAlarm<'a>(&'a Bench<'a>);

impl Drop for PanicAlarm<'_> {
    fn drop(&mut self) {
        if thread::panicking() {
            self.0.tell(Err(Error::new(ErrorKind::Interrupted, "a task panicked")));
        }
    }
}
