//! Each game's own notation, from the command line.

use std::io::{BufRead, BufReader, Write};

use serde_json::{Value, json};

use crate::misreading::{batch, column, desk, positions, text, verify};
use crate::support::Desk;

const ROOK: &str = "7k/8/5K2/8/8/8/8/R7 w - - 0 1";

/// What the program prints for arguments of which the last has spaces in it.
fn with_position(desk: &Desk, arguments: &str, position: &str, input: &str) -> String {
    let mut child = desk.command(arguments).arg(position).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{position}: {output:?}");
    String::from_utf8(output.stdout).unwrap()
}

fn query(desk: &Desk, position: &str) -> Value {
    serde_json::from_str(&with_position(desk, "query t --format json", position, "")).unwrap()
}

#[test]
fn a_printed_board_can_be_pasted_back() {
    for (game, moves) in [("connect:4x4,k=3", "1212"), ("mnk:4x3", "b2,a1,d3")] {
        let desk = desk(game);
        let printed = desk.ok(&format!("query t {moves}"));
        let picture = printed.split("\n\n").nth(1).unwrap();
        assert_eq!(query(&desk, picture), query(&desk, moves));
        let file = desk.feed("query t --batch - --format json", format!("{picture}\n\n{picture}\n").as_bytes());
        let plies = &query(&desk, moves)["plies_to_end"];
        assert_eq!(column(&file, "plies_to_end"), json!([0, [plies, plies]]));
    }
}

#[test]
fn connect_is_read_as_programs_write_it() {
    let desk = desk("connect:4x4,k=3");
    assert_eq!(query(&desk, &text(&desk, "grid-on-lines.txt"))["plies_to_end"], 1);
    let rows = batch(&desk, "lists-and-digits.txt --first-column 0");
    assert_eq!(column(&rows, "plies_to_end"), json!([0, [1, 1, 1, 1]]));
}

#[test]
fn ten_columns_from_zero_need_no_commas() {
    let desk = desk("connect:10x2,k=3");
    let answer = desk.json("query t 04 --first-column 0");
    assert_eq!(json!([answer["value"], answer["plies_to_end"]]), json!(["loss", 18]));
    assert_eq!(verify(&desk, &text(&desk, "ten-columns.txt"), "--first-column 0").0, json!([0, 2, 0]));
}

#[test]
fn a_table_without_distances_still_names_the_win_in_one() {
    let desk = Desk::new();
    desk.ok("solve connect:4x4,k=3 -o t");
    let answer = desk.json("query t 3142");
    let moves = answer["moves"].as_array().unwrap();
    assert!(moves.iter().all(|ranked| ranked.get("ends_game").is_none()));
    let answer = desk.json("query t 4341");
    let moves = answer["moves"].as_array().unwrap();
    let ending: Vec<&Value> = moves.iter().filter(|ranked| ranked["ends_game"] == true).collect();
    assert!(moves[0]["value"] == "win" && moves[0]["move"] != "4", "{answer}");
    assert_eq!(json!([ending.len(), ending[0]["move"], answer["best_move"]]), json!([1, "4", "4"]));
    assert_eq!(desk.feed("query t --batch - --format json", b"4341\n").objects()[0]["best_move"], "4");
}

#[test]
fn chess_is_read_from_epd_and_pgn() {
    let desk = desk("chess:KRvK");
    assert_eq!(column(&batch(&desk, "rook.epd"), "plies_to_end"), json!([0, [29, 3, 1]]));
    assert_eq!(column(&batch(&desk, "rook.pgn"), "plies_to_end"), json!([0, [3]]));
    let pgn = text(&desk, "rook.pgn");
    for (file, expected) in [
        (
            format!("{pgn}\n[Event \"a\"]\n\n1. e4 {{ long\n[%clk 0:01] }} e5\nKe2 *\n\n{pgn}"),
            json!([2, [ROOK, "error", ROOK]]),
        ),
        (format!("[FEN \"{ROOK}\"]\n[FEN \"{ROOK}\"]\n{ROOK}\n7k/8/5K2 w\n"), json!([2, [ROOK, ROOK, ROOK, "error"]])),
        (format!("[FEN \"{ROOK}\"]\n[Variant \"Atomic\"]\n*\n"), json!([2, ["error"]])),
        (format!("[FEN \"{ROOK}\"]\n1. Kg6 {{ open\n{pgn}"), json!([2, [ROOK, "error", ROOK]])),
        (format!("PuzzleId,FEN\n7,{ROOK}\n"), json!([0, [ROOK]])),
        (format!("{ROOK} # mine\n"), json!([0, [ROOK]])),
    ] {
        assert_eq!(positions(&desk, &file), expected, "{file}");
    }

    let (counts, said) = verify(&desk, &text(&desk, "rook.epd"), "");
    assert!(counts == json!([0, 2, 0]) && said.contains("nothing to compare"), "{said}");
    let (counts, said) = verify(&desk, &text(&desk, "wrong-distance.csv"), "");
    assert!(counts == json!([1, 1, 1]) && said.contains("29 plies") && !said.contains("no distances"), "{said}");
    for (operations, status) in [
        ("dm 3", 1),
        ("bm #1", 1),
        ("bm #-2", 1),
        ("bm Kg6 Rb1", 0),
        ("bm Rb1", 1),
        ("am Rb1", 0),
        ("am Kg6", 1),
        ("bm Kg7", 2),
    ] {
        assert_eq!(verify(&desk, &format!("{ROOK} {operations};\n"), "").0[0], status, "{operations}");
    }

    assert!(with_position(&desk, "query t", "7k/8/5K2/8/8/8/8/R7 w KQkq - 0 1", "").contains("no man here"));
    let late = query(&desk, "8/8/8/3k4/8/8/1R6/6K1 w - - 96 120");
    assert!(late["value"] == "draw", "{late}");
    assert_eq!(query(&desk, ROOK).get("notes"), None);
    let played = with_position(&desk, "play t", ROOK, "Kg6\nRa8#\n");
    assert!(played.contains("f6g6") && !played.contains("not a legal"), "{played}");

    // A tag on an open pipe is answered without waiting for the rest of its game.
    let mut child = desk.command("query t --batch - --format json").spawn().unwrap();
    let (mut input, output) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()));
    let mut answers = output.lines();
    for _ in 0..2 {
        writeln!(input, "[FEN \"{ROOK}\"]").unwrap();
        assert!(answers.next().unwrap().unwrap().contains("\"plies_to_end\":3"));
    }
    drop(input);
    assert!(answers.next().is_none() && child.wait().unwrap().success());
}

#[test]
fn the_example_after_a_solve_is_of_the_ending_that_was_named() {
    let printed = Desk::new().ok("solve chess:KPvK");
    let board = printed.lines().last().unwrap().split(['\'', ' ']).find(|word| word.matches('/').count() == 7).unwrap();
    assert!(board.contains(['P', 'p']), "{printed}");
}

#[test]
fn checkers_is_read_from_pdn() {
    let desk = desk("checkers:3");
    let run = batch(&desk, "kings.pdn");
    assert_eq!(column(&run, "plies_to_end"), json!([2, [19, 19, "error"]]));
    assert!(run.out.contains("white's pieces twice"), "{run:?}");
    assert!(with_position(&desk, "play t", "B:W14,22:B9", "9x25\n").contains("9x18x25"));
}
