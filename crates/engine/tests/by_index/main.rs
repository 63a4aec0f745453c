//! The `enumerate` method for games with an index.

mod endings;
mod graphs;
mod maze;
mod naive;
mod tables;

use std::sync::Arc;

use hindsolve_engine::enumerate::by_index::ByIndex;
use hindsolve_engine::{Request, Resources, Settings, Stats, StatsOptions};
use hindsolve_games::{Game, Verdict};
use hindsolve_storage::{Result, Store};
use hindsolve_tablebase::{Probe, open_enumerated};
use tempfile::TempDir;

fn named<G: Game>(name: &str) -> G {
    G::from_spec(&name.parse().unwrap()).unwrap()
}

fn with_threads(threads: usize) -> Settings {
    Settings { resources: Resources { threads, ..Resources::default() }, ..Settings::default() }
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
        let (game, folder) = (Arc::new(game), TempDir::new().unwrap());
        let store =
            hindsolve_engine::solve(&ByIndex, &*game, &Request::default(), &folder.path().join("t"), settings)?.store;
        Ok(Self { table: open_enumerated(Arc::clone(&game), store.clone())?, game, store, folder })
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
