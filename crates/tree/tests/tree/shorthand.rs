//! Ranges, arguments, conditions, discounts and votes in YAML.

use hindsolve_tree::{ErrorKind, Options, Ties};
use serde_json::json;

use crate::{column, example, model, refusal, report, report_with, sweep, ties};

#[test]
fn a_cautious_leader_makes_six() {
    let found = report_with(&example("stackelberg.yaml"), &ties(Ties::Cautious), |report| report);
    assert_eq!(column(&found["path"], "action"), json!(["make 6", "make 3"]));
    assert_eq!(found["payoffs"], json!(["18", "9"]));
}

#[test]
fn the_first_pirate_keeps_98() {
    assert_eq!(report(&example("pirates.yaml"))["payoffs"], json!(["98", "0", "1", "0", "1"]));
}

#[test]
fn the_exam_surprises_four_times_in_five() {
    let mut exam = example("surprise-exam.yaml");
    let found = report(&exam);
    assert_eq!([&found["endings"][0]["outcome"], &found["endings"][0]["probability"]], ["surprised", "4/5"]);
    let stretches = &sweep(&exam, "days", "2", "4")["stretches"];
    assert_eq!(
        column(&column(stretches, "sample"), "payoffs"),
        json!([["1/2", "1/2"], ["2/3", "1/3"], ["3/4", "1/4"]])
    );
    exam.set("days", "100").unwrap();
    assert_eq!(report(&exam)["payoffs"], json!(["99/100", "1/100"]));
}

#[test]
fn the_agent_pays_at_once() {
    assert_eq!(column(&report(&example("pay-up-front.yaml"))["path"], "action"), json!(["Pay"]));
}

#[test]
fn a_subgame_is_built_once_for_each_set_of_arguments() {
    let take = |mover, next, win| {
        format!(
            "{{{mover}: {{take: {{for: {{k: 1..3}}, if: k <= n, then: {{if: k = n, then: {win}, else: {next}(n - k)}}}}}}}}"
        )
    };
    let (ann, bob) = (take("Ann", "bob", "{Ann: 1}"), take("Bob", "ann", "{Bob: 1}"));
    let game = model(&format!("players: [Ann, Bob]\nsubgames:\n  ann(n): {ann}\n  bob(n): {bob}\ngame: ann(203)"))
        .game()
        .unwrap();
    assert_eq!(game.solve(&Options::default()).unwrap().opening(), Some("take 3"));
    assert!(game.node_count() < 420, "{}", game.node_count());
}

#[test]
fn ranges_serve_chance_and_stages() {
    let dice = "players: [A]\ngame: {chance: {roll: {for: {a: 1..6, b: 1..6}, p: 1/36, then: [max(a, b)]}}}";
    assert_eq!(report(&model(dice))["payoffs"], json!(["161/36"]));
    let second = "{make: {for: {b: 0..1 by 1/6}, then: [a * (1 - a - b), b * (1 - a - b)]}}";
    let cournot = format!(
        "players: [A, B]\ngame: {{simultaneous: [A, B], actions: {{make: {{for: {{a: 0..1 by 1/6}}, then: {second}}}}}}}"
    );
    let found = report(&model(&cournot));
    assert!(found["equilibrium_payoffs"].as_array().unwrap().contains(&json!(["1/9", "1/9"])), "{found}");
    assert_eq!(found["equilibrium_count"], "3");
}

#[test]
fn commas_in_a_call_need_no_quotes() {
    let text = "players: [A]\nsubgames:\n  f(x, y): [min(x, y, 9) - abs(x - y)]\ngame: {A: {a: f(3, max(1, 4)), b: 0}}";
    assert_eq!(report(&model(text))["payoffs"], json!(["2"]));
}

#[test]
fn names_that_look_like_the_shorthand_keep_their_meaning() {
    let names = "subgames:\n  deal (low): {vote: {for: [1, 1], against: [0, max]}}\n  deal (high): [2, 2]";
    let stage = "{simultaneous: [vote, if], actions: {for: {for: deal (low), if: deal (high)}, x in 0..2: {for: [0, 0], if: [0, 0]}}}";
    let found = report(&model(&format!(
        "players: [vote, if]\nparameters: {{max: 1}}\n{names}\ngame: {{if: {{discount: {stage}}}}}"
    )));
    assert_eq!(column(&found["path"], "action"), json!(["discount", "for", "if"]));
    assert_eq!(found["payoffs"], json!(["2", "2"]));
}

#[test]
fn a_stage_may_have_actions_named_like_the_shorthand() {
    for (word, cell) in [("if", "[1, 0]"), ("if", "low"), ("for", "low"), ("for", "{A: {z: low}}")] {
        let rows = format!("{{x: {{{word}: {cell}, then: [0, 1]}}, y: {{{word}: {cell}, then: [3, 2]}}}}");
        let text =
            format!("players: [A, B]\noutcomes: {{low: [1, 0]}}\ngame: {{simultaneous: [A, B], actions: {rows}}}");
        assert_eq!(column(&report(&model(&text))["path"], "action"), json!(["y", "then"]), "{rows}");
    }
    let rows = "{x: {if: 1 > 2, then: {l: [9, 9]}}, y: {if: 2 > 1, then: {l: [1, 1]}}}";
    let guarded = model(&format!("players: [A, B]\ngame: {{simultaneous: [A, B], actions: {rows}}}"));
    assert_eq!(report(&guarded)["payoffs"], json!(["1", "1"]));
}

