use hindsolve_tree::{ErrorKind, Model, Options, Populations, Report};
use serde_json::Value as Json;

use crate::{example, family, report_with};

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
        assert!(found["settled"] == true && (x > 0.9) == is_fair && (x < 0.1) != is_fair, "{found}");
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
fn mistakes_and_large_games_are_refused() {
    let cases = [
        (example("entry.yaml"), populations(&["2"], &[]), ErrorKind::Input, "from 0 to 1"),
        (example("entry.yaml"), populations(&["0", "0", "0"], &[]), ErrorKind::Input, "3 rates"),
        (example("entry.yaml"), populations(&[], &[&[1]]), ErrorKind::Input, "\"Enter\" and \"Stay out\""),
        (example("entry.yaml"), populations(&[], &[&[0, 0]]), ErrorKind::Input, "all 0"),
        (example("veto.yaml"), populations(&[], &[]), ErrorKind::Unsupported, "ranks"),
        (family("centipede:300"), populations(&[], &[]), ErrorKind::Limit, "20,000 payoffs"),
    ];
    for (model, populations, kind, message) in cases {
        let game = model.game().unwrap();
        let error = Report::new(&game.solve(&Options::default()).unwrap()).with_evolution(&populations).unwrap_err();
        assert!(error.kind() == kind && error.to_string().contains(message), "{error}");
    }
}
