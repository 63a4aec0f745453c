//! The `sieve` method: every losing position of a Chomp bar, found a block of bits at a time.
//!
//! The bar is laid on its long side and cut into units (`cut`). Each unit starts from what earlier units
//! stored (`inherit`), and is then solved on its own (`kernel`).

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod bars;
mod bits;
mod buffers;
mod cut;
mod estimate;
mod inherit;
mod kernel;
mod lanes;
mod leaves;
mod shapes;
mod solver;
mod stats;
#[cfg(test)]
mod tests;
mod unit;

use std::time::Duration;

use hindsolve_games::Game;
use hindsolve_games::chomp::{Chomp, Ranks};
use hindsolve_storage::{Plan, Result, Store};
use hindsolve_tablebase::instructions::Instructions;
use hindsolve_tablebase::sieve::{ENCODING_VERSION, NAME};

use self::cut::Cut;
use crate::{About, Distances, Estimate, Method, Request, Resources, Scheduler, Stats, StatsOptions};

/// The `sieve` method.
pub struct Sieve;

impl Method<Chomp> for Sieve {
    fn about(&self) -> &'static About {
        &About { name: NAME, games: "Chomp", distances: Distances::Never, options: &[] }
    }

    fn plan(&self, game: &Chomp, request: &Request) -> Result<Plan> {
        let ranks = bar_to_solve(game, request)?;
        Cut::of(&ranks).record(request.plan(game, NAME, ENCODING_VERSION), &ranks)
    }

    fn check(&self, game: &Chomp, request: &Request) -> Result<()> {
        let ranks = bar_to_solve(game, request)?;
        Cut::of(&ranks).check(&game.spec(), &ranks)
    }

    fn estimate(&self, game: &Chomp, request: &Request, resources: Resources, _: Duration) -> Result<Estimate> {
        Ok(estimate::estimate(&bar_to_solve(game, request)?, resources))
    }

    fn solve(&self, game: &Chomp, scheduler: &Scheduler) -> Result<()> {
        solver::solve(game, scheduler, Instructions::best())
    }

    fn count(&self, game: &Chomp, table: &Store, options: &StatsOptions, scheduler: &Scheduler) -> Result<Stats> {
        scheduler.install(|| stats::count(game, table, options, scheduler))
    }
}

/// The smallest bar that holds the root.
fn bar_to_solve(game: &Chomp, request: &Request) -> Result<Ranks> {
    let Some(root) = &request.root(game)?.filter(|_| request.from.is_some()) else { return Ok(game.ranks().clone()) };
    let strips = game.strips(root);
    let rows = strips.partition_point(|&length| length > 0);
    Ok(Ranks::new(rows.max(1), strips[0].max(1) as usize).expect("it is no larger than the game's bar"))
}
