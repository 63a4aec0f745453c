//! Grading a game that has been played.

use std::ops::AddAssign;

use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::{Error, Position, Result, Table, Verdict};

/// A game, move by move.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Review {
    /// Every move, in order.
    pub moves: Vec<ReviewedMove>,
    /// The position after them.
    pub end: Position,
}

/// One move of a game. It serialises to an entry of `hindsolve review`'s `mistakes`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ReviewedMove {
    /// Its number in the game, from 1.
    pub ply: usize,
    /// Its player: 0 for the one who made the game's first move, and 1 for the other.
    pub side: usize,
    /// The move, in the game's notation.
    pub notation: String,
    /// The position that it was played in.
    pub position: Position,
    /// What that position was worth to its player.
    pub before: Verdict,
    /// What the position after it is worth to the same player.
    pub after: Verdict,
    /// For a mistake, the best moves that there were. Otherwise none are listed.
    pub best: Vec<String>,
    /// Whether its player could have gone wrong: some legal move was a mistake.
    pub is_decision: bool,
}

/// How well a side has played. Those of several games add up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Accuracy {
    /// The moves that it made.
    pub moves: u64,
    /// Those of them that were [decisions](ReviewedMove::is_decision).
    pub decisions: u64,
    /// Those of them that were mistakes.
    pub mistakes: u64,
}

impl Accuracy {
    /// The share of the moves that were no mistakes, if there were any.
    pub fn of_moves(self) -> Option<f64> {
        self.of(self.moves)
    }

    /// The share of the decisions that were no mistakes, if there were any.
    pub fn of_decisions(self) -> Option<f64> {
        self.of(self.decisions)
    }

    fn of(self, all: u64) -> Option<f64> {
        (all > 0).then(|| all.saturating_sub(self.mistakes) as f64 / all as f64)
    }
}

impl AddAssign for Accuracy {
    fn add_assign(&mut self, more: Self) {
        self.moves += more.moves;
        self.decisions += more.decisions;
        self.mistakes += more.mistakes;
    }
}

impl ReviewedMove {
    /// Whether the move lowered its player's value or margin. A slower win is no mistake.
    pub fn is_mistake(&self) -> bool {
        (self.after.value(), self.after.margin()) < (self.before.value(), self.before.margin())
    }
}

impl Review {
    /// The moves that gave something away.
    pub fn mistakes(&self) -> impl Iterator<Item = &ReviewedMove> {
        self.moves.iter().filter(|played| played.is_mistake())
    }

    /// The share of this [side](ReviewedMove::side)'s moves that were no mistakes, or `None` if it made no move.
    pub fn accuracy(&self, side: usize) -> Option<f64> {
        self.sides().get(side)?.of_moves()
    }

    /// How well the first side played, and the second.
    pub fn sides(&self) -> [Accuracy; 2] {
        let mut sides = [Accuracy::default(); 2];
        for played in &self.moves {
            sides[played.side % 2] +=
                Accuracy { moves: 1, decisions: played.is_decision.into(), mistakes: played.is_mistake().into() };
        }
        sides
    }
}

impl Table {
    /// Grades the game that these moves make from this position.
    ///
    /// ```
    /// # let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/connect-4x3-k3-distance.hs");
    /// let table = hindsolve_query::Table::open(folder)?;
    /// let review = table.review(&table.parse("start")?, &["2", "2", "2"])?;
    /// for mistake in review.mistakes() {
    ///     println!("ply {}: {} turns a {} into a {}", mistake.ply, mistake.notation, mistake.before, mistake.after);
    /// }
    /// # Ok::<(), hindsolve_query::Error>(())
    /// ```
    pub fn review(&self, from: &Position, moves: &[impl AsRef<str>]) -> Result<Review> {
        // A probe may be a long search, so an illegal move is looked for before the first.
        let mut positions = vec![self.rules().under_clock(from)?];
        for (done, notation) in moves.iter().enumerate() {
            // A draw by the fifty-move rule has to be claimed, so real games may go on past it.
            if self.rules().is_out_of_time(&positions[done])? {
                break;
            }
            let next = self.play(&positions[done], notation.as_ref());
            positions.push(next.map_err(|error| Error::new(error.kind(), format!("move {}: {error}", done + 1)))?);
        }
        let moves = &moves[..positions.len() - 1];
        // From the end, as a search that keeps what it has learnt is then at its fastest.
        let mut verdicts = positions.iter().rev().map(|position| self.probe(position)).collect::<Result<Vec<_>>>()?;
        verdicts.reverse();

        let (mut review, mut side) = (Review { moves: Vec::new(), end: positions[moves.len()].clone() }, 0);
        for (done, (notation, position)) in moves.iter().map(AsRef::as_ref).zip(positions).enumerate() {
            let (before, next, keeps_turn) =
                (verdicts[done], verdicts[done + 1], self.keeps_turn(&position, notation)?);
            let after = match next.margin() {
                _ if keeps_turn => next,
                Some(margin) => Verdict::of_margin(-margin),
                None => Verdict::new(next.value().opposite(), next.plies_to_end()),
            };
            let notation = self.spell_move(&position, notation)?;
            let (ply, best) = (done + 1, Vec::new());
            let mut played = ReviewedMove { ply, side, notation, position, before, after, best, is_decision: false };
            played.is_decision = played.is_mistake() || self.can_go_wrong(&played.position, before)?;
            // No move is better than its position, so the answer then gives the error that a wrong table deserves.
            if (after.value(), after.margin()) != (before.value(), before.margin()) {
                let answer = self.answer(&played.position)?;
                played.best = answer.best_moves().iter().map(|best| best.notation().to_owned()).collect();
            }
            review.moves.push(played);
            side ^= usize::from(!keeps_turn);
        }
        Ok(review)
    }
}

impl Serialize for ReviewedMove {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("ply", &self.ply)?;
        map.serialize_entry("side", ["first", "second"][self.side])?;
        map.serialize_entry("move", &self.notation)?;
        map.serialize_entry("before", self.before.value().as_str())?;
        map.serialize_entry("after", self.after.value().as_str())?;
        if let Some((before, after)) = self.before.margin().zip(self.after.margin()) {
            map.serialize_entry("margin_before", &before)?;
            map.serialize_entry("margin_after", &after)?;
        }
        map.serialize_entry("best", &self.best)?;
        map.end()
    }
}

impl Serialize for Review {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("plies", &self.moves.len())?;
        map.serialize_entry("accuracy_first", &self.accuracy(0))?;
        map.serialize_entry("accuracy_second", &self.accuracy(1))?;
        map.serialize_entry("mistakes", &self.mistakes().collect::<Vec<_>>())?;
        for (side, name) in self.sides().into_iter().zip(["first", "second"]) {
            map.serialize_entry(&format!("moves_{name}"), &side.moves)?;
            map.serialize_entry(&format!("decisions_{name}"), &side.decisions)?;
            map.serialize_entry(&format!("decision_accuracy_{name}"), &side.of_decisions())?;
        }
        map.end()
    }
}
