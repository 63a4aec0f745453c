//! What can go wrong, and where in the input.

use std::fmt;

use crate::prose::escaped;

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// Why a game was not read or not solved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The file, family or option has a mistake in it.
    Input,
    /// The game is well formed, but backward induction does not apply to it.
    Unsupported,
    /// The game is past one of the documented limits.
    Limit,
}

/// A line and a column, both counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Location {
    pub line: usize,
    pub column: usize,
}

/// A refusal. It prints as `FILE:LINE:COLUMN: reason`, with as much of the place as is known.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    message: String,
    origin: Option<String>,
    location: Option<Location>,
    summary: Option<&'static str>,
}

impl Error {
    fn new(kind: ErrorKind, message: String) -> Self {
        Self(Box::new(Details { kind, message, origin: None, location: None, summary: None }))
    }

    pub(crate) fn input(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Input, message.into())
    }

    pub(crate) fn unsupported(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Unsupported, message.into())
    }

    pub(crate) fn limit(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Limit, message.into())
    }

    /// Places the error, unless it has a more precise place already.
    pub(crate) fn at(mut self, location: Location) -> Self {
        self.0.location.get_or_insert(location);
        self
    }

    pub(crate) fn within(mut self, origin: &str) -> Self {
        self.0.origin.get_or_insert_with(|| origin.to_owned());
        self
    }

    pub(crate) fn context(mut self, context: impl fmt::Display) -> Self {
        self.0.message = format!("{context}: {}", self.0.message);
        self
    }

    pub(crate) fn advise(mut self, advice: &str) -> Self {
        self.0.message = format!("{}; {advice}", self.0.message);
        self
    }

    /// Marks a refusal that is a finding about the game, which a sweep reports in these words and goes on past.
    pub(crate) fn summed_up(mut self, summary: &'static str) -> Self {
        self.0.summary = Some(summary);
        self
    }

    pub(crate) fn summary(&self) -> Option<&'static str> {
        self.0.summary
    }

    /// The kind of refusal.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The line and column of the mistake, both from 1, if it is in a file.
    pub fn line_and_column(&self) -> Option<(usize, usize)> {
        self.0.location.map(|at| (at.line, at.column))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.0.origin.as_deref().map(escaped), self.0.location) {
            (Some(origin), Some(at)) => write!(f, "{origin}:{}:{}: ", at.line, at.column)?,
            (Some(origin), None) => write!(f, "{origin}: ")?,
            (None, Some(at)) => write!(f, "line {}, column {}: ", at.line, at.column)?,
            (None, None) => {}
        }
        f.write_str(&escaped(&self.0.message))
    }
}

impl std::error::Error for Error {}
