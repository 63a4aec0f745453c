//! A game between a person and a table, move by move.

use std::fmt;

use hindsolve_query::{Position, Result, Table, Value, Verdict};

/// Endless play is a draw, and a position that comes up this often is taken for endless play.
const REPETITIONS: usize = 3;

/// Whether the person makes the first move or the second.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Seat {
    First,
    Second,
}

impl fmt::Display for Seat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::First { "first" } else { "second" })
    }
}

#[derive(Clone, Copy)]
pub(super) enum Ending {
    /// By the rules, with this result for the person.
    Finished(Value),
    Repetition,
}

/// A move by which the person gave something away.
pub(super) struct Mistake<'a> {
    /// Its number among the person's moves, from 1.
    pub number: usize,
    pub notation: &'a str,
    pub position: &'a Position,
    pub before: Verdict,
    pub after: Value,
}

pub(super) struct History<'a> {
    pub table: &'a Table,
    seat: Seat,
    /// The root and the position after each move, with the verdict for the side to move there.
    moments: Vec<(Position, Verdict)>,
    moves: Vec<String>,
}

impl<'a> History<'a> {
    pub fn new(table: &'a Table, root: Position, seat: Seat) -> Result<Self> {
        let verdict = table.probe(&root)?;
        Ok(Self { table, seat, moments: vec![(root, verdict)], moves: Vec::new() })
    }

    pub fn moves(&self) -> &[String] {
        &self.moves
    }

    pub fn root(&self) -> &Position {
        &self.moments[0].0
    }

    pub fn position(&self) -> &Position {
        &self.moments[self.moves.len()].0
    }

    pub fn is_persons_turn(&self) -> bool {
        self.is_persons(self.moves.len())
    }

    fn is_persons(&self, ply: usize) -> bool {
        ply.is_multiple_of(2) == (self.seat == Seat::First)
    }

    /// What the game is worth to the person after this many plies.
    pub fn value_at(&self, ply: usize) -> Value {
        let value = self.moments[ply].1.value();
        if self.is_persons(ply) { value } else { value.opposite() }
    }

    pub fn play(&mut self, notation: &str) -> Result<()> {
        let next = self.table.play(self.position(), notation)?;
        let verdict = self.table.probe(&next)?;
        self.moments.push((next, verdict));
        self.moves.push(notation.to_owned());
        Ok(())
    }

    fn persons_plies(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.moves.len()).filter(|&ply| self.is_persons(ply))
    }

    pub fn can_undo(&self) -> bool {
        self.persons_plies().next().is_some()
    }

    /// Goes back to before the person's last move.
    pub fn undo(&mut self) {
        let Some(ply) = self.persons_plies().next_back() else { return };
        self.moves.truncate(ply);
        self.moments.truncate(ply + 1);
    }

    pub fn ending(&self) -> Result<Option<Ending>> {
        if self.table.outcome(self.position())?.is_some() {
            return Ok(Some(Ending::Finished(self.value_at(self.moves.len()))));
        }
        let (now, mut times) = (self.table.format(self.position())?, 0);
        for (earlier, _) in self.moments.iter().rev().step_by(2) {
            times += usize::from(self.table.format(earlier)? == now);
        }
        Ok((times >= REPETITIONS).then_some(Ending::Repetition))
    }

    /// The table gives nothing back, so there are two at most: from a win to a draw, and from there to a loss.
    pub fn mistakes(&self) -> Vec<Mistake<'_>> {
        let worsened = |&(_, ply): &(usize, usize)| self.value_at(ply + 1) < self.value_at(ply);
        let mistake = |(number, ply): (usize, usize)| {
            let (position, before) = &self.moments[ply];
            Mistake { number, notation: &self.moves[ply], position, before: *before, after: self.value_at(ply + 1) }
        };
        (1..).zip(self.persons_plies()).filter(worsened).map(mistake).collect()
    }
}
