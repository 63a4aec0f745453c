//! The files: the same bytes however they were made, repair, limits and old tables.

use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use hindsolve_engine::enumerate::by_index::ByIndex;
use hindsolve_engine::{Method, Request, Resources};
use hindsolve_games::checkers::Checkers;
use hindsolve_games::chess::Chess;
use hindsolve_games::{Game, Layer, Place, Rank};
use hindsolve_storage::{Access, ErrorKind, Store};
use hindsolve_tablebase::enumerate;

use crate::maze::Maze;
use crate::{Solved, named, with_threads};

#[test]
fn threads_and_repairs_leave_the_same_bytes() {
    let solved = Solved::with(named::<Chess>("chess:KPvK"), &with_threads(1)).unwrap();
    assert_eq!(Solved::with(named::<Chess>("chess:KPvK"), &with_threads(5)).unwrap().digest(), solved.digest());

    let (path, names) = (solved.store.path(), solved.store.segment_names().unwrap());
    fs::remove_file(path.join(&names[1])).unwrap();
    let mut bytes = fs::read(path.join(&names[0])).unwrap();
    bytes[0] ^= 1;
    fs::write(path.join(&names[0]), bytes).unwrap();
    let damaged = enumerate::open(Arc::clone(&solved.game), Store::open(path, Access::Mapped).unwrap()).unwrap();
    let error = solved.positions(1).find_map(|position| damaged.probe(&position).err()).unwrap();
    assert_eq!((error.kind(), error.file()), (ErrorKind::Damaged, Some(&*path.join(&names[0]))));

    let repaired =
        hindsolve_engine::solve(&ByIndex, &*solved.game, &Request::default(), path, &with_threads(2)).unwrap();
    assert!(!repaired.was_complete);
    assert_eq!(repaired.store.manifest().unwrap().digest().to_string(), solved.digest());
}

#[test]
fn the_estimate_finds_the_number_of_positions() {
    let (game, effort) = (named::<Checkers>("checkers:5"), Duration::MAX);
    let estimate = ByIndex.estimate(&game, &Request::default(), Resources::default(), effort).unwrap();
    assert!((estimate.positions.unwrap() / 156_049_322.0 - 1.0).abs() < 0.05, "{estimate:?}");
}

#[test]
fn a_table_of_another_index_is_refused() {
    let solved = Solved::new(Maze::random(1, 2, 10));
    let error = enumerate::open(Arc::new(Maze::random(1, 2, 11)), solved.store.clone()).err().unwrap();
    assert_eq!(error.kind(), ErrorKind::Incompatible);
}

fn assert_golden<G: Game>(name: &str, folder: &str) {
    let solved = Solved::new(named::<G>(name));
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/golden").join(folder);
    for access in [Access::Mapped, Access::Positioned { cache_bytes: 1 << 20 }] {
        let golden = enumerate::open(Arc::clone(&solved.game), Store::open(&path, access).unwrap()).unwrap();
        for position in solved.positions(1) {
            assert_eq!(golden.probe(&position).unwrap(), solved.table.probe(&position).unwrap());
        }
    }
}

#[test]
fn stored_tables_still_open() {
    assert_golden::<Chess>("chess:KPvK", "chess-kpvk.hs");
    assert_golden::<Checkers>("checkers:2", "checkers-2.hs");
    assert_golden::<Checkers>("checkers:2", "checkers-2-slices.hs");
}

/// A hash of the positions at every 9,973rd rank.
fn numbering<G: Game>(name: &str) -> u64 {
    let game = named::<G>(name);
    let index = game.index().unwrap();
    let places =
        |(layer, size): (Layer, u64)| (0..size).step_by(9973).map(move |rank| Place { layer, rank: Rank(rank) });
    let name = |place| index.unrank(place).map_or("-".to_owned(), |position| game.format_position(&position));
    let names: String = index.layers().into_iter().flat_map(places).map(name).collect();
    names.bytes().fold(0, |hash: u64, byte| hash.wrapping_mul(1_000_003) ^ u64::from(byte))
}

/// The larger tables are too large to keep, and a change to their numbering would misread them.
#[test]
fn the_numbering_of_larger_endings_stays_as_it_is() {
    let hashes =
        [numbering::<Chess>("chess:KPvKP"), numbering::<Chess>("chess:KPPvK"), numbering::<Checkers>("checkers:6")];
    let expected = [11032537743593503300, 15815084229678905896, 2120958060522660702];
    assert_eq!(hashes, expected, "raise RULES_VERSION, and keep a way to read the old tables");
}
