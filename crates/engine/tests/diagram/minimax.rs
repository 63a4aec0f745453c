//! The reference: every position visited, one at a time.

use std::collections::HashMap;

use hindsolve_games::connect::{Connect, Position};
use hindsolve_games::{Game, Verdict};

/// The verdict of every position that can follow `root`, finished ones included.
pub fn solve(game: &Connect, root: Position) -> HashMap<Position, Verdict> {
    let mut known = HashMap::new();
    verdict(game, root, &mut known);
    known
}

fn verdict(game: &Connect, position: Position, known: &mut HashMap<Position, Verdict>) -> Verdict {
    if let Some(&verdict) = known.get(&position) {
        return verdict;
    }
    let found = game.outcome(&position).map(Verdict::finished).unwrap_or_else(|| {
        let mut moves = Vec::new();
        game.moves(&position, &mut moves);
        moves.into_iter().map(|chosen| verdict(game, game.play(&position, chosen), known).before_move()).max().unwrap()
    });
    known.insert(position, found);
    found
}

/// Small boards and roots of every shape. The empty text is the empty board.
pub const CASES: &[(&str, &str)] = &[
    ("4x4", ""),
    ("4x4,k=3", ""),
    ("5x3,k=3", ""),
    ("5x3,k=5", ""),
    ("3x5,k=5", ""),
    ("2x8,k=3", ""),
    ("3x5,k=3", ""),
    ("6x2,k=3", ""),
    ("3x3,k=2", ""),
    ("11x1,k=3", ""),
    ("13x1", ""),
    ("1x13,k=2", ""),
    ("1x1", ""),
    ("3x3", ""),
    // Variants, with rows longer than a line, as long, and too short for one.
    ("4x3,misere", ""),
    ("3x4,k=3,misere", ""),
    ("3x3,k=2,misere", ""),
    ("4x3,cylinder", ""),
    ("5x3,k=3,cylinder", ""),
    ("3x4,cylinder", ""),
    ("2x5,k=3,cylinder", ""),
    ("1x4,k=2,cylinder", ""),
    ("9x1,k=3,cylinder", ""),
    ("4x3,k=3,misere,cylinder", ""),
    ("5x4,misere", "15331533"),
    ("5x4,cylinder", "3152533"),
    ("4x4,misere", "1212121"),
    // Symmetric heights with asymmetric colours; a symmetric root; a lopsided one; a finished one.
    ("4x4", "14"),
    ("4x4,k=3", "12"),
    ("5x3", "1"),
    ("5x4", "122544"),
    ("5x4", "15331533"),
    ("5x4", "332244"),
    ("5x4", "31513335"),
    ("5x4", "3152533413"),
    ("7x6", "4545454"),
    ("7x6", "71255763773133525731261364622"),
];

/// A position of a board too large to solve, with few cells left and no line.
pub fn late_position(game: &Connect, empty_cells: usize, random: &mut fastrand::Rng) -> Position {
    let mut position = Position::default();
    while position.ply() + empty_cells < game.cells() {
        let mut moves = Vec::new();
        game.moves(&position, &mut moves);
        let mut quiet: Vec<_> = moves.into_iter().map(|chosen| game.play(&position, chosen)).collect();
        quiet.retain(|next| game.outcome(next).is_none());
        position = random.choice(quiet).unwrap_or_default();
    }
    position
}
