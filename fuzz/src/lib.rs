//! What the fuzz targets share. A finding is a panic, a broken assertion, or a run past libFuzzer's time or memory.

mod asking;
mod edits;
pub mod notation;
pub mod packs;
pub mod tables;
pub mod trees;

use hindsolve_query::{OpenOptions, Table};

/// The rules of one of these games, chosen by the input's first byte, and the rest of the input.
pub fn choose_game<'a>(games: &[&str], input: &'a [u8]) -> Option<(Table, &'a [u8])> {
    let (&choice, rest) = input.split_first()?;
    let (game, from_zero) = (games[usize::from(choice / 2) % games.len()], choice % 2 == 1);
    Some((OpenOptions::new().columns_from_zero(from_zero).without_table(game).expect("a game"), rest))
}
