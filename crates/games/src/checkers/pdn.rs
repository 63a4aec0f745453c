//! Portable Draughts Notation: a game's tags, and moves.

use super::rules::number;
use super::{Move, Position, fen};
use crate::Annotation;
use crate::text::bare_move;
use crate::text::tags::Tagged;

/// English draughts among the standard's game types.
const ENGLISH: &str = "21";

/// Reads a FEN, bare or in the tags of a game.
pub(super) fn parse(text: &str) -> Result<(Position, Annotation), String> {
    let Some(game) = Tagged::read(text) else { return Ok((fen::parse(text)?, Annotation::default())) };
    let is_english = |kind: &str| kind.split(',').next().is_some_and(|number| number.trim() == ENGLISH);
    game.require("GameType", is_english, "English draughts, which is 21")?;
    Ok((fen::parse(game.fen()?)?, Annotation { notes: Vec::from_iter(game.note()), ..Annotation::default() }))
}

fn squares(chosen: Move) -> Vec<u32> {
    chosen.path().into_iter().map(|square| number(square) + 1).collect()
}

pub(super) fn format_move(chosen: Move) -> String {
    squares(chosen).iter().map(u32::to_string).collect::<Vec<_>>().join(if chosen.taken == 0 { "-" } else { "x" })
}

/// Reads a move by its two ends and any of the squares between, whichever sign joins them.
pub(super) fn parse_move(position: &Position, text: &str) -> Result<Option<Move>, String> {
    let words = bare_move(text).split(['x', 'X', '×', ':', '-', '–', ' ']).filter(|word| !word.is_empty());
    let Ok(named) = words.map(str::parse).collect::<Result<Vec<u32>, _>>() else { return Ok(None) };
    let [from, ref between @ .., to] = named[..] else { return Ok(None) };
    let mut moves = Vec::new();
    position.moves(&mut moves);
    if let Some(&whole) = moves.iter().find(|&&chosen| squares(chosen) == named) {
        return Ok(Some(whole));
    }
    moves.retain(|&chosen| {
        let [first, ref landings @ .., last] = squares(chosen)[..] else { return false };
        let mut landings = landings.iter();
        (first, last) == (from, to) && between.iter().all(|square| landings.any(|landing| landing == square))
    });
    // The two ways round a ring of pieces end alike, so either will do.
    if moves.iter().any(|chosen| chosen.taken != moves[0].taken) {
        return Err(format!("could be {}", moves.into_iter().map(format_move).collect::<Vec<_>>().join(" or ")));
    }
    Ok(moves.first().copied())
}
