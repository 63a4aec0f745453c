//! What a table says of a position and its moves, and the JSON for it.

use std::cmp::Ordering;

use hindsolve_tablebase::enumerate::Code;
use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::{Route, Verdict};

/// What only some games have beside a verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Measures {
    /// `None` in a game with no scores, and `Some(None)` in a table with no distances.
    pub score: Option<Option<i32>>,
    /// Whether even a draw has the field `plies_to_zeroing`.
    pub obeys_clock: bool,
}

/// A legal move and what it is worth.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RankedMove {
    pub(crate) notation: String,
    pub(crate) verdict: Verdict,
    pub(crate) measures: Measures,
    pub(crate) route: Option<Route>,
    pub(crate) ends_game: bool,
    pub(crate) keeps_turn: bool,
    /// Among moves with one margin, the greatest makes progress.
    pub(crate) code: Code,
    /// Its place in the game's own order of moves.
    pub(crate) number: u64,
    /// The moves with the same verdict that an abridged answer leaves out after this one.
    pub(crate) left_out: u32,
}

impl RankedMove {
    /// How many moves this stands for in [`Table::abridged_answer`](crate::Table::abridged_answer), itself included.
    #[doc(hidden)]
    pub fn stands_for(&self) -> usize {
        1 + self.left_out as usize
    }

    /// The move, as [`Table::play`](crate::Table::play) takes it.
    pub fn notation(&self) -> &str {
        &self.notation
    }

    /// What the move is worth to the player who makes it. The distance counts the move itself.
    pub fn verdict(&self) -> Verdict {
        self.verdict
    }

    /// The game's own score, in a table with distances: see [`Table::score`](crate::Table::score).
    pub fn score(&self) -> Option<i32> {
        self.measures.score.flatten()
    }

    /// Where the move shows on [`Table::board`](crate::Table::board).
    pub fn route(&self) -> Option<Route> {
        self.route
    }

    /// Whether the game is over after this move.
    pub fn ends_game(&self) -> bool {
        self.ends_game
    }

    /// Whether the player who makes this move then moves again.
    pub fn keeps_turn(&self) -> bool {
        self.keeps_turn
    }
}

/// A position's verdict, with every move's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer {
    pub(crate) game: String,
    pub(crate) position: String,
    pub(crate) to_move: Option<&'static str>,
    pub(crate) finished: bool,
    pub(crate) verdict: Verdict,
    pub(crate) measures: Measures,
    pub(crate) moves: Vec<RankedMove>,
    pub(crate) best_move: Option<usize>,
    pub(crate) explanation: Option<String>,
    pub(crate) notes: Vec<String>,
}

impl Answer {
    /// The position, in the game's notation.
    pub fn position(&self) -> &str {
        &self.position
    }

    /// The name of the side to move, if the position tells.
    pub fn to_move(&self) -> Option<&'static str> {
        self.to_move
    }

    /// Whether the game is over.
    pub fn finished(&self) -> bool {
        self.finished
    }

    /// The position's value for the side to move.
    pub fn verdict(&self) -> Verdict {
        self.verdict
    }

    /// The game's own score, in a table with distances: see [`Table::score`](crate::Table::score).
    pub fn score(&self) -> Option<i32> {
        self.measures.score.flatten()
    }

    /// The legal moves, best first.
    pub fn moves(&self) -> &[RankedMove] {
        &self.moves
    }

    /// The moves that are as good as the first.
    pub fn best_moves(&self) -> &[RankedMove] {
        &self.moves[..self.moves.partition_point(|ranked| ranked.verdict == self.moves[0].verdict)]
    }

    /// The moves that keep the position's value, however slow the win or small the margin. In a lost position all do.
    pub fn good_moves(&self) -> &[RankedMove] {
        &self.moves[..self.moves.partition_point(|ranked| ranked.verdict.value() == self.verdict.value())]
    }

    /// The table's own choice among the best moves: see [`Table::best_move`](crate::Table::best_move).
    pub fn best_move(&self) -> Option<&RankedMove> {
        self.best_move.map(|at| &self.moves[at])
    }

    /// Sentences on what the position's text said and the table ignores.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// Why the position has its value, in a game with a theorem.
    pub fn explanation(&self) -> Option<&str> {
        self.explanation.as_deref()
    }
}

