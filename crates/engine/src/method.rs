//! What a solving method offers.

use std::ops::RangeInclusive;
use std::time::Duration;

use hindsolve_games::Game;
use hindsolve_storage::{Error, ErrorKind, Plan, Result, Store};

use crate::{Estimate, Request, Resources, Scheduler, Stats, StatsOptions, machine};

/// What a method is called, and what may be asked of it.
#[derive(Debug)]
pub struct About {
    /// Its name for `--method` and in plans.
    pub name: &'static str,
    /// The games that it takes, in words.
    pub games: &'static str,
    /// Whether its tables have distances.
    pub distances: Distances,
    /// Each becomes an option of `solve`, `estimate` and `pack`, and a key of a batch.
    pub options: &'static [MethodOption],
}

/// Whether a method's tables have distances.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Distances {
    /// It cannot keep them.
    Never,
    /// With `--distance`.
    OnRequest,
    /// It cannot do without them.
    Always,
}

/// A whole number that a method takes.
#[derive(Debug)]
pub struct MethodOption {
    /// As on the command line, such as `keep-to`.
    pub name: &'static str,
    /// What stands before the number in a table's default name, such as `to`.
    pub tag: &'static str,
    /// What `--help` calls the number.
    pub value_name: &'static str,
    /// Its line in `--help`.
    pub help: &'static str,
    /// The numbers that make sense.
    pub range: RangeInclusive<u32>,
    /// The number that means the same as none.
    pub usual: Option<u32>,
}

/// One way to solve a game. A method takes the types of game that it is implemented for.
pub trait Method<G: Game>: Sync {
    /// Its name and options.
    fn about(&self) -> &'static About;

    /// Whether it is to be the default, ahead of the methods listed after it. It may make a short trial, but must
    /// answer alike on every machine. A method that was named is used without being asked.
    fn claims(&self, _game: &G, _request: &Request) -> bool {
        true
    }

    /// Decides everything about the table that can be known at once, or refuses the request. Start from
    /// [`Request::plan`].
    fn plan(&self, game: &G, request: &Request) -> Result<Plan>;

    /// Refuses what [`Method::plan`] would. A method whose largest plans take long to make does it without making one.
    fn check(&self, game: &G, request: &Request) -> Result<()> {
        self.plan(game, request).map(drop)
    }

    /// Predicts the solve, spending at most about `effort` on sampling. Every solve starts with a brief one, so for
    /// a small game it must be far quicker than that. It works even where [`Method::plan`] finds the game too large.
    fn estimate(&self, game: &G, request: &Request, resources: Resources, effort: Duration) -> Result<Estimate>;

    /// The solve's seconds on one core of the machine that the estimates were fitted on, if they can be foreseen. It
    /// decides what is solved on the spot, so it must not depend on the clock, and an estimate that times a sample will
    /// not do. A method that cannot foresee them well reports them as it goes, with [`Job::spend`](crate::Job::spend).
    fn work(&self, game: &G, request: &Request) -> Result<Option<f64>> {
        let estimate = self.estimate(game, request, Resources { threads: 1, memory: 4 << 30 }, Duration::ZERO)?;
        Ok(estimate.seconds.map(|seconds| seconds / machine::slowness()))
    }

    /// The most threads that this much memory can keep at work: on a solve from `root`, or with none on a count.
    fn most_threads(&self, _game: &G, _root: Option<&G::Position>, _memory: u64) -> usize {
        usize::MAX
    }

    /// Builds every kept segment, following `scheduler.store().plan()`.
    ///
    /// On a cluster every rank runs this, and must make the same calls to the scheduler in the same order. So do the
    /// work inside tasks, and branch only on the plan, on files' contents and on what the scheduler returns.
    fn solve(&self, game: &G, scheduler: &Scheduler) -> Result<()>;

    /// Counts a table's positions. The scheduler writes into a work folder of its own, which outlives an
    /// interruption and is deleted at the end.
    fn count(&self, game: &G, table: &Store, options: &StatsOptions, scheduler: &Scheduler) -> Result<Stats>;

    /// The plan of what is left of a table under the options and the distances of `kept`; `None` if it is all left.
    fn thinned(&self, _game: &G, table: &Plan, kept: &Request) -> Result<Option<Plan>> {
        if kept.distance && kept.options.is_empty() {
            return Ok(None);
        }
        Err(Error::new(
            ErrorKind::BadRequest,
            format!("{} cannot be thinned; pack it with no options", table.describe()),
        ))
    }

    /// Builds the table that [`Method::thinned`] planned, with no solving.
    fn thin(&self, _game: &G, _table: &Store, _scheduler: &Scheduler) -> Result<()> {
        unreachable!("a method that plans a thinned table builds it")
    }
}
