//! What a solving method offers.

use std::time::Duration;

use hindsolve_games::Game;
use hindsolve_storage::{Error, ErrorKind, Plan, Result, Store};
use hindsolve_tablebase::MethodName;
use hindsolve_tablebase::enumerate::POINTS;

use crate::{Estimate, Scheduler, Stats, StatsOptions, machine};

/// What the user asks a table to hold. With the game, it alone decides the table's bytes.
pub struct Request<G: Game> {
    /// Keep distances.
    pub distance: bool,
    /// The root, where it is not the game's start.
    pub from: Option<G::Position>,
    /// Keep only every so many layers; 1 keeps all.
    pub keep_every: u32,
    /// Keep no layer past this one.
    pub keep_to: Option<u32>,
}

impl<G: Game> Default for Request<G> {
    fn default() -> Self {
        Self { distance: false, from: None, keep_every: 1, keep_to: None }
    }
}

impl<G: Game> Request<G> {
    /// The part of a plan that every method fills alike.
    pub fn plan(&self, game: &G, method: MethodName, encoding_version: u32) -> Plan {
        let plan = Plan {
            game: game.spec(),
            rules_version: G::RULES_VERSION,
            method: method.as_str().to_owned(),
            encoding_version,
            distance: (self.distance || method == MethodName::Enumerate) && !game.has_points(),
            from: self.from.as_ref().map(|root| game.format_position(root)),
            ..Plan::default()
        };
        if game.has_points() { plan.with_choice(POINTS, []) } else { plan }
    }

    /// The position to solve from.
    pub fn root(&self, game: &G) -> Option<G::Position> {
        self.from.clone().or_else(|| game.start())
    }
}

/// What a solve may use. It never changes the table's bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Resources {
    /// Threads that compute.
    pub threads: usize,
    /// The cap on the process's anonymous memory, in bytes.
    pub memory: u64,
}

impl Resources {
    /// What the program itself needs before any task runs.
    pub const OVERHEAD: u64 = 12 << 20;
    /// The smallest cap that is accepted.
    pub const LEAST_MEMORY: u64 = 16 << 20;
    /// The most threads that are accepted.
    pub const MOST_THREADS: usize = 1024;

    /// These limits, with all cores and half the available memory for those left out.
    pub fn new(threads: Option<usize>, memory: Option<u64>) -> Result<Self> {
        let threads = threads.unwrap_or_else(|| machine::cores().min(Self::MOST_THREADS));
        let memory = memory.unwrap_or_else(|| (machine::available_memory() / 2).max(Self::LEAST_MEMORY));
        if !(1..=Self::MOST_THREADS).contains(&threads) {
            let message = format!("--threads must be from 1 to {}, not {threads}", Self::MOST_THREADS);
            return Err(Error::new(ErrorKind::BadRequest, message));
        }
        if memory < Self::LEAST_MEMORY {
            let [given, least] = [memory, Self::LEAST_MEMORY].map(crate::units::bytes);
            let message = format!("no solve fits in --memory {given}: the least is {least}");
            return Err(Error::new(ErrorKind::WillNotFit, message));
        }
        Ok(Self { threads, memory })
    }

    /// The memory that tasks may share.
    pub fn task_memory(self) -> u64 {
        self.memory.saturating_sub(Self::OVERHEAD)
    }
}

impl Default for Resources {
    fn default() -> Self {
        Self { threads: machine::cores(), memory: (machine::available_memory() / 2).max(Self::LEAST_MEMORY) }
    }
}

/// One way to solve a game.
pub trait Method<G: Game>: Sync {
    /// Decides everything about the table that can be known at once, or refuses the request. Start from
    /// [`Request::plan`].
    fn plan(&self, game: &G, request: &Request<G>) -> Result<Plan>;

    /// Refuses what [`Method::plan`] would. A method whose largest plans take long to make does it without making one.
    fn check(&self, game: &G, request: &Request<G>) -> Result<()> {
        self.plan(game, request).map(drop)
    }

    /// Predicts the solve, spending at most about `effort` on sampling. Every solve starts with a brief one, so for
    /// a small game it must be far quicker than that. It works even where [`Method::plan`] finds the game too large.
    fn estimate(&self, game: &G, request: &Request<G>, resources: Resources, effort: Duration) -> Result<Estimate>;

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
}
