//! Forsyth-Edwards notation.

use super::geometry::{Colour, Man, Role, Square, king_steps};
use super::key::passed_squares;
use super::material::slots;
use super::{LIMITS, Position};
use crate::Annotation;
use crate::text::{counted, is_number, quoted};

/// A FEN's fields, and what follows them.
struct Fields<'a>(&'a str);

impl<'a> Fields<'a> {
    /// Takes the next field if it is of this kind.
    fn next_if(&mut self, fits: impl FnOnce(&str) -> bool) -> Option<&'a str> {
        let is_gap = |letter: char| letter.is_whitespace() || letter == '_';
        self.0 = self.0.trim_start_matches(is_gap);
        let (field, rest) =
            self.0.split_at(self.0.find(|letter| is_gap(letter) || letter == ';').unwrap_or(self.0.len()));
        (!field.is_empty() && fits(field)).then(|| {
            self.0 = rest;
            field
        })
    }
}

/// Reads the FEN that the text starts with, and gives the text after it. The fields after the side to move may be
/// left off.
pub(super) fn parse(text: &str) -> Result<(Position, Annotation, &str), String> {
    let mut fields = Fields(text);
    let men = parse_board(fields.next_if(|_| true).unwrap_or_default())?;
    let turn = match fields.next_if(|_| true) {
        Some("w" | "W") => Colour::White,
        Some("b" | "B") => Colour::Black,
        Some(other) => return Err(format!("has {} where the side to move, w or b, belongs", quoted(other))),
        None => return Err("does not say who moves; add w or b after the board".to_owned()),
    };
    let (mut position, mut annotation) = (arrange(&men, turn)?, Annotation::default());
    let is_rights =
        |field: &str| field.chars().all(|letter| matches!(letter.to_ascii_lowercase(), 'k' | 'q' | 'a'..='h'));
    if let Some(rights) = fields.next_if(|field| is_dash(field) || is_rights(field)).filter(|field| !is_dash(field)) {
        if rights.chars().any(|right| could_castle(&position, right)) {
            return Err(format!("has the castling rights {} where - belongs; {LIMITS}", quoted(rights)));
        }
        annotation
            .notes
            .push(format!("The castling rights {} are ignored: no man here can have them.", quoted(rights)));
    }
    let is_square = |field: &str| matches!(field.as_bytes(), [b'a'..=b'h' | b'A'..=b'H', b'1'..=b'8']);
    if let Some(target) = fields.next_if(|field| is_dash(field) || is_square(field)).filter(|field| !is_dash(field)) {
        position = position.after_passing(parse_passed_square(&position, target)?);
    }
    let [quiet_plies, _] = [(); 2].map(|()| fields.next_if(|field| is_dash(field) || is_number(field)));
    annotation.quiet_plies =
        quiet_plies.filter(|count| is_number(count)).map(|count| count.parse().unwrap_or(u32::MAX));
    match fields.next_if(is_number) {
        Some(_) => Err("has a third count of moves, and a FEN has two".to_owned()),
        None => Ok((position, annotation, fields.0)),
    }
}

/// Word processors lengthen a hyphen that stands alone.
fn is_dash(field: &str) -> bool {
    matches!(field, "-" | "–" | "—" | "--")
}

/// Whether a king and a rook stand where this right needs them. A file's letter names a rook of Chess960.
fn could_castle(position: &Position, right: char) -> bool {
    let (row, king, rook) = if right.is_ascii_uppercase() { (7, 'K', 'R') } else { (0, 'k', 'r') };
    let home = &grid(position)[row];
    match right.to_ascii_lowercase() {
        'k' => home[4] == king && home[7] == rook,
        'q' => home[4] == king && home[0] == rook,
        file => home.contains(&king) && home[usize::from(file as u8 - b'a')] == rook,
    }
}

