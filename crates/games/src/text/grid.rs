//! A board of two players' marks, however it is written: in rows, as a picture, as a list of lists, or flat.

use super::{counted, inside_brackets, is_number, quoted, unquoted};

/// What is in a cell. `X` is the first player's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mark {
    Empty,
    X,
    O,
}

/// Each way of writing a cell. Only `.` and its like go with both letters and numbers.
const SIGNS: [(&str, Mark); 11] = [
    (".", Mark::Empty),
    ("_", Mark::Empty),
    ("-", Mark::Empty),
    ("·", Mark::Empty),
    ("", Mark::Empty),
    ("x", Mark::X),
    ("o", Mark::O),
    ("0", Mark::Empty),
    ("1", Mark::X),
    ("2", Mark::O),
    ("-1", Mark::O),
];
const BRACKETS: [char; 6] = ['[', ']', '(', ')', '{', '}'];

/// The size of the board that is to be read.
#[derive(Clone, Copy)]
pub(crate) struct Grid {
    pub width: usize,
    pub height: usize,
}

impl Grid {
    /// The cells, a row after another from the top, or what is wrong with the text.
    pub fn read(self, text: &str) -> Result<Vec<Mark>, String> {
        let picture = self.with_line_breaks_restored(text);
        let text = picture.as_deref().unwrap_or(text);
        let rows = self.rows(inside_brackets(text).unwrap_or(text));
        let cells: Vec<Vec<&str>> = rows.iter().enumerate().map(|(from_top, row)| self.cells(row, from_top)).collect();
        let mut marks = Vec::new();
        for (row, number) in cells.iter().zip(1..) {
            let place = if rows.len() > 1 { format!(" in row {number}") } else { String::new() };
            let stranger = |cell: &str| format!("has {}{place}, where x, o or . belongs, or 1, 2 or 0", shown(cell));
            for cell in row {
                marks.push(mark(cell).ok_or_else(|| stranger(cell))?);
            }
        }
        self.check_shape(&cells)?;
        check_signs(&cells.concat())?;
        Ok(marks)
    }

    /// Whether a text that is neither moves nor a board was meant for a board, which decides the error to give.
    pub fn is_meant(self, text: &str) -> bool {
        let inside = inside_brackets(text).unwrap_or(text);
        let first = inside.trim_start_matches(['"', '\'']);
        let starts_with_letter =
            first.strip_prefix(['x', 'o', 'X', 'O']).is_some_and(|rest| !rest.starts_with(is_digit));
        let digits = || text.chars().filter(char::is_ascii_digit);
        // As moves, so many would overfill the three columns that they name.
        let is_numbers = text.contains('0') && digits().all(|digit| digit <= '2') && digits().count() > 3 * self.height;
        text.contains('/')
            || first.starts_with(['.', '_', '|', '·', '[', '('])
            || starts_with_letter
            || is_numbers && !text.contains(char::is_alphabetic)
            || text.contains('\n') && text.contains(['.', '_', '|'])
    }

    /// A picture that was pasted into a field of one line, which puts spaces for its line breaks.
    fn with_line_breaks_restored(self, text: &str) -> Option<String> {
        let words: Vec<&str> = text.split_whitespace().collect();
        let (rows, labels) = words.split_at(words.len().checked_sub(self.width)?);
        let row = [self.width, self.width + 1].into_iter().find(|row| row * self.height == rows.len())?;
        let lines = rows.chunks(row).chain([labels]).map(|line| line.join(" "));
        (!text.contains(['\n', '\r', '/']) && self.is_labels(&labels.concat()))
            .then(|| Vec::from_iter(lines).join("\n"))
    }

    /// The rows, without a picture's frame and column labels.
    fn rows(self, text: &str) -> Vec<&str> {
        // A long row of a list may run over several lines.
        let ends: &[char] = if text.starts_with(BRACKETS) { &[']', ')', '}'] } else { &['/', '\n', '\r', ';'] };
        let rows = text.split(ends).map(|row| row.trim().trim_start_matches(',').trim_start_matches(is_wrapping));
        let mut rows: Vec<&str> = rows.filter(|row| !row.is_empty()).collect();
        if rows.len() > self.height {
            let is_frame =
                |row: &&str| row.chars().all(|letter| "-+=|─┼ ".contains(letter)) && row.contains(['-', '=', '─']);
            let labels = [rows.len() - 1, 0].into_iter().find(|&at| self.is_labels(rows[at]));
            labels.map(|at| rows.remove(at));
            if rows.len() > self.height {
                rows.retain(|row| !is_frame(row));
            }
        }
        if rows.len() > 1 && rows.len() != self.height && ends.contains(&'\n') && text.contains(",\n") {
            return vec![text];
        }
        rows
    }

