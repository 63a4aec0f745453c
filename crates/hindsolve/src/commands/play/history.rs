//! A game between a person and a table, move by move.

use std::fmt;

use hindsolve_query::{Position, Result, ReviewedMove, Table, Value, Verdict};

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
    /// By the rules.
    Finished,
    /// Moves are left, but none can lead to a win.
    Dead,
    /// With this result for the person: a draw, or with points the lead.
    Repetition(Verdict),
}

struct Moment {
    position: Position,
    /// For the side to move.
    verdict: Verdict,
    is_persons: bool,
}

pub(super) struct History<'a> {
    pub table: &'a Table,
    /// The root and the position after each move.
    moments: Vec<Moment>,
    moves: Vec<String>,
}

impl<'a> History<'a> {
    pub fn new(table: &'a Table, root: Position, seat: Seat) -> Result<Self> {
        let root = Moment { verdict: table.probe(&root)?, position: root, is_persons: seat == Seat::First };
        Ok(Self { table, moments: vec![root], moves: Vec::new() })
    }

    pub fn moves(&self) -> &[String] {
        &self.moves
    }

    pub fn root(&self) -> &Position {
        &self.moments[0].position
    }

    pub fn position(&self) -> &Position {
        &self.moments[self.moves.len()].position
    }

    pub fn is_persons_turn(&self) -> bool {
        self.is_persons(self.moves.len())
    }

    fn is_persons(&self, ply: usize) -> bool {
        self.moments[ply].is_persons
    }

    /// What the game is worth to the person after this many plies.
    pub fn worth_at(&self, ply: usize) -> Verdict {
        self.for_person(ply, self.moments[ply].verdict)
    }

    /// Distances are left out, as a slower win gives nothing away.
    fn for_person(&self, ply: usize, verdict: Verdict) -> Verdict {
        let verdict = verdict.margin().map_or(Verdict::new(verdict.value(), None), Verdict::of_margin);
        if self.is_persons(ply) { verdict } else { verdict.before_move() }
    }

    pub fn play(&mut self, notation: &str) -> Result<()> {
        let spelt = self.table.spell_move(self.position(), notation)?;
        let next = self.table.play(self.position(), notation)?;
        let is_persons = self.is_persons_turn() == self.table.keeps_turn(self.position(), notation)?;
        self.moments.push(Moment { verdict: self.table.probe(&next)?, position: next, is_persons });
        self.moves.push(spelt);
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
            return Ok(Some(Ending::Finished));
        }
        if self.table.guidance().remark(self.position())?.is_some_and(|remark| remark.is_dead) {
            return Ok(Some(Ending::Dead));
        }
        let (now, mut times) = (self.table.format(self.position())?, 0);
        for earlier in self.moments.iter().filter(|earlier| earlier.is_persons == self.is_persons_turn()) {
            times += usize::from(self.table.format(&earlier.position)? == now);
        }
        let standing = self.table.lead(self.position())?.map_or(Verdict::finished(Value::Draw), Verdict::of_margin);
        Ok((times >= REPETITIONS).then(|| Ending::Repetition(self.for_person(self.moves.len(), standing))))
    }

    /// The table gives nothing back, so two moves at most change the value: from a win to a draw, and from there to
    /// a loss. With points, the move that cost most of them is named too.
    /// Each comes with its number among the person's moves, from 1.
    pub fn mistakes(&self) -> Result<Vec<(usize, ReviewedMove)>> {
        let persons =
            self.table.review(self.root(), &self.moves)?.moves.into_iter().filter(|it| self.is_persons(it.ply - 1));
        let mut mistakes: Vec<_> = (1..).zip(persons).filter(|(_, played)| played.is_mistake()).collect();
        let cost = |played: &ReviewedMove| Some(played.before.margin()? - played.after.margin()?);
        let costliest = mistakes.iter().rev().max_by_key(|(_, played)| cost(played)).map(|(number, _)| *number);
        mistakes.retain(|(number, played)| played.after.value() < played.before.value() || Some(*number) == costliest);
        Ok(mistakes)
    }
}
