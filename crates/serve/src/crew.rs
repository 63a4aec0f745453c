//! Threads for work that may wait for a disk.
//!
//! Waking a thread for each request costs more than a warm probe does. So a few threads empty a queue, and another is
//! taken on only for a request that has been kept waiting.

use std::collections::VecDeque;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use tokio::sync::oneshot;
use tokio::time::timeout;

/// A request asks for another thread after the first of these, and then ever more rarely, up to the second.
const FIRST_WAIT: Duration = Duration::from_millis(10);
const LONGEST_WAIT: Duration = Duration::from_secs(1);

pub struct Crew {
    usual_hands: usize,
    most_hands: usize,
    /// Once every hand has been stuck for this long, work is turned away, so that it does not pile up in connections.
    patience: Duration,
    state: Mutex<State>,
}

struct State {
    jobs: VecDeque<Box<dyn FnOnce() + Send>>,
    hands: usize,
    last_progress: Instant,
}

/// Why work gave no result.
#[derive(Debug, PartialEq, Eq)]
pub enum Mishap {
    Stalled,
    Panicked,
}

impl Crew {
    pub fn new(most_hands: usize, patience: Duration) -> Arc<Self> {
        let usual_hands = most_hands.min(thread::available_parallelism().map_or(1, usize::from));
        let state = Mutex::new(State { jobs: VecDeque::new(), hands: 0, last_progress: Instant::now() });
        Arc::new(Self { usual_hands, most_hands, patience, state })
    }

    pub async fn run<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Mishap> {
        let (sender, mut receiver) = oneshot::channel();
        let job = move || drop(sender.send(panic::catch_unwind(AssertUnwindSafe(work))));
        self.lock().jobs.push_back(Box::new(job));
        self.hire(self.usual_hands);
        let mut wait = FIRST_WAIT;
        loop {
            match timeout(wait, &mut receiver).await {
                Ok(sent) => return sent.map_err(|_| Mishap::Stalled)?.map_err(|_| Mishap::Panicked),
                Err(_) => self.hire(self.most_hands),
            }
            wait = LONGEST_WAIT.min(2 * wait);
        }
    }

    /// Adds a hand, if there is work for it and there are fewer than `limit`.
    fn hire(self: &Arc<Self>, limit: usize) {
        let mut state = self.lock();
        if state.hands < limit && !state.jobs.is_empty() {
            (state.hands, state.last_progress) = (state.hands + 1, Instant::now());
            drop(state);
            let crew = Arc::clone(self);
            tokio::task::spawn_blocking(move || {
                while let Some(job) = crew.next_job_or_leave() {
                    job();
                }
            });
        } else if state.hands == self.most_hands && state.last_progress.elapsed() > self.patience {
            state.jobs.clear();
        }
    }

    /// One lock covers both, so no job is left behind for a hand that is just leaving.
    fn next_job_or_leave(&self) -> Option<Box<dyn FnOnce() + Send>> {
        let mut state = self.lock();
        let job = state.jobs.pop_front();
        state.hands -= usize::from(job.is_none());
        state.last_progress = Instant::now();
        job
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use super::*;

    #[test]
    fn work_is_turned_away_only_while_every_hand_is_stuck_and_a_panic_costs_no_hand() {
        tokio::runtime::Builder::new_multi_thread().enable_time().build().unwrap().block_on(async {
            let crew = Crew::new(1, Duration::from_millis(50));
            let (release, released) = mpsc::channel();
            let mut stuck = Box::pin(crew.run(move || released.recv()));
            assert!(timeout(FIRST_WAIT, &mut stuck).await.is_err());
            while !crew.lock().jobs.is_empty() {
                thread::yield_now();
            }
            assert_eq!(crew.run(|| 1).await, Err(Mishap::Stalled));

            release.send(2).unwrap();
            assert_eq!(stuck.await, Ok(Ok(2)));
            let until_idle = || {
                while crew.lock().hands > 0 {
                    thread::yield_now();
                }
            };
            until_idle();
            assert_eq!(crew.run(|| -> u8 { panic!("a game's own bug") }).await, Err(Mishap::Panicked));
            until_idle();
        });
    }
}
