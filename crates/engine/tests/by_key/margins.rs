//! Kalah and Dots and Boxes, against known margins and against plain minimax.

use std::collections::HashMap;
use std::path::Path;

use hindsolve_games::dots::Dots;
use hindsolve_games::kalah::Kalah;
use hindsolve_games::{Game, Verdict};
use hindsolve_query::Table;
use hindsolve_walk::AuditOptions;

use crate::{Solved, game};

fn margin<G: Game>(spec: &str) -> Option<i32> {
    let solved = Solved::new(&game::<G>(spec));
    solved.table.probe(&solved.game.start().unwrap()).unwrap().margin()
}

/// The figures are those of an independent program.
#[test]
fn small_games_have_their_known_margins() {
    for (spec, expected) in [("kalah:3x2", 4), ("kalah:3x3", 2), ("kalah:6x1", 2), ("kalah:4x3,empty-capture", 8)] {
        assert_eq!(margin::<Kalah>(spec), Some(expected), "{spec}");
    }
    for (spec, expected) in [("dots:1x1", -1), ("dots:2x2", 2), ("dots:3x2", -2)] {
        assert_eq!(margin::<Dots>(spec), Some(expected), "{spec}");
    }
}

/// Final margins by whole positions, points won included, and with no symmetry.
fn minimax<G: Game>(game: &G, position: &G::Position, known: &mut HashMap<String, i32>) -> i32 {
    let name = game.format_position(position);
    if let Some(&margin) = known.get(&name) {
        return margin;
    }
    let mut moves = Vec::new();
    if game.outcome(position).is_none() {
        game.moves(position, &mut moves);
    }
    let sign = |chosen| if game.keeps_turn(position, chosen) { 1 } else { -1 };
    let best = moves.into_iter().map(|chosen| sign(chosen) * minimax(game, &game.play(position, chosen), known)).max();
    *known.entry(name).or_insert(best.unwrap_or_else(|| game.lead(position) + game.points_left(position)))
}

fn assert_golden<G: Game>(spec: &str, folder: &str) {
    let (game, mut known) = (game::<G>(spec), HashMap::new());
    let golden = Table::open(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/golden").join(folder)).unwrap();
    minimax(&*game, &game.start().unwrap(), &mut known);
    assert!(known.len() > 1000);
    for (position, margin) in known {
        assert_eq!(golden.probe(&golden.parse(&position).unwrap()).unwrap(), Verdict::of_margin(margin), "{position}");
    }
    assert_eq!(hindsolve_walk::audit(&golden, &AuditOptions::default()).unwrap().mismatches, 0);
}

#[test]
fn the_golden_tables_with_points_agree_with_minimax() {
    assert_golden::<Kalah>("kalah:3x2", "kalah-3x2.hs");
    assert_golden::<Kalah>("kalah:3x2", "kalah-3x2-3.hs");
    assert_golden::<Dots>("dots:2x2", "dots-2x2.hs");
}
