//! A table's queues. Requests wait with their own kind, and each kind has a bound on its threads and its memory.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use axum::body::Bytes;
use axum::http::StatusCode;
use axum::response::Response;
use tokio::runtime::{Builder, Runtime};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::timeout;

use crate::limits;
use crate::reply::{Json, Refusal, Reply, json_response};

/// What a request is expected to need.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lane {
    Quick,
    /// Seconds.
    Long,
    /// Megabytes, for a position with very many moves.
    Wide,
}

pub struct Lanes([Queue; 3]);

impl Lanes {
    pub fn new() -> Self {
        Self([
            Queue::new(limits::QUICK_REQUESTS_PER_TABLE, limits::CONNECTIONS, limits::STALL),
            Queue::new(limits::LONG_REQUESTS_PER_TABLE, limits::LONG_ANSWERS_PER_TABLE, limits::STALL),
            Queue::new(1, limits::WIDE_ANSWERS_PER_TABLE, limits::STALL),
        ])
    }

    pub async fn run(&self, lane: Lane, work: impl FnOnce() -> Reply + Send + 'static) -> Reply<Response> {
        self.0[lane as usize].run(work).await
    }
}

struct Queue {
    /// Only its blocking threads are used. The allocator keeps what a thread has freed for that thread, so large
    /// answers must not wander over those of other queues.
    pool: Option<Runtime>,
    threads: Arc<Semaphore>,
    /// A permit for each answer that is being made, or that its client has yet to read.
    answers: Arc<Semaphore>,
    last_begun: Mutex<Instant>,
    /// Once every thread has been stuck for this long, work is turned away, so that it does not pile up in connections.
    patience: Duration,
}

/// An answer's bytes, which keep their permit until the last of them is sent.
struct Unsent {
    json: Json,
    _permit: OwnedSemaphorePermit,
}

impl AsRef<[u8]> for Unsent {
    fn as_ref(&self) -> &[u8] {
        &self.json.0
    }
}

impl Queue {
    fn new(threads: usize, answers: usize, patience: Duration) -> Self {
        let pool = Builder::new_current_thread().max_blocking_threads(threads).build().ok();
        let [threads, answers] = [threads, answers].map(|permits| Arc::new(Semaphore::new(permits)));
        Self { pool, threads, answers, last_begun: Mutex::new(Instant::now()), patience }
    }

    async fn run(&self, work: impl FnOnce() -> Reply + Send + 'static) -> Reply<Response> {
        let stalled = |cause: &str| Refusal::new(StatusCode::SERVICE_UNAVAILABLE, "stalled", cause);
        let last_begun = || self.last_begun.lock().unwrap_or_else(PoisonError::into_inner);
        if self.threads.available_permits() == 0 && last_begun().elapsed() >= self.patience {
            return Err(stalled("the table's threads are all held up, by its disk or by long searches; try later"));
        }
        let permits = async {
            (Arc::clone(&self.answers).acquire_owned().await, Arc::clone(&self.threads).acquire_owned().await)
        };
        let Ok((Ok(answer), Ok(thread))) = timeout(limits::QUEUE, permits).await else {
            return Err(stalled("the table is busy with other requests; try later"));
        };
        *last_begun() = Instant::now();
        // The permits go with the work, as a read that waits for a disk outlives a client that hangs up.
        let pool = self.pool.as_ref().ok_or_else(|| stalled("the table has no threads"))?;
        let done = pool.spawn_blocking(move || {
            let _thread = thread;
            work().map(|json| Unsent { json, _permit: answer })
        });
        let unsent = done.await.map_err(|_| {
            Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, "internal", "the server failed; its log has the cause")
        })??;
        Ok(json_response(Bytes::from_owner(unsent)))
    }
}

impl Drop for Queue {
    /// A probe that is stuck on a disk must not keep the process alive.
    fn drop(&mut self) {
        self.pool.take().into_iter().for_each(Runtime::shutdown_background);
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use tokio::sync::oneshot;

    use super::*;

    #[test]
    fn work_is_turned_away_only_while_every_thread_is_stuck_and_a_panic_costs_no_thread() {
        tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap().block_on(async {
            let queue = Arc::new(Queue::new(1, 2, Duration::ZERO));
            let ((release, released), (begin, begun)) = (mpsc::channel(), oneshot::channel());
            let stuck_work = move || {
                begin.send(()).unwrap();
                released.recv().unwrap()
            };
            let stuck_queue = Arc::clone(&queue);
            let stuck = tokio::spawn(async move { stuck_queue.run(stuck_work).await.is_ok() });
            begun.await.unwrap();
            assert_eq!(queue.run(|| Ok(Json::of(&1))).await.unwrap_err().kind, "stalled");

            release.send(Ok(Json::of(&2))).unwrap();
            assert!(stuck.await.unwrap());
            assert_eq!(queue.run(|| panic!("a game's own bug")).await.unwrap_err().kind, "internal");
            assert!(queue.run(|| Ok(Json::of(&3))).await.is_ok());
        });
    }
}
