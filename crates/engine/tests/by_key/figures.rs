//! Counts, against published figures.

use std::time::Duration;

use hindsolve_engine::enumerate::by_key::ByKey;
use hindsolve_engine::{Counts, Estimate, Method, Request, StatsOptions};
use hindsolve_games::connect::Connect;
use hindsolve_games::mnk::{Mnk, TicTacToe};
use hindsolve_games::nim::Nim;
use hindsolve_games::takeaway::Takeaway;
use hindsolve_games::{Game, Value};

use crate::{Solved, cramped, game, roomy};

fn assert_counts<G: Game>(spec: &str, value: Value, reachable: u64, up_to_symmetry: Option<u64>) {
    let solved = Solved::new(&game::<G>(spec));
    assert_eq!(solved.table.probe(&solved.game.start().unwrap()).unwrap().value(), value, "{spec}");
    let stats = solved.stats(&StatsOptions::default());
    assert_eq!((stats.total().positions(), stats.complete), (reachable, true), "{spec}");
    let stored = solved.stats(&StatsOptions { up_to_symmetry: true, ..StatsOptions::default() }).total().positions();
    assert_eq!(solved.table.numbers(), Some(stored));
    assert!(up_to_symmetry.is_none_or(|expected| expected == stored), "{spec}: {stored}");
}

#[test]
fn mnk_games_have_their_known_counts_and_values() {
    assert_counts::<TicTacToe>("tictactoe", Value::Draw, 5478, Some(765));
    assert_counts::<Mnk>("mnk:4x3,k=3", Value::Win, 111_973, None);
    assert_counts::<Mnk>("mnk:4x4,k=3", Value::Win, 6_036_001, Some(756_387));
    assert_counts::<Mnk>("mnk:4x4,k=4", Value::Draw, 9_722_011, Some(1_217_977));
}

#[test]
fn nim_counts_every_order_of_its_heaps() {
    assert_counts::<Nim>("nim:5+3+4", Value::Win, 4 * 5 * 6, None);
}

/// Of tic-tac-toe's 958 finished positions, 16 are drawn.
#[test]
fn rows_give_finished_positions_and_longest_wins() {
    let stats = Solved::new(&game::<TicTacToe>("tictactoe")).stats(&StatsOptions::default());
    let finished: Counts = stats.layers.iter().filter_map(|row| row.finished).sum();
    assert_eq!(finished, Counts { wins: 0, draws: 16, losses: 942 });
    assert_eq!([0, 2, 8].map(|ply| stats.layers[ply].longest_win), [None, Some(5), Some(1)]);
}

#[test]
fn counting_stops_at_a_ply() {
    let stats = Solved::new(&game::<Connect>("connect:4x4"))
        .stats(&StatsOptions { to_ply: Some(6), ..StatsOptions::default() });
    assert_eq!((stats.layers.len(), stats.complete), (7, false));
    assert_eq!(stats.layers[6].counts, Counts { wins: 136, draws: 842, losses: 150 });
}

/// No sample is cut short by this.
const ENDLESS: Duration = Duration::from_secs(1 << 30);

fn estimate<G: Game>(spec: &str) -> Estimate {
    ByKey.estimate(&*game::<G>(spec), &Request::default(), roomy().resources, ENDLESS).unwrap()
}

#[test]
fn estimates_find_the_number_of_positions() {
    for (estimate, stored) in [
        (estimate::<TicTacToe>("tictactoe"), 765.0),
        (estimate::<Mnk>("mnk:4x4,k=4"), 1_217_977.0),
        (estimate::<Connect>("connect:5x4"), 1_974_174.0),
        (estimate::<Nim>("nim:100+100+100"), 103.0 * 102.0 * 101.0 / 6.0),
        (estimate::<Takeaway>("takeaway:1000000000000000000,take=2+4"), 5e17),
    ] {
        assert!((0.6..1.5).contains(&(estimate.positions.unwrap() / stored)), "{stored}: {estimate:?}");
    }
}

#[test]
fn the_size_of_a_table_is_estimated_within_a_factor_of_two() {
    let solved = Solved::new(&game::<Mnk>("mnk:4x3,k=3"));
    let files = std::fs::read_dir(solved.store.path()).unwrap();
    let bytes: u64 = files.map(|file| file.unwrap().metadata().unwrap().len()).sum();
    let ratio = estimate::<Mnk>("mnk:4x3,k=3").table_bytes.unwrap() / bytes as f64;
    assert!((0.5..=2.0).contains(&ratio), "{ratio}");
}

/// With the least memory the beams stay narrow, and seldom meet.
#[test]
fn a_narrow_sample_errs_low_but_sees_that_a_game_is_huge() {
    let positions = |spec| {
        let (game, effort) = (game::<Mnk>(spec), ENDLESS);
        ByKey.estimate(&*game, &Request::default(), cramped(1).resources, effort).unwrap().positions.unwrap()
    };
    let (known, huge) = (positions("mnk:5x4,k=4"), positions("mnk:8x5,k=5"));
    assert!((1e7..2.5e8).contains(&known) && huge > 1e13, "{known} {huge}");
}

#[test]
fn the_briefest_estimate_still_follows_a_game_to_its_end() {
    let estimate = ByKey.estimate(&*game::<Mnk>("mnk:3x3"), &Request::default(), roomy().resources, Duration::ZERO);
    assert!(estimate.unwrap().positions.is_some());
}

#[test]
fn the_work_of_a_solve_is_foreseen_alike_every_time_and_a_solve_keeps_to_its_allowance() {
    let work = |spec| ByKey.work(&*game::<Mnk>(spec), &Request::default()).unwrap().unwrap();
    assert_eq!(work("mnk:4x4,k=4"), work("mnk:4x4,k=4"));
    assert!(work("mnk:4x4,k=4") < 5.0 && work("mnk:5x5,k=4") > 100.0 && work("mnk:8x8,k=5") > 100.0);
    let (folder, settings) = (tempfile::tempdir().unwrap(), roomy());
    settings.control.allow(0.001);
    let solved = crate::solve_into(&*game::<Mnk>("mnk:4x4,k=4"), &Request::default(), folder.path(), &settings);
    assert_eq!(solved.err().unwrap().kind(), hindsolve_storage::ErrorKind::TimeLimit);
}
