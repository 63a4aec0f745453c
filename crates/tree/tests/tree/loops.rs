//! Games with no last move.

use hindsolve_tree::{ErrorKind, Model, Options, Report};
use serde_json::{Value as Json, json};

use crate::{column, example, family, model, refusal, report, sweep, text, to_f64};

#[test]
fn looking_is_worth_sixteen() {
    let found = report(&example("search.yaml"));
    assert_eq!((&found["opening"], &found["payoffs"]), (&json!("Look"), &json!(["16"])));
    assert!(found["claim"] == "stationary_equilibrium" && found["triggers"].is_null());
    assert_eq!(sweep(&example("search.yaml"), "cost", "0", "5")["changes_at"], json!(["15/4"]));
}

#[test]
fn an_endless_truel_keeps_the_peace_that_a_long_one_breaks() {
    let found = report(&family("truel:turns=inf,end=0.1"));
    assert_eq!((&found["opening"], &found["payoffs"]), (&json!("pass"), &json!(["8", "8", "8"])));
    assert_eq!(report(&family("truel:turns=30,end=0.1"))["opening"], "shoot B");
    let swept = sweep(&family("truel:turns=inf,end=0.1"), "end", "0", "1/2");
    assert_eq!(column(&swept["stretches"], "opening"), json!([null, "pass", null, "shoot B"]), "{swept}");
    assert!((to_f64(&swept["stretches"][1]["to"]) - (1.0 - 0.5f64.sqrt())).abs() < 1e-9);
}

#[test]
fn a_likelier_end_leaves_no_equilibrium_and_then_a_fight() {
    let error = family("truel:turns=inf,end=1/3").game().unwrap().solve(&Options::default()).unwrap_err();
    assert!(
        error.kind() == ErrorKind::Unsupported && error.to_string().contains("no pure stationary equilibrium exists")
    );
    let found = report(&family("truel:turns=inf,end=1/2"));
    assert_eq!(found["payoffs"], json!(["19/2", "5/2", "43/4"]));
    assert!(found["strategy"].as_array().unwrap().iter().all(|it| it["action"].as_str().unwrap().starts_with("shoot")));
}

#[test]
fn the_worst_shot_fires_in_the_air() {
    let found = report(&example("uneven-truel.yaml"));
    assert_eq!((&found["opening"], &found["payoffs"]), (&json!("In the air"), &json!(["25/63", "8/21", "2/9"])));
}

#[test]
fn a_divisible_pie_gives_rubinsteins_split() {
    let cases = [
        ("inf", "0.9", "10/19"),
        ("inf", "0.8", "5/7"),
        ("3", "0.9", "91/100"),
        ("3", "0.8", "23/25"),
        ("1", "0.9", "1"),
    ];
    for (rounds, patience, share) in cases {
        let found = report(&family(&format!("bargaining:rounds={rounds},pie=1,divisible=1,discount_b={patience}")));
        assert_eq!(found["payoffs"][0], share);
    }
    // Whole slices come within their rounding of it.
    let sliced = report(&family("bargaining:rounds=inf,pie=100"));
    assert!((to_f64(&sliced["payoffs"][0]) - 1000.0 / 19.0).abs() < 6.0, "{}", sliced["payoffs"]);
}

#[test]
fn a_divisible_pie_is_not_weighed_by_the_two_offers_shown() {
    let pie = family("bargaining:pie=1,divisible=1");
    assert!(report(&pie)["depth"].is_null() && !text(&pie).contains("of belief"));
    let game = pie.game().unwrap();
    let solution = game.solve(&Options::default()).unwrap();
    let errors = [
        game.to_efg().err(),
        Report::new(&solution).with_threats().err(),
        Report::new(&solution).with_normal_form().err(),
        Report::new(&solution).with_doubt(&0.into()).err(),
        game.solve(&crate::level(1)).err(),
        game.solve(&crate::forward()).err(),
        game.solve(&crate::trembling("1%")).err(),
    ];
    assert!(errors.iter().all(|error| error.as_ref().unwrap().to_string().contains("needs every offer")));
}

fn triggers(model: &Model) -> Json {
    let list = &report(model)["triggers"];
    ["payoffs", "holds", "largest_end"].map(|field| column(list, field)).into_iter().collect()
}

#[test]
fn a_threat_holds_cooperation_up_to_an_even_chance_of_ending() {
    let dilemma = |end| triggers(&family(&format!("repeated-dilemma:rounds=inf,end={end}")));
    assert_eq!(dilemma("0.1"), json!([[["30", "30"]], [true], ["1/2"]]));
    assert_eq!(dilemma("1/2"), json!([[["6", "6"]], [true], ["1/2"]]));
    assert_eq!(dilemma("0.6"), json!([[["5", "5"]], [false], ["1/2"]]));
    assert_eq!(triggers(&example("repeated-investment.yaml")), json!([[["1500", "2500"]], [true], ["1/2"]]));
    let game = example("repeated-investment.yaml").game().unwrap();
    let found = game.solve(&Options::default()).unwrap().triggers().unwrap();
    assert!(found[0].holds() && found[0].payoffs()[0] == 1500.into() && found[0].largest_end().to_f64() == 0.5);
}

