use hindsolve_tree::ErrorKind;
use serde_json::json;

use crate::{column, model, refusal, report};

#[test]
fn labels_stay_text_and_numbers_exact() {
    let found = report(&model("players: [1, No]\ngame: {1: {null: {No: {true: {1: {1.0: [0.1 + 0.2, 95%]}}}}}}"));
    assert_eq!(column(&found["path"], "action"), json!(["null", "true", "1.0"]));
    assert_eq!(found["payoffs"], json!(["3/10", "19/20"]));
}

#[test]
fn json_with_tabs_and_escapes_is_read() {
    let text =
        "{\n\t\"players\":[\"A\"],\n\t\"game\":{\n\t\t\"A\":{\"\\u00e9\\/\\ud83d\\ude00\":\t[2.5e-2],\"b\":0}\n\t}\n}";
    assert_eq!(report(&model(text))["opening"], "é/😀");
}

#[test]
fn an_accent_matches_however_it_is_typed() {
    assert_eq!(report(&model("players: [Zoe\u{308}]\ngame: {Zo\u{eb}: {x: 1}}"))["path"][0]["player"], "Zoe\u{308}");
}

#[test]
fn pasted_text_is_read() {
    assert_eq!(
        report(&model("```yaml\ntitle:\nplayers:\u{a0}[A]\ngame:\n\u{a0}\u{a0}A: {x: 1}\n```"))["payoffs"],
        json!(["1"])
    );
}

#[test]
fn a_shared_subgame_is_numbered_at_its_first_use() {
    let found = report(&model(
        "players: [A]\nsubgames: {s: {A: {x: 1, y: 0}}}\ngame: {A: {a: s, b: {A: {c: s, d: {A: {e: 5}}}}}}",
    ));
    assert_eq!(column(&found["path"], "node"), json!([0, 4, 5]));
    assert_eq!(found["strategy"].as_array().unwrap().len(), 4);
}

#[test]
fn players_may_share_a_name_with_a_keyword() {
    assert_eq!(
        report(&model("players: [p, actions]\ngame: {p: {then: {actions: {pay: [1, 2]}}}}"))["payoffs"],
        json!(["1", "2"])
    );
}

#[test]
fn mistakes_are_placed() {
    let cases = [
        ("gaem: [1, 2]", "2:1: unknown key \"gaem\"; did you mean \"game\"?"),
        ("game:\n  Anne: {x: [1, 2]}", "3:3: unknown player \"Anne\"; did you mean \"Ann\"?"),
        ("game:\n  Ann: {x: [1, 2, 3]}", "3:12: found 3 payoffs for 2 players"),
        ("game:\n  Ann:\n    x: [1, 2]\n    x: [2, 1]", "5:5: the action \"x\" is repeated"),
        ("game:\n  Ann:\n    x:\n    y: [2, 1]", "4:5: nothing follows \"x\""),
        ("game:\n  Ann: {x: [1, 2]}\n  y: [2, 1]", "4:3: a node has one key"),
        ("game: [1, 2O]", "2:11: \"2O\" is not a number"),
        ("game: [1, 1/0]", "2:11: this divides by zero"),
        ("game: [1, 2", "3:1: this is not valid YAML"),
        (
            "parameters: {cost: 1}\ngame: [1, cots]",
            "3:11: \"cots\" is not a number or a parameter; did you mean \"cost\"?",
        ),
        ("subgames: {later: [0, 0]}\ngame: latr", "3:7: \"latr\" names no outcome or subgame; did you mean \"later\"?"),
        (
            "game:\n  chance: {a: {p: 0.5, then: [0, 0]}, b: {p: 0.4, then: [0, 0]}}",
            "3:3: these probabilities sum to 0.9, not 1",
        ),
        ("game:\n  chance: {a: {p: 50, then: [0, 0]}}", "3:19: a probability is from 0 to 1"),
        ("game: {Ann: {x: {p: 1, then: [0, 0]}}}", "2:21: a probability belongs directly under"),
        (
            "game: {simultaneous: [Ann, Bob], actions: {u: {l: [0, 0]}, d: {r: [0, 0]}}}",
            "2:63: the actions of Bob must be the same",
        ),
        ("rankings: {Ann: [a, b], Bob: [a]}\ngame: a", "2:30: the ranking of \"Bob\" leaves out \"b\""),
        ("rankings: {Ann: [a], Bob: [a]}\ngame: [1, 2]", "3:7: this game is ranked"),
        (
            "preferences: {Ann: [a > b, b > a], Bob: [a = b]}\ngame: a",
            "2:28: the preference between \"b\" and \"a\" contradicts",
        ),
        ("game: [0, 0]\n---\ngame: [0, 0]", "4:1: a second document"),
    ];
    for (rest, message) in cases {
        let error = refusal(&format!("players: [Ann, Bob]\n{rest}"));
        assert!(
            error.to_string().starts_with(&format!("game:{message}")) && error.kind() == ErrorKind::Input,
            "{error}"
        );
    }
}

#[test]
fn games_outside_backward_induction_are_refused_by_node() {
    let cases = [
        ("subgames: {again: {A: {stop: [0], go: again}}}\ngame: again", "a cycle: \"again\""),
        ("subgames: {a: b, b: {pay: [1], then: a}}\ngame: a", "a cycle"),
        ("game: &top {A: {go: *top}}", "a cycle: node 0"),
        ("game: &top {pay: [1], then: *top}", "a cycle"),
        (
            "rankings: {A: [a]}\ngame: {A: {x: {chance: {y: {p: 1, then: a}}}}}",
            "node 1 of a ranked game, and ranks cannot be averaged",
        ),
        ("preferences: {A: [a > b, b > c, c > a]}\ngame: {A: {x: a, y: b, z: c}}", "(node 0): A has no best action"),
    ];
    for (rest, message) in cases {
        let error = refusal(&format!("players: [A]\n{rest}"));
        assert!(error.to_string().contains(message) && error.kind() == ErrorKind::Unsupported, "{error}");
    }
    let unstated = refusal("players: [A]\npreferences: {A: [a > b, b > c]}\ngame: {A: {x: a, z: c}}");
    assert!(unstated.to_string().contains("no preference between them is stated"), "{unstated}");
}
