//! What a solving method offers.

use std::ops::RangeInclusive;
use std::time::Duration;

use hindsolve_games::Game;
use hindsolve_storage::{Error, ErrorKind, Plan, Result, Store};

use crate::{Estimate, Request, Scheduler, Stats, StatsOptions, machine};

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
