//! A row of a batch, which the command line and the server write alike.

use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::answer::{Score, serialize_moves, serialize_notes, serialize_verdict};
use crate::{Answer, Position, Result, Table, Verdict};

/// What a batch says of one position.
pub struct Lookup {
    /// Whether the game is over.
    pub finished: bool,
    /// The value for the side to move.
    pub verdict: Verdict,
    score: Score,
    /// Absent unless the moves were asked for.
    pub answer: Option<Answer>,
    /// See [`Answer::notes`].
    pub notes: Vec<String>,
}

impl Lookup {
    /// See [`Answer::score`].
    pub fn score(&self) -> Option<i32> {
        self.score.flatten()
    }
}

impl Table {
    /// A position's own value, and on request its moves'.
    #[doc(hidden)]
    pub fn look_up(&self, position: &Position, with_moves: bool) -> Result<Lookup> {
        let answer = with_moves.then(|| self.answer(position)).transpose()?;
        let verdict = answer.as_ref().map_or_else(|| self.probe(position), |answer| Ok(answer.verdict()))?;
        let score = self.rules().greatest_score().map(|_| self.score(position, verdict));
        Ok(Lookup {
            finished: self.outcome(position)?.is_some(),
            verdict,
            score,
            answer,
            notes: position.notes(verdict),
        })
    }
}

/// It serialises to the fields of a single query, or to those of an error.
pub struct BatchRow<'a> {
    /// Its line in the input, from 1.
    pub line: u64,
    /// The position as it was typed.
    pub position: &'a str,
    /// The game's whole name.
    pub game: &'a str,
    /// What was found, or an error's message and kind.
    pub result: Result<&'a Lookup, (String, &'static str)>,
}

impl Serialize for BatchRow<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("line", &self.line)?;
        map.serialize_entry("position", self.position)?;
        match &self.result {
            Ok(found) => serialize_found(&mut map, self.game, found)?,
            Err((message, kind)) => {
                map.serialize_entry("error", message)?;
                map.serialize_entry("kind", kind)?;
            }
        }
        map.end()
    }
}

/// A row of an export, which is a batch's with no line.
pub struct ExportRow<'a> {
    /// The position, in the game's notation.
    pub position: &'a str,
    /// The game's whole name.
    pub game: &'a str,
    /// What the table says of it.
    pub found: &'a Lookup,
}

impl Serialize for ExportRow<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("position", self.position)?;
        serialize_found(&mut map, self.game, self.found)?;
        map.end()
    }
}

fn serialize_found<M: SerializeMap>(map: &mut M, game: &str, found: &Lookup) -> Result<(), M::Error> {
    map.serialize_entry("game", game)?;
    map.serialize_entry("finished", &found.finished)?;
    serialize_verdict(map, found.verdict, found.score)?;
    found.answer.as_ref().map(|answer| serialize_moves(map, answer)).transpose()?;
    serialize_notes(map, &found.notes)
}
