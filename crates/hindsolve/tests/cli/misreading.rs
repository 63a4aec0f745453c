//! Files that could be misread, or read only in part. The larger ones are in `positions/`.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Desk, Run};

/// A folder with the files of `positions/`, and the table `t` of this game.
pub fn desk(game: &str) -> Desk {
    let desk = Desk::new();
    for file in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/positions")).unwrap().map(Result::unwrap) {
        fs::copy(file.path(), desk.path(file.file_name().to_str().unwrap())).unwrap();
    }
    desk.ok(&format!("solve {game} --distance -o t"));
    desk
}

/// The status, and this field of each row or the word `error`.
pub fn column(run: &Run, field: &str) -> Value {
    let cell = |row: &Value| if row.get("error").is_some() { json!("error") } else { row[field].clone() };
    json!([run.status, run.objects().iter().map(cell).collect::<Vec<_>>()])
}

pub fn batch(desk: &Desk, file: &str) -> Run {
    desk.run(&format!("query t --format json --batch {file}"))
}

/// The same for a file with this text, which must be read alike from a pipe.
pub fn positions(desk: &Desk, text: &str) -> Value {
    fs::write(desk.path("in"), text).unwrap();
    let piped = desk.feed("query t --format json --batch -", text.as_bytes());
    assert_eq!(column(&piped, "position"), column(&batch(desk, "in"), "position"), "{text}");
    column(&piped, "position")
}

/// The status, the positions checked, and the mismatches; and all that was said.
pub fn verify(desk: &Desk, text: &str, options: &str) -> (Value, String) {
    let run = desk.feed(&format!("verify t --format json --against - {options}"), text.as_bytes());
    let report = run.objects().remove(0);
    (json!([run.status, report["checked"], report["mismatches"]]), run.out)
}

pub fn text(desk: &Desk, file: &str) -> String {
    fs::read_to_string(desk.path(file)).unwrap()
}

#[test]
fn a_hash_does_not_hide_a_row_or_a_header() {
    let desk = desk("connect:5x4");
    assert_eq!(verify(&desk, &text(&desk, "hash-id.csv"), "").0, json!([1, 2, 1]));
    assert_eq!(positions(&desk, &text(&desk, "hash-header.tsv")), json!([0, ["3343", "12", "5541"]]));
    for (file, expected) in [
        ("\tposition\n1\t33\n2\t12\n", json!([0, ["33", "12"]])),
        ("#id,position\n#1,33\n#2,12\n", json!([0, ["33", "12"]])),
        ("# position,expected\n3,1\n4,1\n", json!([0, ["3", "4"]])),
        ("id,position\n# mine, of May\n# 1,33\n#2,39\n#\n", json!([2, ["33", "error"]])),
        ("id,position,note\n#1,33\n", json!([0, ["33"]])),
        ("position,note\n# 33,left out\n12,a\n", json!([0, ["12"]])),
        ("# position, one a line\n3,3\n1,2\n", json!([0, ["3,3", "1,2"]])),
        ("# position\tscore\n33\t-1\n", json!([0, ["33"]])),
    ] {
        assert_eq!(positions(&desk, file), expected, "{file}");
    }
}

#[test]
fn every_row_is_answered_or_reported() {
    let desk = desk("connect:4x4,k=3");
    for (file, expected) in [
        ("id,position,count\n1,33,5\n2,,1\nTotal,,6\n", json!([2, ["33", "error", "error"]])),
        ("position\n33\n\"\"\n", json!([2, ["33", "error"]])),
        (&text(&desk, "quoted-hash.csv"), json!([0, ["33", "12"]])),
        ("position,note\n33,\"a\n\n\"\"b\"\",\"\n12,c\n", json!([0, ["33", "12"]])),
        ("position,note\n1,\"stray\n2,b\n3,\"c\"\n4,d\n", json!([2, ["error", "2", "3", "4"]])),
        ("position,note\n1,\"stray\n2,b\n", json!([2, ["error", "2"]])),
        ("id,position\n1,33\nposition,id\n12,2\n", json!([0, ["33", "12"]])),
        ("```csv\nid,position\n1,33.0\n```\n", json!([0, ["33.0"]])),
        ("id,\"long\nname\",position\n1,a,33\n", json!([0, ["33"]])),
        ("position\n12\t3\n", json!([2, ["error"]])),
        ("position,position\n33,33\n33,12\n", json!([2, ["33", "error"]])),
        ("1\0\0\0 3\n", json!([2, ["error"]])),
    ] {
        assert_eq!(positions(&desk, file), expected, "{file}");
    }
    assert_eq!(column(&batch(&desk, "empty-position.csv"), "position"), json!([2, ["3343", "error", "error"]]));
    let run = desk.feed("query t --batch -", b"1\xff2\n");
    assert!(run.out.contains("not UTF-8"), "{run:?}");
}

