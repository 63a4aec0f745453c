//! The `diagram` method.

use std::time::Duration;

use hindsolve_games::connect::Connect;
use hindsolve_storage::{Error, ErrorKind, Plan, Result, Store};

use crate::{Estimate, Method, Request, Resources, Scheduler, Stats, StatsOptions};

/// The `diagram` method.
pub struct Diagram;

impl Method<Connect> for Diagram {
    fn plan(&self, _: &Connect, _: &Request<Connect>) -> Result<Plan> {
        not_built()
    }

    fn estimate(&self, _: &Connect, _: &Request<Connect>, _: Resources, _: Duration) -> Result<Estimate> {
        not_built()
    }

    fn solve(&self, _: &Connect, _: &Scheduler) -> Result<()> {
        not_built()
    }

    fn count(&self, _: &Connect, _: &Store, _: &StatsOptions, _: &Scheduler) -> Result<Stats> {
        not_built()
    }
}

fn not_built<T>() -> Result<T> {
    Err(Error::new(ErrorKind::BadRequest, "the method is not built yet"))
}
