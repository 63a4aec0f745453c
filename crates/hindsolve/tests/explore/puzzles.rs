//! `sample --distance` and `--only-move`, against plain minimax.

use std::collections::BTreeSet;
use std::fs;

use hindsolve::games::{connect::Connect, file::FileGame, kalah::Kalah, mnk::TicTacToe};
use hindsolve::{Game, Verdict};
use serde_json::Value;

use crate::minimax::Minimax;
use crate::support::Desk;

fn names(list: &Value) -> BTreeSet<String> {
    list.as_array().unwrap().iter().map(|name| name.as_str().unwrap().to_owned()).collect()
}

/// Checks every row, and gives them.
fn check<G: Game>(desk: &Desk, minimax: &mut Minimax<G>, table: &str, distance: Option<u32>, only: bool) -> Vec<Value> {
    let distance_option = distance.map(|plies| format!("--distance {plies}")).unwrap_or_default();
    let request = format!("sample {table} -n 40 --seed 3 {distance_option} {}", if only { "--only-move" } else { "" });
    let run = desk.run(&format!("{request} --format json"));
    assert_eq!((run.status, run.objects().len()), (Some(0), 40), "{request}: {run:?}");
    for row in run.objects() {
        let position = minimax.game.parse_position(row["position"].as_str().unwrap()).unwrap();
        let (verdict, moves) = (minimax.verdict(&position), minimax.moves(&position));
        let those =
            |fits: &dyn Fn(Verdict) -> bool| moves.iter().filter(|it| fits(it.1)).map(|it| it.0.clone()).collect();
        let good: BTreeSet<String> = those(&|worth| worth.value() == verdict.value());
        assert_eq!(row["value"], verdict.value().as_str(), "{row}");
        assert_eq!(names(&row["best_moves"]), those(&|worth| worth == verdict), "{row}");
        assert_eq!(names(&row["good_moves"]), good, "{row}");
        assert!(distance.is_none() || verdict.plies_to_end() == distance, "{row}");
        assert!(!only || good.len() == 1 && moves.len() > 1, "{row}");
        if let Some(played) = row["played"].as_str().filter(|played| !played.is_empty()) {
            assert!(minimax.game.parse_position(&played.replace(' ', "")).unwrap() == position, "{row}");
            assert_eq!(row["ply"], played.split(' ').count());
        }
    }
    run.objects()
}

#[test]
fn puzzles_of_connect_are_what_they_claim_from_a_table_and_from_a_book() {
    let (desk, mut minimax) = (Desk::new(), Minimax::<Connect>::new("connect:4x4,k=3"));
    desk.ok("solve connect:4x4,k=3 --distance -o whole");
    desk.ok("pack whole --keep-to 1 -o book");
    for table in ["whole", "book"] {
        for (distance, only_move) in [(Some(1), true), (Some(4), false), (Some(5), true), (None, true)] {
            check(&desk, &mut minimax, table, distance, only_move);
        }
    }
    let rows = check(&desk, &mut minimax, "whole", Some(3), false);
    assert!(rows.iter().any(|row| names(&row["best_moves"]).len() == 1 && names(&row["good_moves"]).len() > 1));
    let at_a_ply = check(&desk, &mut minimax, "whole --ply 6 --unique", Some(3), true);
    assert!(at_a_ply.iter().all(|row| row["ply"] == 6));
}

#[test]
fn puzzles_of_a_game_with_points_and_of_a_file_are_what_they_claim() {
    let desk = Desk::new();
    check(&desk, &mut Minimax::<Kalah>::new("kalah:3x2"), "kalah:3x2", None, true);
    check(&desk, &mut Minimax::<FileGame>::new("hex:3x3"), "hex:3x3", Some(3), true);
    let rules = include_str!("../../../../datasets/games/hexapawn.yaml");
    fs::write(desk.path("pawns.yaml"), rules).unwrap();
    check(&desk, &mut Minimax::of(FileGame::new(rules).unwrap()), "pawns.yaml", Some(3), true);
}

#[test]
fn every_position_with_a_distance_can_be_reached() {
    let (desk, mut minimax) = (Desk::new(), Minimax::<TicTacToe>::new("tictactoe"));
    let all = desk.run("export tictactoe --format json").objects();
    let positions = all.iter().map(|row| row["position"].as_str().unwrap());
    let is_five = |text: &&str| minimax.verdict(&minimax.game.parse_position(text).unwrap()).plies_to_end() == Some(5);
    let expected = BTreeSet::from_iter(positions.filter(is_five));
    let rows =
        desk.run(&format!("sample tictactoe -n {} --distance 5 --unique --format json", expected.len())).objects();
    assert_eq!(BTreeSet::from_iter(rows.iter().filter_map(|row| row["position"].as_str())), expected);
    assert!(expected.len() > 100);
}

#[test]
fn puzzles_that_cannot_be_are_refused() {
    let desk = Desk::new();
    desk.ok("solve connect:4x3 -o plain");
    for (request, cause) in [
        ("plain --distance 3", "--distance"),
        ("kalah:2x1 --distance 3", "margins"),
        ("tictactoe --distance 0", "at least 1"),
        ("tictactoe --distance 10", "more than 9 plies"),
        ("tictactoe --distance 3 --value draw", "no distance"),
        ("tictactoe --distance 3 --min-distance 5", "below the least"),
        ("tictactoe --only-move --value loss", "no only move"),
    ] {
        desk.fails(&format!("sample {request} -n 1"), 2, cause);
    }
}
