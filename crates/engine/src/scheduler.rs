//! Runs steps: the one place that knows about threads, memory, stopping, resuming, repair and clusters.
//!
//! The `leader` hands a step's tasks to the `workers` of each rank, its own included.

mod gate;
mod job;
mod leader;
mod ledger;
mod rank;
mod step;
mod stopwatch;
#[cfg(test)]
mod tests;
mod workers;

use std::hash::Hash;
use std::path::Path;

use hindsolve_storage::{Error, ErrorKind, Folder, Plan, Result, SegmentId, SegmentWriter, Store};

pub use self::job::Job;
use self::leader::Leader;
use self::ledger::Ledger;
use self::rank::{Rank, Work};
use self::step::subject;
pub use self::step::{Step, Task};
use self::stopwatch::Stopwatch;
use self::workers::Workers;
use crate::cluster::{LEADER, Message, out_of_turn};
use crate::{Control, Resources, Settings, units};

const STACK_BYTES: usize = 16 << 20;

/// Runs a method's steps in one folder.
pub struct Scheduler {
    rank: Rank,
    /// Only the leader has one.
    ledger: Option<Ledger>,
}

impl Scheduler {
    /// Claims the folder, or on a follower waits until the leader has.
    pub(crate) fn open(path: &Path, plan: &Plan, settings: &Settings) -> Result<Self> {
        let Settings { resources, force, locking, ref control, ref cluster } = *settings;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(resources.threads).stack_size(STACK_BYTES).build();
        let pool = pool.map_err(|cause| {
            Error::new(ErrorKind::WillNotFit, format!("cannot start {} threads: {cause}", resources.threads))
        })?;
        let stopwatch = Stopwatch::from_environment()?;
        let mut ledger = None;
        cluster.agree(plan.describe(), control, || {
            ledger = Some(Ledger::new(Folder::claim(path, plan, locking)?));
            Ok(true)
        })?;
        let (store, writer) = match &ledger {
            Some(ledger) => (ledger.folder().store().clone(), 0),
            None => (open_shared(path)?, fastrand::u32(1..)),
        };
        let (cluster, control) = (cluster.clone(), control.clone());
        Ok(Self { rank: Rank { store, cluster, writer, pool, resources, force, control, stopwatch }, ledger })
    }

    /// The folder being written, with its plan. Tasks read their inputs from it.
    pub fn store(&self) -> &Store {
        &self.rank.store
    }

    /// The threads, and the memory cap.
    pub fn resources(&self) -> Resources {
        self.rank.resources
    }

    /// Refuses a report that would take more than the cap while it is made, and else gives the bytes left over.
    pub(crate) fn room_for_report(&self, rows: u64, bytes: u64) -> Result<u64> {
        // No task runs meanwhile, so less is held back than for a solve.
        let needed = bytes.saturating_add(Resources::OVERHEAD / 2);
        if self.rank.force || needed <= self.rank.resources.memory {
            return Ok(self.rank.resources.memory.saturating_sub(needed));
        }
        let (rows, [needed, given]) = (units::count(rows), [needed, self.rank.resources.memory].map(units::bytes));
        let message = format!("a report of {rows} rows needs about {needed} of memory, and --memory allows {given}");
        Err(Error::new(ErrorKind::WillNotFit, message))
    }

    /// An error if the solve should stop, for loops outside tasks.
    pub fn check(&self) -> Result<()> {
        self.rank.control.check()
    }

    /// For work outside tasks to report its progress to.
    pub(crate) fn control(&self) -> &Control {
        &self.rank.control
    }

    /// Runs something outside any task in the scheduler's pool, so that rayon keeps to `--threads`.
    pub fn install<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        self.rank.pool.install(work)
    }

    /// Says what all the tasks of the solve will cost together, or revises that. A method that calls
    /// [`Scheduler::build`] only once need not.
    pub fn expect_cost(&self, cost: f64) {
        self.rank.control.expect_work(cost, false);
    }

    /// As [`Scheduler::expect_cost`], when the true cost may be any amount more. No time left is shown.
    pub fn expect_cost_of_at_least(&self, cost: f64) {
        self.rank.control.expect_work(cost, true);
    }

    /// Whether all these files are there and sound. Kept ones that are will be in the manifest.
    pub fn has(&self, files: &[SegmentId]) -> Result<bool> {
        self.ask_ledger(("has", files), |ledger| {
            Ok(self.install(|| ledger.are_sound(files, &self.rank.control))?.into_iter().all(|sound| sound))
        })
    }

    /// Deletes held scratch. A crash may leave it, so it must never be mistaken for something else.
    pub fn discard(&self, files: impl IntoIterator<Item = SegmentId>) -> Result<()> {
        self.ask_ledger("discard", |ledger| ledger.discard(files).map(|()| true)).map(drop)
    }

    /// Brings every kept or held file of these steps into being, by calling `work` for those tasks that need it.
    ///
    /// `work` runs in the pool and may use rayon. What it writes must depend on the plan and the task alone.
    pub fn build(
        &self,
        steps: &[Step],
        work: impl Fn(&Job<'_>, &mut SegmentWriter) -> Result<()> + Sync,
    ) -> Result<()> {
        self.build_erased(steps, &work)
    }

    fn build_erased(&self, steps: &[Step], work: &Work<'_>) -> Result<()> {
        match &self.ledger {
            Some(ledger) => Leader { rank: &self.rank, ledger, steps }.build(work),
            None => Workers::with(&self.rank, steps, work, |workers| self.follow(steps, workers)).0,
        }
    }

    /// Does the tasks that the leader hands out, until it says that all the steps are done.
    fn follow(&self, steps: &[Step], workers: &Workers<'_, '_>) -> Result<()> {
        self.rank.cluster.arrive(subject(steps), self.rank.resources.threads);
        loop {
            self.rank.control.check()?;
            match self.rank.cluster.poll()? {
                Some((_, Message::Run(ticket))) => workers.start(ticket)?,
                Some((_, Message::Proceed(_))) => return Ok(()),
                Some((rank, other)) => return Err(out_of_turn(rank, &other)),
                None => workers
                    .next_report()?
                    .into_iter()
                    .for_each(|it| self.rank.cluster.send(LEADER, &Message::Report(it))),
            }
        }
    }

    /// Marks the table finished.
    pub(crate) fn finish(self) -> Result<()> {
        self.ask_ledger("finish", |ledger| ledger.finish().map(|()| true)).map(drop)
    }

    /// Deletes a work folder.
    pub(crate) fn dissolve(self) -> Result<()> {
        self.ledger.map_or(Ok(()), |ledger| ledger.into_folder().dissolve())
    }

    /// Has the leader consult its ledger, once every rank has come this far.
    fn ask_ledger(&self, subject: impl Hash, ask: impl FnOnce(&Ledger) -> Result<bool>) -> Result<bool> {
        self.rank
            .cluster
            .agree(subject, &self.rank.control, || ask(self.ledger.as_ref().expect("only the leader is asked")))
    }
}

/// The folder that the leader has claimed.
fn open_shared(path: &Path) -> Result<Store> {
    Store::open_unfinished(path).map_err(|cause| {
        Error::new(cause.kind(), format!("{cause}; give -o a folder on a file system that every rank shares"))
    })
}