#[test]
fn a_repeated_stage_is_known_however_it_is_written() {
    let stage = "{Charlie: {Invest: {Fredo: {Abscond: {pay: [-100, 500], then: next}, Honor: {pay: [150, 250], then: next}}}, Don't: next}}";
    for next in ["{chance: {stop: {p: 0.1, then: [0, 0]}, on: {p: rest, then: stage}}}", "{discount: 0.9, then: stage}"]
    {
        for (start, payoffs) in [("stage", ["1500", "2500"]), ("next", ["1350", "2250"])] {
            let model =
                model(&format!("players: [Charlie, Fredo]\nsubgames: {{stage: {stage}, next: {next}}}\ngame: {start}"));
            assert_eq!(triggers(&model), json!([[payoffs], [true], ["1/2"]]), "{next} from {start}");
        }
    }
}

#[test]
fn a_repeated_stage_may_mix_or_hold_chance() {
    let pennies = "{simultaneous: [A, B], actions: {h: {h: [3, 0], t: [0, 1]}, t: {h: [0, 1], t: [1, 0]}}}";
    let found = report(&model(&format!("players: [A, B]\ngame: {{discount: 1/2, repeat: {pennies}}}")));
    assert_eq!((&found["payoffs"], &found["triggers"]), (&json!(["3/2", "1"]), &json!([])));
    // Favours: each gains 1 a round on average, and 1 by refusing one.
    let favours = "{chance: {a: {p: 1/2, then: {A: {help: [-1, 3], no: [0, 0]}}}, b: {p: 1/2, then: {B: {help: [3, -1], no: [0, 0]}}}}}";
    assert_eq!(
        triggers(&model(&format!("players: [A, B]\ngame: {{end: 1/4, repeat: {favours}}}"))),
        json!([[["4", "4"]], [true], ["1/2"]])
    );
}

#[test]
fn a_payment_for_ever_is_summed() {
    let text = "players: [A, B]\nsubgames: {rent: {pay: [1, 1], discount: [0.9, 0.5], then: rent}}\ngame: {pay: [1, 0], discount: 1/2, then: rent}";
    assert_eq!(report(&model(text))["payoffs"], json!(["6", "1"]));
}

#[test]
fn one_of_several_says_so() {
    let wait = |mover, next, stop| format!("{{{mover}: {{stop: {stop}, wait: {{discount: 0.9, then: {next}}}}}}}");
    let attrition = model(&format!(
        "players: [A, B]\nsubgames: {{a: {}, b: {}}}\ngame: a",
        wait("A", "b", "[1, 5]"),
        wait("B", "a", "[5, 1]")
    ));
    assert_eq!(report(&attrition)["stationary"]["payoffs"], json!([["1", "5"], ["9/2", "9/10"]]));
    assert!(text(&attrition).contains("one of several"));
}

#[test]
fn a_search_too_large_gives_up_and_says_so() {
    // A and C play matching pennies while B has a choice too, so no mixed equilibrium is sought.
    let cells = "{c: {for: {j: 0..1}, then: {b: {for: {k: 0..1}, then: {pay: [i = j, 0, i != j], then: next}}}}}";
    let stage = format!("{{simultaneous: [A, C, B], actions: {{a: {{for: {{i: 0..1}}, then: {cells}}}}}}}");
    let error = refusal(&format!(
        "players: [A, B, C]\nsubgames: {{s: {stage}, t: {{B: {{w: {{for: {{m: 1..999}}, then: s}}}}}}, next: {{discount: 1/2, then: t}}}}\ngame: s"
    ));
    assert!(
        error.kind() == ErrorKind::Limit
            && error.to_string().contains("in \"s\": the search")
            && error.to_string().contains("gave up"),
        "{error}"
    );
}

#[test]
fn a_loop_that_may_never_end_is_refused_by_name() {
    let cases = [
        "subgames: {s: {A: {risk: {chance: {x: {p: 1/2, then: [0, 0]}, y: {p: 1/2, then: s}}}, stall: s}}}",
        "subgames: {s: {chance: {x: {p: 0, then: [0, 0]}, y: {p: 1, then: s}}}}",
        "subgames: {s: {A: {stop: [0, 0], wait: {discount: [0.9, 1], then: s}}}}",
        "subgames: {s: {repeat: {A: {x: [1, 1]}}}}",
    ];
    for subgames in cases {
        let error = refusal(&format!("players: [A, B]\n{subgames}\ngame: s"));
        assert!(error.kind() == ErrorKind::Unsupported && error.to_string().contains("a cycle: \"s\""), "{error}");
    }
    for spec in
        ["truel:inf", "repeated-dilemma:inf", "bargaining:inf,discount=1", "bargaining:inf,discount=1,divisible=1"]
    {
        assert!(family(spec).game().unwrap_err().to_string().contains("for ever"), "{spec}");
    }
}

#[test]
fn what_needs_a_last_move_says_so() {
    let game = example("search.yaml").game().unwrap();
    let solution = game.solve(&Options::default()).unwrap();
    let report = || Report::new(&solution);
    let errors = [
        game.to_efg().err(),
        report().with_threats().err(),
        report().with_normal_form().err(),
        report().with_doubt(&0.into()).err(),
        game.solve(&crate::level(1)).err(),
        game.solve(&crate::forward()).err(),
    ];
    assert!(errors.iter().all(|error| error.as_ref().unwrap().to_string().contains("needs a game with a last move")));
}
