use hindsolve_tree::{Model, Number};
use serde_json::{Value as Json, json};

use crate::{column, example, family, model, report};

fn sweep(model: &Model, name: &str, from: i64, to: i64) -> Json {
    crate::sweep(model, name, &from.to_string(), &to.to_string())
}

#[test]
fn investing_starts_just_above_250() {
    let found = sweep(&example("investment.yaml"), "penalty", 0, 777);
    assert_eq!((&found["exact"], &found["changes_at"]), (&json!(true), &json!(["250"])));
    assert_eq!(column(&found["stretches"], "opening"), json!(["Don't", "Invest"]));
    assert_eq!(column(&found["stretches"], "to_included"), json!([true, true]));
}

#[test]
fn a_stretch_too_narrow_to_sample_is_found() {
    let model = model("players: [A]\nparameters: {x: 0}\ngame: {A: {low: [1/7 - x], thin: [1e-30], high: [x - 1/7]}}");
    assert_eq!(column(&sweep(&model, "x", -1000, 1000)["stretches"], "opening"), json!(["low", "thin", "high"]));
}

#[test]
fn curves_are_sampled_and_say_so() {
    let found = sweep(&model("players: [A]\nparameters: {x: 0}\ngame: {A: {flat: [2], curve: [x^2]}}"), "x", -3, 3);
    let at = |index: usize| found["changes_at"][index].as_str().unwrap().parse::<Number>().unwrap().to_f64();
    assert_eq!(found["exact"], false);
    assert!((at(0) + 2f64.sqrt()).abs() < 1e-9 && (at(1) - 2f64.sqrt()).abs() < 1e-9, "{found}");
}

#[test]
fn the_truels_survivor_flips_with_the_horizon() {
    let found = sweep(&family("truel"), "turns", 4, 5);
    assert_eq!(column(&column(&found["stretches"], "sample"), "outcome"), json!(["C survives", "A survives"]));
}

#[test]
fn random_linear_games_agree_with_solving_at_each_value() {
    fn grow(rng: &mut fastrand::Rng, depth: usize) -> Json {
        match depth {
            0 => (0..2).map(|_| format!("{} + {} * x", rng.i32(-3..4), rng.i32(-1..2))).collect(),
            _ => json!({["A", "B"][rng.usize(..2)]: {"l": grow(rng, depth - 1), "r": grow(rng, depth - 1)}}),
        }
    }
    let mut rng = fastrand::Rng::with_seed(2);
    for _ in 0..40 {
        let mut model =
            model(&json!({"players": ["A", "B"], "parameters": {"x": 0}, "game": grow(&mut rng, 3)}).to_string());
        let found = sweep(&model, "x", -4, 4);
        assert_eq!(found["exact"], true);
        let mut path_at = |x: &str| {
            model.set("x", x).unwrap();
            column(&report(&model)["path"], "action")
        };
        for quarter in -16..=16 {
            let x = f64::from(quarter) / 4.0;
            let holds = |stretch: &&Json| {
                let [from, to] =
                    ["from", "to"].map(|end| stretch[end].as_str().unwrap().parse::<Number>().unwrap().to_f64());
                (from < x || (from == x && stretch["from_included"] == true))
                    && (x < to || (x == to && stretch["to_included"] == true))
            };
            let [stretch] = found["stretches"].as_array().unwrap().iter().filter(holds).collect::<Vec<_>>()[..] else {
                panic!("{found}")
            };
            assert_eq!(path_at(&x.to_string()), path_at(stretch["sample"]["at"].as_str().unwrap()));
        }
    }
}
