//! Solving from a program.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use hindsolve_engine::{Control, Order, Resources, Settings};
use hindsolve_query::{Error, ErrorKind, Result, Table};
use hindsolve_tablebase::MethodName;

use crate::Registry;

/// What `hindsolve solve` does, as a builder. It prints nothing and leaves signals alone.
#[derive(Clone, Debug)]
#[must_use = "nothing is solved until `run`"]
pub struct Solve {
    registry: Registry,
    order: Order,
    method: Option<String>,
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
            order: Order { game: game.into(), ..Order::default() },
            method: None,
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
        self.order.distance = distance;
        self
    }

    /// Solves only what can follow this position.
    pub fn from_position(mut self, position: impl Into<String>) -> Self {
        self.order.from = Some(position.into());
        self
    }

    /// Uses `diagram`, `sieve` or `enumerate`, and not the game's fastest method.
    pub fn method(self, method: impl Into<String>) -> Self {
        Self { method: Some(method.into()), ..self }
    }

    /// For Connect, stores one ply in this many, up to 4, and looks ahead when probing.
    pub fn keep_every(mut self, plies: u32) -> Self {
        self.order.keep_every = Some(plies);
        self
    }

    /// For Connect, keeps no ply past this one, and searches there when probing.
    pub fn keep_to(mut self, ply: u32) -> Self {
        self.order.keep_to = Some(ply);
        self
    }

    /// Uses this many threads, and not all cores.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Caps the memory at this many bytes, and not at half of what is available.
    pub fn memory(self, bytes: u64) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// Stops with [`ErrorKind::TimeLimit`] after this long.
    pub fn time_limit(self, limit: Duration) -> Self {
        Self { time_limit: Some(limit), ..self }
    }

    /// Stops with [`ErrorKind::Interrupted`] soon after this flag is set.
    pub fn stop_flag(self, stop: Arc<AtomicBool>) -> Self {
        Self { stop, ..self }
    }

    /// Solves into this folder, or resumes or repairs the table there, and opens the result.
    pub fn run(&self, folder: impl AsRef<Path>) -> Result<Table> {
        let method = self.method.as_deref().map(parse_method).transpose()?;
        let problem = self.registry.pose(&Order { method, ..self.order.clone() }, false)?;
        let settings = Settings {
            resources: Resources::new(self.threads, self.memory)?,
            control: Control::new(Arc::clone(&self.stop), self.time_limit),
            ..Settings::default()
        };
        problem.solve(folder.as_ref(), &settings)?;
        self.registry.opening.open(folder)
    }
}

/// The method that a user has named.
pub fn parse_method(name: &str) -> Result<MethodName> {
    MethodName::parse(name).ok_or_else(|| {
        Error::new(ErrorKind::BadRequest, format!("no method is called {name:?}; try diagram, sieve or enumerate"))
    })
}
