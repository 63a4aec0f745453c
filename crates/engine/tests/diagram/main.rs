//! The `diagram` method against plain minimax and published figures.

mod books;
mod counts;
mod estimates;
mod minimax;
mod published;
mod search;
mod tables;
mod values;

use std::path::Path;
use std::sync::Arc;

use hindsolve_engine::diagram::ByDiagram;
use hindsolve_engine::{Request, Settings, Stats, StatsOptions};
use hindsolve_games::Game;
use hindsolve_games::connect::Connect;
use hindsolve_storage::{Result, Store};
use hindsolve_tablebase::Probe;
use hindsolve_tablebase::diagram::Keep;
use tempfile::TempDir;

fn game(size: &str) -> Connect {
    Connect::from_spec(&format!("connect:{size}").parse().unwrap()).unwrap()
}

fn request(game: &Connect, from: &str, distance: bool, keep_every: u32) -> Request {
    let from = (!from.is_empty()).then(|| game.parse_position(from).unwrap());
    let from = from.map(|root| game.format_position(&root));
    Request { distance, from, ..Request::default() }.with_option("keep-every", keep_every)
}

/// A solved table in a folder of its own.
struct Table {
    game: Connect,
    store: Store,
    probe: Box<dyn Probe<Connect>>,
    folder: TempDir,
}

impl Table {
    fn solve(game: &Connect, request: &Request) -> Self {
        Self::solve_with(game, request, &Settings::default()).unwrap()
    }

    fn solve_with(game: &Connect, request: &Request, settings: &Settings) -> Result<Self> {
        // Syncing is most of a tiny solve, and costs nothing in memory.
        let folder = tempfile::tempdir_in("/dev/shm").or_else(|_| tempfile::tempdir()).unwrap();
        let store = hindsolve_engine::solve(&ByDiagram, game, request, &folder.path().join("table"), settings)?.store;
        let probe = hindsolve_tablebase::diagram::open(Arc::new(*game), store.clone())?;
        Ok(Self { game: *game, store, probe, folder })
    }

    fn thinned(&self, keep: Keep, distance: bool) -> Result<Self> {
        let folder = tempfile::tempdir_in(self.folder.path().parent().unwrap()).unwrap();
        let kept = Request { distance, ..Request::default() };
        let kept = kept.with_option(Keep::EVERY, keep.every).with_option(Keep::TO, keep.to);
        let file = folder.path().join("table");
        hindsolve_engine::pack(&ByDiagram, &self.game, &self.store, &file, &kept, &Settings::default())?;
        let store = Store::open(&file, hindsolve_storage::Access::Mapped)?;
        let probe = hindsolve_tablebase::diagram::open(Arc::new(self.game), store.clone())?;
        Ok(Self { game: self.game, store, probe, folder })
    }

    fn path(&self) -> &Path {
        self.store.path()
    }

    fn stats(&self, options: &StatsOptions) -> Result<Stats> {
        let work = self.folder.path().join("work");
        hindsolve_engine::count(&ByDiagram, &self.game, &self.store, options, &work, &Settings::default())
    }
}
