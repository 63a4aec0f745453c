//! Flags, JSON fields and exit statuses that outside scripts rely on.

use std::io::Write;

use serde_json::{Value, json};

use crate::support::Desk;

fn column(list: &Value, field: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[field].clone()).collect()
}

#[test]
fn a_query_gives_values_for_the_side_to_move_best_first() {
    let mut answer = Desk::new().json("query takeaway:21,take=1-3 5");
    answer.as_object_mut().unwrap().remove("explanation").unwrap();
    let moves = json!([
        {"move": "1", "value": "win", "plies_to_end": 3},
        {"move": "2", "value": "loss", "plies_to_end": 2},
        {"move": "3", "value": "loss", "plies_to_end": 2},
    ]);
    let game = "takeaway:21,take=1-3";
    let expected = json!({
        "game": game, "position": "5", "finished": false, "value": "win", "plies_to_end": 3,
        "moves": moves, "best_move": "1",
    });
    assert_eq!(answer, expected);
}

#[test]
fn a_solve_goes_to_its_default_folder_where_the_game_name_finds_it() {
    let desk = Desk::new();
    let solved = desk.json("solve Connect:4×3,K=3 --distance");
    assert_eq!(solved["table"], "connect-4x3-k3-distance.hs");
    let info = desk.json("info connect:4*3,k=3");
    let bytes: usize = desk.contents("connect-4x3-k3-distance.hs").values().map(Vec::len).sum();
    assert_eq!([&solved["table_bytes"], &info["table_bytes"]], [bytes; 2]);
    assert_eq!(
        json!([info["method"], info["distance"], info["complete"], info["from"]]),
        json!(["diagram", true, true, null])
    );
    assert_eq!(info["segments_done"], info["segments_total"]);
    assert!(desk.ok("solve connect:4x3,k=3 --distance").contains("already complete"));

    let line = desk.json("query connect:4x3,k=3 --line");
    let moves: String = line["best_line"].as_array().unwrap().iter().map(|step| step.as_str().unwrap()).collect();
    assert_eq!(json!([line["value"], line["plies_to_end"]]), json!(["win", moves.len()]));
    let end = desk.json(&format!("query connect:4x3,k=3 {moves}"));
    assert_eq!(json!([end["finished"], end["value"], end["plies_to_end"], end["moves"]]), json!([true, "loss", 0, []]));
    assert_eq!(end["score"], -line["score"].as_i64().unwrap());
}

#[test]
fn without_distances_scores_are_null_and_lines_still_take_and_block_wins() {
    let desk = Desk::new();
    desk.ok("solve connect:4x4 -o t");
    let answer = desk.json("query t 414141 --line");
    assert_eq!(json!([answer["value"], answer["plies_to_end"], answer["best_line"]]), json!(["win", null, ["4"]]));
    assert_eq!(answer.get("score"), Some(&Value::Null));
    assert_eq!(desk.json("query t 41414 --line")["best_line"][0], "4");
}

#[test]
fn columns_can_be_counted_from_zero() {
    let desk = Desk::new();
    desk.ok("solve connect:4x4 --distance --from 01 --first-column 0 -o t");
    let (zero, one) = (desk.json("query t 0101 --first-column 0"), desk.json("query t 1212"));
    assert_eq!(zero["position"], one["position"]);
    assert_eq!(json!([column(&zero["moves"], "move")[0], column(&one["moves"], "move")[0]]), json!(["0", "1"]));
}

#[test]
fn a_game_with_no_table_is_solved_from_the_position_if_that_is_quick() {
    let desk = Desk::new();
    // x has 2, 3 and 4 along the bottom, both ends are open, and the columns above are full.
    let answer = desk.json("query connect:7x6 223344222233334444777777");
    assert_eq!(json!([answer["value"], answer["plies_to_end"], answer["score"]]), json!(["win", 1, 9]));
    assert_eq!(desk.json("query takeaway:1000000000000000000,take=1-3")["value"], "loss");
    assert_eq!(desk.json("query chomp:30x30 1")["plies_to_end"], 1);
    desk.fails("query connect:8x7 44", 3, "solve connect:8x7");
    assert!(desk.contents(".").is_empty());
}

