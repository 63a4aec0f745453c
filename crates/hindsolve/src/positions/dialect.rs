//! The forms that a file of positions takes: telling which, and reading a line of each.

use std::borrow::Cow;

use hindsolve_query::Table;

use super::cells::{self, DELIMITERS, bare};
use super::{Event, Listener, Record};
use crate::failure::Outcome;

const UCI_WIDTH: usize = 7;
const UCI_HEIGHT: usize = 6;
const UCI_CELLS: usize = UCI_WIDTH * UCI_HEIGHT;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Form {
    /// Tell from the file's first lines
    Auto,
    /// One position a line
    Lines,
    /// CSV or TSV with a `position` column, and for `verify` an `expected` one
    Csv,
    /// Connect's moves, white space and a score
    Pons,
    /// The 42 cells of Connect Four and the first player's result
    Uci,
}

pub(super) enum Dialect {
    Lines,
    Csv(Header),
    Pons,
    Uci,
}

pub(super) struct Header {
    line: u64,
    /// `None` in a file of one column, where commas belong to the position.
    delimiter: Option<char>,
    columns: usize,
    position: usize,
    expected: Option<usize>,
}

impl Dialect {
    /// Decides from the first lines that hold something, or gives `None` if more are needed.
    pub fn detect(
        form: Form,
        ahead: &[(u64, String)],
        is_stream: bool,
        at_end: bool,
        rules: &Table,
    ) -> Result<Option<Self>, String> {
        let Some((_, first)) = ahead.first() else { return Ok(None) };
        let is_connect = rules.connect().is_some();
        let shape = |line: &str| match () {
            () if is_connect && uci_cells(line).is_some() => Some(Form::Uci),
            () if is_connect && pons_parts(line).is_some() => Some(Form::Pons),
            () => rules.parse(bare(cells::without_comment(line))).is_ok().then_some(Form::Lines),
        };
        // A title may stand above the header. On a stream, a first line that is a position settles the matter.
        let settled = is_stream && shape(first).is_some();
        let header = ahead.iter().find_map(|(line, text)| Header::read(*line, text));
        let form = match (form, header) {
            (Form::Csv, Some(header)) => return Ok(Some(Self::Csv(header))),
            (Form::Auto, Some(header)) if !settled && !is_repeated(&header, ahead, &shape) => {
                return Ok(Some(Self::Csv(header)));
            }
            (Form::Csv, None) if at_end || ahead.len() >= 20 => {
                return Err("has no header with a `position` column".into());
            }
            (Form::Csv, None) => return Ok(None),
            (Form::Auto, _) if !is_stream && !at_end && ahead.len() < 20 => return Ok(None),
            (Form::Auto, _) => {
                let shapes: Vec<Form> = ahead
                    .iter()
                    .take(if settled { 1 } else { usize::MAX })
                    .filter_map(|(_, text)| shape(text))
                    .collect();
                let votes = |form: &Form| shapes.iter().filter(|shape| *shape == form).count();
                [Form::Uci, Form::Pons, Form::Lines].into_iter().max_by_key(votes).unwrap_or(Form::Lines)
            }
            (form, _) => form,
        };
        Ok(Some(match form {
            Form::Pons => Self::Pons,
            Form::Uci => Self::Uci,
            _ => Self::Lines,
        }))
    }

    /// Passes on the line's record, if it has one. Gives `false` if the line ends inside quotes and needs the next.
    pub fn read(&self, line: u64, text: &str, listener: &mut Listener<'_>) -> Outcome<bool> {
        if cells::is_blank(text) {
            return Ok(true);
        }
        let mut emit = |typed: &str, position: Result<Cow<'_, str>, String>, expected: &str| {
            listener(Event::Record(Record { line, typed, position, expected }))
        };
        let whole = bare(cells::without_comment(text));
        match self {
            Self::Lines => emit(whole, Ok(whole.into()), "")?,
            Self::Pons => {
                let parts = pons_words(text).map(|(moves, score)| (moves, score.unwrap_or_default()));
                let (moves, score) = parts.unwrap_or((whole, ""));
                let refusal = || "the line is not moves and a score, as the file's other lines are".to_owned();
                emit(moves, parts.map(|_| moves.into()).ok_or_else(refusal), score)?;
            }
            Self::Uci if uci_fields(text).next().is_some_and(|field| field.eq_ignore_ascii_case("a1")) => {}
            Self::Uci => match uci_cells(text) {
                Some((grid, expected)) => emit(whole, Ok(grid.into()), expected)?,
                None => {
                    emit(whole, Err("the line is not 42 cells of x, o or b and then win, draw or loss".into()), "")?
                }
            },
            Self::Csv(header) if line <= header.line => {}
            Self::Csv(header) => {
                let row = header.delimiter.map_or_else(|| Some(vec![whole.into()]), |by| cells::split(text, by));
                let Some(row) = row else { return Ok(false) };
                let cell = |column: usize| row.get(column).map_or("", |cell| bare(cell));
                let typed = cell(header.position);
                if let Some(cause) = header.fault(&row) {
                    emit(cells::trim(text), Err(cause), "")?;
                } else if !typed.eq_ignore_ascii_case("position") {
                    emit(typed, Ok(typed.into()), header.expected.map_or("", cell))?;
                }
            }
        }
        Ok(true)
    }
}

