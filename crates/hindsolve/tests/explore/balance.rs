//! `stats --games`, and counts by side.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::support::Desk;

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

/// Within four standard deviations of that chance.
#[track_caller]
fn assert_share(games: &Value, field: &str, chance: f64) {
    let played = number(&games["played"]);
    let deviation = (played * chance * (1.0 - chance)).sqrt();
    assert!((number(&games[field]) - played * chance).abs() <= 4.0 * deviation, "{field}: {games}");
}

#[test]
fn random_tic_tac_toe_has_its_exact_balance() {
    let report = Desk::new().json("stats tictactoe --games 12600 --skill 0");
    let games = &report["games"];
    for (field, part) in [("first", 737.0), ("second", 363.0), ("drawn", 160.0)] {
        assert_share(games, field, part / 1260.0);
    }
    assert!((number(&games["mean_plies"]) - 3203.0 / 420.0).abs() < 0.05, "{games}");
    assert_eq!((&report["best_play"]["value"], &report["random_games"]), (&json!("draw"), games));
    assert!(number(&report["middling_games"]["drawn"]) > number(&games["drawn"]));
}

#[test]
fn each_side_has_its_skill_and_every_decision_is_counted() {
    // From 5 the first player wins by taking 1. Against a perfect player nothing else does, and he finds the only move.
    let desk = Desk::new();
    let games = desk.json("stats takeaway:5,take=1-3 --games 3000 --skill 0.25,1")["games"].clone();
    assert_share(&games, "first", 0.5 * (1.0 + 0.625 + 0.5) / 3.0);
    let perfect = desk.json("stats takeaway:9,take=1-3 --games 10 --skill 1 --skill 0")["games"].clone();
    assert_eq!((&perfect["first"], &perfect["mean_plies"]), (&json!(10), &json!(5.0)));
    // The last of his three moves is no decision where one counter is left.
    assert!(perfect["decisions"] == perfect["only_moves"] && (21.0..30.0).contains(&number(&perfect["decisions"])));
}

#[test]
fn perfect_players_get_the_value_of_the_start_in_every_kind_of_game() {
    let desk = Desk::new();
    for game in ["connect:4x4,k=3", "connect:4x4", "kalah:3x2", "dots:2x2", "othello:4x4", "hex:3x3"] {
        let (report, start) =
            (desk.json(&format!("stats {game} --games 20 --skill 1")), desk.json(&format!("query {game}")));
        let winner = ["win", "loss", "draw"].iter().position(|value| start["value"] == *value).unwrap();
        assert_eq!(report["games"][["first", "second", "drawn"][winner]], 20, "{report}");
        assert_eq!(report["games"]["mean_margin"].as_f64(), start["margin"].as_f64(), "{report}");
        assert!(start["plies_to_end"].as_f64().is_none_or(|plies| report["games"]["mean_plies"] == plies), "{report}");
    }
}

#[test]
fn endless_games_are_cut_and_long_ones_are_not() {
    let desk = Desk::new();
    std::fs::write(desk.path("g.yaml"), include_str!("../../../../datasets/games/three-mens-morris.yaml")).unwrap();
    let games = desk.json("stats g.yaml --games 4 --skill 1")["games"].clone();
    assert_eq!([&games["drawn"], &games["endless"]], [4, 4]);
    let games = desk.json("stats takeaway:1501,take=1 --games 2")["games"].clone();
    assert_eq!([&games["first"], &games["endless"]], [2, 0]);
}

#[test]
fn games_depend_on_the_seed_alone_and_tables_stand_side_by_side() {
    let desk = Desk::new();
    desk.ok("solve connect:4x4,k=3 --distance -o whole");
    desk.ok("pack whole --keep-to 2 -o book");
    let both = desk.run("stats whole book --games 100 --skill 0.7 --threads 3 --format json").objects();
    assert_eq!(both, [(); 2].map(|()| desk.json("stats whole --games 100 --skill 0.7 --threads 1")));
    assert_ne!(both[0], desk.json("stats whole --games 100 --skill 0.7 --seed 1"));

    let text = desk.ok("stats whole kalah:3x2 --games 50");
    let line = |start: &str| text.lines().find(|line| line.starts_with(start)).unwrap_or_else(|| panic!("{text}"));
    assert!(
        line("Best play").contains("first player wins in 9 plies") && line("Middling").contains("50 games"),
        "{text}"
    );
    assert_eq!(desk.ok("stats whole kalah:3x2 --games 5 --skill 1 --format csv").lines().count(), 7);
    for (request, cause) in [
        ("whole --games 0", "at least 1"),
        ("whole --skill 0,1,1", "one for each"),
        ("whole --skill 0,5", "from 0 to 1"),
        ("whole book --to-ply 2", "not for games"),
        ("chess:KQvK --games 1", "no starting position"),
    ] {
        desk.fails(&format!("stats {request}"), 2, cause);
    }
    desk.fails("stats whole --games 100000000000 --time-limit 100ms", 3, "time limit");
}

/// The counts of each side, against the table's positions asked about one by one.
fn check_sides(game: &str) {
    let desk = Desk::new();
    desk.ok(&format!("solve {game} -o t"));
    let table = hindsolve::Table::open(desk.path("t")).unwrap();
    let mut expected = BTreeMap::<&str, [u64; 3]>::new();
    for position in hindsolve::Export::new().run(&table).unwrap().map(Result::unwrap) {
        expected.entry(table.to_move(&position).unwrap().unwrap()).or_default()
            [table.probe(&position).unwrap().value() as usize] += 1;
    }
    let stats = desk.json("stats t");
    let counts = |side: &Value| ["losses", "draws", "wins"].map(|field| side[field].as_u64().unwrap());
    let sides = stats["sides"].as_array().unwrap().iter().map(|side| (side["to_move"].as_str().unwrap(), counts(side)));
    assert_eq!(BTreeMap::from_iter(sides), expected, "{game}");
    assert!(desk.ok("stats t --format csv").lines().next().unwrap().ends_with(",to_move"));
}

#[test]
fn counts_are_split_by_the_side_to_move() {
    ["connect:4x3,k=3", "connect:4x3 --from 123", "tictactoe"].into_iter().for_each(check_sides);
    ["breakthrough:2x4", "clobber:3x3", "domineering:3x3 --from a1-a2"].into_iter().for_each(check_sides);
    // A table of Dots and Boxes holds each set of edges once, whoever is to move.
    assert!(Desk::new().json("stats dots:2x2")["sides"].is_null());
}
