use hindsolve_tree::{Model, Options};
use serde_json::json;

use crate::{column, example, family, model, report};

#[test]
fn families_match_the_trees_written_out() {
    let pairs = [
        ("centipede:6,factor=2", "centipede6"),
        ("repeated-dilemma:rounds=3", "pd3_simultaneous"),
        ("truel:turns=4", "truel_parity_turns4"),
        ("TRUEL:5", "truel_parity_turns5"),
        ("bargaining:rounds=1,pie=10", "ultimatum10"),
    ];
    for (spec, file) in pairs {
        let models = [family(spec), example(&format!("efg/{file}.efg"))];
        let leaves = models.each_ref().map(|model| {
            let text = model.game().unwrap().to_efg().unwrap().to_string();
            text.lines()
                .filter(|line| line.starts_with('t'))
                .map(|line| line[line.find('{').unwrap()..].to_owned())
                .collect::<Vec<_>>()
        });
        assert_eq!(leaves[0], leaves[1], "{spec}");
        let [merged, unfolded] = models.each_ref().map(report);
        for field in ["payoffs", "equilibrium_count", "equilibrium_payoffs"] {
            assert_eq!(merged[field], unfolded[field], "{spec}");
        }
    }
}

#[test]
fn merging_states_changes_no_result() {
    for spec in [
        "truel:6,end=1/4",
        "repeated-dilemma:3,end=10%",
        "bargaining:3,pie=4,discount=1/2",
        "risk-order:0.5+0.5+0.2,need=2",
    ] {
        let (merged, unfolded) =
            (report(&family(spec)), report(&model(&family(spec).game().unwrap().to_efg().unwrap().to_string())));
        for field in ["payoffs", "equilibrium_count", "equilibrium_payoffs", "endings"] {
            assert_eq!(merged[field], unfolded[field], "{spec}");
        }
    }
}

#[test]
fn a_centipede_a_million_moves_deep_is_solved() {
    let game = family("centipede:moves=1000000").game().unwrap();
    let solution = game.solve(&Options::default()).unwrap();
    assert_eq!((solution.opening(), solution.payoffs().unwrap()), (Some("take"), &[4.into(), 1.into()][..]));
    assert_eq!(solution.equilibrium_count(), Some(1.into()));
}

#[test]
fn long_games_stay_small() {
    assert_eq!(report(&family("repeated-dilemma:500"))["payoffs"], json!(["500", "500"]));
    assert_eq!(report(&family("repeated-dilemma:3,end=1/2"))["payoffs"], json!(["7/4", "7/4"]));
    assert!(family("truel:1000").game().unwrap().node_count() < 6000);
}

#[test]
fn bargaining_gives_the_textbook_split() {
    // Three rounds at a discount of d leave the first player 1 - d + d^2 of the pie.
    let found = report(&family("bargaining:rounds=3,pie=100,discount=1/2"));
    assert_eq!((&found["opening"], &found["payoffs"]), (&json!("offer 25"), &json!(["75", "25"])));
}

#[test]
fn the_riskier_attempt_goes_first_only_while_it_is_cheap() {
    assert_eq!(report(&family("risk-order:chances=0.9+0.5,costs=1+1"))["opening"], "try 2");
    let dear = report(&family("risk-order:chances=0.9+0.5,costs=1+20"));
    assert_eq!((&dear["opening"], &dear["payoffs"]), (&json!("try 1"), &json!(["26"])));
    assert_eq!(column(&report(&family("risk-order:prize=1"))["path"], "action"), json!(["stop"]));
}

#[test]
fn bad_parameters_are_named() {
    let cases = [
        ("centipede:mvoes=3", "did you mean \"moves\""),
        ("centipede:0", "moves: must be a whole number"),
        ("centipede:1000000000000", "limit"),
        ("truel:end=2", "end: must be from 0 to 1"),
        ("risk-order:chances=0.5,0.2", "joined by +"),
        ("risk-order:costs=1", "1 cost for 3 chances"),
        ("trule", "did you mean \"truel\""),
    ];
    for (spec, message) in cases {
        let error = Model::family(spec).and_then(|model| model.game()).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}
