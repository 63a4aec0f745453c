//! Reads a position: the cells played, or a grid.

use super::{Mnk, Move, Position, cells, column_letter};
use crate::text::grid::{Grid, Mark};
use crate::text::{inside_brackets, quoted, unquoted};
use crate::{Game, GameError};

pub(super) fn parse(game: &Mnk, text: &str) -> Result<Position, GameError> {
    let text = text.trim();
    let grid = Grid { width: game.width as usize, height: game.height as usize };
    parse_cells(game, text).or_else(|error| {
        let board = parse_grid(game, grid, text);
        if grid.is_meant(text) { board } else { board.or(Err(error)) }
    })
}

fn parse_cells(game: &Mnk, text: &str) -> Result<Position, GameError> {
    let names = inside_brackets(text).unwrap_or(text).split(|letter: char| letter == ',' || letter.is_whitespace());
    let names = names.filter(|name| !name.is_empty()).map(unquoted);
    names.zip(1..).try_fold(Position::EMPTY, |position, (name, number)| {
        let refuse = |why: &str| GameError::new(format!("move {number} of {} {why}", quoted(text)));
        let cell = parse_cell(game, name).ok_or_else(|| {
            let last = column_letter(game.width - 1);
            refuse(&format!("is {}, not a cell from a1 to {last}{}", quoted(name), game.height))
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

fn parse_grid(game: &Mnk, grid: Grid, text: &str) -> Result<Position, GameError> {
    let error = |why: String| GameError::new(format!("the grid {} {why}", quoted(text)));
    let (mut x, mut o) = (0u64, 0u64);
    for (cell, &mark) in grid.read(text).map_err(error)?.chunks(grid.width).rev().flatten().enumerate() {
        x |= u64::from(mark == Mark::X) << cell;
        o |= u64::from(mark == Mark::O) << cell;
    }
    with_marks(game, x, o).map_err(error)
}

/// The position with these marks, or why no game has it.
pub(super) fn with_marks(game: &Mnk, x: u64, o: u64) -> Result<Position, String> {
    let (x_count, o_count) = (x.count_ones(), o.count_ones());
    if x_count != o_count && x_count != o_count + 1 {
        return Err(format!("has {x_count} x and {o_count} o; x moves first, so it has as many as o or one more"));
    }
    let position = Position::new(x, o);
    let (mover, other) = position.sides();
    let one_move_made_the_lines = || cells(other).any(|last| !game.has_line(other ^ 1 << last));
    if game.has_line(mover) || (game.has_line(other) && !one_move_made_the_lines()) {
        return Err("cannot arise: play went on after a line was made".to_owned());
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
