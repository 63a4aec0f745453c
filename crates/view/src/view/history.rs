//! A line of moves, replayed: whose turn it is after each, what the position is worth, and which moves were mistakes.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};

use hindsolve_query::{ErrorKind, Position, RankedMove, Result, ReviewedMove, Step, Table, Verdict};
use serde_json::json;

use super::options::route_of;
use crate::Host;

const MOST_BETTER_MOVES: usize = 8;
/// A move that keeps the value is remarked on if it slows a win, or hastens a loss, by this many plies.
const LEAST_SLIP: u32 = 4;
/// How many moves are tried in search of one that hands the turn to the other side, to learn its name.
const MOST_MOVES_TRIED: u64 = 8;

pub struct History<'a, H> {
    host: &'a H,
    table: &'a Table,
    root: Position,
    steps: Vec<Step>,
    /// Why the steps are fewer than the moves asked for.
    refused: Option<String>,
}

impl<'a, H: Host> History<'a, H> {
    /// Makes the moves, up to any that is not legal.
    pub fn replay(host: &'a H, table: &'a Table, root: Position, moves: &[String]) -> Result<Self, H::Refusal> {
        host.admit(&root)?;
        let mut history = Self { host, table, root, steps: Vec::new(), refused: None };
        for (ply, typed) in moves.iter().enumerate() {
            history.check_time()?;
            match table.guidance().step(history.position(ply), typed) {
                Ok(step) => {
                    host.admit(&step.after)?;
                    history.steps.push(step);
                }
                Err(error) if error.kind() == ErrorKind::BadPosition => {
                    history.refused = Some(format!("Move {}: {error}", ply + 1));
                    break;
                }
                Err(error) => return Err(error.into()),
            }
        }
        Ok(history)
    }

    fn check_time(&self) -> Result<(), H::Refusal> {
        self.host.go_on()?;
        match self.host.is_overdue() {
            true => Err(H::too_large("the game takes too long to replay; go on from its present position".to_owned())),
            false => Ok(()),
        }
    }

    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    pub fn refused(&self) -> Option<&str> {
        self.refused.as_deref()
    }

    pub fn position(&self, ply: usize) -> &Position {
        ply.checked_sub(1).map_or(&self.root, |before| &self.steps[before].after)
    }

    /// The names of the side that moves first and of the other, as far as the game tells.
    pub fn sides(&self) -> Result<[Option<&'static str>; 2]> {
        let first = self.table.to_move(&self.root)?;
        if let Some(board) = self.table.board(&self.root)?.filter(|board| !board.sides.is_empty()) {
            return Ok([first, board.sides.into_iter().find(|&side| Some(side) != first)]);
        }
        for number in 0..if first.is_some() { MOST_MOVES_TRIED } else { 0 } {
            let Some(next) = self.table.successor(&self.root, number)? else { break };
            if let Some(second) = self.table.to_move(&next)?.filter(|&side| Some(side) != first) {
                return Ok([first, Some(second)]);
            }
        }
        let later = self.steps.iter().filter_map(|step| self.table.to_move(&step.after).ok().flatten());
        Ok([first, { later }.find(|&side| Some(side) != first)])
    }

    /// What the page keeps of each position, but for the first `known`.
    pub fn moments(&self, known: usize) -> Result<Vec<serde_json::Value>, H::Refusal> {
        let (table, hasher) = (self.table, RandomState::new());
        let (mut facts, mut occurrences, mut seat) = (Vec::new(), HashMap::new(), 0_u8);
        for ply in 0..=self.steps.len() {
            self.check_time()?;
            let position = self.position(ply);
            seat ^= u8::from(ply > 0 && !self.steps[ply - 1].keeps_turn);
            let occurrence = occurrences.entry(hasher.hash_one((table.format(position)?, seat))).or_insert(0_u32);
            *occurrence += 1;
            if ply >= known {
                facts.push([
                    ("seat", json!(seat)),
                    ("to_move", json!(table.to_move(position)?)),
                    ("finished", json!(table.outcome(position)?.is_some())),
                    ("dead", json!(table.guidance().remark(position)?.is_some_and(|remark| remark.is_dead))),
                    ("occurrence", json!(occurrence)),
                    ("route", json!(ply.checked_sub(1).and_then(|before| route_of(&self.steps[before])))),
                ]);
            }
        }
        let mut moments = self.grades(known)?;
        for (moment, facts) in moments.iter_mut().zip(facts) {
            for (name, fact) in facts {
                moment[name] = fact;
            }
        }
        Ok(moments)
    }

    /// The worth of each position but the first `known`, with any mistake that led to it.
    fn grades(&self, known: usize) -> Result<Vec<serde_json::Value>, H::Refusal> {
        if known == 0 && self.steps.is_empty() {
            return Ok(vec![worth(self.table.probe(&self.root)?)]);
        }
        // Searches are quickest in one review, and have a limit of their own. Other work is timed after each move.
        let at_once = if self.table.searches() { self.steps.len().max(1) } else { 1 };
        let mut grades = Vec::new();
        for first in (known.saturating_sub(1)..self.steps.len()).step_by(at_once) {
            self.check_time()?;
            let steps = &self.steps[first..self.steps.len().min(first + at_once)];
            let moves: Vec<&str> = steps.iter().map(|step| step.notation.as_str()).collect();
            let review = self.table.review(self.position(first), &moves)?;
            for (played, step) in review.moves.iter().zip(steps) {
                if known == 0 && grades.is_empty() {
                    grades.push(worth(played.before));
                }
                grades.push(grade(self.table, played, step.keeps_turn)?);
            }
        }
        Ok(grades)
    }
}

/// What the position after a move is worth to whoever is then to move, and what the move gave away.
fn grade(table: &Table, played: &ReviewedMove, keeps_turn: bool) -> Result<serde_json::Value> {
    let (before, after) = (played.before, played.after);
    let mut grade = worth(after);
    if !keeps_turn {
        grade["value"] = json!(after.value().opposite().as_str());
        grade["margin"] = json!(after.margin().map(i32::saturating_neg));
    }
    if played.is_mistake() {
        let best = &played.best[..played.best.len().min(MOST_BETTER_MOVES)];
        grade["mistake"] = json!({ "before": worth(before), "after": worth(after), "best": best });
    } else if let Some((had, left)) = before.plies_to_end().zip(after.plies_to_end())
        && had.abs_diff(left + 1) >= LEAST_SLIP
    {
        let answer = table.answer(&played.position)?;
        let best = Vec::from_iter(answer.best_moves().iter().take(MOST_BETTER_MOVES).map(RankedMove::notation));
        grade["slip"] = json!({ "plies": had.abs_diff(left + 1), "best": best });
    }
    Ok(grade)
}

fn worth(verdict: Verdict) -> serde_json::Value {
    let mut worth = json!({ "value": verdict.value().as_str(), "plies_to_end": verdict.plies_to_end(), "margin": verdict.margin() });
    if let Some(plies) = verdict.plies_to_zeroing() {
        worth["plies_to_zeroing"] = plies.into();
    }
    worth
}
