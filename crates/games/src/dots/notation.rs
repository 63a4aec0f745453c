//! Positions as the edges played, or as a drawing.
//!
//! A drawing's rows are lines, or are joined by `/`. Its dots say where everything else is, so it may be of any
//! width and have labels round it, as the terminal's has.

use super::grid::{Grid, members};
use super::{Dots, Move, Position, SIDES};
use crate::{Cell, Game, GameError};

const DOTS: [char; 4] = ['*', '+', '•', '·'];
const BLANKS: [char; 3] = ['.', ' ', '_'];

pub(super) fn draw(grid: &Grid, position: &Position) -> Vec<Vec<char>> {
    let blank = |row: usize| (0..=2 * grid.width).map(move |column| if (row | column) & 1 == 0 { '*' } else { '.' });
    let mut rows: Vec<Vec<char>> = (0..=2 * grid.height).map(|row| blank(row).collect()).collect();
    for Cell { row, column } in members(position.edges).map(|edge| grid.edges[edge]) {
        rows[row][column] = if row % 2 == 0 { '-' } else { '|' };
    }
    for (boxes, owner) in position.boxes.into_iter().zip(['A', 'B']) {
        members(boxes.into()).map(|number| grid.boxes[number]).for_each(|cell| rows[cell.row][cell.column] = owner);
    }
    rows
}

pub(super) fn parse(game: &Dots, text: &str) -> Result<Position, GameError> {
    if !text.contains(DOTS) {
        return parse_edges(game, text.trim());
    }
    parse_drawing(&game.grid, text).map_err(|why| GameError::new(format!("the drawing {:?} {why}", text.trim())))
}

fn parse_edges(game: &Dots, text: &str) -> Result<Position, GameError> {
    let names = text.split(|letter: char| letter == ',' || letter.is_whitespace()).filter(|name| !name.is_empty());
    names.zip(1..).try_fold(Position::EMPTY, |position, (name, number)| {
        let refuse = |why: &str| GameError::new(format!("move {number} of {text:?} {why}"));
        let edge = parse_edge(&game.grid, name).ok_or_else(|| {
            let last = format!("{}{}", Grid::column_name(2 * game.grid.width), game.grid.height + 1);
            refuse(&format!("is {name:?}, not an edge such as a1-b1, between neighbouring dots from a1 to {last}"))
        })?;
        if position.edges >> edge & 1 == 1 {
            return Err(refuse(&format!("draws {name}, which is there already")));
        }
        Ok(game.play(&position, Move(edge)))
    })
}

/// Either dot may come first, and the dash may be left out.
pub(super) fn parse_edge(grid: &Grid, name: &str) -> Option<usize> {
    let (first, second) = name.split_at(name.rfind(|letter: char| letter.is_ascii_alphabetic())?);
    let dot = |name: &str| {
        let (letter, digits) = name.split_at_checked(1)?;
        let column = letter.as_bytes()[0].to_ascii_lowercase().checked_sub(b'a')?;
        Some(((grid.height + 1).checked_sub(digits.parse().ok()?)?, usize::from(column)))
    };
    let (from, to) = (dot(first.strip_suffix(['-', '–']).unwrap_or(first))?, dot(second)?);
    let middle = Cell { row: from.0 + to.0, column: from.1 + to.1 };
    grid.edges.iter().position(|&edge| edge == middle).filter(|_| from.0.abs_diff(to.0) + from.1.abs_diff(to.1) == 1)
}

