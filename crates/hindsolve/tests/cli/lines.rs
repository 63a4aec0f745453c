//! One meaning for a line in every command, and the files that other programs write.

use std::fs;
use std::io::{BufRead, BufReader, Write};

use serde_json::{Value, json};

use crate::misreading::{batch, column, desk, positions, text, verify};
use crate::support::Desk;

const ROOK: &str = "7k/8/5K2/8/8/8/8/R7 w - -";

/// A folder with the files of `positions/`, for the built-in book.
fn desk_of_files() -> Desk {
    desk("connect:2x2")
}

fn review(desk: &Desk, table: &str, games: &str) -> Vec<Value> {
    desk.feed(&format!("review {table} - --format json"), games.as_bytes()).objects()
}

#[test]
fn the_output_of_pons_solver_is_moves_and_then_numbers() {
    let desk = desk_of_files();
    let run = desk.run("query connect:7x6 --batch pons-output.txt --format json");
    assert_eq!(column(&run, "score"), json!([0, [1, 2]]));
    assert_eq!(desk.json("verify connect:7x6 --against pons-output.txt")["checked"], 2);

    let status = |line: &str| desk.feed("verify connect:7x6 --against -", line.as_bytes()).status;
    assert_eq!([" -2 -1 0 1 0 -1 -2", " 1 1 12", " -2 -1 0 1 0 -1 -3"].map(status), [0, 0, 1].map(Some));
    let full = "1742777161216411";
    let moves = desk.json(&format!("query connect:7x6 {full}"))["moves"].clone();
    let score = |name: String| moves.as_array().unwrap().iter().find(|it| it["move"] == name).map(|it| &it["score"]);
    let scores = (1..=7).map(|name| score(name.to_string()).map_or("-1000".to_owned(), Value::to_string));
    let line = format!("{full} {}", Vec::from_iter(scores).join(" "));
    assert!(line.contains("-1000") && status(&line) == Some(0), "{line}");
}

#[test]
fn a_line_means_the_same_from_a_file_and_from_a_pipe_that_pauses() {
    let desk = desk_of_files();
    let whole = desk.run("query connect:7x6 --batch two-forms.txt --no-moves --format json");
    assert_eq!(column(&whole, "position"), json!([0, ["4453", "4 4 5 3 3"]]));
    let mut child = desk.command("query connect:7x6 --batch - --no-moves --format json").spawn().unwrap();
    let (mut input, mut answers) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    for (line, expected) in text(&desk, "two-forms.txt").lines().zip(whole.out.lines()) {
        writeln!(input, "{line}").unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), expected);
    }
    drop(input);
    assert!(child.wait().unwrap().success());
}

#[test]
fn query_verify_and_review_read_a_line_alike() {
    let desk = desk("connect:5x4");
    for (line, moves) in [
        ("3343\t1", Some(4)),
        ("3343 -2 47 6", Some(4)),
        ("3,3,4 0", Some(3)),
        ("3 -1", Some(1)),
        ("3 3 4 3 2", Some(5)),
        ("33 43 2", Some(5)),
        ("https://connect4.gamesolver.org/en/?pos=3343", Some(4)),
        ("3343 2 17", None),
        ("3 3 4 9", None),
    ] {
        let stones = |row: &Value| row["position"].as_str().map(|board| board.matches(['x', 'o']).count());
        let row = desk.feed("query t --batch - --format json", line.as_bytes()).objects().remove(0);
        let typed = row["position"].as_str().filter(|_| row.get("error").is_none()).map(|typed| typed.replace(' ', ""));
        assert_eq!(typed.and_then(|typed| stones(&desk.json(&format!("query t {typed}")))), moves, "{line}");
        assert_eq!(review(&desk, "t", line)[0]["plies"], json!(moves), "{line}");
    }
    let run = desk.run("review connect:7x6 game-and-winner.tsv --format json");
    assert_eq!(column(&run, "plies"), json!([0, [4, 4]]));
    for command in ["query t --batch -", "review t -"] {
        let run = desk.feed(command, b"3 2\n");
        assert!(run.status == Some(2) && run.err.contains("--input"), "{run:?}");
        assert_eq!(desk.feed(&format!("{command} --input lines"), b"3 2\n").status, Some(0));
    }
    assert_eq!(positions(&desk, "3343 2\n3 3 4\n3 2\n"), json!([2, ["3343", "3 3 4", "error"]]));
}

