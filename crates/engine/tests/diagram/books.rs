//! Tables that stop at some ply, and tables thinned from others.

use std::fs;

use hindsolve_engine::diagram::ByDiagram;
use hindsolve_engine::{Method, Request, Resources, Settings, StatsOptions};
use hindsolve_games::Game;
use hindsolve_games::connect::Position;
use hindsolve_storage::{Access, ErrorKind, Store};
use hindsolve_tablebase::diagram::Keep;

use crate::counts::rows_one_by_one;
use crate::values::check_table;
use crate::{Table, game, minimax, request};

fn digest(store: &Store) -> String {
    store.manifest().unwrap().digest()
}

#[test]
fn books_and_thinned_tables_answer_and_count_as_minimax_does() {
    for (case, (size, from)) in (0..).zip(minimax::CASES) {
        let (game, distance) = (game(size), case % 3 != 2);
        let root = game.parse_position(from).unwrap();
        let (every, to) = (case % 4 + 1, root.ply() as u32 + [5, 9, 0, 6, 11][case as usize % 5]);
        let book = Table::solve(&game, &request(&game, from, distance, every).with_option("keep-to", to));
        let whole = Table::solve(&game, &request(&game, from, true, 1));
        let thinned = whole.thinned(Keep { every: Some(every), to: Some(to) }, distance).unwrap();
        assert_eq!(digest(&book.thinned(Keep::default(), true).unwrap().store), digest(&thinned.store));

        let (expected, mut rows) = (minimax::solve(&game, root), rows_one_by_one(&game, root, distance, false));
        let is_book = book.store.plan().option("keep-to").is_some();
        rows.retain(|row| !is_book || row.layer <= u64::from(to - (to - root.ply() as u32) % every));
        for table in [&book, &thinned] {
            check_table(&game, &table.store, &expected);
            let stats = table.stats(&StatsOptions::default()).unwrap();
            assert_eq!((&stats.layers, stats.complete), (&rows, !is_book), "{}", table.store.plan().describe());
        }
    }
}

#[test]
fn thinning_in_two_steps_writes_what_one_step_does() {
    let game = game("5x4");
    let whole = Table::solve(&game, &request(&game, "", true, 1));
    let keep = |every, to| Keep { every, to };
    let first = whole.thinned(keep(Some(2), Some(16)), true).unwrap();
    let (twice, once) = (first.thinned(keep(None, Some(14)), false), whole.thinned(keep(Some(2), Some(14)), false));
    assert_eq!(digest(&twice.unwrap().store), digest(&once.unwrap().store));
    assert_eq!(first.thinned(keep(Some(3), None), true).err().unwrap().kind(), ErrorKind::BadRequest);
}

/// From ply 13 on, a profile has several blocks.
#[test]
fn long_lists_agree_with_the_diagrams_that_they_came_from() {
    let (game, mut random) = (game("4x7"), fastrand::Rng::with_seed(1));
    let whole = Table::solve(&game, &request(&game, "", true, 1));
    for distance in [false, true] {
        let thinned = whole.thinned(Keep { every: None, to: Some(14) }, distance).unwrap();
        for _ in 0..3000 {
            let position = minimax::late_position(&game, random.usize(14..18), &mut random);
            let [ours, theirs] = [&thinned, &whole].map(|table| table.probe.probe(&position).unwrap());
            assert_eq!(
                (ours.value(), ours.plies_to_end()),
                (theirs.value(), theirs.plies_to_end().filter(|_| distance))
            );
        }
    }
}

#[test]
fn the_golden_books_still_answer() {
    let game = game("4x4");
    let expected = minimax::solve(&game, Position::default());
    for name in ["distance-to10", "to10"] {
        let path = format!("{}/tests/golden/connect-4x4-{name}.hspack", env!("CARGO_MANIFEST_DIR"));
        check_table(&game, &Store::open(path.as_ref(), Access::Mapped).unwrap(), &expected);
    }
}

/// The first release ordered every board's cells by columns.
#[test]
fn a_released_table_with_its_cells_in_another_order_answers_and_is_thinned_alike() {
    let game = game("3x5,k=3");
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/golden/connect-3x5-k3-distance.hs");
    let mut released = Table::solve(&game, &request(&game, "", true, 1));
    let fresh = Table::solve(&game, &request(&game, "", true, 1));
    released.store = Store::open(path.as_ref(), Access::Mapped).unwrap();
    assert_ne!(released.store.plan().choice("cell-order").unwrap(), fresh.store.plan().choice("cell-order").unwrap());
    let expected = minimax::solve(&game, Position::default());
    check_table(&game, &released.store, &expected);
    for to in [6, 12] {
        let [ours, theirs] = [&fresh, &released].map(|table| table.thinned(Keep { every: None, to: Some(to) }, true));
        let theirs = theirs.unwrap();
        check_table(&game, &theirs.store, &expected);
        assert_eq!(digest(&ours.unwrap().store), digest(&theirs.store));
    }
}

#[test]
fn a_book_keeps_no_deeper_file_and_is_repaired_through_them() {
    let game = game("4x4");
    let request = Request::default().with_option("keep-to", 5);
    let book = Table::solve(&game, &request);
    let plies = |folder| {
        fs::read_dir(folder)
            .unwrap()
            .filter(|file| file.as_ref().unwrap().file_name().to_string_lossy().starts_with("ply"))
            .count()
    };
    assert_eq!(plies(book.path()), 6);
    fs::remove_file(book.path().join("ply-005-000.seg")).unwrap();
    let repaired = hindsolve_engine::solve(&ByDiagram, &game, &request, book.path(), &Settings::default()).unwrap();
    assert_eq!((digest(&repaired.store), plies(book.path())), (digest(&book.store), 6));
}

#[test]
fn a_book_cannot_end_before_its_root() {
    let game = game("4x4");
    let error = ByDiagram.plan(&game, &request(&game, "123", false, 1).with_option("keep-to", 2)).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::BadRequest);
}

#[test]
fn the_options_that_an_estimate_names_take_the_disk_that_it_says() {
    let (game, resources) = (game("7x7"), Resources::default());
    let estimate = |request| ByDiagram.estimate(&game, &request, resources, Default::default()).unwrap();
    let whole = estimate(request(&game, "", true, 1));
    let peak_of = |change| whole.leaner.iter().find(|it| it.change == change).map(|it| it.peak_disk_bytes);
    assert_eq!(peak_of("with --keep-every 2"), estimate(request(&game, "", true, 2)).peak_disk_bytes);
    let book = estimate(Request::default().with_option("keep-to", 15));
    assert_eq!(peak_of("with --keep-to 15 and without --distance"), book.peak_disk_bytes);
    assert!(
        book.table_bytes < book.peak_disk_bytes && book.peak_disk_bytes.unwrap() < whole.table_bytes.unwrap() / 5.0
    );
}
