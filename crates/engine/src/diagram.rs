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
mod thin;

use std::path::Path;
use std::time::Duration;

use hindsolve_games::connect::Connect;
use hindsolve_storage::{Access, Plan, Result, Store};
use hindsolve_tablebase::MethodName;
use hindsolve_tablebase::diagram::{Keep, Layout};

use crate::{Estimate, Method, Request, Resources, Scheduler, Settings, Stats, StatsOptions};

/// The `diagram` method.
pub struct Diagram;

impl Method<Connect> for Diagram {
    fn plan(&self, game: &Connect, request: &Request<Connect>) -> Result<Plan> {
        let layout = choose_layout(game, request)?;
        Ok(layout.record(request.plan(game, MethodName::Diagram, layout.encoding_version())))
    }

    fn estimate(
        &self,
        game: &Connect,
        request: &Request<Connect>,
        resources: Resources,
        _: Duration,
    ) -> Result<Estimate> {
        Ok(estimate::estimate(&choose_layout(game, request)?, resources))
    }

    fn solve(&self, game: &Connect, scheduler: &Scheduler) -> Result<()> {
        solve::solve(&Layout::read(game, scheduler.store().plan())?, scheduler)
    }

    fn count(&self, game: &Connect, table: &Store, options: &StatsOptions, scheduler: &Scheduler) -> Result<Stats> {
        count::count(&Layout::read(game, table.plan())?, table, options, scheduler)
    }
}

fn choose_layout(game: &Connect, request: &Request<Connect>) -> Result<Layout> {
    let keep = Keep { every: Some(request.keep_every), to: request.keep_to };
    Layout::choose(game, request.from.unwrap_or_default(), request.distance, keep)
}

/// A smaller table to be made from a finished one, with no solving.
pub struct Thinning<'a> {
    table: &'a Store,
    source: Layout,
    /// The plan of the smaller table.
    pub plan: Plan,
}

impl<'a> Thinning<'a> {
    /// Keeps those of the table's plies that `keep` does, and its distances if `distance` is set.
    pub fn new(game: &Connect, table: &'a Store, keep: Keep, distance: bool) -> Result<Self> {
        let source = Layout::read(game, table.plan())?;
        let layout = thin::layout(&source, keep, distance)?;
        let (encoding_version, distance) = (layout.encoding_version(), layout.distance);
        let plan =
            Plan { encoding_version, distance, options: Vec::new(), choices: Vec::new(), ..table.plan().clone() };
        Ok(Self { table, source, plan: layout.record(plan) })
    }

    /// Writes the smaller table into an empty folder.
    pub fn run(&self, folder: &Path, settings: &Settings) -> Result<Store> {
        let scheduler = Scheduler::open(folder, &self.plan, settings)?;
        thin::thin(&self.source, self.table, &scheduler)?;
        scheduler.finish()?;
        Store::open(folder, Access::Mapped)
    }
}
