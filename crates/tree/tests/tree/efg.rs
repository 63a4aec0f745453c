use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{env, fs};

use hindsolve_tree::{ErrorKind, Example, Model, Options, Report};
use serde_json::json;

use crate::{column, dataset, model, refusal, report};

const HEADER: &str = "EFG 2 R \"\" { \"A\" \"B\" }\n";

/// Checks each row of `file,information,equilibrium_count,equilibrium_payoffs`, and gives their number.
fn check_rows(folder: &Path, table: &str) -> usize {
    let table = fs::read_to_string(folder.join(table)).unwrap();
    for row in table.lines().skip(1) {
        let [file, kind, count, payoffs] = row.split(',').collect::<Vec<_>>()[..] else { panic!("{row}") };
        let game = Model::read(file, fs::File::open(folder.join(file)).unwrap()).unwrap().game();
        let solved = game.and_then(|game| {
            let solution = game.solve(&Options::default())?;
            let found = serde_json::to_value(Report::new(&solution)).unwrap();
            assert_eq!(report(&model(&game.to_efg()?.to_string()))["payoffs"], found["payoffs"], "{file}");
            Ok(found)
        });
        match (kind, solved) {
            ("perfect" | "simultaneous", Ok(found)) => {
                assert_eq!(found["information"], kind, "{file}");
                if !count.is_empty() {
                    let payoffs: Vec<Vec<&str>> = payoffs.split(" | ").map(|list| list.split(' ').collect()).collect();
                    assert_eq!(
                        (&found["equilibrium_count"], &found["equilibrium_payoffs"]),
                        (&json!(count), &json!(payoffs)),
                        "{file}"
                    );
                }
            }
            (kind, Err(error)) if kind == "hidden" || kind.starts_with("refused") => {
                let reason = if kind == "hidden" { "hidden information" } else { "no pure equilibrium" };
                assert!([reason, "node ", "Gambit"].iter().all(|word| error.to_string().contains(word)), "{error}");
                assert_eq!(error.kind(), ErrorKind::Unsupported);
            }
            (kind, solved) => panic!("{file} is {kind}, but gave {solved:?}"),
        }
    }
    table.lines().count() - 1
}

#[test]
fn the_projects_games_give_their_expected_results() {
    assert_eq!(check_rows(&dataset("efg"), "expected.csv"), 14);
}

#[test]
#[ignore = "needs HINDSOLVE_DATA"]
fn public_games_are_solved_or_refused_as_their_kind_demands() {
    assert!(check_rows(&PathBuf::from(env::var_os("HINDSOLVE_DATA").unwrap()), "trees-expected.csv") > 50);
}

#[test]
fn the_formats_liberties_are_read() {
    let text = r#"EFG 2 D "say \"hi\"" {"A" "B"} "two
        lines"
        p "" 1 7 {"x" "x" ""} 5 "toll" {-1,.5}
        t "" 0
        c "" 7 "" { "a" 0.333333 "b" 0.333333 "c" 0.333333 "never" 0 } 0
        t "" 9 "" { +30 5., }  t "" 9  t "" 5  t "" 1 "" { 2.5E-2 123456789012345678901234567890 }
        t "" 2 "" { 1/3 0 }"#;
    let found = report(&model(text));
    assert_eq!((&found["title"], &found["payoffs"]), (&json!("say \"hi\""), &json!(["56/3", "4"])));
    assert_eq!(found["strategy"][0]["action_index"], 1);
    assert!(found["notes"].to_string().contains("rescaled"));
    assert_eq!(report(&model(&format!("{HEADER}t \"\" 1 \"\" {{ 1 2 }}")))["payoffs"], json!(["1", "2"]));
}