fn parse_board(board: &str) -> Result<Vec<Man>, String> {
    if board.split('/').count() != 8 {
        return Err("is not a FEN like \"8/8/8/4k3/8/8/4P3/4K3 w - - 0 1\": it needs 8 ranks, joined by /".to_owned());
    }
    let mut men = Vec::new();
    for (row, letters) in (0..8).rev().zip(board.split('/')) {
        let mut file = 0;
        for letter in letters.chars() {
            if let Some(empty) = letter.to_digit(10).filter(|&empty| empty > 0) {
                file += empty as usize;
                continue;
            }
            let role = Role::from_letter(letter)
                .ok_or_else(|| format!("has {letter:?} on rank {}, which is no man", row + 1))?;
            let colour = if letter.is_ascii_uppercase() { Colour::White } else { Colour::Black };
            men.push(Man::new(role, colour, Square(row * 8 + (file % 8) as u8)));
            file += 1;
        }
        if file != 8 {
            return Err(format!("has {} on rank {}, not 8", counted(file, "square"), row + 1));
        }
    }
    Ok(men)
}

fn arrange(all: &[Man], turn: Colour) -> Result<Position, String> {
    let (kings, men): (Vec<Man>, Vec<Man>) = all.iter().partition(|man| man.role() == Role::King);
    let king = |colour: Colour| match kings.iter().filter(|king| king.colour() == colour).collect::<Vec<_>>()[..] {
        [king] => Ok(king.square()),
        ref found => Err(format!("has {} {} kings, not 1", found.len(), colour.name())),
    };
    let kings = [king(Colour::White)?, king(Colour::Black)?];
    let men = slots(&men).ok_or_else(|| format!("has {} men; {LIMITS}", all.len()))?;
    if let Some(pawn) = men.iter().find(|man| man.role() == Role::Pawn && man.square().row() % 7 == 0) {
        return Err(format!("has a pawn on {}, where none can stand", pawn.square()));
    }
    if king_steps(kings[0]) & kings[1].bit() != 0 {
        return Err(format!("has the kings side by side, on {} and {}", kings[0], kings[1]));
    }
    let position = Position::new(kings, men, turn);
    if position.is_in_check(turn.other()) {
        return Err(format!("has {} in check, with {} to move", turn.other().name(), turn.name()));
    }
    Ok(position)
}

/// Many programs name the square even when no pawn can take there.
fn parse_passed_square(position: &Position, target: &str) -> Result<Square, String> {
    let is_clear = |passed: Square| position.occupied() & (passed.bit() | passed.ahead(position.turn).bit()) == 0;
    passed_squares(position)
        .find(|&passed| is_clear(passed) && passed.to_string().eq_ignore_ascii_case(target))
        .ok_or_else(|| format!("has the en passant square {target:?}, which no pawn has just passed"))
}

/// The FEN letters, rank 8 first, with `.` for an empty square.
pub(super) fn grid(position: &Position) -> Vec<Vec<char>> {
    let mut rows = vec![vec!['.'; 8]; 8];
    let kings = Colour::BOTH.map(|colour| Man::new(Role::King, colour, position.king(colour)));
    for man in kings.into_iter().chain(position.men).filter(|man| man.is_present()) {
        let letter =
            if man.colour() == Colour::White { man.role().letter().to_ascii_uppercase() } else { man.role().letter() };
        rows[usize::from(7 - man.square().row())][usize::from(man.square().file())] = letter;
    }
    rows
}

pub(super) fn format(position: &Position) -> String {
    let rank = |row: &Vec<char>| -> String {
        let runs = row.chunk_by(|&a, &b| a == '.' && b == '.');
        runs.map(|run| if run[0] == '.' { char::from(b'0' + run.len() as u8) } else { run[0] }).collect()
    };
    let board = grid(position).iter().map(rank).collect::<Vec<_>>().join("/");
    let target = position.en_passant.map_or("-".to_owned(), |passed| passed.to_string());
    format!("{board} {} - {target} {} 1", &position.turn.name()[..1], position.counter.plies())
}
