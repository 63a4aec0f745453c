//! The rows of John Tromp's 8-ply set: the 42 cells of Connect Four, and the first player's result.

use crate::cells::{self, DELIMITERS, bare};
use crate::dialect::{Dialect, Form, Reach};
use crate::record::Record;

pub(super) const FORM: Form = Form {
    name: "uci",
    help: "The 42 cells of Connect Four and the first player's result",
    reach: Reach::Line,
    open: |reading| {
        let rules = reading.table.rules();
        Box::new(Uci { fits: rules.array_shape() == Some((HEIGHT, WIDTH)) && rules.all_moves().len() == WIDTH })
    },
};

const WIDTH: usize = 7;
const HEIGHT: usize = 6;
const CELLS: usize = WIDTH * HEIGHT;

struct Uci {
    fits: bool,
}

impl Dialect for Uci {
    fn claims(&mut self, _line: u64, text: &str) -> bool {
        // The length and the first sign turn away moves and grids at no cost.
        let may_be = text.len() >= 2 * CELLS - 1 && !text.starts_with(|sign: char| sign.is_ascii_digit());
        self.fits && may_be && (is_header(text) || read(text).is_some())
    }

    fn take(&mut self, line: u64, text: &str, records: &mut Vec<Record>) {
        if cells::is_blank(text) || is_header(text) {
            return;
        }
        records.push(match read(text) {
            Some((grid, value)) => {
                Record::standing_for(line, bare(cells::without_comment(text)), grid).expecting(value)
            }
            None => Record::refused(line, text, "the line is not 42 cells of x, o or b and then win, draw or loss"),
        });
    }
}

fn is_header(line: &str) -> bool {
    fields(line).next().is_some_and(|field| field.eq_ignore_ascii_case("a1"))
}

fn fields(line: &str) -> impl Iterator<Item = &str> {
    let fields =
        cells::without_comment(line).split(|letter: char| DELIMITERS.contains(&letter) || letter.is_whitespace());
    fields.map(bare).filter(|field| !field.is_empty())
}

/// The position as a grid, and the result turned to the side to move.
fn read(line: &str) -> Option<(String, &'static str)> {
    let mut fields = fields(line);
    let stone = |field: &str| match field {
        "x" | "X" => Some('x'),
        "o" | "O" => Some('o'),
        "b" | "B" => Some('.'),
        _ => None,
    };
    let stones: Vec<char> = fields.by_ref().take(CELLS).map(stone).collect::<Option<_>>()?;
    let results = ["loss", "draw", "win"];
    let result = match fields.next() {
        Some(field) => Some(results.iter().position(|result| result.eq_ignore_ascii_case(field))?),
        None => None,
    };
    if stones.len() != CELLS || fields.next().is_some() {
        return None;
    }
    let row = |y: usize| (0..WIDTH).map(|x| stones[x * HEIGHT + y]).collect::<String>();
    let grid = (0..HEIGHT).rev().map(row).collect::<Vec<_>>().join("/");
    let first_to_move = stones.iter().filter(|&&stone| stone != '.').count() % 2 == 0;
    Some((grid, result.map_or("", |result| results[if first_to_move { result } else { 2 - result }])))
}
