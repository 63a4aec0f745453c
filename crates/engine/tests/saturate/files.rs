//! The table's bytes: the same however they were made, and readable for good.

use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use hindsolve_engine::saturate::Saturate;
use hindsolve_engine::{Control, Resources, Settings, StatsOptions};
use hindsolve_storage::{Access, ErrorKind, Store};
use tempfile::TempDir;

use crate::{Solved, built_in, open, settings, solve_into, unfinished};

const GAME: &str = "breakthrough:4x5";

fn digest(store: &Store) -> String {
    store.manifest().unwrap().digest()
}

#[test]
fn threads_and_collections_do_not_change_the_bytes() {
    // Neither memory holds all the nodes that are made. In the larger, each level has results of its own to rename.
    for (game, tight) in [(GAME, 3 << 20), ("hex:6x5", 16 << 20)] {
        let digests = [settings(1, 1 << 30), settings(3, Resources::OVERHEAD + tight)].map(|settings| {
            let folder = TempDir::new().unwrap();
            digest(&solve_into(&built_in(game), false, folder.path(), &settings).unwrap())
        });
        assert_eq!(digests[0], digests[1]);
    }
}

#[test]
fn a_count_is_the_same_in_any_memory_or_else_refused() {
    let solved = Solved::new(&built_in(GAME), false);
    let count = |bytes: u64| {
        let (work, settings) = (TempDir::new().unwrap(), settings(2, Resources::OVERHEAD + bytes));
        hindsolve_engine::count(
            &Saturate,
            &*solved.game,
            &solved.store,
            &StatsOptions::default(),
            work.path(),
            &settings,
        )
    };
    let (whole, mut refused) = (solved.stats(), 0);
    for counted in (1..=8).map(|halves| count(halves << 19)) {
        match counted {
            Ok(stats) => assert_eq!(stats.layers, whole.layers),
            Err(error) if error.kind() == ErrorKind::WillNotFit => refused += 1,
            Err(error) => panic!("{error}"),
        }
    }
    assert!((1..8).contains(&refused), "{refused}");
}

#[test]
fn a_solve_that_outgrew_its_memory_goes_on_despite_damage() {
    let (solved, folder) = (Solved::new(&built_in(GAME), false), TempDir::new().unwrap());
    let solve = |settings: &Settings| solve_into(&solved.game, false, folder.path(), settings);
    assert_eq!(solve(&settings(2, Resources::OVERHEAD + (3 << 19))).err().unwrap().kind(), ErrorKind::WillNotFit);
    let flip = |name: &str| {
        let mut bytes = fs::read(folder.path().join(name)).unwrap();
        bytes[3] ^= 4;
        fs::write(folder.path().join(name), bytes).unwrap();
    };
    assert!(folder.path().join("nodes-002-000.scratch").exists());
    flip("nodes-001-000.scratch");
    let stopped = Settings { control: Control::new(Arc::new(AtomicBool::new(true)), None), ..settings(2, 1 << 30) };
    assert_eq!(solve(&stopped).err().unwrap().kind(), ErrorKind::Interrupted);
    assert_eq!(digest(&solve(&settings(2, 1 << 30)).unwrap()), digest(&solved.store));
    flip("diagram-000-000.seg");
    assert_eq!(digest(&solve(&settings(1, 1 << 30)).unwrap()), digest(&solved.store));
}

/// One stores a single side, and the other both, with distances.
#[test]
fn the_golden_tables_are_still_read() {
    for (name, folder, distance) in
        [("hex:3x3", "hex-3x3-saturate.hs", false), ("hex:3x2", "hex-3x2-saturate-distance.hs", true)]
    {
        let (solved, path) =
            (Solved::new(&built_in(name), distance), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/golden"));
        let golden =
            open(&solved.game, &Store::open(&path.join(folder), Access::Positioned { cache_bytes: 1 << 20 }).unwrap());
        unfinished(&solved.game)
            .iter()
            .for_each(|position| assert_eq!(golden.probe(position).unwrap(), solved.verdict(position)));
    }
}
