//! The error for a bad game name, position or move.

use std::fmt;

/// Why a game's name, a position or a move was refused: what is wrong, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GameError(String);

impl GameError {
    /// An error with this message, such as `move 7 of "4444444" drops into column 4, which is full`.
    pub fn new(message: impl Into<String>) -> Self {
        Self(message.into())
    }

    pub(crate) fn at_line(line: usize, message: impl AsRef<str>) -> Self {
        Self(format!("line {line}: {}", message.as_ref()))
    }
}

impl fmt::Display for GameError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for GameError {}
