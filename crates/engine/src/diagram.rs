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

use std::time::Duration;

use hindsolve_games::connect::Connect;
use hindsolve_storage::{Plan, Result, Store};
use hindsolve_tablebase::diagram::{Keep, Layout, NAME};

use crate::{About, Distances, Estimate, Method, MethodOption, Request, Resources, Scheduler, Stats, StatsOptions};

const EVERY: MethodOption = MethodOption {
    name: Keep::EVERY,
    tag: "every",
    value_name: "N",
    help: "store one ply in N, up to 4, and look ahead when probing",
    range: 1..=Keep::MOST_EVERY,
    usual: Some(1),
};
const TO: MethodOption = MethodOption {
    name: Keep::TO,
    tag: "to",
    value_name: "PLY",
    help: "keep no ply past this one, and search there when probing",
    range: 0..=u32::MAX,
    usual: None,
};

/// The `diagram` method.
pub struct ByDiagram;

impl Method<Connect> for ByDiagram {
    fn about(&self) -> &'static About {
        &About { name: NAME, games: "Connect", distances: Distances::OnRequest, options: &[EVERY, TO] }
    }

    fn plan(&self, game: &Connect, request: &Request) -> Result<Plan> {
        let layout = choose_layout(game, request)?;
        Ok(layout.record(request.plan(game, NAME, layout.encoding_version())))
    }

    fn estimate(&self, game: &Connect, request: &Request, resources: Resources, _: Duration) -> Result<Estimate> {
        Ok(estimate::estimate(&choose_layout(game, request)?, resources))
    }

    fn solve(&self, game: &Connect, scheduler: &Scheduler) -> Result<()> {
        solve::solve(&Layout::read(game, scheduler.store().plan())?, scheduler)
    }

    fn count(&self, game: &Connect, table: &Store, options: &StatsOptions, scheduler: &Scheduler) -> Result<Stats> {
        count::count(&Layout::read(game, table.plan())?, table, options, scheduler)
    }

    /// A table that lacks plies or loses anything has its shallow plies listed.
    fn thinned(&self, game: &Connect, table: &Plan, kept: &Request) -> Result<Option<Plan>> {
        let layout = thin::layout(&Layout::read(game, table)?, keep(kept), kept.distance)?;
        let (encoding_version, distance) = (layout.encoding_version(), layout.distance);
        let plan = Plan { encoding_version, distance, options: Vec::new(), choices: Vec::new(), ..table.clone() };
        Ok(Some(layout.record(plan)).filter(|plan| !plan.options.is_empty() || plan.distance != table.distance))
    }

    fn thin(&self, game: &Connect, table: &Store, scheduler: &Scheduler) -> Result<()> {
        thin::thin(&Layout::read(game, table.plan())?, table, scheduler)
    }
}

fn keep(request: &Request) -> Keep {
    Keep { every: request.options.get(Keep::EVERY).copied(), to: request.options.get(Keep::TO).copied() }
}

fn choose_layout(game: &Connect, request: &Request) -> Result<Layout> {
    Layout::choose(game, request.root(game)?.unwrap_or_default(), request.distance, keep(request))
}