impl Serialize for RankedMove {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("move", &self.notation)?;
        serialize_verdict(&mut map, self.verdict, self.measures)?;
        self.ends_game.then(|| map.serialize_entry("ends_game", &true)).transpose()?;
        self.keeps_turn.then(|| map.serialize_entry("keeps_turn", &true)).transpose()?;
        map.end()
    }
}

impl Serialize for Answer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("game", &self.game)?;
        map.serialize_entry("position", &self.position)?;
        self.to_move.map(|side| map.serialize_entry("to_move", side)).transpose()?;
        map.serialize_entry("finished", &self.finished)?;
        serialize_verdict(&mut map, self.verdict, self.measures)?;
        serialize_moves(&mut map, self)?;
        serialize_notes(&mut map, &self.notes)?;
        map.end()
    }
}

pub(crate) fn serialize_verdict<M: SerializeMap>(
    map: &mut M,
    verdict: Verdict,
    measures: Measures,
) -> Result<(), M::Error> {
    map.serialize_entry("value", verdict.value().as_str())?;
    map.serialize_entry("plies_to_end", &verdict.plies_to_end())?;
    verdict.margin().map(|margin| map.serialize_entry("margin", &margin)).transpose()?;
    if measures.obeys_clock || verdict.plies_to_zeroing().is_some() {
        map.serialize_entry("plies_to_zeroing", &verdict.plies_to_zeroing())?;
    }
    measures.score.map_or(Ok(()), |score| map.serialize_entry("score", &score))
}

pub(crate) fn serialize_moves<M: SerializeMap>(map: &mut M, answer: &Answer) -> Result<(), M::Error> {
    map.serialize_entry("moves", &answer.moves)?;
    map.serialize_entry("best_move", &answer.best_move().map(RankedMove::notation))?;
    answer.explanation.as_ref().map_or(Ok(()), |why| map.serialize_entry("explanation", why))
}

pub(crate) fn serialize_notes<M: SerializeMap>(map: &mut M, notes: &[String]) -> Result<(), M::Error> {
    if notes.is_empty() { Ok(()) } else { map.serialize_entry("notes", notes) }
}

/// Sorts moves, best first. Past the first `most` with one verdict it holds only those that keep the turn.
pub(crate) fn ranked(
    moves: impl Iterator<Item = crate::Result<RankedMove>>,
    most: usize,
) -> crate::Result<Vec<RankedMove>> {
    let abridge = |moves: &mut Vec<RankedMove>| {
        moves.sort_by(best_first);
        let mut place = 0;
        moves.dedup_by(|next, last| {
            place = if next.verdict == last.verdict { place + 1 } else { 0 };
            let is_left_out = place >= most && !next.keeps_turn;
            last.left_out += if is_left_out { 1 + next.left_out } else { 0 };
            is_left_out
        });
    };
    let (mut held, mut room) = (Vec::new(), most.saturating_mul(4));
    for next in moves {
        held.push(next?);
        if held.len() >= room {
            abridge(&mut held);
            room = room.max(2 * held.len());
        }
    }
    abridge(&mut held);
    Ok(held)
}

pub(crate) fn best_first(a: &RankedMove, b: &RankedMove) -> Ordering {
    b.verdict.cmp(&a.verdict).then_with(|| reading_order(&a.notation).cmp(reading_order(&b.notation)))
}

/// Sorts numbers by size, so that `2:9` comes before `2:10`.
pub(crate) fn reading_order(notation: &str) -> impl Iterator<Item = (usize, &[u8])> {
    notation.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit()).map(|run| (run.len(), run))
}

#[cfg(test)]
mod tests {
    use super::reading_order;

    #[test]
    fn numbers_in_notation_sort_by_size() {
        let mut moves = ["10:1", "2:10", "b1", "2:9", "a10", "a2", "9-13", "10-14"];
        moves.sort_by(|a, b| reading_order(a).cmp(reading_order(b)));
        assert_eq!(moves, ["2:9", "2:10", "9-13", "a2", "a10", "b1", "10-14", "10:1"]);
    }
}
