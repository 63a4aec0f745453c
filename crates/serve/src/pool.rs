//! Threads for work that may wait for a disk.
//!
//! Waking a thread for each request costs more than a warm probe does. So a few threads empty a queue, and another is
//! started only for a request that has been kept waiting.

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

pub struct Pool {
    usual_threads: usize,
    most_threads: usize,
    /// Once every thread has been stuck for this long, work is turned away, so that it does not pile up in connections.
    patience: Duration,
    state: Mutex<State>,
}

struct State {
    jobs: VecDeque<Box<dyn FnOnce() + Send>>,
    threads: usize,
    last_progress: Instant,
}

/// Why work gave no result.
#[derive(Debug, PartialEq, Eq)]
pub enum NoResult {
    Stalled,
    Panicked,
}

impl Pool {
    pub fn new(most_threads: usize, patience: Duration) -> Arc<Self> {
        let usual_threads = most_threads.min(thread::available_parallelism().map_or(1, usize::from));
        let state = Mutex::new(State { jobs: VecDeque::new(), threads: 0, last_progress: Instant::now() });
        Arc::new(Self { usual_threads, most_threads, patience, state })
    }

    pub async fn run<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, NoResult> {
        let (sender, mut receiver) = oneshot::channel();
        let job = move || drop(sender.send(panic::catch_unwind(AssertUnwindSafe(work))));
        self.lock().jobs.push_back(Box::new(job));
        self.grow(self.usual_threads);
        let mut wait = FIRST_WAIT;
        loop {
            match timeout(wait, &mut receiver).await {
                Ok(sent) => return sent.map_err(|_| NoResult::Stalled)?.map_err(|_| NoResult::Panicked),
                Err(_) => self.grow(self.most_threads),
            }
            wait = LONGEST_WAIT.min(2 * wait);
        }
    }

    /// Adds a thread, if there is work for it and there are fewer than `limit`.
    fn grow(self: &Arc<Self>, limit: usize) {
        let mut state = self.lock();
        if state.threads < limit && !state.jobs.is_empty() {
            (state.threads, state.last_progress) = (state.threads + 1, Instant::now());
            drop(state);
            let pool = Arc::clone(self);
            tokio::task::spawn_blocking(move || {
                while let Some(job) = pool.next_job_or_leave() {
                    job();
                }
            });
        } else if state.threads == self.most_threads && state.last_progress.elapsed() > self.patience {
            state.jobs.clear();
        }
    }

    /// One lock covers both, so no job is left behind for a thread that is just leaving.
    fn next_job_or_leave(&self) -> Option<Box<dyn FnOnce() + Send>> {
        let mut state = self.lock();
        let job = state.jobs.pop_front();
        state.threads -= usize::from(job.is_none());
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
    fn work_is_turned_away_only_while_every_thread_is_stuck_and_a_panic_costs_no_thread() {
        tokio::runtime::Builder::new_multi_thread().enable_time().build().unwrap().block_on(async {
            let pool = Pool::new(1, Duration::from_millis(50));
            let (release, released) = mpsc::channel();
            let mut stuck = Box::pin(pool.run(move || released.recv()));
            assert!(timeout(FIRST_WAIT, &mut stuck).await.is_err());
            while !pool.lock().jobs.is_empty() {
                thread::yield_now();
            }
            assert_eq!(pool.run(|| 1).await, Err(NoResult::Stalled));

            release.send(2).unwrap();
            assert_eq!(stuck.await, Ok(Ok(2)));
            let until_idle = || {
                while pool.lock().threads > 0 {
                    thread::yield_now();
                }
            };
            until_idle();
            assert_eq!(pool.run(|| -> u8 { panic!("a game's own bug") }).await, Err(NoResult::Panicked));
            until_idle();
        });
    }
}
