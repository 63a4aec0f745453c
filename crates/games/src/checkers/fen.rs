//! The FEN of Portable Draughts Notation: `B:W18,K24:B12,K1`.

use super::Position;
use super::rules::{CROWNING_ROWS, Colour, Squares, each, number, square};
use crate::text::{is_number, quoted};

/// Reads a FEN, or says what is wrong with it.
pub(super) fn parse(text: &str) -> Result<Position, String> {
    let bare = without_spaces(text.trim_end_matches(['*', ' '])).to_uppercase();
    let mut fields = bare.trim_end_matches('.').split(':');
    let turn =
        fields.next().and_then(colour).ok_or("is not a FEN like \"B:W18,K24:B12,K1\": it must start with B: or W:")?;
    let (mut sides, mut kings): ([Option<Squares>; 2], Squares) = ([None; 2], 0);
    let mut occupied = 0;
    // Programs add the plies since the last capture, and the move's number.
    for field in fields.filter(|field| !field.strip_prefix(['H', 'F']).is_some_and(is_number)) {
        let (side, list) = field
            .split_at_checked(1)
            .and_then(|(letter, list)| Some((colour(letter)?, list)))
            .ok_or_else(|| format!("has {} where W or B and a list of squares belongs", quoted(field)))?;
        let before = occupied;
        for item in list.split(',').filter(|item| !item.is_empty()) {
            let squares = parse_squares(item.strip_prefix('K').unwrap_or(item))?;
            if squares & occupied != 0 {
                return Err(format!("has two pieces on square {}", number(squares & occupied) + 1));
            }
            occupied |= squares;
            kings |= if item.starts_with('K') { squares } else { 0 };
        }
        if let Some(man) = each(occupied & !before & !kings & CROWNING_ROWS[side as usize]).next() {
            let square = number(man) + 1;
            return Err(format!("has a {} man on {square}, where it would be a king; write K{square}", side.name()));
        }
        if sides[side as usize].replace(occupied & !before).is_some() {
            return Err(format!("lists {}'s pieces twice", side.name()));
        }
    }
    let pieces = |side: Colour| sides[side as usize].ok_or_else(|| format!("has no list of {}'s pieces", side.name()));
    Ok(Position { mover: pieces(turn)?, waiter: pieces(turn.other())?, kings, turn })
}

/// A space between two squares stands for a comma, lest `1 4` be read as `14`.
fn without_spaces(text: &str) -> String {
    let mut bare = String::new();
    for word in text.split(|letter: char| letter.is_whitespace() || letter == '"') {
        let starts_square = word.starts_with(|letter: char| letter.is_ascii_digit() || "Kk".contains(letter));
        if starts_square && bare.ends_with(|letter: char| letter.is_ascii_digit()) {
            bare.push(',');
        }
        bare.push_str(word);
    }
    bare
}

fn colour(letter: &str) -> Option<Colour> {
    match letter {
        "B" => Some(Colour::Black),
        "W" => Some(Colour::White),
        _ => None,
    }
}

/// Reads `7`, or a range such as `1-3`.
fn parse_squares(text: &str) -> Result<Squares, String> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    match (first.parse::<u32>(), last.parse::<u32>()) {
        (Ok(first @ 1..), Ok(last @ ..=32)) if first <= last => Ok((first - 1..last).map(square).sum()),
        _ => Err(format!("has {} where a square from 1 to 32 belongs", quoted(text))),
    }
}

pub(super) fn format(position: &Position) -> String {
    let piece = |square| format!("{}{}", if position.kings & square != 0 { "K" } else { "" }, number(square) + 1);
    let list = |side| each(position.pieces(side)).map(piece).collect::<Vec<_>>().join(",");
    format!("{}:W{}:B{}", ["B", "W"][position.turn as usize], list(Colour::White), list(Colour::Black))
}
