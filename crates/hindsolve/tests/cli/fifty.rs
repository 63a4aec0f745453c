//! The fifty-move rule.

use std::collections::HashMap;

use hindsolve::query::Position;
use hindsolve::{Solve, Table, Value};
use hindsolve_walk::random_position;
use serde_json::{Value as Json, json};

use crate::support::Desk;

/// A mate in 27 plies.
fn rook(counter: u32) -> String {
    format!("8/8/8/4k3/8/8/8/R3K3_w_-_-_{counter}_80")
}

fn worth(answer: &Json) -> Json {
    json!([answer["value"], answer["plies_to_end"], answer["plies_to_zeroing"]])
}

#[test]
fn a_plain_table_never_names_a_win_that_the_counter_forbids() {
    let desk = Desk::new();
    desk.ok("solve chess:KRvK");
    let ask = |counter| desk.json(&format!("query chess:KRvK {} --line", rook(counter)));
    assert_eq!([0, 5, 73].map(|counter| worth(&ask(counter))), [(); 3].map(|()| json!(["win", 27, null])));
    assert_eq!([74, 99, 100, 4000].map(|counter| ask(counter)["value"].clone()), ["draw"; 4]);
    let just_in_time = ask(73);
    let moves = just_in_time["moves"].as_array().unwrap();
    assert!(moves.iter().all(|it| it["value"] == "draw" || it["plies_to_end"] == 27), "{just_in_time}");
    assert_eq!(just_in_time["best_line"].as_array().unwrap().len(), 27);

    let rows = desk.feed("query chess-KRvK.hs --batch - --no-moves --format csv", rook(99).as_bytes()).out;
    assert!(rows.contains("draw") && !rows.contains("win"), "{rows}");
    let table = Table::open(desk.path("chess-KRvK.hs")).unwrap();
    let refusal = table.probe(&table.parse(&rook(99)).unwrap()).unwrap_err();
    assert!(refusal.to_string().contains("solve chess:KRvK,fifty"), "{refusal}");
}

#[test]
fn a_pawn_move_saves_a_win_and_every_format_has_the_plies_to_it() {
    let (desk, pawn) = (Desk::new(), "8/8/8/8/8/k7/7P/K7_w_-_-_99_80");
    for game in ["chess:KPvK", "chess:KPvK,fifty"] {
        assert_eq!(worth(&desk.json(&format!("query {game} {pawn}"))), json!(["win", null, 1]));
        assert!(desk.ok(&format!("query {game} {pawn}")).contains("win, 1 ply to zeroing"));
        let rows = desk.ok(&format!("query {game} {pawn} --format csv"));
        let [names, cells] = [0, 1].map(|row| rows.lines().nth(row).unwrap().split(','));
        assert!(names.zip(cells).any(|cell| cell == ("plies_to_zeroing", "1")), "{rows}");
    }
    let line = desk.json(&format!("query chess:KPvK,fifty {pawn} --line"));
    assert_eq!((&line["best_line_finished"], line["best_line"].as_array().unwrap().len() % 2), (&json!(true), 1));
    assert_eq!(desk.json("verify chess:KPvK,fifty --deep --samples 20000")["ok"], true);
    desk.fails(&format!("solve chess:KPvK,fifty --from {pawn}"), 2, "leave out --from");
}

/// With few plies left, plain minimax can play every line to a mate, a draw or a capture, which leaves bare kings.
fn minimax(table: &Table, position: &Position, known: &mut HashMap<String, Value>) -> Value {
    let text = table.format(position).unwrap();
    if let Some(value) = table.outcome(position).unwrap().or(known.get(&text).copied()) {
        return value;
    }
    let mut children = if text.contains('Q') { table.rules().successors(position).unwrap() } else { Vec::new() };
    let best = children.drain(..).map(|after| minimax(table, &after, known).opposite()).max();
    *known.entry(text).or_insert(best.unwrap_or(Value::Draw))
}

#[test]
fn the_last_plies_agree_with_minimax_and_the_stored_table_still_opens() {
    let golden = Table::open(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/chess-KQvK-fifty.hspack")).unwrap();
    let desk = Desk::new();
    let table = Solve::new("chess:KQvK,fifty").run(desk.path("table")).unwrap();
    let (mut random, mut known, mut decided) = (fastrand::Rng::with_seed(1), HashMap::new(), 0);
    for counter in (95..=100).cycle().take(300) {
        let fen = table.format(&random_position(&table, &mut random).unwrap().unwrap()).unwrap();
        let position = table.parse(&fen.replace(" 0 1", &format!(" {counter} 1"))).unwrap();
        let verdict = table.answer(&position).unwrap().verdict();
        assert_eq!(verdict.value(), minimax(&table, &position, &mut known), "{fen} at {counter}");
        let fresh = table.parse(&fen).unwrap();
        assert_eq!(golden.probe(&fresh).unwrap(), table.probe(&fresh).unwrap());
        decided += u32::from(verdict.value() != Value::Draw);
    }
    assert!(decided > 0);
}

#[test]
fn a_reviewed_game_is_under_the_rule_from_any_count_and_may_go_on_past_the_draw() {
    let desk = Desk::new();
    let shuffle = " a1a2 e5e6 a2a1 e6e5".repeat(30);
    let games =
        format!("8/8/8/4k3/8/8/8/R3K3 w - - 0 1 moves{shuffle}\n8/8/8/4k3/8/8/8/R3K3 w - - 98 80 moves{shuffle}\n");
    let rows = desk.feed("review chess:KRvK - --format json", games.as_bytes()).objects();
    assert_eq!((rows[0]["plies"].as_u64(), rows[0]["mistakes"][0]["ply"].as_u64()), (Some(100), Some(73)), "{rows:?}");
    assert_eq!(rows[1]["plies"], 2);
}
