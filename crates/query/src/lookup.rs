//! A position's own value, with or without its moves'.

use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::answer::{Measures, serialize_moves, serialize_notes, serialize_verdict};
use crate::{Answer, Position, Result, Table, Verdict};

/// What a batch says of one position.
pub struct Lookup {
    /// Whether the game is over.
    pub finished: bool,
    /// The value for the side to move.
    pub verdict: Verdict,
    measures: Measures,
    /// Absent unless the moves were asked for.
    pub answer: Option<Answer>,
    /// See [`Answer::notes`].
    pub notes: Vec<String>,
}

impl Lookup {
    /// See [`Answer::score`].
    pub fn score(&self) -> Option<i32> {
        self.measures.score.flatten()
    }
}

impl Table {
    /// A position's own value, and on request its moves'.
    #[doc(hidden)]
    pub fn look_up(&self, position: &Position, with_moves: bool) -> Result<Lookup> {
        if with_moves {
            return self.answer(position).map(Lookup::from);
        }
        let verdict = self.probe(position)?;
        Ok(Lookup {
            finished: self.outcome(position)?.is_some(),
            verdict,
            measures: self.measures(position, verdict),
            answer: None,
            notes: position.notes(verdict),
        })
    }
}

impl From<Answer> for Lookup {
    fn from(answer: Answer) -> Self {
        let (finished, verdict, measures, notes) =
            (answer.finished, answer.verdict, answer.measures, answer.notes.clone());
        Self { finished, verdict, measures, answer: Some(answer), notes }
    }
}

impl Serialize for Lookup {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("finished", &self.finished)?;
        serialize_verdict(&mut map, self.verdict, self.measures)?;
        self.answer.as_ref().map(|answer| serialize_moves(&mut map, answer)).transpose()?;
        serialize_notes(&mut map, &self.notes)?;
        map.end()
    }
}
