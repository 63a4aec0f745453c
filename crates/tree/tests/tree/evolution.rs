use hindsolve_tree::{ErrorKind, Model, Options, Populations, Report};
use serde_json::Value as Json;

use crate::{example, family, model, report_with, written};

fn populations(mutation: &[&str], shares: &[&[i64]]) -> Populations {
    let mut populations = Populations::default();
    populations.mutation = mutation.iter().map(|rate| rate.parse().unwrap()).collect();
    populations.shares = shares.iter().map(|own| (None, own.iter().map(|&share| share.into()).collect())).collect();
    populations
}

fn evolve(model: &Model, mutation: &[&str], shares: &[&[i64]]) -> Json {
    let populations = populations(mutation, shares);
    report_with(model, &Options::default(), |report| report.with_evolution(&populations).unwrap())["evolution"].clone()
}

fn told(model: &Model, mutation: &[&str]) -> String {
    written(model, |report| report.with_evolution(&populations(mutation, &[])).unwrap().to_string())
}

/// A takes `safe`, or lets B choose between `prize` and nothing.
fn trust(prize: &str, safe: &str) -> Model {
    model(&format!("players: [A, B]\ngame: {{A: {{L: {{B: {{l: [{prize}], r: [0, 0]}}}}, R: [{safe}]}}}}"))
}

/// The share of each player's first plan.
fn firsts(found: &Json) -> [f64; 2] {
    [0, 1].map(|player| found["shares"][player][0].as_f64().unwrap())
}

#[test]
fn the_entrant_enters_and_mutation_keeps_some_fighters() {
    let found = evolve(&example("entry.yaml"), &[], &[]);
    assert!(found["settled"] == true && found["is_backward_induction"] == true && firsts(&found)[0] > 0.9999);
    let [enter, fight] = firsts(&evolve(&example("entry.yaml"), &["0.01"], &[]));
    assert!(enter > 0.99 && (fight - 0.005).abs() < 0.0002, "{enter} {fight}");
}

#[test]
fn the_ultimatum_minigame_has_a_second_resting_point_if_responders_are_noisier() {
    let game = example("ultimatum-minigame.yaml");
    for (rates, start, is_fair) in [
        ([0.01, 0.01], [1, 1], false),
        ([0.01, 0.01], [99, 1], false),
        ([0.01, 0.1], [99, 1], true),
        ([0.01, 0.1], [1, 9], false),
    ] {
        let found = evolve(&game, &[&rates[0].to_string(), &rates[1].to_string()], &[&start]);
        let [x, y] = firsts(&found);
        assert!(
            found["settled"] == true && found["upset"] == false && (x > 0.9) == is_fair && (x < 0.1) != is_fair,
            "{found}"
        );
        // The equations of Gale, Binmore and Samuelson.
        let dx = (1.0 - rates[0]) * x * (1.0 - x) * (2.0 - 3.0 * y) + rates[0] * (0.5 - x);
        let dy = (1.0 - rates[1]) * y * (1.0 - y) * (1.0 - x) + rates[1] * (0.5 - y);
        assert!(dx.abs() < 1e-8 && dy.abs() < 1e-8, "{found}");
    }
}

#[test]
fn matching_pennies_goes_round_unless_mutation_winds_it_down() {
    let game = example("matching-pennies.yaml");
    let found = evolve(&game, &[], &[&[7, 3]]);
    assert!(found["settled"] == false && found["goes_round"] == true);
    assert!(firsts(&found).iter().all(|share| (share - 0.5).abs() < 0.01));
    let found = evolve(&game, &["0.01"], &[&[7, 3]]);
    assert!(found["settled"] == true && found["is_backward_induction"] == true);
}

#[test]
fn a_rare_plan_that_gains_is_not_taken_for_rest_and_an_absent_one_stays_away() {
    let game = example("entry.yaml");
    assert!(firsts(&evolve(&game, &[], &[&[1, 1_000_000_000_000_000], &[1, 9]]))[0] > 0.99);
    assert_eq!(firsts(&evolve(&game, &[], &[&[0, 1], &[1, 3]])), [0.0, 0.25]);
}

