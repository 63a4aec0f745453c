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
    view("tictactoe", json!({ "moves": ["a1", "a1"] })).refused(400, "not a legal move");
    view("tictactoe", json!({ "moves": vec!["a1"; 1001] })).refused(413, "1000 moves");
}

#[test]
fn a_long_bar_is_sent_in_part_with_a_move_on_every_square() {
    let desk = Desk::new();
    desk.ok("solve chomp:2x3000 -o bar");
    let served = Served::new(&desk, "bar");
    for (request, left) in [(json!({}), 2984), (json!({ "corner": [7, 1500] }), 1500)] {
        let response = served.post("/tables/bar/view", &request);
        let view = response.json();
        assert!(response.body.len() < 50_000);
        assert_eq!([&view["board"]["corner"], &view["board"]["size"]], [&json!([0, left]), &json!([2, 3000])]);
        assert_eq!([&view["best"], &view["counts"]["loss"]], [&json!("2:3000"), &json!(5999)]);
        let is_shown = |option: &&Value| (left..left + 16).contains(&option["route"]["to"][1].as_u64().unwrap());
        assert_eq!(view["options"].as_array().unwrap().iter().filter(is_shown).count(), 2 * 16);
    }
}