/// Whether several positions stand above this header, so that taking it would drop them as a title.
fn is_repeated(header: &Header, ahead: &[(u64, String)], shape: &dyn Fn(&str) -> Option<Form>) -> bool {
    ahead.iter().filter(|(line, text)| *line < header.line && shape(text).is_some()).count() > 1
}

impl Header {
    fn read(line: u64, text: &str) -> Option<Self> {
        let is = |cell: &str, name: &str| bare(cell).eq_ignore_ascii_case(name);
        if is(text, "position") {
            return Some(Self { line, delimiter: None, columns: 1, position: 0, expected: None });
        }
        DELIMITERS.into_iter().find_map(|delimiter| {
            let row = cells::split(text, delimiter)?;
            let column = |name: &str| row.iter().position(|cell| is(cell, name));
            let (position, expected) = (column("position")?, column("expected"));
            Some(Self { line, delimiter: Some(delimiter), columns: row.len(), position, expected })
        })
    }

    fn fault(&self, row: &[Cow<'_, str>]) -> Option<String> {
        let (cells, columns) = (row.len(), self.columns);
        if row.iter().skip(columns).any(|cell| !bare(cell).is_empty()) {
            Some(format!("the row has {cells} cells and the header {columns}; put quotes round a position with commas"))
        } else {
            (cells <= self.position).then(|| "the row ends before the `position` column".to_owned())
        }
    }
}

/// A line's one or two words.
fn pons_words(line: &str) -> Option<(&str, Option<&str>)> {
    let words = cells::without_comment(line).split(|letter: char| letter.is_whitespace() || letter == ';');
    let mut words = words.map(bare).filter(|word| !word.is_empty());
    Some((words.next()?, words.next())).filter(|_| words.next().is_none())
}

/// The moves and the score, if the line has that shape. Moves that a spreadsheet has rounded still count.
fn pons_parts(line: &str) -> Option<(&str, &str)> {
    let (moves, score) = pons_words(line)?;
    let is_moves = moves.bytes().all(|byte| byte.is_ascii_digit()) || moves.contains("E+");
    let digits = score?.trim_start_matches(['-', '+', '−']);
    (is_moves && digits.parse::<f32>().is_ok()).then_some((moves, score?))
}

fn uci_fields(line: &str) -> impl Iterator<Item = &str> {
    let fields =
        cells::without_comment(line).split(|letter: char| DELIMITERS.contains(&letter) || letter.is_whitespace());
    fields.map(bare).filter(|field| !field.is_empty())
}

/// The position as a grid, and the result turned to the side to move.
fn uci_cells(line: &str) -> Option<(String, &'static str)> {
    let mut fields = uci_fields(line);
    let stone = |field: &str| match field {
        "x" | "X" => Some('x'),
        "o" | "O" => Some('o'),
        "b" | "B" => Some('.'),
        _ => None,
    };
    let stones: Vec<char> = fields.by_ref().take(UCI_CELLS).map(stone).collect::<Option<_>>()?;
    let results = ["loss", "draw", "win"];
    let result = match fields.next() {
        Some(field) => Some(results.iter().position(|result| result.eq_ignore_ascii_case(field))?),
        None => None,
    };
    if stones.len() != UCI_CELLS || fields.next().is_some() {
        return None;
    }
    let row = |y: usize| (0..UCI_WIDTH).map(|x| stones[x * UCI_HEIGHT + y]).collect::<String>();
    let grid = (0..UCI_HEIGHT).rev().map(row).collect::<Vec<_>>().join("/");
    let first_to_move = stones.iter().filter(|&&stone| stone != '.').count() % 2 == 0;
    Some((grid, result.map_or("", |result| results[if first_to_move { result } else { 2 - result }])))
}
