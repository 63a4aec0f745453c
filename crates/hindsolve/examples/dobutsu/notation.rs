//! Dobutsu positions and moves as text and pictures.
//!
//! A position is the rows from the top, `b` or `w` to move, and the pieces in hand: `gle/.c./.C./ELG b -`. Black moves
//! first, from the bottom, and is in capitals. A move is `b3b2`, or for a drop `C*b2`, with `a1` at the top left.

use hindsolve::games::{Board, Cell, GameError, Route, Style};

use crate::rules::{CHICK, ELEPHANT, ENEMY, GIRAFFE, HEN, LION, Move, Position, SQUARES, held, in_hand};

/// The letter of each content of a square, as Black sees it.
const LETTERS: &str = ".CEGHL...ceghl";

fn letter(content: u8) -> char {
    LETTERS.as_bytes()[usize::from(content)].into()
}

fn seen_by_black(position: &Position) -> Position {
    if position.second_to_move { position.turned() } else { *position }
}

fn rows(position: &Position) -> Vec<Vec<char>> {
    let position = seen_by_black(position);
    (0..4).rev().map(|rank| (0..3).map(|file| letter(position.at(3 * rank + file))).collect()).collect()
}

fn hand(position: &Position, side: u8) -> String {
    let hand = seen_by_black(position).hands[usize::from(side)];
    let pieces = (CHICK..=GIRAFFE).flat_map(|piece| (0..held(hand, piece)).map(move |_| piece));
    pieces.map(|piece| letter(piece + side * ENEMY)).collect()
}

pub fn format(position: &Position) -> String {
    let rows: Vec<String> = rows(position).iter().map(String::from_iter).collect();
    let (side, hands) = (if position.second_to_move { 'w' } else { 'b' }, hand(position, 0) + &hand(position, 1));
    format!("{} {side} {}", rows.join("/"), if hands.is_empty() { "-" } else { &hands })
}

pub fn parse(text: &str) -> Result<Position, GameError> {
    let refuse = |why: &str| GameError::new(format!("{text:?} {why}"));
    let [rows, side @ ("b" | "w"), hands] = text.split_whitespace().collect::<Vec<_>>()[..] else {
        return Err(refuse("is not rows, b or w, and pieces in hand, as in \"gle/.c./.C./ELG b -\""));
    };
    let content = |letter: char| match LETTERS.find(letter) {
        Some(content) => Ok(content as u8),
        None => Err(refuse(&format!("has {letter:?}, which is not one of the pieces L, G, E, C and H"))),
    };
    if rows.split('/').map(|row| row.chars().count()).ne([3; 4]) {
        return Err(refuse("does not have four rows of three squares"));
    }
    let board = rows.rsplit('/').flat_map(str::chars).map(content).collect::<Result<Vec<_>, _>>()?;
    let hands = hands.trim_matches('-').chars().map(content).collect::<Result<Vec<_>, _>>()?;
    if hands.iter().any(|content| !(CHICK..=GIRAFFE).contains(&(content % ENEMY))) {
        return Err(refuse("has something in hand that is not a chick, an elephant or a giraffe"));
    }
    let count = |kinds: &[u8]| board.iter().chain(&hands).filter(|&content| kinds.contains(&(content % ENEMY))).count();
    let counts = [&[CHICK, HEN][..], &[ELEPHANT], &[GIRAFFE], &[LION]].map(count);
    if counts != [2; 4] || !board.contains(&LION) || !board.contains(&(ENEMY + LION)) {
        return Err(refuse("does not have a lion for each side and two each of the other pieces"));
    }
    let mut position = Position::default();
    (0..SQUARES).zip(board).for_each(|(square, content)| position.put(square, content));
    hands.into_iter().for_each(|content| position.hands[usize::from(content / ENEMY)] += in_hand(content));
    Ok(if side == "w" { position.turned() } else { position })
}

pub fn board(position: &Position) -> Board {
    Board::new(Style::Grid, rows(position)).with_row_labels(1..=4).with_column_labels('a'..='c')
}

pub fn route(position: &Position, chosen: Move) -> Route {
    let cell = |square: u8| {
        let square = usize::from(if position.second_to_move { SQUARES - 1 - square } else { square });
        Cell { row: 3 - square / 3, column: square % 3 }
    };
    match chosen {
        Move::Step { from, to } => Route { from: Some(cell(from)), to: cell(to) },
        Move::Drop { to, .. } => Route { from: None, to: cell(to) },
    }
}

pub fn format_move(position: &Position, chosen: Move) -> String {
    let Route { from, to } = route(position, chosen);
    let name = |cell: Cell| format!("{}{}", ['a', 'b', 'c'][cell.column], cell.row + 1);
    match chosen {
        Move::Step { .. } => from.into_iter().chain([to]).map(name).collect(),
        Move::Drop { piece, .. } => format!("{}*{}", letter(piece), name(to)),
    }
}
