//! Every reachable position's value.

use std::collections::HashMap;
use std::sync::Arc;

use hindsolve_games::connect::{Connect, Position};
use hindsolve_games::{Game, Verdict};
use hindsolve_storage::{Access, ErrorKind, Store};

use crate::{Table, game, minimax, request};

/// Solves with each `(distance, keep_every)`.
fn check_everywhere(game: &Connect, root: Position, variants: &[(bool, u32)]) {
    let expected = minimax::solve(game, root);
    for &(distance, keep_every) in variants {
        let table = Table::solve(game, &crate::request(game, &game.format_position(&root), distance, keep_every));
        check_table(game, &table.store, &expected);
    }
}

pub fn check_table(game: &Connect, store: &Store, expected: &HashMap<Position, Verdict>) {
    let probe = hindsolve_tablebase::diagram::open(Arc::new(*game), store.clone()).unwrap();
    for (position, verdict) in expected.iter().filter(|(position, _)| game.outcome(position).is_none()) {
        let verdict = Verdict::new(verdict.value(), verdict.plies_to_end().filter(|_| store.plan().distance));
        let found = probe.probe(position).unwrap();
        assert_eq!(found, verdict, "{} at {}", store.plan().describe(), game.format_position(position));
    }
}

#[test]
fn the_golden_table_still_answers() {
    let game = game("4x4");
    let (path, expected) = ("/tests/golden/connect-4x4-distance-every2.hs", minimax::solve(&game, Position::default()));
    for access in [Access::Mapped, Access::Positioned { cache_bytes: 1 << 20 }] {
        let golden = Store::open(format!("{}{path}", env!("CARGO_MANIFEST_DIR")).as_ref(), access).unwrap();
        check_table(&game, &golden, &expected);
    }
}

#[test]
fn small_boards_agree_with_minimax() {
    for (size, from) in minimax::CASES {
        let game = game(size);
        check_everywhere(&game, game.parse_position(from).unwrap(), &[(false, 1), (true, 1)]);
    }
}

#[test]
fn huge_boards_agree_with_minimax_from_late_positions() {
    let mut random = fastrand::Rng::with_seed(1);
    for size in ["13x7", "7x13", "10x10,k=5", "13x7,k=6", "9x7", "8x8", "9x7,misere", "13x7,k=6,cylinder"] {
        let game = game(size);
        check_everywhere(&game, minimax::late_position(&game, 13, &mut random), &[(false, 1), (true, 1)]);
    }
}

#[test]
fn keeping_fewer_plies_changes_no_answer() {
    for (size, from) in [("4x3,k=3", ""), ("5x4", "315253341"), ("3x4", ""), ("4x3,k=3,misere", "")] {
        let game = game(size);
        let variants = [(false, 2), (true, 2), (false, 3), (true, 3), (false, 4), (true, 4)];
        check_everywhere(&game, game.parse_position(from).unwrap(), &variants);
    }
}

#[test]
fn a_position_without_the_roots_stones_is_outside_the_table() {
    let game = game("4x4");
    let table = Table::solve(&game, &request(&game, "14", false, 1));
    for text in ["", "1", "41", "4122", "2233"] {
        let error = table.probe.probe(&game.parse_position(text).unwrap()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::OutsideTable, "{text}");
    }
    assert!(table.probe.probe(&game.parse_position("2413").unwrap()).is_ok());
}
