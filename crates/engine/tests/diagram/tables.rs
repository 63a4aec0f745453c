//! The bytes on disk, and the memory that making them takes.

use std::fs;

use hindsolve_engine::diagram::ByDiagram;
use hindsolve_engine::{Method, Resources, Settings};
use hindsolve_storage::{ErrorKind, Store};
use hindsolve_tablebase::diagram::{Keep, Layout};

use crate::{Table, game, request};

fn digest(store: &Store) -> String {
    store.manifest().unwrap().digest().to_string()
}

fn limited(threads: usize, memory: u64) -> Settings {
    Settings { resources: Resources { threads, memory }, force: true, ..Settings::default() }
}

#[test]
fn threads_and_memory_change_no_byte() {
    let game = game("5x4");
    let request = request(&game, "", true, 1);
    // The second leaves a thread too little for the larger diagrams, which then run alone.
    let settings = [limited(1, 1 << 30), limited(16, Resources::OVERHEAD + (3 << 20))];
    let [roomy, cramped] = settings.map(|settings| Table::solve_with(&game, &request, &settings).unwrap());
    assert_eq!(digest(&roomy.store), digest(&cramped.store));
}

#[test]
fn a_diagram_that_outgrows_the_memory_is_an_error_that_says_so() {
    let game = game("8x8");
    let settings = limited(2, Resources::LEAST_MEMORY);
    let error = Table::solve_with(&game, &request(&game, "", false, 1), &settings).err().unwrap();
    assert_eq!(error.kind(), ErrorKind::WillNotFit);
    assert!(error.to_string().contains("--memory"), "{error}");
}

#[test]
fn a_lost_ply_is_rebuilt_through_the_plies_that_were_not_kept() {
    let game = game("4x4");
    let request = request(&game, "", false, 3);
    let table = Table::solve(&game, &request);
    fs::remove_file(table.path().join("ply-009-000.seg")).unwrap();
    let repaired = hindsolve_engine::solve(&ByDiagram, &game, &request, table.path(), &Settings::default()).unwrap();
    assert!(!repaired.was_complete);
    assert_eq!(digest(&repaired.store), digest(&table.store));
    assert_eq!(repaired.store.segment_names().unwrap().len() as u64, table.probe.segments_total().unwrap());
}

#[test]
fn keeping_too_few_plies_is_refused() {
    let game = game("4x4");
    for keep_every in [0, 5] {
        assert_eq!(
            ByDiagram.plan(&game, &request(&game, "", false, keep_every)).unwrap_err().kind(),
            ErrorKind::BadRequest
        );
    }
}

#[test]
fn the_large_plies_of_the_full_board_have_a_segment_for_each_of_256_ranks() {
    let layout = Layout::choose(&game("7x6"), Default::default(), false, Keep::default()).unwrap();
    let segments: Vec<u64> = layout.plies().map(|ply| layout.segments(ply)).collect();
    assert!(segments[21..=32].iter().all(|&count| count >= 256), "{segments:?}");
    assert!(segments[..=10].iter().chain(&segments[39..]).all(|&count| count == 1), "{segments:?}");
}
