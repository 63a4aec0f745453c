//! A table's queues. Requests wait with their own kind, and each kind has a bound on its threads and its memory.

use std::sync::Arc;

use axum::body::Bytes;
use axum::http::StatusCode;
use axum::response::Response;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::timeout;

use crate::limits;
use crate::pool::Pool;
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

struct Queue {
    pool: Arc<Pool>,
    /// A permit for each answer that is being made, or that its client has yet to read.
    answers: Arc<Semaphore>,
}

pub struct Lanes([Queue; 3]);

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

impl Lanes {
    pub fn new() -> Self {
        let queue = |threads, answers| Queue {
            pool: Pool::new(threads, limits::STALL),
            answers: Arc::new(Semaphore::new(answers)),
        };
        Self([
            queue(limits::QUICK_REQUESTS_PER_TABLE, limits::CONNECTIONS),
            queue(limits::LONG_REQUESTS_PER_TABLE, limits::LONG_ANSWERS_PER_TABLE),
            queue(1, limits::WIDE_ANSWERS_PER_TABLE),
        ])
    }

    pub async fn run(&self, lane: Lane, work: impl FnOnce() -> Reply + Send + 'static) -> Reply<Response> {
        let Queue { pool, answers } = &self.0[lane as usize];
        let Ok(Ok(permit)) = timeout(limits::QUEUE, Arc::clone(answers).acquire_owned()).await else {
            let cause = "the table is busy with other large answers; try later";
            return Err(Refusal::new(StatusCode::SERVICE_UNAVAILABLE, "stalled", cause));
        };
        // The permit goes with the work, which outlives a client that hangs up.
        let unsent = pool.run(move || work().map(|json| Unsent { json, _permit: permit })).await??;
        Ok(json_response(Bytes::from_owner(unsent)))
    }
}
