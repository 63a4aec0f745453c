//! Reading a position: the columns played, or a board.

mod grid;

use super::{Connect, Move, Position};
use crate::text::{inside_brackets, is_number, quoted, shortened, unquoted};
use crate::{Game, GameError, Value};

const DIGITS: usize = 10;

pub(super) fn parse(game: &Connect, text: &str) -> Result<Position, GameError> {
    if let Some(position) = parse_plain_digits(game, text) {
        return Ok(position);
    }
    if let Some(digits) = in_address(text) {
        return play_all(&game.counting_columns_from(1), text, digits.matches(|_| true));
    }
    let as_board =
        || grid::parse(game, text).map_err(|cause| GameError::new(format!("the grid {} {cause}", quoted(text))));
    let is_board_meant = grid::shape(game).is_meant(text);
    // No move has these, and a file of grids should not pay for trying.
    if is_board_meant && text.contains(['/', '.']) {
        return as_board();
    }
    let list = inside_brackets(text);
    match parse_moves(game, text, list) {
        // On the narrowest boards a whole game is as long as a flat board, and has the same digits.
        Ok(played)
            if list.is_some() && played.ply() == game.cells() && as_board().is_ok_and(|board| board != played) =>
        {
            let remedy = "leave the brackets off moves, or give the board a list for each row";
            Err(GameError::new(format!("{} reads both as moves and as a board: {remedy}", quoted(text))))
        }
        Ok(played) => Ok(played),
        Err(_) if is_board_meant => as_board(),
        Err(error) => as_board().or(Err(error)),
    }
}

pub(super) fn split_moves(game: &Connect, word: &str) -> Option<Vec<String>> {
    let Some(digits) = in_address(word) else {
        return (has_one_digit_labels(game) && is_number(word)).then(|| word.chars().map(String::from).collect());
    };
    let label = |digit: char| Some(game.column_label(digit.to_digit(10)?.checked_sub(1)? as usize).to_string());
    digits.chars().map(label).collect()
}

/// The moves of an address such as `https://connect4.gamesolver.org/?pos=4453`, where columns always count from 1.
fn in_address(text: &str) -> Option<&str> {
    text.split_once('?')?.1.split(['&', '#']).find_map(|parameter| parameter.strip_prefix("pos="))
}

/// Whether every column is named by one digit, so that moves need nothing between them.
fn has_one_digit_labels(game: &Connect) -> bool {
    game.column_label(game.width() - 1) < DIGITS
}

/// The common case at speed. Lines never go away, so looking for them once, before the last move, is enough.
fn parse_plain_digits(game: &Connect, text: &str) -> Option<Position> {
    if !has_one_digit_labels(game) || game.key_bits() > u64::BITS {
        return None;
    }
    let mut heights = [0; DIGITS];
    let (mut mover, mut waiting, mut last) = (0_u64, 0_u64, 0_u64);
    for byte in text.bytes() {
        let column = usize::from(byte.wrapping_sub(b'0' + game.first_column));
        let height = heights[..game.width()].get_mut(column).filter(|height| **height < game.height())?;
        last = 1 << game.bit(column, *height);
        *height += 1;
        (mover, waiting) = (waiting, mover | last);
    }
    let ended_early = game.has_line(mover.into()) || game.has_line((waiting ^ last).into());
    (!ended_early).then(|| Position { mover: mover.into(), filled: (mover | waiting).into(), ply: text.len() as u8 })
}

/// `list` is what is inside the text's brackets, if it has any.
fn parse_moves(game: &Connect, text: &str, list: Option<&str>) -> Result<Position, GameError> {
    let moves = list.unwrap_or(text);
    if moves.contains(',') {
        play_all(game, text, moves.strip_suffix(',').unwrap_or(moves).split(',').map(unquoted))
    } else if list.is_some() {
        play_all(game, text, moves.split_whitespace().map(unquoted))
    } else if has_one_digit_labels(game) {
        play_all(game, text, moves.matches(|letter: char| !letter.is_whitespace()))
    } else if game.first_column == 0 && moves.len() > 1 && moves.starts_with('0') && is_number(moves) {
        let remedy = "where a column's number can have two digits, put commas between the moves";
        Err(GameError::new(format!("{} could be one move or several: {remedy}", quoted(text))))
    } else {
        play_all(game, text, moves.split_whitespace())
    }
}

fn play_all<'a>(game: &Connect, text: &str, moves: impl Iterator<Item = &'a str>) -> Result<Position, GameError> {
    moves.enumerate().try_fold(Position::EMPTY, |position, (index, name)| {
        play_named(game, &position, name)
            .map_err(|cause| GameError::new(format!("move {} of {} {cause}", index + 1, quoted(text))))
    })
}

fn play_named(game: &Connect, position: &Position, name: &str) -> Result<Position, String> {
    if !is_number(name) {
        return Err(format!("is {}, which is not a column number", quoted(name)));
    }
    // Three digits are no column's, but may be what a spreadsheet has made of 1002.
    let column =
        name.parse::<u8>().ok().filter(|_| name.len() <= 2).and_then(|label| label.checked_sub(game.first_column));
    let chosen = Move(column.filter(|&column| column < game.width).ok_or_else(|| out_of_range(game, name))?);
    match game.outcome(position) {
        Some(Value::Draw) => return Err("comes after the game has ended: the board is full".to_owned()),
        Some(value) => {
            let winner = ["x", "o"][(position.ply() + usize::from(value == Value::Loss)) % 2];
            return Err(format!("comes after the game has ended: {winner} won on move {}", position.ply));
        }
        None => {}
    }
    if game.stones_in(position, chosen.column()) == game.height() {
        return Err(format!("drops into column {name}, which is full"));
    }
    Ok(game.play(position, chosen))
}

fn out_of_range(game: &Connect, name: &str) -> String {
    let hint = if name == "0" {
        "; --first-column 0 counts them from 0"
    } else if !has_one_digit_labels(game) && name.len() > 1 {
        "; on a board this wide, put commas between the moves"
    } else {
        ""
    };
    let (first, last) = (game.first_column, game.column_label(game.width() - 1));
    format!("names column {}, which is out of range: the columns run from {first} to {last}{hint}", shortened(name))
}
