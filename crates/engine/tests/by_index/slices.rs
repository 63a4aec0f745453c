//! Layers in slices: the same values, and the same bytes however the solve went.

use std::fs;
use std::sync::Arc;
use std::time::Duration;

use hindsolve_engine::enumerate::by_index::ByIndex;
use hindsolve_engine::{Control, Method, Request, Resources, Settings};
use hindsolve_games::checkers::Checkers;
use hindsolve_games::chess::Chess;
use hindsolve_games::{Game, GameError, Index, Key, Layer, Place, Rank, Spec, Value, Verdict};
use hindsolve_storage::ErrorKind;
use hindsolve_tablebase::enumerate::by_index::Layout;

use crate::maze::Maze;
use crate::naive::assert_matches_fixed_point;
use crate::{Solved, begin_in_slices, named, with_threads};

fn cramped() -> Settings {
    Settings { resources: Resources::new(Some(3), Some(Resources::LEAST_MEMORY)).unwrap(), ..Settings::default() }
}

#[test]
fn random_graphs_in_slices_agree_with_a_fixed_point() {
    for seed in 0..8 {
        let maze = Maze::random(seed, 1 + seed as usize % 3, 260 + 70 * seed as usize);
        let solved = Solved::in_slices(maze, 256, &with_threads(1 + seed as usize % 3)).unwrap();
        assert!(solved.table.segments_total() > Some(solved.game.ranked.len() as u64));
        assert_matches_fixed_point(&solved);
    }
}

#[test]
fn slices_change_no_value_or_count_and_memory_changes_no_byte() {
    let game = || named::<Checkers>("checkers:3");
    let (whole, sliced) = (Solved::new(game()), Solved::in_slices(game(), 1 << 15, &with_threads(1)).unwrap());
    assert!(sliced.table.segments_total() > whole.table.segments_total());
    assert!(whole.positions(1).all(|at| whole.table.probe(&at).unwrap() == sliced.table.probe(&at).unwrap()));
    assert_eq!(whole.stats(true), sliced.stats(true));
    assert_eq!(Solved::in_slices(game(), 1 << 15, &cramped()).unwrap().digest(), sliced.digest());
}

#[test]
fn a_layer_is_solved_in_the_least_memory() {
    let solved = Solved::with(named::<Chess>("chess:KQvKR"), &cramped()).unwrap();
    assert_eq!(solved.verdict("8/8/8/8/2r5/8/2k5/K6Q w"), Verdict::new(Value::Win, Some(69)));
}

#[test]
fn a_solve_stopped_after_each_file_loses_none_and_a_lost_slice_is_rebuilt() {
    let maze = Maze::random(3, 1, 1500);
    let (plain, folder) =
        (Solved::in_slices(maze.clone(), 512, &with_threads(2)).unwrap(), tempfile::tempdir().unwrap());
    let path = folder.path().join("t");
    begin_in_slices(&maze, 512, &path);
    let files = || fs::read_dir(&path).unwrap().count();
    let (mut runs, mut before) = (0, files());
    loop {
        let settings = Settings { control: Control::new(Arc::default(), Some(Duration::ZERO)), ..with_threads(1) };
        let Err(error) = hindsolve_engine::solve(&ByIndex, &maze, &Request::default(), &path, &settings) else { break };
        assert!(error.kind() == ErrorKind::TimeLimit && files() > before, "{error}");
        (runs, before) = (runs + 1, files());
    }
    assert!(runs > 5, "{runs}");
    let manifest = fs::read(path.join("manifest")).unwrap();
    assert_eq!(manifest, fs::read(plain.store.path().join("manifest")).unwrap());

    fs::remove_file(path.join("values-000-001.seg")).unwrap();
    assert_eq!(Solved::inside(folder, maze, &with_threads(2)).unwrap().digest(), plain.digest());
}