#[test]
fn a_file_that_reads_two_ways_names_the_option() {
    let desk = desk("connect:5x4");
    desk.fails("query t --batch spaced-moves.txt", 2, "--input");
    assert_eq!(column(&batch(&desk, "spaced-moves.txt --input lines"), "position"), json!([0, ["3 3", "3 4"]]));
    assert_eq!(column(&batch(&desk, "spaced-moves.txt --input pons"), "position"), json!([0, ["3", "3"]]));
    assert_eq!(positions(&desk, "3 3\n3 4\n3 4 5\n"), json!([0, ["3 3", "3 4", "3 4 5"]]));
    assert_eq!(positions(&desk, "3 3\n34 -1\n"), json!([0, ["3", "34"]]));
    assert!(desk.feed("query t --batch -", b"1\t3343\n2\t12\n").err.contains("--input"));
    assert_eq!(positions(&desk, "3343 2\n"), json!([0, ["3343"]]));
}

#[test]
fn a_book_may_begin_with_the_empty_board() {
    let desk = desk("connect:4x4,k=3");
    assert_eq!(positions(&desk, &text(&desk, "book-with-root.txt")), json!([0, ["start", "1", "2"]]));
    let root = batch(&desk, "book-with-root.txt").objects().remove(0);
    assert_eq!(json!([root["value"], root["plies_to_end"]]), json!(["win", 9]));
    assert_eq!(verify(&desk, &text(&desk, "book-with-root.txt"), "").0, json!([0, 3, 0]));
    assert_eq!(positions(&desk, " 4\n 3\n"), json!([0, ["4", "3"]]));
    assert!(desk.feed("query t --batch - --input pons", b"4\n1 -1\n").out.contains("write start 4"));
}

#[test]
fn no_number_passes_unchecked_in_silence() {
    let desk = desk("tictactoe");
    // x wins in three plies from the first position, and in one from the second.
    let file =
        |header: &str, [far, near]: [&str; 2]| format!("position,{header}\nb2 b1 a1 c3,{far}\na1 b1 a2 b2,{near}\n");
    assert_eq!(verify(&desk, &file("expected", ["3", "1"]), "").0, json!([0, 2, 0]));
    assert_eq!(verify(&desk, &file("expected", ["5", "1"]), "").0, json!([1, 2, 1]));
    assert_eq!(verify(&desk, &file("expected", ["1", "3"]), "").0, json!([1, 2, 2]));
    let (counts, said) = verify(&desk, &file("expected", ["1", "1"]), "");
    assert!(counts == json!([0, 2, 0]) && said.contains("taken for win and loss"), "{said}");
    assert_eq!(verify(&desk, &file("value,plies_to_end", ["win,3", "win,5"]), "").0, json!([1, 2, 1]));
    let (counts, said) = verify(&desk, &file("value,score", ["win,30", "win,50"]), "");
    assert!(counts == json!([0, 2, 0]) && said.contains("Not checked: score"), "{said}");
    assert_eq!(verify(&desk, &desk.ok("sample t --count 20 --format csv"), "").0, json!([0, 20, 0]));
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let desk = desk("tictactoe");
    let (escape, rows) = ("\u{1b}[2J\u{9b}\u{7}", "position,expected\nb2\u{b}a1,win\n\u{1b}[2J\u{9b}\u{7},win\n");
    let mut runs = vec![desk.run(&format!("query t --batch no{escape}")), desk.run(&format!("info no{escape}"))];
    runs.push(desk.run(&format!("solve tictactoe -o new{escape}")));
    for format in ["text", "csv", "json"] {
        runs.push(desk.feed(&format!("query t --batch - --format {format}"), rows.as_bytes()));
        runs.push(desk.feed(&format!("verify t --against - --format {format}"), rows.as_bytes()));
        runs.push(desk.run(&format!("info new{escape} --format {format}")));
    }
    for run in runs {
        let shown = format!("{}{}", run.out, run.err);
        assert!(!shown.is_empty() && !shown.contains(|it: char| it.is_control() && !"\n\t".contains(it)), "{run:?}");
    }
}