#[test]
fn wrong_requests_name_their_cause() {
    let desk = Desk::new();
    desk.ok("solve connect:4x4 --from 12 -o rooted");
    for (arguments, cause) in [
        ("query connect:7x6 4444444", "move 7 of \"4444444\" drops into column 4, which is full"),
        ("query connect:7x6 12121213", "after the game has ended"),
        ("query connect:7x6 48", "out of range"),
        ("query connect:7x6 2.25258E+36", "spreadsheet"),
        ("query connect:7x6 225257625346224000000", "spreadsheet"),
        ("query rooted 34", "solved from"),
        ("query chess:KQvK", "no starting position"),
        ("query nothing/here.hs", "does not exist"),
        ("query . 1", "not a hindsolve table"),
        ("query rooted --batch nothing.txt", "cannot read nothing.txt"),
        ("solve connect:700x6", "700x6"),
        ("solve konnect:7x6", "no game is called"),
        ("solve nim:3 --method sieve", "does not solve nim"),
        ("solve connect:4x4 --threads 0", "--threads"),
        ("solve connect:4x4 --keep-every 5", "1 to 4"),
        ("solve connect:4x4 --memory lots", "not a size"),
        ("stats rooted --bars", "for Chomp"),
    ] {
        desk.fails(arguments, 2, cause);
    }
    desk.fails("solve connect:10x10", 1, "connect:10x10");
    assert!(!desk.path("connect-10x10.hs").exists());
}

#[test]
fn every_listed_game_can_be_read_by_the_query_library() {
    let desk = Desk::new();
    let examples = column(&desk.json("games")["games"], "example");
    assert_eq!(examples.as_array().unwrap().len(), 16);
    for example in examples.as_array().unwrap() {
        let run = desk.run(&format!("query {} ? --format json", example.as_str().unwrap()));
        assert_eq!(run.objects()[0]["kind"], "bad_position", "{run:?}");
    }
}

#[test]
fn both_methods_report_the_same_statistics() {
    let desk = Desk::new();
    for (at, (game, options)) in
        [("connect:4x4", "--to-ply 9"), ("chomp:4x5", "--bars"), ("chomp:4x4", "--to-ply 7 --up-to-symmetry")]
            .iter()
            .enumerate()
    {
        desk.ok(&format!("solve {game} -o own{at}"));
        desk.ok(&format!("solve {game} --method enumerate -o general{at}"));
        let [own, general] = ["own", "general"].map(|table| desk.json(&format!("stats {table}{at} {options}")));
        for field in ["layer", "wins", "draws", "losses"] {
            assert_eq!(column(&own["layers"], field), column(&general["layers"], field), "{game} {field}");
        }
        for field in ["total", "complete", "bars"] {
            assert_eq!(own[field], general[field], "{game} {field}");
        }
    }
    assert!(desk.contents("cache/hindsolve").is_empty());
}

#[test]
fn a_deep_check_covers_a_small_table_and_samples_on_request() {
    let desk = Desk::new();
    desk.ok("solve connect:4x3,k=3 -o t");
    let total = desk.json("stats t")["total"].as_object().unwrap().values().map(|n| n.as_u64().unwrap()).sum::<u64>();
    let all = desk.json("verify t --deep");
    assert_eq!(json!([all["ok"], all["exhaustive"], all["checked"], all["mismatches"]]), json!([true, true, total, 0]));
    let some = desk.json("verify t --deep --samples 500 --seed 7 --at 22");
    assert_eq!(json!([some["ok"], some["exhaustive"], some["checked"]]), json!([true, false, 500]));
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let desk = Desk::new();
    let mut child = desk.command("query tictactoe --batch - --quiet").spawn().unwrap();
    drop(child.stdout.take());
    child.stdin.take().unwrap().write_all(b"a1\nb2\n").unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}
