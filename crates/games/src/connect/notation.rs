//! Reading a position: the columns played, or a grid.

use std::collections::HashSet;

use super::{Connect, Move, Position};
use crate::{Game, GameError};

/// The widest board on which one digit is one move.
const WIDEST_WITHOUT_COMMAS: u8 = 9;
/// Dead ends after which the search for a grid's move order gives it the benefit of the doubt.
const MOST_DEAD_ENDS: usize = 50_000;
/// More of a text than this is left out of an error.
const LONGEST_QUOTE: usize = 120;

pub(super) fn parse(game: &Connect, text: &str) -> Result<Position, GameError> {
    if let Some(position) = parse_plain_digits(game, text) {
        Ok(position)
    } else if text.starts_with(['.', 'x', 'o', 'X', 'O']) || text.contains('/') {
        parse_grid(game, text).map_err(|cause| GameError::new(format!("the grid {} {cause}", quoted(text))))
    } else if text.contains(',') {
        play_all(game, text, text.strip_suffix(',').unwrap_or(text).split(',').map(str::trim))
    } else if game.width > WIDEST_WITHOUT_COMMAS {
        play_all(game, text, text.split_whitespace())
    } else {
        play_all(game, text, text.matches(|letter: char| !letter.is_whitespace()))
    }
}

/// The common case at speed. Lines never go away, so looking for them once, before the last move, is enough.
fn parse_plain_digits(game: &Connect, text: &str) -> Option<Position> {
    if game.width > WIDEST_WITHOUT_COMMAS || game.key_bits() > u64::BITS {
        return None;
    }
    let mut heights = [0; WIDEST_WITHOUT_COMMAS as usize];
    let (mut mover, mut waiting, mut last) = (0_u64, 0_u64, 0_u64);
    for byte in text.bytes() {
        let column = usize::from(byte.wrapping_sub(b'0' + game.first_column));
        let height = heights[..game.width()].get_mut(column).filter(|height| **height < game.height())?;
        last = 1 << game.bit(column, *height);
        *height += 1;
        (mover, waiting) = (waiting, mover | last);
    }
    let ended_early = game.has_line_in(mover) || game.has_line_in(waiting ^ last);
    (!ended_early).then(|| Position { mover: mover.into(), filled: (mover | waiting).into(), ply: text.len() as u8 })
}

fn play_all<'a>(game: &Connect, text: &str, moves: impl Iterator<Item = &'a str>) -> Result<Position, GameError> {
    moves.enumerate().try_fold(Position::EMPTY, |position, (index, name)| {
        play_named(game, &position, name)
            .map_err(|cause| GameError::new(format!("move {} of {} {cause}", index + 1, quoted(text))))
    })
}

fn play_named(game: &Connect, position: &Position, name: &str) -> Result<Position, String> {
    if name.is_empty() || !name.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(format!("is {}, which is not a column number", quoted(name)));
    }
    let column = name.parse::<u8>().ok().and_then(|label| label.checked_sub(game.first_column));
    let chosen = Move(column.filter(|&column| column < game.width).ok_or_else(|| out_of_range(game, name))?);
    if game.has_line(position.waiting()) {
        let winner = ["o", "x"][position.ply() % 2];
        return Err(format!("comes after the game has ended: {winner} won on move {}", position.ply));
    }
    if position.ply() == game.cells() {
        return Err("comes after the game has ended: the board is full".to_owned());
    }
    if game.stones_in(position, chosen.column()) == game.height() {
        return Err(format!("drops into column {name}, which is full"));
    }
    Ok(game.play(position, chosen))
}

fn out_of_range(game: &Connect, name: &str) -> String {
    let hint = if name == "0" {
        "; --first-column 0 counts them from 0"
    } else if game.width > WIDEST_WITHOUT_COMMAS && name.len() > 1 {
        "; past 9 columns, put commas between the moves"
    } else {
        ""
    };
    let (first, last) = (game.first_column, game.column_label(game.width() - 1));
    format!("names column {}, which is out of range: the columns run from {first} to {last}{hint}", shortened(name))
}