#[test]
fn a_push_upsets_a_saddle_but_not_a_neutral_or_stable_resting_point() {
    let sexes = model(
        "players: [A, B]\ngame: {simultaneous: [A, B], actions: {L: {l: [3, 1], r: [0, 0]}, R: {l: [0, 0], r: [1, 3]}}}",
    );
    for mutation in ["0", "0.01"] {
        let text = told(&sexes, &[mutation]);
        assert!(text.contains("the slightest push upsets it") && !text.contains("Play settles"), "{text}");
        assert_eq!(evolve(&sexes, &[mutation], &[])["upset"], true);
        assert_eq!(evolve(&sexes, &[mutation], &[&[2, 1]])["upset"], false);
        for name in ["entry.yaml", "investment.yaml", "matching-pennies.yaml", "ultimatum-minigame.yaml"] {
            let found = evolve(&example(name), &[mutation], &[]);
            assert!(found["settled"] == true && found["upset"] == false, "{name}: {found}");
        }
    }
    // Hunting the stag is stable, though one hare in a billion would spoil it.
    let stag = model(
        "players: [A, B]\ngame: {simultaneous: [A, B], actions: {s: {s: [2, 2], h: [-1e9, 1]}, h: {s: [1, -1e9], h: [1, 1]}}}",
    );
    assert_eq!(evolve(&stag, &[], &[&[1, 0], &[1, 0]])["upset"], false);
}

#[test]
fn payoffs_of_very_different_sizes_settle() {
    for (prize, mutation) in [("1e6, 1", "0"), ("1e6, 1", "0.01"), ("1e12, 1", "0.01"), ("1e30, 1", "0")] {
        let found = evolve(&trust(prize, "1, 1"), &[mutation], &[]);
        assert!(found["settled"] == true && found["upset"] == false, "{prize}: {found}");
        let ([x, y], rate) = (firsts(&found), mutation.parse::<f64>().unwrap());
        assert!(
            x > 0.9999 && y > 0.99 && ((1.0 - rate) * x * y * (1.0 - y) + rate * (0.5 - y)).abs() < 1e-7,
            "{found}"
        );
    }
    let found = evolve(&family("centipede:10,factor=2"), &[], &[]);
    assert!(found["settled"] == true && found["is_backward_induction"] == true, "{found}");
}

#[test]
fn the_place_on_a_line_of_resting_points_is_that_of_small_fixed_steps() {
    let (mut invest, mut abscond) = (0.5f64, 0.5f64);
    for _ in 0..500_000 {
        let gains = (150.0 - 250.0 * abscond, 250.0 * invest);
        invest += 1e-6 * invest * (1.0 - invest) * gains.0;
        abscond += 1e-6 * abscond * (1.0 - abscond) * gains.1;
    }
    let found = firsts(&evolve(&example("investment.yaml"), &[], &[]));
    assert!((found[1] - abscond).abs() < 1e-4, "{found:?} {abscond}");
}

#[test]
fn a_small_payoff_is_shown_and_a_residue_is_not() {
    for (game, line) in [
        (trust("2e-6, 1e-6", "1e-6, 1e-6"), "A gets 2e-6 and B gets 1e-6."),
        (trust("-1e9, 1e9", "1, 1"), "A gets 1 and B gets 1."),
        (example("investment.yaml"), "Charlie gets 0 and Fredo gets 0."),
    ] {
        let text = told(&game, &[]);
        assert!(text.contains(&format!("  On average, {line}")), "{text}");
    }
}

#[test]
fn mistakes_and_large_games_are_refused() {
    let cases = [
        (example("entry.yaml"), populations(&["2"], &[]), ErrorKind::Input, "from 0 to 1"),
        (example("entry.yaml"), populations(&["0", "0", "0"], &[]), ErrorKind::Input, "3 rates"),
        (example("entry.yaml"), populations(&[], &[&[1]]), ErrorKind::Input, "\"Enter\" and \"Stay out\""),
        (example("entry.yaml"), populations(&[], &[&[0, 0]]), ErrorKind::Input, "all 0"),
        (
            example("veto.yaml"),
            populations(&[], &[]),
            ErrorKind::Unsupported,
            "evolution needs payoffs, and this game has only rankings",
        ),
        (family("centipede:300"), populations(&[], &[]), ErrorKind::Limit, "20,000 payoffs"),
    ];
    for (model, populations, kind, message) in cases {
        let game = model.game().unwrap();
        let error = Report::new(&game.solve(&Options::default()).unwrap()).with_evolution(&populations).unwrap_err();
        assert!(error.kind() == kind && error.to_string().contains(message), "{error}");
    }
}
