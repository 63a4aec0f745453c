//! What a line of a file holds.

use hindsolve_query::{Error, ErrorKind, Position, Result, Table};

use crate::cells;
use crate::game::parse_game;

/// How much of a line that cannot be read is echoed.
const ECHOED: usize = 200;

/// One position of a file, or a line that should have been one.
#[derive(Clone, Debug)]
pub struct Record {
    /// Its line in the file, from 1.
    pub line: u64,
    /// The position as the file has it.
    pub typed: String,
    /// What stands beside the position, in a form that has a place for expected values.
    pub expected: Option<Box<Expected>>,
    /// The position in the game's notation where that is not as typed, or what is wrong with the line.
    pub(crate) position: Result<Option<String>, String>,
}

/// What a file expects of a position, for the side to move. A cell that is missing is empty.
#[derive(Clone, Debug, Default)]
pub struct Expected {
    /// `win`, `draw`, `loss` or a number.
    pub value: String,
    /// The cells of the columns that are named after an answer's numbers, each with that name.
    pub numbers: Vec<(&'static str, String)>,
    /// Moves, each with its score.
    pub moves: Vec<(String, i64)>,
}

impl Record {
    /// Reads the position.
    pub fn parse(&self, table: &Table) -> Result<Position> {
        self.read(|text| table.parse(text))
    }

    /// Reads a game: where it begins, and its moves.
    pub fn parse_game(&self, table: &Table) -> Result<(Position, Vec<String>)> {
        self.read(|text| parse_game(table, text))
    }

    fn read<T>(&self, parse: impl Fn(&str) -> Result<T>) -> Result<T> {
        match &self.position {
            Ok(Some(text)) => parse(text),
            Ok(None) => parse(&self.typed).or_else(|error| match cells::digits_of_float(&self.typed) {
                Some(digits) => parse(&digits),
                None if cells::is_spreadsheet_error(&self.typed) => {
                    Err(Error::new(error.kind(), format!("{} is a spreadsheet's error, not a position", self.typed)))
                }
                None => Err(error),
            }),
            Err(cause) => Err(Error::new(ErrorKind::BadRequest, cause)),
        }
    }

    /// A position exactly as given, with its place in a list.
    pub fn listed(line: u64, typed: String) -> Self {
        Self { line, typed, expected: None, position: Ok(None) }
    }

    pub(crate) fn new(line: u64, typed: &str) -> Self {
        let position = if typed.is_empty() {
            Err("the position is empty; write start for the starting position".to_owned())
        } else if !typed.is_ascii() && typed.contains(char::REPLACEMENT_CHARACTER) {
            Err("the position has a byte that is not UTF-8; save the file as that".to_owned())
        } else if typed.contains('\0') {
            Err("the position has a NUL byte, so the file is damaged or is not UTF-8; save it as that".to_owned())
        } else {
            Ok(None)
        };
        Self { line, typed: typed.to_owned(), expected: None, position }
    }

    pub(crate) fn standing_for(line: u64, typed: &str, position: String) -> Self {
        Self { line, typed: typed.to_owned(), expected: None, position: Ok(Some(position)) }
    }

    pub(crate) fn refused(line: u64, text: &str, cause: impl Into<String>) -> Self {
        let text = cells::trim(text);
        let typed = text.char_indices().nth(ECHOED).map_or(text, |(end, _)| &text[..end]);
        Self { line, typed: typed.to_owned(), expected: None, position: Err(cause.into()) }
    }

    pub(crate) fn expecting(self, value: &str) -> Self {
        Self { expected: Some(Box::new(Expected { value: value.to_owned(), ..Expected::default() })), ..self }
    }
}
