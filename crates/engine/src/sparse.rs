//! The `enumerate` method, by key.

use std::time::Duration;

use hindsolve_games::Game;
use hindsolve_storage::{Error, ErrorKind, Plan, Result, Store};

use crate::{Estimate, Method, Request, Resources, Scheduler, Stats, StatsOptions};

/// The `enumerate` method, by key.
pub struct Sparse;

impl<G: Game> Method<G> for Sparse {
    fn plan(&self, _: &G, _: &Request<G>) -> Result<Plan> {
        not_built()
    }

    fn estimate(&self, _: &G, _: &Request<G>, _: Resources, _: Duration) -> Result<Estimate> {
        not_built()
    }

    fn solve(&self, _: &G, _: &Scheduler) -> Result<()> {
        not_built()
    }

    fn count(&self, _: &G, _: &Store, _: &StatsOptions, _: &Scheduler) -> Result<Stats> {
        not_built()
    }
}

fn not_built<T>() -> Result<T> {
    Err(Error::new(ErrorKind::BadRequest, "the method is not built yet"))
}