/// The files of passes are not synced, so a power cut may leave any of them empty, or with zeros for its bytes.
#[test]
fn torn_files_of_passes_are_made_again() {
    let (maze, folder) = (Maze::random(3, 1, 1500), tempfile::tempdir().unwrap());
    let path = folder.path().join("t");
    begin_in_slices(&maze, 512, &path);
    let passes = || -> Vec<_> {
        let files = fs::read_dir(&path).unwrap().map(|file| file.unwrap().path());
        files.filter(|file| file.extension().is_some_and(|ending| ending == "scratch")).collect()
    };
    while passes().len() < 5 {
        let settings = Settings { control: Control::new(Arc::default(), Some(Duration::ZERO)), ..with_threads(1) };
        assert!(hindsolve_engine::solve(&ByIndex, &maze, &Request::default(), &path, &settings).is_err());
    }
    for (file, kept) in passes().iter().step_by(2).zip([0, 1].into_iter().cycle()) {
        fs::write(file, vec![0; kept * fs::read(file).unwrap().len()]).unwrap();
    }
    let plain = Solved::in_slices(maze.clone(), 512, &with_threads(2)).unwrap();
    assert_eq!(Solved::inside(folder, maze, &with_threads(2)).unwrap().digest(), plain.digest());
}

/// Counters on a ring, which step on by one or two cells. Whoever stands on cell 0 has lost, and the cells' ranks lie
/// far apart.
struct Ring {
    gap: u64,
}

impl Ring {
    const CELLS: u64 = 10;
}

impl Game for Ring {
    type Position = u64;
    type Move = u64;

    const NAME: &'static str = "ring";

    fn from_spec(_: &Spec) -> Result<Self, GameError> {
        Err(GameError::new("a ring is built, not named"))
    }

    fn start(&self) -> Option<u64> {
        None
    }

    fn outcome(&self, &cell: &u64) -> Option<Value> {
        (cell == 0).then_some(Value::Loss)
    }

    fn moves(&self, _: &u64, moves: &mut Vec<u64>) {
        moves.extend([1, 2]);
    }

    fn play(&self, cell: &u64, steps: u64) -> u64 {
        (cell + steps) % Self::CELLS
    }

    fn layer(&self, _: &u64) -> Layer {
        Layer(0)
    }

    fn key_bits(&self) -> u32 {
        4
    }

    fn key(&self, &cell: &u64) -> Key {
        Key(cell.into())
    }

    fn position(&self, key: Key) -> u64 {
        key.0 as u64
    }

    fn parse_position(&self, text: &str) -> Result<u64, GameError> {
        text.parse().map_err(|_| GameError::new("no such cell"))
    }

    fn format_position(&self, cell: &u64) -> String {
        cell.to_string()
    }

    fn format_move(&self, _: &u64, steps: u64) -> String {
        steps.to_string()
    }

    fn index(&self) -> Option<&dyn Index<u64>> {
        Some(self)
    }
}

impl Index<u64> for Ring {
    fn layers(&self) -> Vec<(Layer, u64)> {
        vec![(Layer(0), (Self::CELLS - 1) * self.gap + 1)]
    }

    fn rank(&self, cell: &u64) -> Option<Place> {
        Some(Place { layer: Layer(0), rank: Rank(cell * self.gap) })
    }

    fn unrank(&self, Place { rank: Rank(rank), .. }: Place) -> Option<u64> {
        rank.is_multiple_of(self.gap).then(|| rank / self.gap)
    }

    fn unmoves(&self, cell: &u64, parents: &mut Vec<u64>) {
        parents
            .extend([1, 2].map(|steps| (cell + Self::CELLS - steps) % Self::CELLS).iter().filter(|&&from| from != 0));
    }
}

#[test]
fn a_layer_may_have_over_four_billion_ranks() {
    let plan = |gap| ByIndex.plan(&Ring { gap }, &Request::default());
    let layout = Layout::read(&plan(1 << 40).unwrap(), Ring { gap: 1 << 40 }.layers()).unwrap();
    assert!(layout.spans().len() <= 1 << 15);
    assert_eq!(layout.spans().iter().map(|span| span.ranks()).sum::<u64>(), 9 << 40 | 1);
    assert_eq!(plan(1 << 60).unwrap_err().kind(), ErrorKind::WillNotFit);

    // `HINDSOLVE_RING_GAP=536870912` puts the last cells past 2^32, and takes minutes.
    let gap = std::env::var("HINDSOLVE_RING_GAP").map_or(1 << 19, |gap| gap.parse().unwrap());
    let (far, near) = (Solved::with(Ring { gap }, &cramped()).unwrap(), Solved::new(Ring { gap: 1 }));
    assert!(far.table.segments_total() > Some(1));
    assert_matches_fixed_point(&near);
    (0..Ring::CELLS).for_each(|cell| assert_eq!(far.table.probe(&cell).unwrap(), near.table.probe(&cell).unwrap()));
}
