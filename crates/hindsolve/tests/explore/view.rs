//! What the explorer is told to draw.

use serde_json::{Value, json};

use crate::client::Served;
use crate::support::Desk;

#[test]
fn a_position_written_as_moves_comes_with_its_history() {
    let desk = Desk::new();
    let served = Served::new(&desk, "connect:4x4 tictactoe");
    let view = |game: &str, request: Value| served.post(&format!("/tables/{game}/view"), &request);

    let noughts = view("tictactoe", json!({ "from": "B2, b1", "moves": ["a1", "c3"], "ply": 1 })).json();
    assert_eq!(noughts["moves"], json!(["b2", "b1", "a1", "c3"]));
    assert_eq!(noughts["board"]["rows"], json!(["...", ".x.", "xo."]));
    assert_eq!(noughts["last"]["to"], json!([2, 0]));
    let values: Vec<_> = noughts["history"].as_array().unwrap().iter().map(|moment| &moment["value"]).collect();
    assert_eq!(values, ["draw", "draw", "win", "loss", "win"]);

    assert_eq!(view("connect:4x4", json!({ "from": "223" })).json()["moves"], json!(["2", "2", "3"]));
    let grid = view("connect:4x4", json!({ "from": "..../..../.o../.xx.", "ply": 9 })).json();
    assert_eq!([&grid["from"], &grid["ply"]], [&json!("..../..../.o../.xx."), &json!(0)]);
    assert_eq!(view("connect:4x4", json!({ "from": "2231", "ply": 2 })).json()["ply"], 2);
    view("tictactoe", json!({ "moves": vec!["a1"; 1001] })).refused(413, "1000 moves");
}

#[test]
fn a_game_with_a_bad_move_is_sent_up_to_that_move() {
    let desk = Desk::new();
    let served = Served::new(&desk, "connect:4x4");
    let view = |request: Value| served.post("/tables/connect:4x4/view", &request);
    for (request, cause) in [
        (json!({ "moves": ["3", "3", "3.", "1"] }), "Move 3: \"3.\" is not a legal move"),
        (json!({ "from": "3391", "moves": ["1"], "salvage": true }), "out of range"),
    ] {
        let view = view(request).json();
        assert_eq!([&view["moves"], &view["ply"]], [&json!(["3", "3"]), &json!(2)]);
        assert!(view["refused"].as_str().unwrap().contains(cause), "{view}");
    }
    view(json!({ "from": "3391" })).refused(400, "out of range");
    view(json!({ "from": "0023" })).refused(400, "add 1 to each");
    view(json!({ "arranged": { "rows": ["x///\u{1f600}"], "to_move": "" } })).refused(400, "floating");
}

/// Random games, with each ply's seat and mistake worked out again from `query`.
#[test]
fn seats_and_mistakes_agree_with_query_however_much_the_page_knows() {
    let desk = Desk::new();
    let games = ["tictactoe", "kalah:3x2", "dots:2x1"];
    let served = Served::new(&desk, &games.join(" "));
    let (mut random, mut mistakes, mut kept_turns) = (fastrand::Rng::with_seed(1), 0, 0);
    for game in games.into_iter().cycle().take(12) {
        let view = |request: Value| served.post(&format!("/tables/{game}/view"), &request).json();
        let (mut moves, mut history, mut seat) = (Vec::<Value>::new(), Vec::<Value>::new(), 0);
        let mut now = view(json!({}));
        loop {
            history.extend(now["history"].as_array().unwrap().clone());
            let position = now["position"].as_str().unwrap().replace('|', "%7C").replace(' ', "%20");
            let answer = served.get(&format!("/tables/{game}/query?position={position}")).json();
            for field in ["value", "plies_to_end", "margin"] {
                assert_eq!(history[moves.len()][field], answer[field], "{game} {moves:?}");
            }
            let Some(chosen) = random.choice(answer["moves"].as_array().unwrap()) else { break };
            moves.push(chosen["move"].clone());
            now = view(json!({ "moves": moves, "known": moves.len() }));

            let is_worse = [&chosen["value"], &chosen["margin"]] != [&answer["value"], &answer["margin"]];
            let moment = &now["history"][0];
            seat ^= u8::from(chosen["keeps_turn"].is_null());
            assert_eq!(moment["seat"], seat);
            assert_eq!(
                &moment["mistake"]["best"][0],
                if is_worse { &answer["moves"][0]["move"] } else { &Value::Null }
            );
            mistakes += usize::from(is_worse);
            kept_turns += usize::from(chosen["keeps_turn"] == true);
        }
        assert_eq!(view(json!({ "moves": moves }))["history"], json!(history));
    }
    assert!(mistakes > 10 && kept_turns > 5, "{mistakes} {kept_turns}");
}