#[test]
fn rows_of_json_and_a_solvers_address_are_read() {
    let desk = desk("connect:5x4");
    assert_eq!(desk.json("verify connect:7x6 --against json-rows.jsonl")["checked"], 1);
    let sample = desk.ok("sample t -n 20 --format json");
    assert_eq!(verify(&desk, &sample, "").0, json!([0, 20, 0]));
    assert_eq!(
        verify(&desk, "{\"position\": \"3343\", \"plies_to_end\": 1, \"value\": \"win\"}", "").0,
        json!([1, 1, 1])
    );
    assert_eq!(
        positions(&desk, "{\"position\": 33}\n{\"id\": 1}\n{\"position\": \"3\n"),
        json!([2, ["33", "error", "error"]])
    );
    let list = "[\n  {\n    \"position\": \"33\",\n    \"note\": {\"a\": \"}\\\"\"}\n  },\n  {\"position\": 1, \"score\": NaN}, {\"fen\": 2}\n]";
    assert_eq!(positions(&desk, list), json!([0, ["33", "1", "2"]]));
    for options in ["", "--first-column 0"] {
        let run = desk.run(&format!("query connect:7x6 --batch solver-address.txt --no-moves --format json {options}"));
        assert_eq!(column(&run, "plies_to_end"), json!([0, [desk.json("query connect:7x6 4453")["plies_to_end"]]]));
    }
}

#[test]
fn a_board_on_several_lines_is_told_from_a_mistyped_position() {
    let (connect, noughts) = (desk("connect:4x3"), desk("tictactoe"));
    for (desk, board, stones) in [
        (&connect, "1 2 3 4\n. . . .\n. . . .\nx o . .\n", "12"),
        (&connect, "[\n[0,0,0,0],\n[0,0,0,0],\n[1,2,0,0]\n]\n", "12"),
        (&noughts, "121\n200\n000\n", "xox/o../..."),
    ] {
        let run = desk.feed("query t --batch - --format json", board.as_bytes());
        assert_eq!(column(&run, "moves"), json!([0, [desk.json(&format!("query t {stones}"))["moves"]]]), "{board}");
    }
    // Whoever sent these is waiting for the error.
    for (game, mistyped) in
        [("connect:4x3", "1111"), ("connect:4x3", "19"), ("tictactoe", "xxx/xxx/..."), ("chomp:3x3", "1,0,2")]
    {
        let mut child = connect.command(&format!("query {game} --batch -")).spawn().unwrap();
        let (mut input, output) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()));
        writeln!(input, "{mistyped}").unwrap();
        assert!(output.lines().next().unwrap().unwrap().contains("error on line 1"));
        drop(input);
        assert_eq!(child.wait().unwrap().code(), Some(2));
    }
}

