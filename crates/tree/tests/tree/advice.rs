//! Advice that could mislead: dominated votes, ties, and what the pictures and notes say.

use hindsolve_tree::{Options, Report, Ties};
use serde_json::{Value as Json, json};

use crate::{column, family, model, report, report_with, text, ties, trembling, written};

const ALL_TIES: [Ties; 5] = [Ties::First, Ties::Last, Ties::Kind, Ties::Spiteful, Ties::Cautious];

/// A majority vote of L, M and R, written out cell by cell.
fn ballot(yea: &Json, nay: &Json) -> Json {
    let last =
        |yeas: usize| json!({"Yea": if yeas >= 1 { yea } else { nay }, "Nay": if yeas >= 2 { yea } else { nay }});
    let actions = json!({"Yea": {"Yea": last(2), "Nay": last(1)}, "Nay": {"Yea": last(1), "Nay": last(0)}});
    json!({"simultaneous": ["L", "M", "R"], "actions": actions})
}

#[test]
fn a_bill_that_nobody_wants_fails() {
    let model =
        model(&json!({"players": ["L", "M", "R"], "game": ballot(&json!([0, 0, 0]), &json!([1, 1, 1]))}).to_string());
    for rule in ALL_TIES {
        let found = report_with(&model, &ties(rule), |report| report);
        assert_eq!(column(&found["strategy"], "action"), json!(["Nay", "Nay", "Nay"]));
        assert_eq!(column(&found["strategy"], "tied"), json!([false, false, false]));
        assert_eq!(found["equilibrium_count"], "5");
        assert_eq!(found["equilibrium_payoffs"], json!([["0", "0", "0"], ["1", "1", "1"]]));
    }
}

#[test]
fn an_agenda_gives_the_bill_however_it_is_written() {
    let finals = ["Amended", "Bill"].map(|motion| ballot(&json!(motion), &json!("Status quo")));
    let rankings = json!({"L": "Amended > Bill > Status quo", "M": "Bill > Status quo > Amended", "R": "Status quo > Amended > Bill"});
    let by_cells = json!({"players": ["L", "M", "R"], "rankings": rankings, "game": ballot(&finals[0], &finals[1])});
    for rule in ALL_TIES {
        let [by_cells, by_votes] = [model(&by_cells.to_string()), crate::example("agenda.yaml")]
            .map(|it| report_with(&it, &ties(rule), |it| it));
        assert_eq!([&by_cells["outcome"], &by_votes["outcome"]], ["Bill", "Bill"]);
        assert_eq!(by_cells["equilibrium_count"], by_votes["equilibrium_count"]);
    }
}

#[test]
fn several_equilibria_are_not_a_tie() {
    let stage = |corner| {
        model(&format!(
            "players: [A, B]\ngame: {{simultaneous: [A, B], actions: {{x: {{x: [1, 3], y: [1, 0]}}, y: {{x: {corner}, y: [3, 1]}}}}}}"
        ))
    };
    assert_eq!(column(&report(&stage("[0, 0]"))["strategy"], "tied"), json!([false, false]));
    assert!(!text(&stage("[0, 0]")).contains("(a tie)") && text(&stage("[0, 0]")).contains("several equilibria"));
    let same_rows = "players: [A, B]\ngame: {simultaneous: [A, B], actions: {x: {x: [1, 3], y: [0, 0]}, y: {x: [1, 1], y: [0, 0]}}}";
    assert_eq!(column(&report(&model(same_rows))["strategy"], "tied"), json!([true, false]));
}

#[test]
fn advice_that_needs_a_rivals_goodwill_says_so() {
    let gamble = "{Ann: {Gamble: {Bob: {Oblige: [10, 0], Ruin: [-1000, 0]}}, Safe: [9, 1]}}";
    let model = model(&format!("players: [Ann, Bob]\ngame: {gamble}"));
    let warning = "But \"Gamble\" gives Ann as much as 10 or as little as -1000, as the indifferent Bob likes; \"Safe\" guarantees 9.";
    assert!(text(&model).contains(warning), "{}", text(&model));
    assert_eq!(report(&model)["warning"]["safest"]["action"], "Safe");
    let cautious = report_with(&model, &ties(Ties::Cautious), |report| report);
    assert!(cautious["opening"] == "Safe" && cautious["warning"].is_null());
    let later = crate::model(&format!("players: [Ann, Bob]\ngame: {{chance: {{sun: {{p: 1, then: {gamble}}}}}}}"));
    assert!(text(&later).contains("But after sun, \"Gamble\" gives Ann"));
}

#[test]
fn each_cautious_player_fears_their_own_worst() {
    // C's tie hurts A one way and B the other, so no single equilibrium is the worst for both.
    let tree = "{A: {in: {chance: {a: {p: 1/2, then: {B: {on: last, off: [5, 1, 0]}}}, b: {p: 1/2, then: last}}}, out: [3, 0, 0]}}";
    let model =
        model(&format!("players: [A, B, C]\nsubgames: {{last: {{C: {{x: [9, 0, 0], y: [0, 99, 0]}}}}}}\ngame: {tree}"));
    let found = report_with(&model, &ties(Ties::Cautious), |report| report);
    assert_eq!([&found["opening"], &found["claim"]], ["out", "cautious_play"]);
    assert_eq!(found["equilibrium_payoffs"], report(&model)["equilibrium_payoffs"]);
}

