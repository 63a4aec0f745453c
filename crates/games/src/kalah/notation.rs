//! Reads a position: the mover's holes and store, and then the opponent's.

use super::{Kalah, MOST_HOLES, Position};
use crate::spec::whole_number;
use crate::{Game, GameError};

pub(super) fn parse(game: &Kalah, text: &str) -> Result<Position, GameError> {
    // The explorer adds whose turn it is, which no value depends on.
    let (text, holes) = (text.trim().trim_end_matches("(player 2)").trim_end(), game.holes);
    let what = format!("the position {text:?}");
    let form = || {
        let start = game.start().map(|start| game.format_position(&start)).unwrap_or_default();
        format!("give the mover's holes and store and then the opponent's, as in {start}")
    };
    let [own, other] = text.split('/').collect::<Vec<_>>()[..] else {
        return Err(GameError::new(format!("{what} is not two sides with a / between; {}", form())));
    };
    let read = |side: &str| -> Result<Vec<u64>, GameError> {
        let words: Vec<&str> =
            if side.contains(',') { side.split(',').collect() } else { side.split_whitespace().collect() };
        if words.len() != holes + 1 {
            let (found, wanted) = (words.len(), holes + 1);
            return Err(GameError::new(format!("{what} has a side of {found} numbers, not {wanted}; {}", form())));
        }
        words.into_iter().map(|word| whole_number(word, &what)).collect()
    };
    let sides = [read(own)?, read(other)?];
    let seeds: u128 = sides.iter().flatten().map(|&count| u128::from(count)).sum();
    if seeds != game.all_seeds().into() {
        let (name, all) = (game.spec(), game.all_seeds());
        return Err(GameError::new(format!("{what} has {seeds} seeds, stores included, but {name} has {all}")));
    }
    let side = |counts: Vec<u64>| -> [u8; MOST_HOLES + 1] {
        std::array::from_fn(|at| counts.get(at).map_or(0, |&count| count as u8))
    };
    Ok(Position(sides.map(side)))
}