#[test]
fn a_book_grades_a_game_as_the_whole_table_does() {
    let desk = Desk::new();
    desk.ok("solve connect:4x4,k=3 --distance -o whole");
    desk.ok("pack whole --keep-to 2 -o book.hspack");
    let served = Served::new(&desk, "whole book.hspack");
    for known in 0..=8_usize {
        let request = json!({ "from": "112244", "known": known });
        let history = |name: &str| served.post(&format!("/tables/{name}/view"), &request).json()["history"].take();
        let whole = history("whole");
        assert_eq!(whole.as_array().unwrap().len(), 7_usize.saturating_sub(known));
        assert_eq!(history("book"), whole);
    }
}

#[test]
fn a_long_bar_is_sent_in_part_with_a_move_on_every_square() {
    let desk = Desk::new();
    desk.ok("solve chomp:2x3000 -o bar");
    let served = Served::new(&desk, "bar");
    for (request, left) in [(json!({}), 2984), (json!({ "hidden": true }), 0), (json!({ "corner": [7, 1500] }), 1500)] {
        let response = served.post("/tables/bar/view", &request);
        let view = response.json();
        assert!(response.body.len() < 60_000);
        assert_eq!([&view["board"]["corner"], &view["board"]["size"]], [&json!([0, left]), &json!([2, 3000])]);
        assert_eq!([&view["best"], &view["counts"]["loss"]], [&json!("2:3000"), &json!(5999)]);
        let is_shown = |option: &&Value| (left..left + 16).contains(&option["route"]["to"][1].as_u64().unwrap());
        assert_eq!(view["options"].as_array().unwrap().iter().filter(is_shown).count(), 2 * 16);
    }
}

#[test]
fn a_game_file_is_served_by_its_path_with_its_sides_and_edges() {
    let desk = Desk::new();
    std::fs::write(desk.path("pegs.yaml"), "{players: 1, start: xx., moves: {do: xx. -> ..x}, ends: {win: x = 1}}")
        .unwrap();
    let served = Served::new(&desk, "hex:3x3 pegs.yaml");
    let hex = served.post("/tables/hex-3x3/view", &json!({ "from": "b2 a1" })).json();
    assert_eq!([&hex["moves"], &hex["board"]["style"]], [&json!(["b2", "a1"]), &json!("hexagons")]);
    assert_eq!(hex["board"]["edges"][0], json!({ "cells": [[0, 0], [0, 1], [0, 2]], "outward": [0, -1], "owner": 0 }));
    let name = served.get("/tables").json()["tables"][1]["name"].take();
    let pegs = served.post(&format!("/tables/{}/view", name.as_str().unwrap()), "{}").json();
    assert_eq!(pegs["board"]["sides"].as_array().unwrap().len(), 1);
}

#[test]
fn a_move_that_hastens_a_loss_is_a_slip_and_chomps_own_moves_can_be_pasted() {
    let desk = Desk::new();
    let served = Served::new(&desk, "nim:4+4 chomp:3x3");
    let history = served.post("/tables/nim:4+4/view", &json!({ "moves": ["1:4"] })).json()["history"].take();
    assert_eq!([&history[1]["slip"]["plies"], &history[1]["slip"]["best"]], [&json!(6), &json!(["1:1", "2:1"])]);
    let bitten = served.post("/tables/chomp:3x3/view", &json!({ "from": "3:3 2:2" })).json();
    assert_eq!(bitten["moves"], json!(["3:3", "2:2"]));
}

#[test]
fn heaps_may_be_typed_with_spaces() {
    let desk = Desk::new();
    let served = Served::new(&desk, "nim:3+4+5");
    let view = |from: &str| served.post("/tables/nim:3+4+5/view", &json!({ "from": from }));
    assert_eq!(view("1 2  3").json()["position"], "1,2,3");
    view("1,2 3").refused(400, "whole number");
}
