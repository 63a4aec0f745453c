//! The `enumerate` method for games with an index.

mod bulk;
mod endings;
mod fifty;
mod graphs;
mod maze;
mod naive;
mod slices;
mod tables;
mod turns;
#[path = "../support/turns_maze.rs"]
mod turns_maze;

use std::path::Path;
use std::sync::Arc;

use hindsolve_engine::enumerate::by_index::ByIndex;
use hindsolve_engine::{Method, Request, Resources, Settings, Stats, StatsOptions};
use hindsolve_games::{Game, Verdict};
use hindsolve_storage::{Folder, Locking, Plan, Result, Store};
use hindsolve_tablebase::enumerate::by_index::Layout;
use hindsolve_tablebase::{Probe, enumerate};
use tempfile::TempDir;

fn named<G: Game>(name: &str) -> G {
    G::from_spec(&name.parse().unwrap()).unwrap()
}

fn with_threads(threads: usize) -> Settings {
    Settings { resources: Resources { threads, ..Resources::default() }, ..Settings::default() }
}

/// Begins a table whose slices have so many ranks. A solve keeps to the plan that it finds.
fn begin_in_slices<G: Game>(game: &G, slice: u64, path: &Path) {
    let mut usual = ByIndex.plan(game, &Request::default()).unwrap();
    usual.choices.retain(|choice| choice.0 == "points");
    let plan: Plan = Layout::with_slices(game.index().unwrap().layers(), slice).record(usual);
    Folder::claim(path, &plan, Locking::NoLock).unwrap();
}

/// A table in a temporary folder.
struct Solved<G: Game> {
    game: Arc<G>,
    store: Store,
    table: Box<dyn Probe<G>>,
    folder: TempDir,
}

impl<G: Game> Solved<G> {
    fn new(game: G) -> Self {
        Self::with(game, &with_threads(2)).unwrap()
    }

    fn with(game: G, settings: &Settings) -> Result<Self> {
        Self::inside(TempDir::new().unwrap(), game, settings)
    }

    fn in_slices(game: G, slice: u64, settings: &Settings) -> Result<Self> {
        let folder = TempDir::new().unwrap();
        begin_in_slices(&game, slice, &folder.path().join("t"));
        Self::inside(folder, game, settings)
    }

    /// Solves, or goes on with, the table `t` of this folder.
    fn inside(folder: TempDir, game: G, settings: &Settings) -> Result<Self> {
        let game = Arc::new(game);
        let store =
            hindsolve_engine::solve(&ByIndex, &*game, &Request::default(), &folder.path().join("t"), settings)?.store;
        Ok(Self { table: enumerate::open(Arc::clone(&game), store.clone())?, game, store, folder })
    }

    fn verdict(&self, position: &str) -> Verdict {
        self.table.probe(&self.game.parse_position(position).unwrap()).unwrap()
    }

    /// The stored positions at every `step`th number.
    fn positions(&self, step: usize) -> impl Iterator<Item = G::Position> {
        (0..self.table.numbers().unwrap()).step_by(step).filter_map(|number| self.table.numbered(number).unwrap())
    }

    fn stats(&self, up_to_symmetry: bool) -> Stats {
        self.count(&StatsOptions { up_to_symmetry, ..StatsOptions::default() })
    }

    fn count(&self, options: &StatsOptions) -> Stats {
        let work = self.folder.path().join("count");
        hindsolve_engine::count(&ByIndex, &*self.game, &self.store, options, &work, &with_threads(2)).unwrap()
    }

    fn digest(&self) -> String {
        self.store.manifest().unwrap().digest().to_string()
    }
}
