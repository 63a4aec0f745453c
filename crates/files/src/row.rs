//! A row of output, which the command line, the server and Python write alike.

use std::io;

use hindsolve_query::{Answer, Line, Lookup, RankedMove};
use serde::Serialize;

/// What is said of a position, or of one of its moves. It serialises to a row of a batch or of an export.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Row<'a> {
    /// Its line in the input, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u64>,
    /// The position, as it was typed or in the game's notation.
    pub position: &'a str,
    /// The game's whole name, unless there is an error.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub game: Option<&'a str>,
    /// What the table says of the position.
    #[serde(flatten)]
    pub found: Option<&'a Lookup>,
    /// Why it says nothing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<&'a str>,
    /// The kind of that error.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<&'a str>,
    /// The move, in a row that is about one.
    #[serde(skip)]
    pub ranked: Option<&'a RankedMove>,
    /// How many moves were played to reach a sample, and which.
    #[serde(skip)]
    pub sampled: Option<(u32, Option<&'a str>)>,
    /// The position played out.
    #[serde(skip)]
    pub best_line: Option<&'a Line>,
}

impl<'a> Row<'a> {
    /// The row of an answered position.
    pub fn new(game: &'a str, position: &'a str, found: &'a Lookup) -> Self {
        Self { position, game: Some(game), found: Some(found), ..Self::default() }
    }

    /// The row of a position that got an error of this kind.
    pub fn refused(position: &'a str, error: &'a str, kind: &'a str) -> Self {
        Self { position, error: Some(error), kind: Some(kind), ..Self::default() }
    }

    /// Appends the row as a line of JSON.
    pub fn write_json(&self, out: &mut Vec<u8>) -> io::Result<()> {
        serde_json::to_writer(&mut *out, self)?;
        out.push(b'\n');
        Ok(())
    }

    pub(crate) fn answer(&self) -> Option<&'a Answer> {
        self.found?.answer.as_ref()
    }
}