#[test]
fn a_cautious_mixture_is_not_passed_off_as_an_equilibrium() {
    for (kinder, claim) in [(4, "cautious_play"), (0, "subgame_perfect_equilibrium")] {
        let tie = format!("{{pay: [1, 0, 0], then: {{C: {{x: [{kinder}, 0, 0], y: [0, {kinder}, 0]}}}}}}");
        let cells = format!("{{h: {{h: {tie}, t: [0, 1, 0]}}, t: {{h: [0, 1, 0], t: [1, 0, 0]}}}}");
        let game =
            model(&format!("players: [A, B, C]\ngame: {{simultaneous: [A, B], actions: {cells}}}")).game().unwrap();
        let solution = game.solve(&ties(Ties::Cautious)).unwrap();
        assert_eq!(serde_json::to_value(Report::new(&solution)).unwrap()["claim"], claim);
        assert_eq!(Report::new(&solution).with_doubt(&0.into()).is_ok(), kinder == 0);
    }
}

#[test]
fn voters_in_a_loop_back_what_they_prefer_or_the_report_says_otherwise() {
    // The voters would stop only if B waits. If stopping costs B 8, B waits only if they do.
    let game = |stop: &str| {
        let vote = format!("{{voters: [L, M, R], vote: {{stop: {stop}, wait: {{discount: 1/2, then: b}}}}}}");
        let reply = "{B: {stop: [4, 4, 4, -1], wait: {discount: 1/2, then: a}}}";
        model(&format!("players: [L, M, R, B]\nsubgames: {{a: {vote}, b: {reply}}}\ngame: a"))
    };
    let sincere = game("{L: {harsh: [1, 1, 1, -8], mild: [1, 1, 1, 8]}}");
    assert_eq!(report(&sincere)["payoffs"], json!(["1", "1", "1", "8"]));
    assert!(text(&sincere).contains("Each voter backs") && !text(&sincere).contains("without such an action"));
    let forced = game("[1, 1, 1, -8]");
    assert!(!text(&forced).contains("Each voter backs") && text(&forced).contains("without such an action"));
    assert!(text(&forced).contains("as one vote changes nothing"), "{}", text(&forced));
    assert!(report(&forced)["notes"].to_string().contains("has a weakly dominated action"));
}

#[test]
fn the_reason_keeps_to_one_subject() {
    for (after_b, road) in [("[6, 0]", "b"), ("[3, 0]", "c")] {
        let tree = format!(
            "{{Ann: {{a: [5, 0], b: {{Bob: {{x: [4, 1], y: {after_b}}}}}, c: {{Bob: {{x: [0, 1], y: [9, 0]}}}}}}}}"
        );
        let keys = &report(&model(&format!("players: [Ann, Bob]\ngame: {tree}")))["key_decisions"];
        assert!(keys[0]["text"].as_str().unwrap().contains(&format!("\"{road}\"")), "{keys}");
        assert_eq!(keys[1]["deters"]["action"], road);
    }
}

#[test]
fn a_picture_adds_up_to_its_caption() {
    let model = model(
        "players: [Ann, Bob]\ngame: {Ann: {Stay: [0, 0], Go: {pay: [-10, 0], then: {Bob: {x: [11, 2], y: [0, 2]}}}}}",
    );
    let svg = written(&model, |report| report.svg().to_string());
    // The caption, both inner nodes and the marked leaf.
    assert_eq!(svg.matches("(1, 2)<").count(), 4, "{svg}");
    assert!(svg.contains(">x (a tie)<") && svg.contains(">y (a tie)<") && svg.contains(">(-10, 2)<"));
}

#[test]
fn notes_point_out_likely_misreadings() {
    let notes = |model| report(&model)["notes"].to_string();
    let range = model("players: [A]\ngame: {A: {0..10: 1}}");
    assert!(report(&range)["opening"] == "0..10" && notes(range).contains("for: {x: 0..10}"));
    let seen = model("players: [A]\ngame: {chance: {a: {p: 1, then: {A: {x: 1}}}}}");
    assert!(notes(seen).contains("put the chance node after that choice"));
    assert_eq!(report(&family("bargaining:rounds=50"))["payoffs"], json!(["50", "50"]));
    assert!(notes(family("bargaining:rounds=50")).contains("whole slices"));
}

#[test]
fn sentences_are_plain() {
    let game = family("centipede:6").game().unwrap();
    let solution = game.solve(&trembling("0.01")).unwrap();
    assert!(Report::new(&solution).to_string().contains("On average, A gets about 3.9905 and"));
    assert_eq!(solution.payoffs().unwrap()[0].to_string(), "798099809981/200000000000");
    let dilemma = family("repeated-dilemma:rounds=5");
    let sweep = || dilemma.sweep("end", &0.into(), &1.into(), &Options::default()).unwrap();
    let swept = written(&dilemma, |report| report.with_sweep(sweep()).to_string());
    assert!(swept.contains("A always plays \"defect\" and B always plays \"defect\"."), "{swept}");
    let risks = text(&family("risk-order"));
    assert!(
        risks.contains("On attempt 2, with attempts 1 and 3 left and 3 successes needed") && !risks.contains("1+2"),
        "{risks}"
    );
}
