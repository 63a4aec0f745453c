//! `POST /tables/NAME/view`: the explorer's view, within the server's limits.

use std::time::Instant;

use hindsolve_query::Position;
use hindsolve_view::Host;

use crate::limits;
use crate::reply::{Json, Refusal, Reply};
use crate::tables::Job;

pub fn answer(job: &Job<'_>, body: &[u8]) -> Reply {
    let request = serde_json::from_slice(body).map_err(Refusal::bad_request)?;
    Ok(Json::of(&hindsolve_view::view(&Timed { job, begun: Instant::now() }, job.table, request)?))
}

struct Timed<'a> {
    job: &'a Job<'a>,
    begun: Instant,
}

impl Host for Timed<'_> {
    type Refusal = Refusal;

    fn too_large(cause: String) -> Refusal {
        Refusal::too_large(cause)
    }

    fn admit(&self, position: &Position) -> Reply<()> {
        self.job.admit(position)
    }

    fn go_on(&self) -> Reply<()> {
        self.job.go_on()
    }

    fn is_overdue(&self) -> bool {
        self.begun.elapsed() > limits::WORK
    }
}