#[test]
fn no_claim_of_epd_is_lost() {
    let desk = desk("chess:KRvK");
    assert_eq!(verify(&desk, &text(&desk, "escaped-quote.epd"), "").0, json!([1, 2, 1]));
    assert_eq!(verify(&desk, &text(&desk, "loose-operations.epd"), "").0, json!([0, 2, 0]));
    for (operations, status) in [
        (r#"c0 "was; dm 9"; dm 2;"#, 0),
        (r#"c0 "C:\\"; dm 9;"#, 1),
        (r#"dm 2; c0 "the 5" set"; dm 9;"#, 2),
        (r#"dm 2; c0 "open; dm 9;"#, 2),
        (r#"dm 2; id "no semicolon" dm 9;"#, 2),
        ("00:03; dm 2;", 0),
        ("dm 0;", 1),
    ] {
        assert_eq!(verify(&desk, &format!("{ROOK} {operations}\n"), "").0[0], status, "{operations}");
    }
    assert_eq!(verify(&desk, "R5k1/8/6K1/8/8/8/8/8 b - - dm 0;", "").0, json!([0, 1, 0]));
    assert_eq!(desk.json("verify chess:KPvK --against dm-zero.epd")["checked"], 1);
}

#[test]
fn games_in_pgn_are_answered_and_graded() {
    let desk = desk("chess:KRvK");
    assert_eq!(column(&batch(&desk, "draw-result.pgn"), "value"), json!([0, ["win", "draw"]]));
    assert_eq!(column(&batch(&desk, "variant-name.pgn"), "plies_to_end"), json!([0, [3]]));
    assert_eq!(positions(&desk, &format!("[Variant \"Classical\"]\n[FEN \"{ROOK}\"]\n*")), json!([0, [ROOK]]));
    let castles = "[Variant \"Chess960\"]\n[FEN \"7k/8/8/8/8/8/8/RK6 w Q -\"]\n*";
    assert_eq!(positions(&desk, castles), json!([2, ["error"]]));

    let graded =
        |games: &str| Vec::from_iter(review(&desk, "t", games).iter().map(|it| json!([it["plies"], it["mistakes"]])));
    let plain = graded(&text(&desk, "review-game.pgn"));
    let mistake = &plain[0][1][0];
    assert_eq!(json!([plain[0][0], mistake["ply"], mistake["before"], mistake["after"]]), json!([4, 3, "win", "draw"]));
    let tags = format!("[Event \"Four moves (rapid)\"]\n[FEN \"{ROOK} 0 1\"]\n\n");
    let annotated =
        "1.Ra7!? $6 {slow;\n(see 1-0)} (1. Kg6 Kg8 (1... Kh7) 2. Ra8#) 1... Kg8 ; forced\n2.\nRh7?? Kxh7\n1/2-1/2\n";
    assert_eq!(
        graded(&format!("{tags}{annotated}\n{tags}1. Ra7 Kg8 2. Rh7 Kxh7")),
        [plain[0].clone(), plain[0].clone()]
    );
    assert_eq!(graded(&text(&desk, "draw-result.pgn"))[1], json!([0, []]));
    for open in ["1. Ra7 (1. Kg6 Kg8 *", "1. Ra7 {slow Kg8 *"] {
        let rows = review(&desk, "t", &format!("{tags}{open}\n\n{tags}1. Kg6 *"));
        assert!(rows.len() == 2 && rows[0]["error"].is_string() && rows[1]["plies"] == 1, "{rows:?}");
    }
}

#[test]
fn games_in_pdn_are_graded() {
    let desk = desk("checkers:3");
    let rows = review(&desk, "t", "[GameType \"21\"]\n[FEN \"W:WK14,K19:BK1\"]\n\n1. 19-15 1-5 {edge} 2. 15-10 2-0\n");
    assert_eq!(json!([rows.len(), rows[0]["plies"]]), json!([1, 3]), "{rows:?}");
}

#[test]
fn a_check_that_ran_out_of_time_is_not_ok() {
    let run = Desk::new().run("verify connect:7x6 --deep --time-limit 0s --format json");
    let report = run.objects().remove(0);
    assert_eq!(json!([run.status, report["ok"], report["kind"]]), json!([3, false, "time_limit"]));
}

#[test]
fn csv_carries_what_json_does() {
    let desk = desk("connect:4x4,k=3");
    let cell = |csv: &str, row: usize, name: &str| {
        let lines: Vec<Vec<&str>> = csv.lines().map(|line| line.split(',').collect()).collect();
        lines[row + 1][lines[0].iter().position(|column| *column == name).unwrap()].to_owned()
    };
    fs::write(desk.path("in"), "4341").unwrap();
    for request in ["query t 4341", "query t --batch in"] {
        let csv = desk.ok(&format!("{request} --format csv"));
        assert_eq!([cell(&csv, 0, "best_move"), cell(&csv, 0, "ends_game")], ["4", "true"], "{csv}");
    }
    assert_eq!(cell(&desk.ok("query t 4341 --format csv"), 2, "ends_game"), "false");
    assert!(!cell(&desk.ok("export t --moves --limit 1"), 0, "best_move").is_empty());
    let played = cell(&desk.ok("sample t -n 1 --ply 5"), 0, "played");
    assert!(played.len() == 9 && played.split(' ').count() == 5, "{played}");

    let rights = "7k/8/5K2/8/8/8/8/R7 w KQkq - 0 1";
    let csv = desk.feed("query chess:KRvK --batch - --format csv", rights.as_bytes()).out;
    assert!(cell(&csv, 0, "notes").contains("castling rights"), "{csv}");
    assert!(desk.ok("query nim:3+4+5 --format csv").lines().next().unwrap().contains("explanation"));
}

#[test]
fn a_solvers_line_of_single_digits_is_never_taken_for_moves() {
    let rows =
        Desk::new().feed("query connect:7x6 --batch - --no-moves --format json", b"44 1 1 12\n1 2 1 5\n").objects();
    assert_eq!((&rows[0]["score"], &rows[1]["kind"]), (&json!(1), &json!("bad_request")));
}
