//! Files of positions, in every form that they come in.

use std::fs;
use std::io::{BufRead, BufReader, Write};

use serde_json::{Value, json};

use crate::support::Desk;

fn desk_with_table(options: &str) -> Desk {
    let desk = Desk::new();
    desk.ok(&format!("solve connect:4x4 -o t {options}"));
    desk
}

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(unit).collect()
}

#[test]
fn every_way_of_saving_a_file_gives_the_same_answers() {
    let desk = desk_with_table("--distance");
    let expected = [("121212", 5), ("1,2,1,2,1,2,1", -5)];
    let files: Vec<Vec<u8>> = vec![
        "121212\n1,2,1,2,1,2,1".into(),
        "\u{feff}# mine\r\n\r\n  121212 \r\n\"1,2,1,2,1,2,1\"  # over\r\n".into(),
        "121212\r1,2,1,2,1,2,1\r".into(),
        "Position\n'121212\n1,2,1,2,1,2,1\n".into(),
        "My games,,\n,,\nid, POSITION ,note\n1,=\"121212\",\"two\nlines, \"\"quoted\"\"\"\n2, \"1,2,1,2,1,2,1\" ,\n"
            .into(),
        "sep=;\nposition;expected\n121212;win\n;\n1,2,1,2,1,2,1;loss\n".into(),
        b"caf\xe9\nposition\tn\n121212\t\xa01\0\n1,2,1,2,1,2,1\t2\n".into(),
        utf16("\u{feff}🎲 title\r\nposition\tn\r\n121212\t1\r\n1,2,1,2,1,2,1\t2\r\n", u16::to_le_bytes),
        utf16("\u{feff}121212\n1,2,1,2,1,2,1\n", u16::to_be_bytes),
    ];
    for file in files {
        fs::write(desk.path("in"), &file).unwrap();
        for run in [desk.run("query t --batch in --format json"), desk.feed("query t --batch - --format json", &file)] {
            let rows: Vec<Value> = run.objects().iter().map(|row| json!([row["position"], row["score"]])).collect();
            assert_eq!((run.status, json!(rows)), (Some(0), json!(expected)), "{}", String::from_utf8_lossy(&file));
        }
    }
}

#[test]
fn a_byte_that_is_not_text_is_reported_and_never_dropped() {
    let desk = desk_with_table("");
    let unmarked = utf16("12\n34", u16::to_le_bytes);
    for file in [b"1\x002\n".as_slice(), b"12\xb2\n", &unmarked] {
        let run = desk.feed("query t --batch - --format json", file);
        let names_cause = |row: &Value| row["error"].as_str().is_some_and(|error| error.contains("not UTF-8"));
        assert!(run.status == Some(2) && run.objects().iter().all(names_cause), "{run:?}");
    }
}

#[test]
fn a_batch_row_has_the_fields_of_a_single_query() {
    let desk = desk_with_table("--distance");
    let (row, single) =
        (desk.feed("query t --batch - --format json", b"\n12\n").objects().remove(0), desk.json("query t 12"));
    for field in ["game", "finished", "value", "plies_to_end", "score", "moves"] {
        assert_eq!(row.get(field).unwrap(), &single[field], "{field}");
    }
    assert_eq!(json!([row["line"], row["position"]]), json!([2, "12"]));
    assert_eq!(desk.feed("query t --batch - --no-moves --format json", b"12\n").objects()[0].get("moves"), None);
}

#[test]
fn bad_lines_become_error_rows_and_the_rest_are_answered() {
    let desk = desk_with_table("--distance");
    fs::write(desk.path("in"), format!("{}\n=1+1\n121212\n11111\n", "1".repeat(300_000))).unwrap();
    let run = desk.run("query t --batch in --format csv");
    let rows: Vec<&str> = run.out.lines().collect();
    assert_eq!((run.status, rows.len()), (Some(2), 5), "{run:?}");
    assert_eq!(
        rows[0],
        "line,position,finished,value,plies_to_end,score,best_moves,error,best_move,ends_game,notes,kind,good_moves"
    );
    assert!(
        rows[1].starts_with("1,1111") && rows[1].ends_with(",,,,,,the line is longer than 64 KiB,,,,bad_request,"),
        "{}",
        rows[1]
    );
    assert!(rows[2].starts_with("2,'=1+1,,,,,,"), "{}", rows[2]);
    assert_eq!(rows[3], "3,121212,false,win,1,5,1,,1,true,,,1");
    assert!(rows[4].contains("which is full"));
}

