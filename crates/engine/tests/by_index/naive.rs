//! Two checks that use a game's moves and nothing of its index.

use std::collections::HashMap;

use hindsolve_games::{Game, Value, Verdict};

use crate::Solved;

pub fn children<G: Game>(game: &G, position: &G::Position) -> Vec<G::Position> {
    let mut moves = Vec::new();
    if game.outcome(position).is_none() {
        game.moves(position, &mut moves);
    }
    moves.into_iter().map(|chosen| game.play(position, chosen)).collect()
}

/// Solves all that can be reached from the table's positions by sweeping until nothing changes, with no use of
/// symmetry, and compares every verdict. Returns how many positions that was.
pub fn assert_matches_fixed_point<G: Game>(solved: &Solved<G>) -> usize {
    let game = &*solved.game;
    let mut positions: Vec<G::Position> = solved.positions(1).collect();
    let mut numbers: HashMap<_, usize> = positions.iter().map(|position| game.key(position)).zip(0..).collect();
    let mut graph: Vec<Vec<usize>> = Vec::new();
    while let Some(position) = positions.get(graph.len()).cloned() {
        let number = |child| {
            *numbers.entry(game.key(&child)).or_insert_with(|| {
                positions.push(child);
                positions.len() - 1
            })
        };
        graph.push(children(game, &position).into_iter().map(number).collect());
    }

    let draw = Verdict::finished(Value::Draw);
    let mut verdicts: Vec<Verdict> =
        positions.iter().map(|p| game.outcome(p).map_or(draw, Verdict::finished)).collect();
    let mut open: Vec<usize> = (0..graph.len()).filter(|&number| !graph[number].is_empty()).collect();
    loop {
        let best = |number: usize| graph[number].iter().map(|&child| verdicts[child].before_move()).max().unwrap();
        let decided: Vec<_> =
            open.iter().map(|&number| (number, best(number))).filter(|found| found.1 != draw).collect();
        if decided.is_empty() {
            break;
        }
        decided.into_iter().for_each(|(number, verdict)| verdicts[number] = verdict);
        open.retain(|&number| verdicts[number] == draw);
    }
    for (position, verdict) in positions.iter().zip(verdicts) {
        assert_eq!(solved.table.probe(position).unwrap(), verdict, "{}", game.format_position(position));
    }
    positions.len()
}

/// Checks that a verdict follows from those of the position's moves.
pub fn assert_follows_from_moves<G: Game>(solved: &Solved<G>, position: &G::Position) {
    let (game, probe) = (&*solved.game, |position| solved.table.probe(position).unwrap());
    let children = children(game, position);
    let best = children.iter().map(|child| probe(child).before_move()).max();
    let expected = game.outcome(position).map(Verdict::finished).or(best);
    assert_eq!(Some(probe(position)), expected, "{}", game.format_position(position));
}
