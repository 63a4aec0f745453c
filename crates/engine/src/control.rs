//! The line between a running solve and whoever watches it: stop requests one way, progress the other.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use hindsolve_storage::{Error, ErrorKind, Result};

/// How long a time limit waits for a first segment, so that repeated short runs still get somewhere.
const GRACE: Duration = Duration::from_secs(10);

/// A handle on one solve. Clones share everything.
#[derive(Clone, Default)]
pub struct Control(Arc<Shared>);

#[derive(Default)]
struct Shared {
    interrupted: Arc<AtomicBool>,
    deadline: Option<Instant>,
    wrote_a_segment: AtomicBool,
    work_done: AtomicU64,
    /// In nanoseconds of [`crate::Method::work`]. With an allowance of 0 there is no limit.
    allowed: AtomicU64,
    spent: AtomicU64,
    state: Mutex<State>,
}

/// Work is in the method's own units of cost.
#[derive(Default)]
struct State {
    activity: String,
    notes: Vec<String>,
    expected_work: f64,
    /// Whether `expected_work` is only a lower bound.
    open_ended: bool,
    seen_work: f64,
    skipped_work: f64,
    done_work: f64,
    started: Option<Instant>,
    expected_seconds: Option<f64>,
}

/// How far a solve has come.
#[derive(Clone, Debug, PartialEq)]
pub struct Progress {
    /// The step under way, such as `ply 30`.
    pub activity: String,
    /// The share of the work that is done, from 0 to 1.
    pub fraction: f64,
    /// The time left, if there is anything to go by.
    pub seconds_left: Option<f64>,
}

impl Control {
    /// A solve that stops when `interrupted` is set, or after `time_limit`. A run that has written nothing by then
    /// gets up to ten seconds more to finish one segment.
    pub fn new(interrupted: Arc<AtomicBool>, time_limit: Option<Duration>) -> Self {
        let deadline = time_limit.and_then(|limit| Instant::now().checked_add(limit));
        Self(Arc::new(Shared { interrupted, deadline, ..Shared::default() }))
    }

    /// Ends the solve with [`ErrorKind::TimeLimit`] once its tasks have spent more [`crate::Method::work`] than this.
    pub fn allow(&self, work: f64) {
        self.0.allowed.store((work * 1e9) as u64, Relaxed);
    }

    pub(crate) fn spend(&self, work: f64) -> Result<()> {
        let (allowed, work) = (self.0.allowed.load(Relaxed), (work * 1e9) as u64);
        if allowed > 0 && self.0.spent.fetch_add(work, Relaxed) + work > allowed {
            return Err(Error::new(ErrorKind::TimeLimit, "the solve is more work than was allowed"));
        }
        Ok(())
    }

    /// An error if the solve should stop.
    pub fn check(&self) -> Result<()> {
        if self.0.interrupted.load(Relaxed) {
            return Err(Error::new(ErrorKind::Interrupted, "stopped; the same command resumes"));
        }
        let grace = if self.0.wrote_a_segment.load(Relaxed) { Duration::ZERO } else { GRACE };
        if self.0.deadline.is_some_and(|deadline| deadline.elapsed() > grace) {
            return Err(Error::new(ErrorKind::TimeLimit, "the time limit came; the same command resumes"));
        }
        Ok(())
    }

    /// How far the solve has come. The time left starts as the estimate's, and gives way to the measured rate.
    pub fn progress(&self) -> Progress {
        let state = self.state();
        let total = state.expected_work.max(state.seen_work).max(f64::MIN_POSITIVE);
        let fraction = ((state.skipped_work + state.done_work) / total).clamp(0.0, 1.0);
        let share = state.done_work / total;
        let measured = state.started.filter(|_| share > 0.0).map(|start| start.elapsed().as_secs_f64() / share);
        let trust = (share * 10.0).min(1.0);
        let whole = match (measured, state.expected_seconds) {
            (Some(measured), Some(expected)) => Some(trust * measured + (1.0 - trust) * expected),
            (measured, expected) => measured.or(expected),
        };
        let seconds_left = whole.filter(|_| !state.open_ended).map(|all| all * (1.0 - fraction));
        Progress { activity: state.activity.clone(), fraction, seconds_left }
    }

    /// What this process's tasks have counted with [`crate::Job::count_work`].
    pub fn work_done(&self) -> u64 {
        self.0.work_done.load(Relaxed)
    }

    /// The things that the user should be told, each given once.
    pub fn take_notes(&self) -> Vec<String> {
        std::mem::take(&mut self.state().notes)
    }

    /// Leaves something for the user to read.
    pub fn note(&self, text: impl Into<String>) {
        self.state().notes.push(text.into());
    }

    /// Names the step under way.
    pub fn set_activity(&self, activity: &str) {
        activity.clone_into(&mut self.state().activity);
    }

    pub(crate) fn expect_seconds(&self, seconds: Option<f64>) {
        self.state().expected_seconds = seconds;
    }

    pub(crate) fn expect_work(&self, work: f64, open_ended: bool) {
        let mut state = self.state();
        (state.expected_work, state.open_ended) = (work, open_ended);
    }

    /// Records a run of steps: all its work, and the part that earlier runs left undone.
    pub fn begin(&self, work: f64, undone: f64) {
        let mut state = self.state();
        state.seen_work += work;
        state.skipped_work += work - undone;
        if undone > 0.0 {
            state.started.get_or_insert_with(Instant::now);
        }
    }

    /// Reports that this much more is done.
    pub fn advance(&self, work: f64) {
        self.state().done_work += work;
    }

    pub(crate) fn count_work(&self, units: u64) {
        self.0.work_done.fetch_add(units, Relaxed);
    }

    pub(crate) fn segment_written(&self) {
        self.0.wrote_a_segment.store(true, Relaxed);
    }

    fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.0.state)
    }
}

/// Locks, even after a panic elsewhere: that panic is already on its way to the caller.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_time_left_is_given_while_the_work_has_no_known_end() {
        let control = Control::default();
        control.expect_seconds(Some(100.0));
        control.expect_work(10.0, true);
        assert_eq!(control.progress().seconds_left, None);
        control.expect_work(10.0, false);
        assert_eq!(control.progress().seconds_left, Some(100.0));
    }
}
