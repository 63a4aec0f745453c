//! The `diagram` method: Connect, solved a whole profile of column heights at a time.
//!
//! A profile's diagram is made from at most one diagram for each column, all one ply deeper. So threads share no node
//! store, nothing needs collecting, and memory is one diagram's work for each thread.

mod count;
mod estimate;
mod kernel;
mod lines;
mod pool;
mod solve;
mod symmetry;
mod tally;

use std::time::Duration;

use hindsolve_games::connect::Connect;
use hindsolve_storage::{Error, ErrorKind, Plan, Result, Store};
use hindsolve_tablebase::MethodName;
use hindsolve_tablebase::diagram::{ENCODING_VERSION, Layout, MOST_KEEP_EVERY};

use self::estimate::Model;
use self::lines::Lines;
use crate::{Estimate, Method, Request, Resources, Scheduler, Stats, StatsOptions};

/// The `diagram` method.
pub struct Diagram;

impl Method<Connect> for Diagram {
    fn plan(&self, game: &Connect, request: &Request<Connect>) -> Result<Plan> {
        Ok(choose_layout(game, request)?.record(request.plan(game, MethodName::Diagram, ENCODING_VERSION)))
    }

    fn estimate(
        &self,
        game: &Connect,
        request: &Request<Connect>,
        resources: Resources,
        _: Duration,
    ) -> Result<Estimate> {
        let layout = choose_layout(game, request)?;
        Ok(Model::new(&layout, &Lines::new(&layout)).estimate(resources))
    }

    fn solve(&self, game: &Connect, scheduler: &Scheduler) -> Result<()> {
        solve::solve(&Layout::read(game, scheduler.store().plan())?, scheduler)
    }

    fn count(&self, game: &Connect, table: &Store, options: &StatsOptions, scheduler: &Scheduler) -> Result<Stats> {
        count::count(&Layout::read(game, table.plan())?, table, options, scheduler)
    }
}

fn choose_layout(game: &Connect, request: &Request<Connect>) -> Result<Layout> {
    let keep_every = request.keep_every as usize;
    if !(1..=MOST_KEEP_EVERY).contains(&keep_every) {
        let message = format!("--keep-every must be from 1 to {MOST_KEEP_EVERY}, not {keep_every}");
        return Err(Error::new(ErrorKind::BadRequest, message));
    }
    Ok(Layout::choose(game, request.from.unwrap_or_default(), request.distance, keep_every))
}