    fn is_labels(self, row: &str) -> bool {
        let row: String = row.chars().filter(|&letter| letter != '|' && !letter.is_whitespace()).collect();
        let numbers = |first: usize| (first..first + self.width).map(|label| label.to_string()).collect::<String>();
        row == numbers(0) || row == numbers(1) || row.to_ascii_lowercase().chars().eq(('a'..='z').take(self.width))
    }

    /// A row's cells, without the label that a picture gives the row.
    fn cells(self, row: &str, from_top: usize) -> Vec<&str> {
        let cells = self.split(row);
        let label = self.height.saturating_sub(from_top).to_string();
        let after_label = row.strip_prefix(&label).filter(|rest| rest.starts_with([' ', '\t', '|']));
        // Among numbers a label cannot be told from a cell too many.
        let labelled = after_label.filter(|rest| cells.len() != self.width && !rest.contains(is_digit));
        labelled.map_or(cells, |rest| self.split(rest.trim()))
    }

    fn split(self, row: &str) -> Vec<&str> {
        let walled: Vec<&str> = row.split('|').map(str::trim).collect();
        match walled[..] {
            ["", ref inner @ .., ""] if inner.len() == self.width => return inner.to_vec(),
            [_, _, ..] if walled.len() == self.width && walled.iter().all(|cell| mark(cell).is_some()) => {
                return walled;
            }
            _ => {}
        }
        let items: Vec<&str> = if row.contains(',') {
            row.trim_end().trim_end_matches(',').split(',').map(unquoted).collect()
        } else {
            row.split(|letter: char| letter == '|' || letter.is_whitespace()).filter(|it| !it.is_empty()).collect()
        };
        // Only a row that is all separate numbers has `-1` or `1.` for one cell.
        let numbers: Option<Vec<&str>> = items.iter().map(|item| whole(item)).collect();
        let is_spaced = items.len() >= self.width;
        numbers.filter(|_| is_spaced).unwrap_or_else(|| items.into_iter().map(unquoted).flat_map(letters).collect())
    }

    fn check_shape(self, rows: &[Vec<&str>]) -> Result<(), String> {
        let Self { width, height } = self;
        match rows {
            [flat] if flat.len() == width * height => Ok(()),
            [flat] if height > 1 => Err(format!(
                "has {} on one line, and the board has {}: {} of {width}, with / between them",
                counted(flat.len(), "cell"),
                width * height,
                counted(height, "row")
            )),
            _ if rows.len() != height => Err(format!("has {}, and the board has {height}", counted(rows.len(), "row"))),
            _ => rows.iter().zip(1..).find(|(row, _)| row.len() != width).map_or(Ok(()), |(row, number)| {
                Err(format!("has {} in row {number}, and the board is {width} wide", counted(row.len(), "cell")))
            }),
        }
    }
}

fn mark(cell: &str) -> Option<Mark> {
    SIGNS.iter().find(|(sign, _)| sign.eq_ignore_ascii_case(cell)).map(|&(_, mark)| mark)
}

/// Refuses a mixture that could be a slip, such as a zero typed for an `o`.
fn check_signs(cells: &[&str]) -> Result<(), String> {
    let has = |signs: &[&str]| cells.iter().find(|cell| signs.iter().any(|sign| sign.eq_ignore_ascii_case(cell)));
    let clashes: [(&[&str], &[&str]); 3] =
        [(&["x", "o"], &["0", "1", "2", "-1"]), (&["0"], &[".", "_", "-", "·", ""]), (&["2"], &["-1"])];
    clashes.into_iter().find_map(|(some, others)| has(some).zip(has(others))).map_or(Ok(()), |(one, other)| {
        Err(format!("has both {} and {}; write its cells as x, o and . or as 1, 2 and 0", shown(one), shown(other)))
    })
}

/// A number of one digit, without the `.` or `.0` of a float.
fn whole(item: &str) -> Option<&str> {
    let number = item.split_once('.').filter(|(_, zeros)| zeros.bytes().all(|byte| byte == b'0'));
    let number = number.map_or(item, |(number, _)| number);
    let digit = number.strip_prefix('-').unwrap_or(number);
    (digit.len() == 1 && is_number(digit)).then_some(if digit == "0" { digit } else { number })
}

/// Each letter of an item. An empty item is one empty cell.
fn letters(item: &str) -> Vec<&str> {
    if item.is_empty() { vec![item] } else { item.matches(|letter: char| !letter.is_whitespace()).collect() }
}

fn shown(cell: &str) -> String {
    cell.parse::<char>().map_or_else(|_| quoted(cell), |letter| format!("{letter:?}"))
}

fn is_digit(letter: char) -> bool {
    letter.is_ascii_digit()
}

fn is_wrapping(letter: char) -> bool {
    letter.is_whitespace() || BRACKETS.contains(&letter)
}