#[test]
fn encodings_change_nothing() {
    let text = "EFG 2 R \"\" { \"Zoë\" }\r\nt \"\" 0\r\n";
    let utf16 = |unit: fn(u16) -> [u8; 2]| format!("\u{feff}{text}").encode_utf16().flat_map(unit).collect();
    for bytes in [format!("\u{feff}{text}").into_bytes(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
        assert_eq!(Model::read("game", &bytes[..]).unwrap().game().unwrap().players(), ["Zoë"]);
    }
}

#[test]
fn a_stray_byte_is_pointed_out_and_spoils_nothing_else() {
    let bytes = [&b"players: [A]\n# \xe9\n"[..], "game: {A: {café: 1}}".as_bytes()].concat();
    let found = report(&Model::read("game", &bytes[..]).unwrap());
    assert!(found["opening"] == "café" && found["notes"].to_string().contains("Line 2 has bytes that are not UTF-8"));
}

#[test]
fn a_name_that_cannot_be_read_is_refused() {
    let model = Model::read("game", &b"players: [A]\ngame: {A: {caf\xe9: 1}}"[..]).unwrap();
    assert!(model.game().unwrap_err().to_string().contains("Line 2 has bytes that are not UTF-8"));
}

/// The rules that Gambit's reader has had since 16.7.
#[test]
fn exports_have_the_labels_that_gambit_allows() {
    let odd = r#"{title: 'a\', players: ["A  a", 'B\'], subgames: {s: {'B\': {" x\ty ": [1, 0], 'z\': [0, 1]}},
        "s #2": {'B\': {v: [2, 2]}}}, game: {"A  a": {l: s, m: s, r: "s #2"}}}"#;
    let mut exported = 0;
    for text in Example::ALL.iter().map(|example| example.text).chain([odd]) {
        let game = model(text).game().unwrap();
        let Ok(efg) = game.to_efg().map(|efg| efg.to_string()) else { continue };
        let mut names = BTreeSet::new();
        assert!(efg.is_ascii() && !efg.contains("\\\""), "{efg}");
        for line in efg.lines() {
            let labels: Vec<&str> = line.split('"').skip(1).step_by(2).collect();
            assert!(labels.iter().all(|it| it.split_whitespace().collect::<Vec<_>>().join(" ") == *it), "{line}");
            assert!(!line.starts_with(['p', 'c', 't']) || labels[0].is_empty() || names.insert(labels[0]), "{line}");
        }
        assert_eq!(model(&efg).game().unwrap().has_hidden_moves(), game.has_hidden_moves());
        exported += 1;
    }
    // The others have loops or pairwise preferences, or are too large to copy out.
    assert_eq!(exported, 16);
    let game = model("players: [Chance]\ngame: 1").game().unwrap();
    assert!(game.to_efg().unwrap().to_string().contains("{ \"Chance #2\" }"));
}

#[test]
fn mistakes_are_placed() {
    let fork = "p \"\" 1 1 \"\" { \"l\" \"r\" } 0\n";
    let cases = [
        ("p \"\" 3 1 \"\" { \"l\" } 0".to_owned(), "game:2:6: unknown player 3"),
        ("t \"\" 1 \"\" { 1 }".to_owned(), "game:2:11: found 1 payoff for 2 players"),
        ("t \"\" 1 \"\" { 1 2x }".to_owned(), "game:2:15: \"2x\" is not a number"),
        ("t \"\" 1".to_owned(), "game:2:6: outcome 1 is new here"),
        ("t \"\" 0 t \"\" 0".to_owned(), "game:2:8: expected the end of the file"),
        ("t \"".to_owned(), "game:2:3: this quotation mark is never closed"),
        ("c \"\" 1 \"\" { \"a\" 0.5 \"b\" 0.499 } 0".to_owned(), "game:2:11: these probabilities sum to 0.999"),
        ("c \"\" 1 \"\" { \"a\" 2 \"b\" -1 } 0".to_owned(), "game:2:23: a probability cannot be negative"),
        (format!("{fork}t \"\" 0"), "game:3:7: expected a node"),
        (
            format!("{fork}t \"\" 1 \"\" {{ 1 2 }}\nt \"\" 1 \"\" {{ 2 1 }}"),
            "game:4:6: outcome 1 was given other payoffs",
        ),
        (format!("{fork}p \"\" 1 1 \"\" {{ \"l\" }} 0"), "game:3:8: information set 1 was given other actions"),
        (
            format!("{fork}p \"\" 1 1 0 t \"\" 0 t \"\" 0 t \"\" 0"),
            "game:3:1: hidden information without perfect recall: A cannot tell node 0 from node 1",
        ),
    ];
    for (nodes, message) in cases {
        let error = refusal(&format!("{HEADER}{nodes}")).to_string();
        assert!(error.starts_with(message), "{error}");
    }
}

#[test]
fn nodes_are_numbered_in_preorder() {
    let found = report(&crate::example("efg/ties_middle.efg"));
    assert_eq!(column(&found["strategy"], "node"), json!([0, 1, 4]));
}

#[test]
fn depth_is_no_limit() {
    let game = crate::family("centipede:100000").game().unwrap();
    let game = model(&game.to_efg().unwrap().to_string()).game().unwrap();
    let solution = game.solve(&Options::default()).unwrap();
    assert_eq!((game.node_count(), solution.opening()), (200_001, Some("take")));
    assert!(Report::new(&solution).with_steps().with_threats().unwrap().to_string().len() < 10_000);
}