fn parse_grid(game: &Connect, text: &str) -> Result<Position, String> {
    let (crosses, noughts) = read_stones(game, text)?;
    let filled = crosses | noughts;
    let floating = filled & !(filled << 1 | game.bottom_row);
    if floating != 0 {
        let column = game.column_label(floating.trailing_zeros() as usize / (game.height() + 1));
        return Err(format!("has a floating stone in column {column}: the cell below it is empty"));
    }
    let (x, o) = (crosses.count_ones(), noughts.count_ones());
    if x != o && x != o + 1 {
        return Err(format!("has wrong stone counts, {x} x and {o} o: x moves first, so has as many or one more"));
    }
    let position = Position { mover: if x == o { crosses } else { noughts }, filled, ply: (x + o) as u8 };
    check_lines(game, &position)?;
    if !can_be_played(game, &position, &mut HashSet::new()) {
        return Err("cannot arise: no order of moves, with x first and turns taken, stacks the stones so".to_owned());
    }
    Ok(position)
}

/// The cells of `x` and of `o`.
fn read_stones(game: &Connect, text: &str) -> Result<(u128, u128), String> {
    let rows = text.split('/').count();
    if rows != game.height() {
        return Err(format!("has {rows} rows, separated by /, and the board has {}", game.height));
    }
    let (mut crosses, mut noughts) = (0, 0);
    for (from_top, row) in text.split('/').enumerate() {
        let mut cells = 0;
        for letter in row.chars().filter(|letter| !letter.is_whitespace()) {
            let cell = if cells < game.width() { 1 << game.bit(cells, rows - 1 - from_top) } else { 0 };
            match letter {
                'x' | 'X' => crosses |= cell,
                'o' | 'O' => noughts |= cell,
                '.' => {}
                _ => return Err(format!("has {letter:?} in row {}, where x, o or . belongs", from_top + 1)),
            }
            cells += 1;
        }
        if cells != game.width() {
            return Err(format!("has {cells} cells in row {}, and the board is {} wide", from_top + 1, game.width));
        }
    }
    Ok((crosses, noughts))
}

fn check_lines(game: &Connect, position: &Position) -> Result<(), String> {
    let [mover, waiting] = if position.ply.is_multiple_of(2) { ["x", "o"] } else { ["o", "x"] };
    match (game.has_line(position.mover), game.has_line(position.waiting())) {
        (true, true) => Err("gives both x and o a line, but the game ends at the first".to_owned()),
        (true, false) => Err(format!("gives {mover} a line, but {waiting} has moved after the game ended")),
        (false, true) if earlier(game, position).next().is_none() => {
            Err(format!("gives {waiting} a line that the last move cannot have made, so the game had already ended"))
        }
        _ => Ok(()),
    }
}

/// The unfinished positions one move before this one.
fn earlier(game: &Connect, position: &Position) -> impl Iterator<Item = Position> {
    let tops = position.waiting() & !(position.filled >> 1);
    let lift_lowest = |tops: &u128| Some(tops & tops.wrapping_sub(1)).filter(|&rest| rest != 0);
    std::iter::successors(Some(tops).filter(|&tops| tops != 0), lift_lowest)
        .map(|tops| tops & tops.wrapping_neg())
        .map(|top| Position { mover: position.waiting() ^ top, filled: position.filled ^ top, ply: position.ply - 1 })
        .filter(|before| !game.has_line(before.mover))
}

fn can_be_played(game: &Connect, position: &Position, dead_ends: &mut HashSet<u128>) -> bool {
    if position.ply == 0 || dead_ends.len() > MOST_DEAD_ENDS {
        return true;
    }
    if dead_ends.contains(&position.filled) {
        return false;
    }
    let found = earlier(game, position).any(|before| can_be_played(game, &before, dead_ends));
    if !found {
        dead_ends.insert(position.filled);
    }
    found
}

fn quoted(text: &str) -> String {
    format!("{:?}", shortened(text))
}

fn shortened(text: &str) -> String {
    text.char_indices().nth(LONGEST_QUOTE).map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}
