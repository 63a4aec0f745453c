//! `sample`.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::support::Desk;

fn rows(desk: &Desk, arguments: &str) -> Vec<Value> {
    let run = desk.run(&format!("sample {arguments} --format json"));
    assert_eq!(run.status, Some(0), "{run:?}");
    run.objects()
}

fn column(rows: &[Value], field: &str) -> Vec<String> {
    rows.iter().map(|row| row[field].as_str().map_or_else(|| row[field].to_string(), str::to_owned)).collect()
}

#[test]
fn samples_are_unfinished_positions_with_the_values_that_query_gives() {
    let desk = Desk::new();
    for (game, spelling) in [("connect:4x4,k=3", "played"), ("chomp:4x5", "position"), ("checkers:2", "position")] {
        desk.ok(&format!("solve {game} --distance"));
        let samples = rows(&desk, &format!("{game} -n 200"));
        let spelt =
            column(&samples, spelling).into_iter().map(|text| if text.is_empty() { "start".into() } else { text });
        let input = spelt.collect::<Vec<_>>().join("\n");
        let answers = desk.feed(&format!("query {game} --batch - --format json"), input.as_bytes()).objects();
        for field in ["value", "plies_to_end", "score", "moves"] {
            assert_eq!(column(&samples, field), column(&answers, field), "{game}: {field}");
        }
        assert_eq!(column(&answers, "finished"), ["false"; 200]);
        assert!(BTreeSet::from_iter(column(&samples, "position")).len() > 30, "{game}");
    }
}

#[test]
fn a_seed_fixes_the_positions_in_every_format() {
    let desk = Desk::new();
    desk.ok("solve connect:4x4 -o t");
    let samples = rows(&desk, "t -n 50 --ply 9 --seed 5");
    assert_ne!(samples, rows(&desk, "t -n 50 --ply 9 --seed 6"));
    assert!(column(&samples, "position").iter().all(|grid| grid.matches(['x', 'o']).count() == 9));

    let csv = desk.ok("sample t -n 50 --ply 9 --seed 5");
    let mut lines = csv.lines();
    assert_eq!(lines.next(), Some("position,ply,value,plies_to_end,score,best_moves,played"));
    assert_eq!(lines.map(|line| line.split(',').next().unwrap()).collect::<Vec<_>>(), column(&samples, "position"));
}

#[test]
fn unique_samples_run_out_and_so_do_plies() {
    let desk = Desk::new();
    let piles = BTreeSet::from_iter(column(&rows(&desk, "takeaway:9,take=1-3 -n 5 --ply 2 --unique"), "position"));
    assert_eq!(Vec::from_iter(piles), ["3", "4", "5", "6", "7"]);
    desk.fails("sample takeaway:9,take=1-3 -n 6 --ply 2 --unique", 2, "only 5 of the 6");
    desk.fails("sample takeaway:9,take=1-3 -n 1 --ply 9", 2, "no unfinished position at ply 9");
}
