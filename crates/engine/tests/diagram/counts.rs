//! Counting on diagrams against counting one by one.

use std::collections::BTreeMap;

use hindsolve_engine::{Counts, LayerCounts, StatsOptions};
use hindsolve_games::connect::{Connect, Position};
use hindsolve_games::{Game, Value};

use crate::{Table, game, minimax, request};

fn one(value: Value) -> Counts {
    let is = |other| u64::from(value == other);
    Counts { wins: is(Value::Win), draws: is(Value::Draw), losses: is(Value::Loss) }
}

pub fn rows_one_by_one(game: &Connect, root: Position, distance: bool, up_to_symmetry: bool) -> Vec<LayerCounts> {
    let verdicts = minimax::solve(game, root);
    let mut rows = BTreeMap::new();
    for (position, verdict) in &verdicts {
        let image = game.mirrored(position);
        if up_to_symmetry && game.key(&image) < game.key(position) && verdicts.contains_key(&image) {
            continue;
        }
        let layer = position.ply() as u64;
        let row = rows.entry(layer).or_insert(LayerCounts { layer, ..LayerCounts::default() });
        row.counts += one(verdict.value());
        *row.finished.get_or_insert_default() += game.outcome(position).map(one).unwrap_or_default();
        row.longest_win =
            row.longest_win.max(verdict.plies_to_end().filter(|_| distance && verdict.value() == Value::Win));
    }
    rows.into_values().collect()
}

#[test]
fn every_row_agrees_with_minimax() {
    for (case, (size, from)) in minimax::CASES.iter().enumerate() {
        let (game, distance, keep_every) = (game(size), case % 3 != 2, case as u32 % 4 + 1);
        let table = Table::solve(&game, &request(&game, from, distance, keep_every));
        for up_to_symmetry in [false, true] {
            let stats = table.stats(&StatsOptions { up_to_symmetry, ..StatsOptions::default() }).unwrap();
            let expected = rows_one_by_one(&game, game.parse_position(from).unwrap(), distance, up_to_symmetry);
            assert_eq!(stats.layers, expected, "{size} from {from:?}, up to symmetry: {up_to_symmetry}");
            assert!(stats.complete);
        }
    }
}

#[test]
fn counting_stops_at_the_ply_asked_for() {
    let game = game("4x3,k=3");
    let table = Table::solve(&game, &request(&game, "", false, 3));
    let stats = table.stats(&StatsOptions { to_ply: Some(7), ..StatsOptions::default() }).unwrap();
    assert_eq!(stats.layers, rows_one_by_one(&game, Position::default(), false, false)[..8]);
    assert!(!stats.complete);
}
