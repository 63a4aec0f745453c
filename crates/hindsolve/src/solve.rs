//! Solving from a program.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use hindsolve_engine::{Control, Request, Resources, Settings};
use hindsolve_query::{Result, Table};
use hindsolve_tablebase::diagram::Keep;

use crate::Registry;

/// What `hindsolve solve` does, as a builder. It prints nothing and leaves signals alone.
#[derive(Clone, Debug)]
#[must_use = "nothing is solved until `run`"]
pub struct Solve {
    registry: Registry,
    request: Request,
    threads: Option<usize>,
    memory: Option<u64>,
    time_limit: Option<Duration>,
    stop: Arc<AtomicBool>,
}

impl Solve {
    /// A solve of the game with this name, such as `connect:6x5`.
    pub fn new(game: impl Into<String>) -> Self {
        Self {
            registry: Registry::builtin(),
            request: Request::new(game.into()),
            threads: None,
            memory: None,
            time_limit: None,
            stop: Arc::default(),
        }
    }

    /// Looks the game up here, and not among the built-in games.
    pub fn registry(self, registry: Registry) -> Self {
        Self { registry, ..self }
    }

    /// Keeps distances as well as values. `enumerate` always does.
    pub fn distance(mut self, distance: bool) -> Self {
        self.request.distance = distance;
        self
    }

    /// Solves only what can follow this position.
    pub fn from_position(mut self, position: impl Into<String>) -> Self {
        self.request.from = Some(position.into());
        self
    }

    /// Uses this method, such as `enumerate`, and not the game's fastest method.
    pub fn method(mut self, method: impl Into<String>) -> Self {
        self.request.method = Some(method.into());
        self
    }

    /// For Connect, stores one ply in this many, up to 4, and looks ahead when probing.
    pub fn keep_every(self, plies: u32) -> Self {
        Self { request: self.request.with_option(Keep::EVERY, plies), ..self }
    }

    /// For Connect, keeps no ply past this one, and searches there when probing.
    pub fn keep_to(self, ply: u32) -> Self {
        Self { request: self.request.with_option(Keep::TO, ply), ..self }
    }

    /// Uses this many threads, and not all cores.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Caps the memory at this many bytes, and not at half of what is available.
    pub fn memory(self, bytes: u64) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// Stops with [`TimeLimit`](crate::ErrorKind::TimeLimit) after this long.
    pub fn time_limit(self, limit: Duration) -> Self {
        Self { time_limit: Some(limit), ..self }
    }

    /// Stops with [`Interrupted`](crate::ErrorKind::Interrupted) soon after this flag is set.
    pub fn stop_flag(self, stop: Arc<AtomicBool>) -> Self {
        Self { stop, ..self }
    }

    /// Solves into this folder, or resumes or repairs the table there, and opens the result.
    pub fn run(&self, folder: impl AsRef<Path>) -> Result<Table> {
        let problem = self.registry.pose(&self.request, false)?;
        let settings = Settings {
            resources: Resources::new(self.threads, self.memory)?,
            control: Control::new(Arc::clone(&self.stop), self.time_limit),
            ..Settings::default()
        };
        problem.solve(folder.as_ref(), &settings)?;
        self.registry.open_options.open(folder)
    }
}