/// The error says what is wrong with the drawing.
fn parse_drawing(grid: &Grid, text: &str) -> Result<Position, String> {
    let (picture, mover) = split_mover(text)?;
    let mut position = Position::EMPTY;
    let cells = cells(grid, picture)?;
    for (edge, &Cell { row, column }) in grid.edges.iter().enumerate() {
        let strokes: &[char] = if row % 2 == 0 { &['-', '–', '—', '─'] } else { &['|', '│'] };
        match cells[row][column].trim_matches(BLANKS) {
            "" => {}
            mark if mark.chars().all(|stroke| strokes.contains(&stroke)) => position.edges |= 1 << edge,
            mark => return Err(format!("has {mark:?} where the edge {} belongs", grid.edge_name(edge))),
        }
    }
    let closed = members(position.edges).fold(0, |closed, edge| closed | grid.closed_by(position.edges, edge));
    for (number, &Cell { row, column }) in grid.boxes.iter().enumerate() {
        let corner = format!("the box above and right of {}{}", Grid::column_name(column), grid.row_name(row + 1));
        match (cells[row][column].trim_matches(BLANKS), closed >> number & 1 == 1) {
            ("", false) => {}
            (mark, false) => return Err(format!("has {mark:?} in {corner}, which is not closed")),
            (mark, true) => {
                let owner = side(mark).ok_or_else(|| format!("needs A or B in {corner}, which is closed"))?;
                position.boxes[owner] |= 1 << number;
            }
        }
    }
    let by_turns = (closed == 0).then_some(position.edges.count_ones() as usize % 2);
    position.mover = mover.or(by_turns).ok_or("does not say who moves; end it with :A or :B")?;
    Ok(position)
}

/// The picture, and the side that follows it as `:A` or as `A to move`.
fn split_mover(text: &str) -> Result<(&str, Option<usize>), String> {
    let before_words = text.split_once(" to move").map(|(before, _)| before.rsplit_once(char::is_whitespace));
    let Some((picture, name)) = before_words.unwrap_or_else(|| text.rsplit_once(':')) else { return Ok((text, None)) };
    let mover =
        side(name.trim()).ok_or_else(|| format!("gives the move to {:?}, and the sides are A and B", name.trim()))?;
    Ok((picture, Some(mover)))
}

fn side(name: &str) -> Option<usize> {
    SIDES.iter().position(|side| side.eq_ignore_ascii_case(name))
}

/// The text of each cell of the picture, from the first row of dots to the last.
fn cells(grid: &Grid, picture: &str) -> Result<Vec<Vec<String>>, String> {
    let lines: Vec<Vec<char>> = picture.split(['/', '\n']).map(|line| line.trim_end().chars().collect()).collect();
    let dots_of = |line: &[char]| -> Vec<usize> { (0..line.len()).filter(|&at| DOTS.contains(&line[at])).collect() };
    let dotted: Vec<usize> = (0..lines.len()).filter(|&at| !dots_of(&lines[at]).is_empty()).collect();
    if dotted.len() != grid.height + 1 {
        return Err(format!("has {} rows of dots, but the board has {}", dotted.len(), grid.height + 1));
    }
    if dotted.windows(2).any(|pair| pair[1] - pair[0] != 2) {
        return Err("needs one row, though it be blank, between each two rows of dots".to_owned());
    }
    let row = |row: usize| {
        // The first line may have lost its indent, so a row of boxes goes by the dots below it.
        let (line, dots) = (&lines[dotted[0] + row], dots_of(&lines[dotted[0] + row + row % 2]));
        if dots.len() != grid.width + 1 {
            return Err(format!("has a row of {} dots, but the board has {}", dots.len(), grid.width + 1));
        }
        let text = |from: usize, to: usize| line.iter().take(to).skip(from).collect::<String>();
        let margins = text(0, dots[0]) + &text(dots[grid.width] + 1, line.len());
        if margins.contains(|mark: char| !mark.is_ascii_digit() && !mark.is_whitespace()) {
            return Err(format!("has {:?} outside its dots", margins.trim()));
        }
        let cell = |column: usize| match dots[column / 2] {
            dot if column.is_multiple_of(2) => text(dot, dot + 1),
            dot => text(dot + 1, dots[column / 2 + 1]),
        };
        Ok((0..=2 * grid.width).map(cell).collect())
    };
    (0..=2 * grid.height).map(row).collect()
}