#[test]
fn a_spreadsheets_error_is_an_error_row_and_not_a_comment() {
    let run = desk_with_table("").feed("query t --batch - --format json", b"position,note\n# a\n#N/A,b\n12,c\n");
    let rows: Vec<_> = run.objects().iter().map(|row| (row["line"].as_u64(), row["error"].is_string())).collect();
    assert_eq!((run.status, rows), (Some(2), vec![(Some(3), true), (Some(4), false)]));
}

#[test]
fn a_row_is_never_answered_as_part_of_its_position() {
    let run = desk_with_table("").feed("query t --batch - --format json", b"position,expected\n1,2,1,win\n\"12,win\n");
    let errors: Vec<String> = run.objects().iter().map(|row| row["error"].to_string()).collect();
    assert!(errors[0].contains("put quotes") && errors[1].contains("never closed"), "{errors:?}");
}

#[test]
fn an_open_pipe_gets_each_answer_before_it_sends_the_next() {
    let desk = desk_with_table("");
    let mut child = desk.command("query t --batch - --format json").spawn().unwrap();
    let (mut input, output) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()));
    let mut answers = output.lines();
    for position in ["1", "9", "121212"] {
        writeln!(input, "{position}").unwrap();
        assert_eq!(serde_json::from_str::<Value>(&answers.next().unwrap().unwrap()).unwrap()["position"], position);
    }
    drop(input);
    assert_eq!(child.wait().unwrap().code(), Some(2));
}

#[test]
fn expected_values_are_compared_exactly_with_distances_and_by_sign_without() {
    let (exact, signs) = (desk_with_table("--distance"), desk_with_table(""));
    let verify = |desk: &Desk, file: &str| {
        let run = desk.feed("verify t --against - --format json", file.as_bytes());
        let report = run.objects().remove(0);
        json!([run.status, report["checked"], report["mismatches"], report["notes"].to_string().contains("signs")])
    };
    assert_eq!(verify(&exact, "121212 5\n1212121\t-5\n"), json!([0, 2, 0, false]));
    assert_eq!(verify(&exact, "121212 4\n"), json!([1, 1, 1, false]));
    assert_eq!(verify(&signs, "121212 4\n"), json!([0, 1, 0, true]));
    assert_eq!(verify(&signs, "position,expected\n121212,LOSS\nstart,Draw\n"), json!([1, 2, 1, false]));
    assert_eq!(verify(&signs, "position,value\n121212,win\n"), json!([0, 1, 0, false]));
    assert_eq!(verify(&signs, "121212\n"), json!([2, 0, 0, false]));
    assert_eq!(verify(&signs, "# nothing\n"), json!([2, 0, 0, false]));
}

#[test]
fn a_uci_result_is_the_first_players_whoever_is_to_move() {
    // x has four in the first column, so o is to move and has lost.
    let cells = format!("x,x,x,x,b,b,o,o,o,b,b,b{}", ",b".repeat(30));
    let status =
        |result| Desk::new().feed("verify connect:7x6 --against -", format!("{cells},{result}\n").as_bytes()).status;
    assert_eq!([status("win"), status("loss")], [Some(0), Some(1)]);
}

#[test]
fn a_long_file_is_answered_in_its_own_order() {
    let desk = desk_with_table("--distance");
    let mut random = fastrand::Rng::with_seed(3);
    let positions: Vec<&str> = (0..20_000).map(|_| ["121212", "1212121", "9"][random.usize(..3)]).collect();
    fs::write(desk.path("in"), positions.join("\n")).unwrap();
    let rows = desk.run("query t --batch in --no-moves --format json").objects();
    assert_eq!(rows.len(), positions.len());
    for ((row, position), line) in rows.iter().zip(positions).zip(1..) {
        let score =
            [("121212", 5), ("1212121", -5)].iter().find(|(known, _)| *known == position).map(|(_, score)| *score);
        assert_eq!(json!([row["line"], row["position"], row["score"]]), json!([line, position, score]));
    }
}
