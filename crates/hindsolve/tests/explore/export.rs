//! `export`.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{BufRead, BufReader};

use serde_json::Value;

use crate::support::Desk;

fn rows(desk: &Desk, arguments: &str) -> Vec<Value> {
    let rows = desk.ok(&format!("export {arguments} --format json"));
    rows.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Each position's value. None may come twice.
fn values(desk: &Desk, arguments: &str) -> BTreeMap<String, String> {
    let (rows, text) = (rows(desk, arguments), |value: &Value| value.as_str().unwrap().to_owned());
    let values: BTreeMap<_, _> = rows.iter().map(|row| (text(&row["position"]), text(&row["value"]))).collect();
    assert_eq!(values.len(), rows.len(), "{arguments}");
    values
}

#[test]
fn an_export_has_what_stats_counts_and_a_value_picks_its_share() {
    let desk = Desk::new();
    let games = [
        "connect:4x3,k=3",
        "connect:4x3 --from 2231",
        "tictactoe",
        "chomp:5x5",
        "chomp:6x3",
        "nim:2+3+3",
        "checkers:2",
    ];
    for (at, game) in games.iter().enumerate() {
        desk.ok(&format!("solve {game} -o t{at}"));
        let (all, total) = (values(&desk, &format!("t{at}")), desk.json(&format!("stats t{at}"))["total"].clone());
        for (value, count) in [("win", "wins"), ("draw", "draws"), ("loss", "losses")] {
            let share: BTreeMap<_, _> = all.clone().into_iter().filter(|(_, its)| its == value).collect();
            // For checkers `stats` counts one side's turn, and an export has either's.
            let sides = if game.starts_with("checkers") { 2 } else { 1 };
            assert_eq!(total[count].as_u64().unwrap() * sides, share.len() as u64, "{game} {value}");
            assert_eq!(values(&desk, &format!("t{at} --value {value}")), share, "{game} {value}");
        }
    }
}

#[test]
fn a_ply_has_the_positions_that_play_reaches() {
    let desk = Desk::new();
    desk.ok("solve connect:4x4,k=3 -o whole");
    desk.ok("solve connect:4x4,k=3 --from 1 -o rooted");
    assert_eq!([0, 1, 5, 9].map(|ply| values(&desk, &format!("tictactoe --ply {ply}")).len()), [1, 9, 1260, 78]);
    let layers = desk.json("stats whole")["layers"].clone();
    for ply in [0, 1, 7, 16] {
        let counted: u64 = ["wins", "draws", "losses"].iter().map(|it| layers[ply][it].as_u64().unwrap()).sum();
        assert_eq!(values(&desk, &format!("whole --ply {ply}")).len() as u64, counted);
    }
    let (whole, rooted) = (values(&desk, "whole --ply 7"), values(&desk, "rooted --ply 6"));
    assert!(rooted.len() > 100 && rooted.iter().all(|(position, value)| whole[position] == *value));
    assert!(values(&desk, "whole --ply 17").is_empty() && values(&desk, "tictactoe --ply 4000000000").is_empty());
    desk.fails("export checkers:2 --ply 1", 2, "no start");
}

#[test]
fn rows_are_those_of_query_in_every_format() {
    let desk = Desk::new();
    desk.ok("solve connect:4x3,k=3 --distance -o t");
    let exported = rows(&desk, "t --ply 6 --moves --limit 70");
    let input: String = exported.iter().map(|row| format!("{}\n", row["position"].as_str().unwrap())).collect();
    let mut answers = desk.feed("query t --batch - --format json", input.as_bytes()).objects();
    answers.iter_mut().for_each(|answer| drop(answer.as_object_mut().unwrap().remove("line")));
    assert_eq!((exported.len(), &exported), (70, &answers));

    std::fs::write(desk.path("all.csv"), desk.ok("export t")).unwrap();
    let verified = desk.json("verify t --against all.csv");
    assert_eq!((&verified["checked"], &verified["mismatches"]), (&7157.into(), &0.into()));
}

#[test]
fn chomps_lost_positions_of_two_rows_are_those_of_the_theorem() {
    let lost: BTreeSet<String> = values(&Desk::new(), "chomp:2x9000 --value loss").into_keys().collect();
    let known = (2..=9000).map(|first| format!("{first},{}", first - 1)).chain(["1".to_owned()]);
    assert_eq!(lost, known.collect());
}

#[test]
fn an_export_of_billions_says_so_first() {
    let desk = Desk::new();
    desk.ok("solve chomp:4x420 -o t");
    let mut child = desk.command("export t").spawn().unwrap();
    let warning = BufReader::new(child.stderr.take().unwrap()).lines().next().unwrap().unwrap();
    drop(child.stdout.take());
    assert!(warning.contains("1.3e9 positions") && child.wait().unwrap().success(), "{warning}");
    assert_eq!(desk.run("export t --limit 5").err, "");
}
