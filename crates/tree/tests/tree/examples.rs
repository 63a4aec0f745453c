use hindsolve_tree::{Options, Report};
use serde_json::json;

use crate::{column, example, report, report_with};

#[test]
fn charlie_invests_only_under_a_penalty() {
    let mut model = example("investment.yaml");
    let found = report(&model);
    assert_eq!((&found["opening"], &found["payoffs"]), (&json!("Don't"), &json!(["0", "0"])));
    assert_eq!(column(&found["strategy"], "action"), json!(["Don't", "Abscond"]));
    assert_eq!(column(&found["key_decisions"], "player"), json!(["Charlie", "Fredo"]));
    model.set("penalty", "300").unwrap();
    assert_eq!(report(&model)["payoffs"], json!(["150", "250"]));
}

#[test]
fn the_threat_to_fight_entry_is_empty() {
    let found = report_with(&example("entry.yaml"), &Options::default(), |report| report.with_threats().unwrap());
    assert_eq!(found["payoffs"], json!(["1", "1"]));
    assert_eq!(column(&found["threats"], "payoffs"), json!([["0", "3"]]));
    let threat = &found["threats"][0]["held_up_by"][0];
    assert_eq!([&threat["action"], &threat["cost"], &threat["deters"]["action"]], ["Fight", "1", "Enter"]);
}

#[test]
fn the_line_item_veto_hurts_both() {
    let games = ["veto.yaml", "line-item-veto.yaml"].map(|name| example(name).game().unwrap());
    let [before, after] = games.each_ref().map(|game| game.solve(&Options::default()).unwrap());
    assert_eq!((before.outcome(), after.outcome()), (Some("both"), Some("neither")));
    let found = serde_json::to_value(Report::new(&before).with_comparison(&after).unwrap()).unwrap();
    assert_eq!(column(&found["comparison"]["changes"], "verdict"), json!(["loses", "loses"]));
    assert_eq!(column(&found["comparison"]["added"], "action"), json!(["Strike A", "Strike B"]));
}

#[test]
fn going_for_two_first_is_best() {
    let found = report(&example("two-point.yaml"));
    assert_eq!((&found["opening"], &found["payoffs"]), (&json!("Go for two"), &json!(["49/80"])));
    assert_eq!(column(&found["endings"], "outcome"), json!(["win", "tie", "loss"]));
    assert_eq!(column(&found["endings"], "probability"), json!(["19/40", "11/40", "1/4"]));
}

#[test]
fn taking_two_of_five_flags_wins() {
    let found = report(&example("take-away.yaml"));
    assert_eq!([&found["opening"], &found["outcome"]], ["take 2", "Ann wins"]);
    assert!(found["payoffs"].is_null());
}

#[test]
fn the_money_pump_works_only_when_offers_persist() {
    let (ending, persistent) = (report(&example("money-pump.yaml")), report(&example("money-pump-persistent.yaml")));
    assert_eq!(column(&ending["path"], "action"), json!(["Trade", "Refuse"]));
    assert_eq!(column(&persistent["path"], "action"), json!(["Trade", "Trade", "Trade"]));
    assert_eq!([&ending["outcome"], &persistent["outcome"]], ["B less $1", "A less $3"]);
}

#[test]
fn inspection_is_mixed_and_folded_back() {
    let found = report(&example("inspection.yaml"));
    assert_eq!(column(&found["strategy"], "probabilities"), json!([null, ["1/3", "2/3"], ["5/6", "1/6"]]));
    assert_eq!(found["payoffs"], json!(["4/3", "4"]));
    assert!(found["equilibrium_count"].is_null() && found["notes"].to_string().contains("needs mixing"));
}

#[test]
fn every_game_of_the_folder_is_built_in() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/games")).unwrap();
    let mut names: Vec<_> = files.map(|file| file.unwrap().path().file_stem().unwrap().to_owned()).collect();
    names.sort();
    assert_eq!(names, hindsolve_tree::Example::ALL.iter().map(|example| example.name).collect::<Vec<_>>());
}
