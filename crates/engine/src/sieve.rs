//! The `sieve` method.

use std::time::Duration;

use hindsolve_games::chomp::Chomp;
use hindsolve_storage::{Error, ErrorKind, Plan, Result, Store};

use crate::{Estimate, Method, Request, Resources, Scheduler, Stats, StatsOptions};

/// The `sieve` method.
pub struct Sieve;

impl Method<Chomp> for Sieve {
    fn plan(&self, _: &Chomp, _: &Request<Chomp>) -> Result<Plan> {
        not_built()
    }

    fn estimate(&self, _: &Chomp, _: &Request<Chomp>, _: Resources, _: Duration) -> Result<Estimate> {
        not_built()
    }

    fn solve(&self, _: &Chomp, _: &Scheduler) -> Result<()> {
        not_built()
    }

    fn count(&self, _: &Chomp, _: &Store, _: &StatsOptions, _: &Scheduler) -> Result<Stats> {
        not_built()
    }
}

fn not_built<T>() -> Result<T> {
    Err(Error::new(ErrorKind::BadRequest, "the method is not built yet"))
}
