//! Games from a file, from the idea to the table.

use std::fs;

use serde_json::json;

use crate::support::Desk;

const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../datasets/games");

fn with_example(name: &str) -> Desk {
    let desk = Desk::new();
    fs::copy(format!("{EXAMPLES}/{name}"), desk.path(name)).unwrap();
    desk
}

#[test]
fn the_examples_have_their_expected_values_and_counts() {
    let expected = fs::read_to_string(format!("{EXAMPLES}/expected.csv")).unwrap();
    let rows: Vec<Vec<&str>> =
        expected.lines().filter(|line| line.contains(".yaml,")).map(|line| line.split(',').collect()).collect();
    assert_eq!(rows.len(), 12);
    for row in rows {
        let desk = with_example(row[0]);
        desk.ok(&format!("solve {} -o t.hs", row[0]));
        let (start, total) = (desk.json("query t.hs start"), desk.json("stats t.hs"));
        let found = [&start["value"], &start["plies_to_end"], &start["margin"]].into_iter();
        let found = found.chain(["wins", "draws", "losses"].map(|field| &total["total"][field]));
        let found: Vec<String> = found.map(|field| field.to_string().replace("null", "").replace('"', "")).collect();
        assert_eq!(found, [&row[1..4], &row[5..]].concat(), "{}", row[0]);
    }
}

#[test]
fn a_table_holds_its_rules_and_edited_rules_never_meet_it() {
    let (desk, file) = (with_example("noughts.yaml"), "noughts.yaml");
    let folder = desk.json("solve noughts.yaml")["table"].as_str().unwrap().to_owned();
    let text = fs::read_to_string(desk.path(file)).unwrap();
    fs::write(desk.path(file), format!("# Mine.\nabout: Three in a row.\n{text}")).unwrap();
    assert_eq!(desk.json("solve noughts.yaml")["table"], folder);
    fs::write(desk.path(file), text.replace("xxx", "xx")).unwrap();
    assert_eq!(desk.json("query noughts.yaml start")["value"], "win");
    desk.fails(&format!("solve noughts.yaml -o {folder}"), 2, "noughts@");
    fs::remove_file(desk.path(file)).unwrap();
    desk.ok(&format!("pack {folder} -o t.hspack"));
    desk.ok("verify t.hspack --deep");
    assert_eq!(desk.json("query t.hspack b2,b1")["value"], "win");
}

#[test]
fn a_printed_game_is_the_game_and_takes_a_size() {
    let desk = Desk::new();
    fs::write(desk.path("mine.yml"), desk.ok("games clobber")).unwrap();
    assert_eq!(desk.json("query mine.yml start")["plies_to_end"], 8);
    assert_eq!(desk.json("query mine.yml:3x2 start")["moves"], desk.json("query clobber:3x2 start")["moves"]);
    desk.fails("games connect", 2, "hex, y, breakthrough");
    desk.fails("solve breakthrough:4x3", 2, "cannot be 3 high");
}

#[test]
fn check_reads_the_rules_back_and_names_mistakes() {
    let desk = with_example("hexapawn.yaml");
    let report = desk.json("check hexapawn.yaml");
    assert_eq!((&report["first_moves"], &report["warnings"]), (&json!(["a1-a2", "b1-b2", "c1-c2"]), &json!([])));
    assert!(desk.ok("check hexapawn.yaml").contains("may move P forward onto an empty cell"));
    let text = fs::read_to_string(desk.path("hexapawn.yaml")).unwrap();
    fs::write(desk.path("typo.yaml"), text.replace("P|", "Q|")).unwrap();
    assert!(desk.ok("check typo.yaml").contains("warning: line 9: this end is never met"));
    fs::write(desk.path("typo.yaml"), text.replace("along: f}", "alnog: f}")).unwrap();
    desk.fails("check typo.yaml", 2, "typo.yaml: line 6: unknown key \"alnog\"; did you mean `along`?");
    assert_eq!(desk.json("check kalah:3x2")["first_moves"], json!(["1", "2", "3"]));
}

#[test]
fn a_saturated_table_works_with_every_command() {
    let desk = Desk::new();
    assert_eq!(desk.json("estimate breakthrough:3x7")["method"], "saturate");
    desk.ok("solve breakthrough:3x7 -o t.hs");
    desk.ok("pack t.hs -o t.hspack");
    desk.ok("verify t.hspack --deep");
    assert_eq!(desk.json("query t.hspack start")["value"], "loss");
    assert_eq!(desk.ok("sample t.hspack -n 5").lines().count(), 1 + 5);
    assert_eq!(desk.ok("export t.hspack --ply 1").lines().count(), 1 + 7);
    desk.fails("export t.hspack", 2, "give --ply or --limit");
    desk.fails("solve othello:4x4 --method saturate", 2, "it has `points`");
}
