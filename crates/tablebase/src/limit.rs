//! When a search gives up.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use hindsolve_storage::{Error, ErrorKind, Result};

/// When searches give up. The default is never.
#[derive(Clone, Debug, Default)]
pub struct Limit {
    /// From this time on, with [`ErrorKind::TimeLimit`].
    pub deadline: Option<Instant>,
    /// Once one search has taken this long, likewise.
    pub each: Option<Duration>,
    /// Once one search has done as much as the machine of the estimates does in this many seconds, likewise.
    pub work: Option<f64>,
    /// Once this is set, with [`ErrorKind::Interrupted`].
    pub stop: Option<Arc<AtomicBool>>,
}

impl Limit {
    /// The limit of all the searches from now on, as if they were one.
    pub fn starting_now(&self) -> Self {
        let end = self.each.and_then(|each| Instant::now().checked_add(each));
        Self { deadline: self.deadline.into_iter().chain(end).min(), ..self.clone() }
    }

    /// `work` is what the search has done so far.
    pub(crate) fn check(&self, work: f64) -> Result<()> {
        if self.stop.as_ref().is_some_and(|stop| stop.load(Relaxed)) {
            Err(Error::new(ErrorKind::Interrupted, "the search was stopped"))
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Err(Error::new(ErrorKind::TimeLimit, "the time limit came before the search had an answer"))
        } else if self.work.is_some_and(|most| work > most) {
            Err(Error::new(ErrorKind::TimeLimit, "the search did not finish, though --time-limit can give it longer"))
        } else {
            Ok(())
        }
    }
}
