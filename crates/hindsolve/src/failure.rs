//! How a command fails, and the one place that turns that into an exit status.

use std::{fmt, io};

use hindsolve_query::{Error, ErrorKind};

use crate::signals;

pub(crate) type Outcome<T = ()> = Result<T, Failure>;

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