#[test]
fn a_discount_is_the_same_as_scaling_later_payoffs() {
    let tree = |prefix, a: i64, b: i64| {
        let later = format!("{{B: {{fight: [0, 0], share: [{}, {}], yield: [{}, {}]}}}}", 2 * a, b, 4 * a, b);
        model(&format!("players: [A, B]\ngame: {{A: {{out: [2, 9], in: {{pay: {{A: 1}}, {prefix}then: {later}}}}}}}"))
    };
    let [discounted, scaled] = [tree("discount: {A: 1/2, B: 1/4}, ", 2, 4), tree("", 1, 1)];
    let exported = crate::model(&discounted.game().unwrap().to_efg().unwrap().to_string());
    let [discounted, scaled, exported] = [discounted, scaled, exported].map(|model| {
        report_with(&model, &Options::default(), |it| it.with_threats().unwrap().with_normal_form().unwrap())
    });
    for field in ["payoffs", "equilibrium_payoffs", "endings", "normal_form", "depth"] {
        assert_eq!([&discounted[field], &exported[field]], [&scaled[field]; 2], "{field}");
    }
    assert_eq!(column(&discounted["threats"], "payoffs"), json!([["2", "9"]]));
}

#[test]
fn a_sweep_does_not_call_a_kinked_game_linear() {
    let found = sweep(
        &model("players: [A]\nparameters: {x: 0}\ngame: {A: {flat: [1], bent: [max(0, 3 - x)]}}"),
        "x",
        "0",
        "10",
    );
    assert_eq!((&found["exact"], &found["changes_at"]), (&json!(false), &json!(["2"])));
}

#[test]
fn a_recursion_with_growing_numbers_is_stopped_early() {
    let steps = [
        "{A: {stop: [0.9^n, 0], go: f(n + 1)}}",
        "{chance: {stop: {p: 0.9^n, then: [0, 0]}, go: {p: rest, then: f(n + 1)}}}",
    ];
    for step in steps {
        let error = refusal(&format!("players: [A, B]\nsubgames:\n  f(n): {step}\ngame: f(0)")).to_string();
        let reached: usize = error.split(['(', ')']).nth(1).unwrap().parse().unwrap();
        assert!((1000..4000).contains(&reached) && error.contains("a recursion needs an `if`"), "{error}");
    }
}

#[test]
fn mistakes_and_excesses_are_placed() {
    let cases = [
        ("subgames:\n  f(n): {A: {go: f(n + 1)}}\ngame: f(0)", ErrorKind::Limit, "3:18: ", "a recursion needs an `if`"),
        ("subgames:\n  f(n): f(2 * n)\ngame: f(1)", ErrorKind::Limit, "3:9: ", "a recursion needs an `if`"),
        ("game: {A: {x: {for: {i: 0..1e30}, then: [i, i]}}}", ErrorKind::Limit, "2:25: ", "100,000 actions"),
        ("game: {A: {x: {for: {i: 1..999, j: 1..999}, then: [i, j]}}}", ErrorKind::Limit, "2:36: ", "100,000 actions"),
        ("game: {A: {x: {for: {i: 3..1}, then: [i, i]}}}", ErrorKind::Input, "2:11: ", "leave no action"),
        ("game: {A: {x: {for: {i: 0..0.5}, then: [i, i]}}}", ErrorKind::Input, "2:25: ", "whole ends"),
        ("game: {A: {x: {for: {i: 0..1 by 0}, then: [i, i]}}}", ErrorKind::Input, "2:25: ", "cannot be 0"),
        ("game: {A: {x: {for: i in 0..1, then: [i, i]}}}", ErrorKind::Input, "2:21: ", "as in {x: 0..10}"),
        ("game: {for: {i: 0..1}, then: [i, i]}", ErrorKind::Input, "2:13: ", "directly under the name of an action"),
        ("subgames:\n  f(n): [n, n]\ngame: f(1, 2)", ErrorKind::Input, "4:7: ", "takes 1 argument, not 2"),
        ("game: {if: 1 > 2, then: [0, 0]}", ErrorKind::Input, "2:12: ", "no `else`"),
        ("game: {discount: 90, then: [0, 0]}", ErrorKind::Input, "2:18: ", "from 0 to 1"),
        ("game: {A: 1, C: 2}", ErrorKind::Input, "2:14: ", "unknown player \"C\""),
        ("game: {vote: {x: [0, 0], y: [1, 1]}}", ErrorKind::Input, "2:7: ", "say with `tie`"),
        ("game: {vote: {x: [0, 0]}}", ErrorKind::Input, "2:14: ", "between two options"),
        ("game: {end: 0.1, repeat: {end: 0.1, repeat: [1, 1]}}", ErrorKind::Input, "2:26: ", "inside another"),
    ];
    for (rest, kind, place, message) in cases {
        let error = refusal(&format!("players: [A, B]\n{rest}"));
        let text = error.to_string();
        assert!(
            error.kind() == kind && text.starts_with(&format!("game:{place}")) && text.contains(message),
            "{error}"
        );
    }
}
