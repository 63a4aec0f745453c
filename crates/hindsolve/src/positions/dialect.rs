//! The forms that a file of positions takes: telling which, and reading a line of each.

use std::borrow::Cow;

use hindsolve_query::Table;

use super::cells::{self, DELIMITERS, bare};
use super::{Event, Listener, Record};

const UCI_WIDTH: usize = 7;
const UCI_HEIGHT: usize = 6;
const UCI_CELLS: usize = UCI_WIDTH * UCI_HEIGHT;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Form {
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
    /// Decides from the first lines that hold something. `None` if CSV was asked for and they have no header.
    pub fn detect(form: Form, first_lines: &[(u64, String)], is_stream: bool, rules: &Table) -> Option<Self> {
        let header = first_lines.iter().find_map(|(line, text)| Header::read(*line, text));
        match form {
            Form::Lines => Some(Self::Lines),
            Form::Pons => Some(Self::Pons),
            Form::Uci => Some(Self::Uci),
            Form::Csv => header.map(Self::Csv),
            Form::Auto => {
                let above = first_lines.iter().take_while(|(line, _)| header.as_ref().is_none_or(|h| *line < h.line));
                let shapes: Vec<Form> = above.filter_map(|(_, text)| shape(text, rules)).collect();
                // On a stream the first position decides. In a file they vote, and one alone may be a title.
                let voters = if is_stream { &shapes[..shapes.len().min(1)] } else { &shapes };
                if header.is_some() && voters.len() <= usize::from(!is_stream) {
                    return header.map(Self::Csv);
                }
                let votes = |form: &Form| voters.iter().filter(|shape| *shape == form).count();
                let winner = [Form::Uci, Form::Pons, Form::Lines].into_iter().max_by_key(votes)?;
                Self::detect(winner, first_lines, is_stream, rules)
            }
        }
    }

    /// Passes on the line's record, if it has one. Gives `false` if the line ends inside quotes and needs the next.
    pub fn read<E>(&self, line: u64, text: &str, listener: &mut Listener<'_, E>) -> Result<bool, E> {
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

/// The form that this line fits, if any.
fn shape(line: &str, rules: &Table) -> Option<Form> {
    match rules.connect() {
        Some(_) if uci_cells(line).is_some() => Some(Form::Uci),
        Some(_) if pons_parts(line).is_some() => Some(Form::Pons),
        _ => rules.parse(bare(cells::without_comment(line))).is_ok().then_some(Form::Lines),
    }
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
            let (position, expected) = (column("position")?, column("expected").or_else(|| column("value")));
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
