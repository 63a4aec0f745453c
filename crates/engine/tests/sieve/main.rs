//! The `sieve` method, as the commands use it.

mod counts;
mod minimax;
mod published;
mod requests;
mod values;

use std::sync::Arc;

use hindsolve_engine::sieve::Sieve;
use hindsolve_engine::{Request, Settings, Stats, StatsOptions};
use hindsolve_games::chomp::Chomp;
use hindsolve_games::{Game, Value};
use hindsolve_storage::{Result, Store};
use hindsolve_tablebase::{Probe, sieve};
use tempfile::TempDir;

/// A table, and a folder to count it in.
struct Solved {
    game: Arc<Chomp>,
    store: Store,
    probe: Box<dyn Probe<Chomp>>,
    folder: TempDir,
}

impl Solved {
    fn bar(rows: u64, columns: u64) -> Self {
        Self::from(rows, columns, None)
    }

    fn from(rows: u64, columns: u64, root: Option<&str>) -> Self {
        let (game, folder) = (Chomp::new(rows, columns).unwrap(), tempfile::tempdir().unwrap());
        let request = Request {
            from: root.map(|text| game.format_position(&game.parse_position(text).unwrap())),
            ..Request::default()
        };
        let outcome =
            hindsolve_engine::solve(&Sieve, &game, &request, &folder.path().join("table"), &Settings::default());
        Self::open(game, outcome.unwrap().store, folder)
    }

    fn open(game: Chomp, store: Store, folder: TempDir) -> Self {
        let game = Arc::new(game);
        Self { probe: sieve::open(Arc::clone(&game), store.clone()).unwrap(), game, store, folder }
    }

    fn value(&self, rows: &[u32]) -> Result<Value> {
        let text: Vec<String> = rows.iter().map(u32::to_string).collect();
        Ok(self.probe.probe(&self.game.parse_position(&text.join(",")).unwrap())?.value())
    }

    fn stats(&self, options: StatsOptions) -> Stats {
        let work = self.folder.path().join("work");
        hindsolve_engine::count(&Sieve, &self.game, &self.store, &options, &work, &Settings::default()).unwrap()
    }

    fn stats_with_bars(&self) -> Stats {
        self.stats(StatsOptions { bars: true, ..StatsOptions::default() })
    }
}
