//! How a command fails, and the one place that turns that into an exit status.

use std::{fmt, io};

use hindsolve_query::{Error, ErrorKind};

use crate::terminal::signals;

pub(crate) type CommandResult<T = ()> = Result<T, Failure>;

/// The exit statuses, but for 0 and the signals'.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Status {
    /// Standard output was closed: there is nobody to tell.
    ClosedPipe,
    /// Sound but unfinished.
    Unfinished,
    /// The request was wrong.
    BadRequest,
    /// It went wrong.
    WentWrong,
    /// Stopped by a signal.
    Signalled,
}

impl Status {
    pub fn code(self) -> u8 {
        match self {
            Self::ClosedPipe => 0,
            Self::WentWrong => 1,
            Self::BadRequest => 2,
            Self::Unfinished => 3,
            Self::Signalled => 128 + signals::last(),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Failure {
    pub status: Status,
    /// The `kind` of the JSON error.
    pub kind: &'static str,
    pub message: String,
    /// Whether the command's own output has already told of it, so that no JSON error is to follow.
    pub in_output: bool,
}

impl Failure {
    pub fn new(status: Status, kind: &'static str, message: impl fmt::Display) -> Self {
        Self { status, kind, message: message.to_string(), in_output: false }
    }

    pub fn bad_request(message: impl fmt::Display) -> Self {
        Self::new(Status::BadRequest, ErrorKind::BadRequest.as_str(), message)
    }

    pub fn already_in_output(self) -> Self {
        Self { in_output: true, ..self }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        use ErrorKind::{BadGame, BadPosition, BadRequest, Interrupted, OutsideTable, TimeLimit, Unfinished};
        let status = match error.kind() {
            BadGame | BadPosition | BadRequest | OutsideTable => Status::BadRequest,
            Unfinished | TimeLimit => Status::Unfinished,
            Interrupted => Status::Signalled,
            _ => Status::WentWrong,
        };
        Self::new(status, error.kind().as_str(), error)
    }
}

/// For errors in writing results. An error in reading needs the file's name, so it is converted where it happens.
impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        let status = if error.kind() == io::ErrorKind::BrokenPipe { Status::ClosedPipe } else { Status::WentWrong };
        Self::new(status, ErrorKind::Io.as_str(), format!("cannot write the output: {error}"))
    }
}

/// The lines that could not be answered.
#[derive(Default)]
pub(crate) struct Refusals {
    count: u64,
    /// The first of the gravest kind, with its line.
    first: Option<(u64, Failure)>,
}

impl Refusals {
    /// Records an error that is the line's own. One that is the table's stops the whole file.
    pub fn admit(&mut self, line: u64, error: Error) -> CommandResult {
        let failure = Failure::from(error);
        if failure.status > Status::BadRequest {
            return Err(failure);
        }
        self.count += 1;
        if self.first.as_ref().is_none_or(|(_, first)| failure.status > first.status) {
            self.first = Some((line, failure));
        }
        Ok(())
    }

    pub fn into_result(self) -> CommandResult {
        let Some((line, first)) = self.first else { return Ok(()) };
        let others = if self.count > 1 { format!("{} lines were not answered; ", self.count) } else { String::new() };
        Err(Failure { message: format!("{others}line {line}: {}", first.message), ..first })
    }
}
