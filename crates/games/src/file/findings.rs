//! What `check` says of a game file: what was derived from it, and which of its entries play never comes to.

use std::collections::{BTreeSet, HashSet};

use super::rules::Side;
use super::{FileGame, Position};
use crate::text::counted;
use crate::{Findings, Game};

/// A game with no more positions than this is walked whole.
const MOST_WALKED: usize = 100_000;
const RANDOM_GAMES: usize = 1000;
const LONGEST_GAME: usize = 300;

pub(super) fn findings(game: &FileGame) -> Findings {
    let (mut moves, mut ends) = (BTreeSet::new(), BTreeSet::new());
    let mut note = |position: &Position| match game.referee.ending(position, &position.planes.sets()) {
        Some(ending) => drop(ends.insert(ending.entry)),
        None => {
            moves.extend(game.referee.matches(position).into_iter().filter_map(|it| Some(game.referee.origin(it)?.1)))
        }
    };
    let (mut seen, mut waiting) = (HashSet::from([game.first_position()]), vec![game.first_position()]);
    while let Some(position) = waiting.pop_if(|_| seen.len() <= MOST_WALKED) {
        note(&position);
        let children = game.legal_moves(&position).into_iter().map(|chosen| game.play(&position, chosen));
        waiting.extend(children.filter(|child| seen.insert(*child)));
    }
    let (is_whole, mut random) = (waiting.is_empty(), fastrand::Rng::with_seed(0));
    for _ in (0..RANDOM_GAMES).filter(|_| !is_whole) {
        let next = |position: &Position| random.choice(game.legal_moves(position)).map(|it| game.play(position, it));
        std::iter::successors(Some(game.first_position()), next)
            .take(LONGEST_GAME)
            .for_each(|position| note(&position));
    }

    let doubt = if is_whole { String::new() } else { format!(" in {RANDOM_GAMES} random games") };
    let unused = game.rules.moves.iter().enumerate().filter(|(entry, _)| !moves.contains(entry));
    let mut warnings: Vec<String> =
        unused.map(|(_, rule)| format!("line {}: this move never applies{doubt}", rule.line)).collect();
    let unmet = game.rules.ends.iter().enumerate().filter(|(entry, _)| !ends.contains(entry));
    warnings.extend(unmet.map(|(_, end)| format!("line {}: this end is never met{doubt}", end.line)));
    let start = game.first_position();
    if let Some(ending) = game.referee.ending(&start, &start.planes.sets()) {
        let line = game.rules.ends[ending.entry].line;
        warnings.push(format!("line {line}: this end holds at the start, so the game is over before it begins"));
    } else if !game.referee.can_move(&start, &start.planes.sets()) {
        warnings.push(format!("{} has no move at the start", game.sides[Side::First as usize]));
    }

    let (cells, symmetries) = (game.layout.grid.cells.count_ones() as usize, game.keys.symmetries.len());
    let symmetry = if symmetries == 1 { "no symmetry".to_owned() } else { format!("{symmetries} symmetries") };
    let mut facts =
        vec![format!("The board has {} and {symmetry}; a key has {} bits.", counted(cells, "cell"), game.keys.bits)];
    facts.extend(is_whole.then(|| format!("Play reaches {}.", counted(seen.len(), "position"))));
    Findings { facts, warnings }
}
