//! `saturate`, against `enumerate` and published values.

mod figures;
mod files;
#[path = "../../../games/tests/files/random.rs"]
mod random;

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use hindsolve_engine::enumerate::by_key::ByKey;
use hindsolve_engine::saturate::Saturate;
use hindsolve_engine::{Method, Poser, Request, Resources, Settings, StatsOptions};
use hindsolve_games::file::{FileGame, Position, Side, grid};
use hindsolve_games::{Game, Verdict};
use hindsolve_storage::{Result, Store};
use hindsolve_tablebase::Probe;
use tempfile::TempDir;

fn built_in(name: &str) -> Arc<FileGame> {
    Arc::new(FileGame::from_spec(&name.parse().unwrap()).unwrap())
}

fn settings(threads: usize, memory: u64) -> Settings {
    Settings { resources: Resources { threads, memory }, force: true, ..Settings::default() }
}

fn solve_into(game: &FileGame, distance: bool, folder: &Path, settings: &Settings) -> Result<Store> {
    let request = Request { distance, ..Request::default() };
    hindsolve_engine::solve(&Saturate, game, &request, folder, settings).map(|outcome| outcome.store)
}

fn open(game: &Arc<FileGame>, store: &Store) -> Box<dyn Probe<FileGame>> {
    let method = hindsolve_tablebase::readings().find(|method| method.name() == store.plan().method);
    method.unwrap().open(game.clone(), store.clone()).unwrap()
}

struct Solved {
    game: Arc<FileGame>,
    store: Store,
    table: Box<dyn Probe<FileGame>>,
    folder: TempDir,
}

impl Solved {
    fn new(game: &Arc<FileGame>, distance: bool) -> Self {
        let folder = TempDir::new().unwrap();
        let store = solve_into(game, distance, &folder.path().join("table"), &settings(2, 1 << 30)).unwrap();
        Self { game: game.clone(), table: open(game, &store), store, folder }
    }

    fn verdict(&self, position: &Position) -> Verdict {
        self.game.outcome(position).map_or_else(|| self.table.probe(position).unwrap(), Verdict::finished)
    }

    fn stats(&self) -> hindsolve_engine::Stats {
        let (work, settings) = (self.folder.path().join("work"), settings(2, 1 << 30));
        hindsolve_engine::count(&Saturate, &*self.game, &self.store, &StatsOptions::default(), &work, &settings)
            .unwrap()
    }
}

fn children(game: &FileGame, position: &Position) -> Vec<Position> {
    let mut moves = Vec::new();
    if game.outcome(position).is_none() {
        game.moves(position, &mut moves);
    }
    moves.into_iter().map(|chosen| game.play(position, chosen)).collect()
}

fn unfinished(game: &FileGame) -> Vec<Position> {
    let (mut waiting, mut seen) = (Vec::from_iter(game.start()), HashSet::new());
    while let Some(position) = waiting.pop() {
        if game.outcome(&position).is_none() && seen.insert(position) {
            waiting.extend(children(game, &position));
        }
    }
    seen.into_iter().collect()
}

#[test]
fn random_files_agree_with_enumerate_and_every_board_with_its_moves() {
    let (mut solved, mut exchanged) = (0, 0);
    for seed in 0..700 {
        let text = random::File::random(seed, true).text();
        let game = Arc::new(FileGame::new(&text).unwrap());
        let layout = game.layout();
        if Saturate.check(&game, &Request::default()).is_err()
            || layout.contents.pow(layout.free.count_ones()) > 300_000
        {
            continue;
        }
        let reached = unfinished(&game);
        if reached.len() < 5 && seed % 10 != 0 {
            continue;
        }
        let (exact, plain) = (Solved::new(&game, true), Solved::new(&game, false));
        let (folder, request) = (exact.folder.path().join("enumerated"), Request::default());
        let enumerated = open(
            &game,
            &hindsolve_engine::solve(&ByKey, &*game, &request, &folder, &settings(1, 1 << 28)).unwrap().store,
        );
        for position in &reached {
            assert_eq!(
                exact.verdict(position),
                enumerated.probe(position).unwrap(),
                "{}\n{text}",
                game.format_position(position)
            );
        }
        let mut random = fastrand::Rng::with_seed(seed);
        let typed = (0..300).map(|number| {
            let contents = grid::members(layout.free).map(|cell| (cell, random.u8(..layout.contents as u8)));
            game.arranged(contents.collect::<Vec<_>>(), Side::BOTH[number % 2])
        });
        for position in typed.chain(reached.iter().copied()) {
            let best = children(&game, &position).iter().map(|child| exact.verdict(child).before_move()).max();
            let (verdict, place) =
                (exact.verdict(&position), || format!("{}\n{text}", game.format_position(&position)));
            assert!(best.is_none_or(|best| best == verdict), "{verdict}, and {best:?} by its moves: {}", place());
            assert_eq!(plain.verdict(&position).value(), verdict.value(), "{}", place());
        }
        solved += usize::from(reached.len() > 10);
        exchanged += usize::from(game.exchange().is_some());
    }
    assert!(solved > 30 && exchanged > 20, "only {solved} files were worth solving, and {exchanged} had an exchange");
}

#[test]
fn counts_are_those_of_every_board_in_turn() {
    let lopsided =
        "{start: '.%../....', moves: [{do: . -> X, side: first}, {do: .. -> oo, side: second}], ends: {draw: XX}}";
    for game in [built_in("breakthrough:2x4"), built_in("domineering:3x3"), Arc::new(FileGame::new(lopsided).unwrap())]
    {
        let (solved, layout, mut expected) = (Solved::new(&game, true), game.layout(), [0; 3]);
        for number in 0..2 * layout.contents.pow(layout.free.count_ones()) {
            let digits = (0..).map(|digit| (number / 2 / layout.contents.pow(digit) % layout.contents) as u8);
            expected[solved
                .verdict(&game.arranged(grid::members(layout.free).zip(digits), Side::BOTH[number % 2]))
                .value() as usize] += 1;
        }
        let total = solved.stats().total();
        assert_eq!([total.losses, total.draws, total.wins], expected, "{}", game.spec());
    }
}

#[test]
fn the_default_is_the_cheaper_method() {
    for (name, method) in [
        ("hex:4x4", "enumerate"),
        ("breakthrough:4x4", "enumerate"),
        ("domineering:6x6", "enumerate"),
        ("clobber:6x6", "enumerate"),
        ("y:7", "saturate"),
        ("breakthrough:6x5", "saturate"),
    ] {
        assert_eq!(Request::new(name).pose(&Poser::builtin()).unwrap().method(), method, "{name}");
    }
}

#[test]
fn a_refusal_names_the_rule() {
    let cause = |game: &FileGame| Saturate.check(game, &Request::default()).unwrap_err().to_string();
    assert!(cause(&built_in("othello:4x4")).contains("`points`"));
    assert!(cause(&built_in("clobber:3x3")).contains("move on line 9 can change a cell and change it back"));
    let forced = FileGame::new("start: ...\nmoves:\n  - do: . -> X\n  - {do: x -> X, forced: true}").unwrap();
    assert!(cause(&forced).contains("line 4 has `forced`"));
}
