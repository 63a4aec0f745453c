//! A task that is under way.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use hindsolve_storage::{Error, ErrorKind, Result, SegmentId};

use super::Task;
use crate::Control;
use crate::control::lock;

/// What a method's worker is told about the task that it is to do. It may be shared between threads.
pub struct Job<'a> {
    /// The step's place in the list given to the scheduler.
    pub step: usize,
    /// The task's place in its step.
    pub task: usize,
    /// The file to write.
    pub output: SegmentId,
    cost: f64,
    control: &'a Control,
    abandoned: &'a AtomicBool,
    unreported: Mutex<f64>,
}

impl<'a> Job<'a> {
    pub(super) fn new(place: (usize, usize), task: &Task, control: &'a Control, abandoned: &'a AtomicBool) -> Self {
        let (output, cost) = (task.output, task.cost);
        Self { step: place.0, task: place.1, output, cost, control, abandoned, unreported: Mutex::new(1.0) }
    }

    /// An error if the solve is stopping. Call it at least a few times a second, and pass the error up.
    pub fn check(&self) -> Result<()> {
        if self.abandoned.load(Relaxed) {
            return Err(Error::new(ErrorKind::Interrupted, "another task failed"));
        }
        self.control.check()
    }

    /// Moves the progress bar by this share of the task, and does [`Job::check`]. Only long tasks need it.
    pub fn advance(&self, share: f64) -> Result<()> {
        self.report(share);
        self.check()
    }

    /// Reports [`Method::work`](crate::Method::work) that has been found to be needed, and does [`Job::check`].
    pub fn spend(&self, work: f64) -> Result<()> {
        self.control.spend(work).and_then(|()| self.check())
    }

    /// Counts work that was really done, in the method's own unit, such as nodes built.
    pub fn count_work(&self, units: u64) {
        self.control.count_work(units);
    }

    pub(super) fn report(&self, share: f64) {
        let mut unreported = lock(&self.unreported);
        let share = share.min(*unreported);
        *unreported -= share;
        self.control.advance(share * self.cost);
    }
}
