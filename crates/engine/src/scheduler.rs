//! Runs steps: the one place that knows about threads, memory, stopping, resuming and repair.
//!
//! Tasks compute in a rayon pool, so that they can share out their own work. Each is driven by a plain thread, which
//! also syncs and renames its file; the pool meanwhile goes on with the next task.

mod gate;
mod job;
mod ledger;
mod step;

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::thread;

use hindsolve_storage::{Error, ErrorKind, Folder, Result, SegmentId, SegmentWriter, Store};

use self::gate::Gate;
pub use self::job::Job;
use self::ledger::{Ledger, Remaining};
pub use self::step::{Step, Task};
use crate::control::lock;
use crate::{Control, Resources, Settings, units};

/// Drivers beyond one for each thread, so that waiting for the disk leaves no core idle.
const SPARE_DRIVERS: usize = 2;
const STACK_BYTES: usize = 16 << 20;

/// A method's way to do one task: read files that exist, and append the new one's payload.
type Work<'a> = dyn Fn(&Job<'_>, &mut SegmentWriter) -> Result<()> + Sync + 'a;

/// Runs a method's steps in one folder.
pub struct Scheduler {
    ledger: Ledger,
    pool: rayon::ThreadPool,
    resources: Resources,
    force: bool,
    control: Control,
}

impl Scheduler {
    pub(crate) fn new(folder: Folder, settings: &Settings) -> Result<Self> {
        let Settings { resources, force, .. } = *settings;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(resources.threads).stack_size(STACK_BYTES).build();
        let pool = pool.map_err(|cause| {
            Error::new(ErrorKind::WillNotFit, format!("cannot start {} threads: {cause}", resources.threads))
        })?;
        Ok(Self { ledger: Ledger::new(folder), pool, resources, force, control: settings.control.clone() })
    }

    /// The folder being written, with its plan. Tasks read their inputs from it.
    pub fn store(&self) -> &Store {
        self.ledger.folder().store()
    }

    /// The threads, and the memory cap.
    pub fn resources(&self) -> Resources {
        self.resources
    }

    /// An error if the solve should stop, for loops outside tasks.
    pub fn check(&self) -> Result<()> {
        self.control.check()
    }

    /// Runs something outside any task in the scheduler's pool, so that rayon keeps to `--threads`.
    pub fn install<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        self.pool.install(work)
    }

    /// Says what all the tasks of the solve will cost together, or revises that. A method that calls
    /// [`Scheduler::build`] only once need not.
    pub fn expect_cost(&self, cost: f64) {
        self.control.expect_work(cost);
    }

    /// Whether all these files are there and sound. Kept ones that are will be in the manifest.
    pub fn has(&self, files: &[SegmentId]) -> Result<bool> {
        Ok(self.install(|| self.ledger.are_sound(files, &self.control))?.into_iter().all(|sound| sound))
    }

    /// Deletes held scratch. A crash may leave it, so it must never be mistaken for something else.
    pub fn discard(&self, files: impl IntoIterator<Item = SegmentId>) -> Result<()> {
        self.ledger.discard(files)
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
        let remaining = self.install(|| self.ledger.remaining(steps, &self.control))?;
        self.announce(steps, &remaining)?;
        for (at, (step, left)) in steps.iter().zip(remaining).enumerate() {
            if !left.tasks.is_empty() {
                self.control.set_activity(&step.label);
                self.run_step(at, step, &left.tasks, work)?;
            }
            self.ledger.discard(left.spent)?;
        }
        Ok(())
    }

    /// Tells the user what lies ahead, and refuses now a task that could not run later.
    fn announce(&self, steps: &[Step], remaining: &[Remaining]) -> Result<()> {
        let mut undone = 0.0;
        for (step, left) in steps.iter().zip(remaining) {
            for task in left.tasks.iter().map(|&place| &step.tasks[place]) {
                self.require_memory(step, task)?;
                undone += task.cost;
            }
        }
        let whole: f64 = steps.iter().flat_map(|step| &step.tasks).map(|task| task.cost).sum();
        self.control.begin(whole, undone);
        let damaged = self.ledger.take_damaged();
        if damaged > 0 {
            let time = self.control.progress().seconds_left.filter(|&left| left >= 1.0);
            let time = time.map(|left| format!(", with all that is missing, in about {}", units::seconds(left)));
            let files = if damaged == 1 { "file" } else { "files" };
            self.control.note(format!("rebuilding {damaged} damaged {files}{}", time.unwrap_or_default()));
        }
        Ok(())
    }

    fn require_memory(&self, step: &Step, task: &Task) -> Result<()> {
        if self.force || task.memory <= self.resources.task_memory() {
            return Ok(());
        }
        let [needed, given] =
            [task.memory.saturating_add(Resources::OVERHEAD), self.resources.memory].map(units::bytes);
        let message =
            format!("{} needs {needed} of memory and has {given}; raise --memory, or try --force", step.label);
        Err(Error::new(ErrorKind::WillNotFit, message))
    }

    /// Runs these tasks of one step. The first failure stops the others, and is the one reported.
    fn run_step(&self, at: usize, step: &Step, tasks: &[usize], work: &Work<'_>) -> Result<()> {
        let gate = Gate::new(self.resources.threads, self.resources.task_memory());
        let (next, abandoned, failure) = (AtomicUsize::new(0), AtomicBool::new(false), Mutex::new(None));
        let drive = || {
            let _stop_the_others_on_panic = AbandonOnPanic(&abandoned);
            while let Some(&place) = tasks.get(next.fetch_add(1, Relaxed)) {
                let task = &step.tasks[place];
                let job = Job::new((at, place), task, &self.control, &abandoned);
                if let Err(error) = self.run_task(task, &job, &gate, work) {
                    lock(&failure).get_or_insert(error);
                    abandoned.store(true, Relaxed);
                    break;
                }
            }
        };
        thread::scope(|scope| {
            for _ in 1..tasks.len().min(self.resources.threads + SPARE_DRIVERS) {
                // With fewer drivers the step is only slower.
                let _ = thread::Builder::new().spawn_scoped(scope, drive);
            }
            drive();
        });
        lock(&failure).take().map_or(Ok(()), Err)
    }

    fn run_task(&self, task: &Task, job: &Job<'_>, gate: &Gate, work: &Work<'_>) -> Result<()> {
        let pass = gate.enter(task.memory);
        job.check()?;
        let mut writer = SegmentWriter::create(self.store(), task.output, 0)?;
        self.pool.install(|| work(job, &mut writer))?;
        drop(pass);
        self.ledger.commit(&writer.finish()?)?;
        job.report(1.0);
        self.control.segment_written();
        Ok(())
    }

    /// Marks the table finished.
    pub(crate) fn finish(self) -> Result<()> {
        self.ledger.finish()
    }

    /// Deletes a work folder.
    pub(crate) fn dissolve(self) -> Result<()> {
        self.ledger.into_folder().dissolve()
    }
}

struct AbandonOnPanic<'a>(&'a AtomicBool);

impl Drop for AbandonOnPanic<'_> {
    fn drop(&mut self) {
        if thread::panicking() {
            self.0.store(true, Relaxed);
        }
    }
}
