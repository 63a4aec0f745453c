//! Moves: by their squares, as engines write them, and in the algebraic notation of books.

use super::geometry::{Role, Square};
use super::{Move, Position, fen};
use crate::text::bare_move;

const FIGURINES: [(&str, char); 5] = [("♔♚", 'K'), ("♕♛", 'Q'), ("♖♜", 'R'), ("♗♝", 'B'), ("♘♞", 'N')];

/// Such as `e2e4` or `b7b8q`.
pub(super) fn in_squares(chosen: Move) -> String {
    let mut text = format!("{}{}", chosen.from, chosen.to);
    text.extend((chosen.promotion != Role::Absent).then(|| chosen.promotion.letter()));
    text
}

/// What stands on a square.
pub(super) fn role_on(position: &Position, square: Square) -> Option<Role> {
    Role::from_letter(fen::grid(position)[usize::from(7 - square.row())][usize::from(square.file())])
}

/// Reads `Kg6`, `Rxa8#`, `exd6`, `b8=Q`, `Ra1-a8` or `a1a8`. The marks of capture and check are not held against it.
pub(super) fn parse(position: &Position, text: &str) -> Result<Option<Move>, String> {
    let text = bare_move(bare_move(text).trim_end_matches("e.p."));
    let letter = |sign: char| FIGURINES.iter().find(|(signs, _)| signs.contains(sign)).map_or(sign, |&(_, it)| it);
    let text: String = text.chars().filter(|&sign| !"xX×:-–=()/ ♙♟".contains(sign)).map(letter).collect();
    let lower = text.to_ascii_lowercase();
    let as_piece =
        lower.chars().next().and_then(Role::from_letter).map(|role| fitting(position, Some(role), &lower[1..]));
    // A small `b` is a file before it is a bishop.
    let as_file = (!text.starts_with('B')).then(|| fitting(position, None, &lower));
    match &as_file.into_iter().chain(as_piece).find(|moves| !moves.is_empty()).unwrap_or_default()[..] {
        [] => Ok(None),
        [only] => Ok(Some(*only)),
        several => Err(format!("could be {}", Vec::from_iter(several.iter().copied().map(in_squares)).join(" or "))),
    }
}

/// The legal moves that fit the rest of a move's text: some of the square left, the square reached, and a promotion.
fn fitting(position: &Position, role: Option<Role>, text: &str) -> Vec<Move> {
    let promotion = text.chars().last().and_then(Role::from_letter);
    let squares = &text[..text.len() - usize::from(promotion.is_some())];
    let mut moves = Vec::new();
    position.moves(&mut moves);
    moves.retain(|chosen| {
        let (from, mover) = (chosen.from.to_string(), role_on(position, chosen.from));
        let Some(origin) = squares.strip_suffix(&chosen.to.to_string()) else { return false };
        let is_named = match role {
            Some(_) => mover == role && from.contains(origin),
            None if origin.is_empty() => mover == Some(Role::Pawn) && chosen.from.file() == chosen.to.file(),
            None => origin == from || mover == Some(Role::Pawn) && from.starts_with(origin),
        };
        is_named && promotion.is_none_or(|role| role == chosen.promotion)
    });
    moves
}
