//! The `diagram` method against plain minimax and published figures.

mod counts;
mod estimates;
mod minimax;
mod published;
mod tables;
mod values;

use std::path::Path;
use std::sync::Arc;

use hindsolve_engine::diagram::Diagram;
use hindsolve_engine::{Request, Settings, Stats, StatsOptions};
use hindsolve_games::Game;
use hindsolve_games::connect::Connect;
use hindsolve_storage::{Result, Store};
use hindsolve_tablebase::Probe;
use tempfile::TempDir;

fn game(size: &str) -> Connect {
    Connect::from_spec(&format!("connect:{size}").parse().unwrap()).unwrap()
}

fn request(game: &Connect, from: &str, distance: bool, keep_every: u32) -> Request<Connect> {
    Request { distance, from: (!from.is_empty()).then(|| game.parse_position(from).unwrap()), keep_every }
}

/// A solved table in a folder of its own.
struct Table {
    game: Connect,
    store: Store,
    probe: Box<dyn Probe<Connect>>,
    folder: TempDir,
}

impl Table {
    fn solve(game: &Connect, request: &Request<Connect>) -> Self {
        Self::solve_with(game, request, &Settings::default()).unwrap()
    }

    fn solve_with(game: &Connect, request: &Request<Connect>, settings: &Settings) -> Result<Self> {
        // Syncing is most of a tiny solve, and costs nothing in memory.
        let folder = tempfile::tempdir_in("/dev/shm").or_else(|_| tempfile::tempdir()).unwrap();
        let store = hindsolve_engine::solve(&Diagram, game, request, &folder.path().join("table"), settings)?.store;
        let probe = hindsolve_tablebase::diagram::open(Arc::new(*game), store.clone())?;
        Ok(Self { game: *game, store, probe, folder })
    }

    fn path(&self) -> &Path {
        self.store.path()
    }

    fn stats(&self, options: &StatsOptions) -> Result<Stats> {
        let work = self.folder.path().join("work");
        hindsolve_engine::count(&Diagram, &self.game, &self.store, options, &work, &Settings::default())
    }
}
