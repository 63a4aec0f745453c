//! `enumerate` by key, against other methods, a naive solver and published counts.

mod agreement;
mod broken;
mod figures;
mod files;
mod graph;
mod margins;
mod turns;
#[path = "../support/turns_maze.rs"]
mod turns_maze;

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use hindsolve_engine::enumerate::by_key::ByKey;
use hindsolve_engine::{Request, Resources, Settings, Stats, StatsOptions};
use hindsolve_games::Game;
use hindsolve_storage::{Result, Store};
use hindsolve_tablebase::Probe;
use tempfile::TempDir;

fn game<G: Game>(spec: &str) -> Arc<G> {
    Arc::new(G::from_spec(&spec.parse().unwrap()).unwrap())
}

fn settings(threads: usize, memory: u64) -> Settings {
    Settings { resources: Resources { threads, memory }, force: true, ..Settings::default() }
}

fn roomy() -> Settings {
    settings(2, 1 << 30)
}

/// Far less than any user may ask for, so that even small games spill.
fn cramped(threads: usize) -> Settings {
    settings(threads, Resources::OVERHEAD + (1 << 18))
}

fn solve_into<G: Game>(game: &G, request: &Request, folder: &Path, settings: &Settings) -> Result<Store> {
    hindsolve_engine::solve(&ByKey, game, request, folder, settings).map(|outcome| outcome.store)
}

struct Solved<G: Game> {
    game: Arc<G>,
    store: Store,
    table: Box<dyn Probe<G>>,
    folder: TempDir,
}

impl<G: Game> Solved<G> {
    fn new(game: &Arc<G>) -> Self {
        Self::with(game, &Request::default(), &roomy())
    }

    fn with(game: &Arc<G>, request: &Request, settings: &Settings) -> Self {
        let folder = TempDir::new().unwrap();
        let store = solve_into(&**game, request, &folder.path().join("table"), settings).unwrap();
        let table = hindsolve_tablebase::enumerate::by_key::open(game.clone(), store.clone()).unwrap();
        Self { game: game.clone(), store, table, folder }
    }

    fn stats(&self, options: &StatsOptions) -> Stats {
        let work = self.folder.path().join("work");
        hindsolve_engine::count(&ByKey, &*self.game, &self.store, options, &work, &roomy()).unwrap()
    }

    fn digest(&self) -> String {
        self.store.manifest().unwrap().digest()
    }
}

fn children<G: Game>(game: &G, position: &G::Position) -> Vec<G::Position> {
    let mut moves = Vec::new();
    if game.outcome(position).is_none() {
        game.moves(position, &mut moves);
    }
    moves.into_iter().map(|chosen| game.play(position, chosen)).collect()
}

/// Every unfinished position that play reaches, symmetric ones apart.
fn unfinished<G: Game>(game: &G) -> Vec<G::Position> {
    let (mut stack, mut seen, mut found) = (Vec::from_iter(game.start()), HashSet::new(), Vec::new());
    while let Some(position) = stack.pop() {
        if seen.insert(game.key(&position)) && game.outcome(&position).is_none() {
            stack.extend(children(game, &position));
            found.push(position);
        }
    }
    found
}
