//! A line of moves, replayed: whose turn it is after each, what the position is worth, and which moves were mistakes.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::time::Instant;

use hindsolve_query::{ErrorKind, Position, RankedMove, Result, Step, Table, Verdict};
use serde_json::json;

use crate::limits;
use crate::reply::{Refusal, Reply};
use crate::tables::Job;

const MOST_BETTER_MOVES: usize = 8;
/// How many moves are tried in search of one that hands the turn to the other side, to learn its name.
const MOST_MOVES_TRIED: u64 = 8;

pub struct History<'a> {
    table: &'a Table,
    root: Position,
    steps: Vec<Step>,
    /// Why the steps are fewer than the moves asked for.
    refused: Option<String>,
    begun: Instant,
}

impl<'a> History<'a> {
    /// Makes the moves, up to any that is not legal.
    pub fn replay(job: &Job<'a>, root: Position, moves: &[String]) -> Reply<Self> {
        job.admit(&root)?;
        let mut history = Self { table: job.table, root, steps: Vec::new(), refused: None, begun: Instant::now() };
        for (ply, typed) in moves.iter().enumerate() {
            history.check_time()?;
            match job.table.guidance().step(history.position(ply), typed) {
                Ok(step) => {
                    job.admit(&step.after)?;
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

    fn check_time(&self) -> Reply<()> {
        match self.begun.elapsed() <= limits::WORK {
            true => Ok(()),
            false => Err(Refusal::too_large("the game takes too long to replay; go on from its present position")),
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
    pub fn moments(&self, known: usize) -> Reply<Vec<serde_json::Value>> {
        let (table, hasher) = (self.table, RandomState::new());
        let (mut moments, mut occurrences, mut seat) = (Vec::new(), HashMap::new(), 0_u8);
        let mut before = None;
        for ply in 0..=self.steps.len() {
            self.check_time()?;
            let (position, step) = (self.position(ply), ply.checked_sub(1).map(|before| &self.steps[before]));
            seat ^= u8::from(step.is_some_and(|step| !step.keeps_turn));
            let occurrence = occurrences.entry(hasher.hash_one((table.format(position)?, seat))).or_insert(0_u32);
            *occurrence += 1;
            if ply + 1 < known || known > self.steps.len() {
                continue;
            }
            let verdict = table.probe(position)?;
            let judged = before.replace(verdict).zip(step);
            if ply >= known {
                let mut moment = worth(verdict);
                moment["seat"] = json!(seat);
                moment["finished"] = json!(table.outcome(position)?.is_some());
                moment["occurrence"] = json!(occurrence);
                if let Some((had, step)) = judged {
                    let left = if step.keeps_turn { verdict } else { verdict.before_move() };
                    moment["mistake"] = json!(self.mistake(self.position(ply - 1), had, left)?);
                }
                moments.push(moment);
            }
        }
        Ok(moments)
    }

    fn mistake(&self, position: &Position, had: Verdict, left: Verdict) -> Result<Option<serde_json::Value>> {
        if (left.value(), left.margin()) >= (had.value(), had.margin()) {
            return Ok(None);
        }
        let answer = self.table.answer(position)?;
        let best: Vec<&str> = answer.best_moves().iter().take(MOST_BETTER_MOVES).map(RankedMove::notation).collect();
        Ok(Some(json!({ "before": worth(had), "after": worth(left), "best": best })))
    }
}

fn worth(verdict: Verdict) -> serde_json::Value {
    json!({ "value": verdict.value().as_str(), "plies_to_end": verdict.plies_to_end(), "margin": verdict.margin() })
}
