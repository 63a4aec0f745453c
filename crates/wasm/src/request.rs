//! What JavaScript asks, and how it is refused.

use hindsolve_query::{Error, ErrorKind};
use serde::{Deserialize, Serialize};

/// What errors call the table, and the question.
#[derive(Deserialize)]
pub struct Request(pub String, pub Question);

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Question {
    Info,
    Query(String),
    /// A position and a move.
    Play(String, String),
    /// A position, a skill and a seed.
    Move(String, f64, u64),
    View(Box<hindsolve_view::Request>),
    /// Checks every byte.
    Verify,
    /// The name for a table in a file of this name, beside those that are taken.
    Name(String, Vec<String>),
}

/// It serialises like the command line's JSON errors.
#[derive(Serialize)]
pub struct Refusal {
    pub error: String,
    pub kind: &'static str,
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self { error: error.to_string(), kind: error.kind().as_str() }
    }
}

impl From<serde_json::Error> for Refusal {
    fn from(cause: serde_json::Error) -> Self {
        Error::new(ErrorKind::BadRequest, cause).into()
    }
}
