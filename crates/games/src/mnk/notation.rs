//! Reads a position: the cells played, or a grid.

use super::{Mnk, Move, Position, cells, column_letter};
use crate::{Game, GameError};

pub(super) fn parse(game: &Mnk, text: &str) -> Result<Position, GameError> {
    let text = text.trim();
    let is_grid = text.contains(['/', '.']) || (!text.is_empty() && text.chars().all(|mark| "xoXO".contains(mark)));
    if is_grid { parse_grid(game, text) } else { parse_cells(game, text) }
}

fn parse_cells(game: &Mnk, text: &str) -> Result<Position, GameError> {
    let names = text.split(|letter: char| letter == ',' || letter.is_whitespace()).filter(|name| !name.is_empty());
    names.zip(1..).try_fold(Position::EMPTY, |position, (name, number)| {
        let refuse = |why: &str| GameError::new(format!("move {number} of {text:?} {why}"));
        let cell = parse_cell(game, name).ok_or_else(|| {
            refuse(&format!("is {name:?}, not a cell from a1 to {}{}", column_letter(game.width - 1), game.height))
        })?;
        if game.outcome(&position).is_some() {
            return Err(refuse("comes after the game has ended"));
        }
        if game.empty_cells(&position) >> cell & 1 == 0 {
            return Err(refuse(&format!("marks {name}, which is taken")));
        }
        Ok(game.play(&position, Move(cell)))
    })
}

fn parse_cell(game: &Mnk, name: &str) -> Option<u32> {
    let (letter, digits) = name.split_at_checked(1)?;
    let column = u32::from(letter.as_bytes()[0].to_ascii_lowercase().checked_sub(b'a')?);
    let row = digits.parse::<u32>().ok().filter(|_| !digits.starts_with('+'))?.checked_sub(1)?;
    (column < game.width && row < game.height).then(|| row * game.width + column)
}

fn parse_grid(game: &Mnk, text: &str) -> Result<Position, GameError> {
    let refuse = |why: String| Err(GameError::new(format!("the grid {text:?} {why}")));
    let rows: Vec<&str> = text.split('/').map(str::trim).collect();
    if rows.len() != game.height as usize {
        return refuse(format!("has {} rows, but the board has {}", rows.len(), game.height));
    }
    let (mut x, mut o) = (0u64, 0u64);
    for (marks, row) in rows.iter().rev().zip(0..) {
        let width = marks.chars().count();
        if width != game.width as usize {
            return refuse(format!("has {width} cells in its row {marks:?}, but the board has {}", game.width));
        }
        for (mark, cell) in marks.chars().zip(row * game.width..) {
            match mark {
                'x' | 'X' => x |= 1 << cell,
                'o' | 'O' => o |= 1 << cell,
                '.' => {}
                _ => return refuse(format!("has {mark:?}; a cell is x, o or a dot")),
            }
        }
    }
    let (x_count, o_count) = (x.count_ones(), o.count_ones());
    if x_count != o_count && x_count != o_count + 1 {
        return refuse(format!("has {x_count} x and {o_count} o; x moves first, so it has as many as o or one more"));
    }
    let position = Position::new(x, o);
    let (mover, other) = position.sides();
    let one_move_made_the_lines = || cells(other).any(|last| !game.has_line(other ^ 1 << last));
    if game.has_line(mover) || (game.has_line(other) && !one_move_made_the_lines()) {
        return refuse("cannot arise: play went on after a line was made".to_owned());
    }
    Ok(position)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cells_and_grids_name_the_same_position() {
        let game = Mnk::new(4, 3, 3).unwrap();
        assert_eq!(game.format_position(&parse(&game, " B2, a1 d3").unwrap()), "...x/.x../o...");
        assert_eq!(parse(&game, "...X / .x.. / O..."), parse(&game, "b2,a1,d3"));
    }

    #[test]
    fn mistakes_are_named() {
        let game = Mnk::new(4, 4, 3).unwrap();
        for (text, cause) in [
            ("a1,e1", "move 2 of \"a1,e1\" is \"e1\", not a cell from a1 to d4"),
            ("a0", "not a cell"),
            ("é1", "not a cell"),
            ("a1,A1", "which is taken"),
            ("a1,a2,b1,b2,c1,c2", "move 6"),
            ("..../....", "has 2 rows"),
            ("..../..../..../...", "has 3 cells"),
            ("..../..../..../...q", "has 'q'"),
            ("..../..../..../...o", "0 x and 1 o"),
            ("..../..../oo.o/xxx.", "cannot arise"),
            ("xxx./oo.o/o..o/xxx.", "cannot arise"),
        ] {
            let error = parse(&game, text).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }
}
