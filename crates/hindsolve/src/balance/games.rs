//! Playing games out between two players, and adding them up.

use std::collections::HashMap;
use std::time::Instant;

use fastrand::Rng;
use hindsolve_engine::Control;
use hindsolve_query::{Decision, Error, ErrorKind, Judge, Position, Result, Skill, Table, Value};
use rayon::prelude::*;
use serde::Serialize;
use xxhash_rust::xxh3::{xxh3_64_with_seed, xxh3_128};

/// From this ply on, a game is cut when a position comes for the third time. No shorter game is ever cut.
const LONG_GAME: u64 = 1000;
const REPETITIONS: u8 = 3;

/// The results of games between two players. `first` is whoever moves at the start.
#[derive(Clone, Debug, Serialize)]
pub struct Games {
    pub played: u64,
    pub skill_first: f64,
    pub skill_second: f64,
    pub first: u64,
    pub second: u64,
    pub drawn: u64,
    /// The games that were cut as endless. They are drawn, or with points go to whoever leads.
    pub endless: u64,
    pub mean_plies: f64,
    /// With points, the first player's.
    pub mean_margin: Option<f64>,
    /// The positions that were examined and have a move that gives the value away, and those with one that does not.
    pub decisions: u64,
    pub only_moves: u64,
}

#[derive(Clone, Copy, Default)]
struct Sums {
    first: u64,
    second: u64,
    endless: u64,
    plies: u64,
    margin: i64,
    decisions: u64,
    only_moves: u64,
}

impl Sums {
    fn add(self, more: Self) -> Self {
        Self {
            first: self.first + more.first,
            second: self.second + more.second,
            endless: self.endless + more.endless,
            plies: self.plies + more.plies,
            margin: self.margin + more.margin,
            decisions: self.decisions + more.decisions,
            only_moves: self.only_moves + more.only_moves,
        }
    }
}

pub(super) struct Match<'a> {
    pub table: &'a Table,
    pub start: &'a Position,
    pub skills: [Skill; 2],
    pub seed: u64,
    pub deadline: Option<Instant>,
}

impl Match<'_> {
    /// Plays so many games, and counts the decisions of the first `examined`.
    pub fn play(&self, played: u64, examined: u64, control: &Control) -> Result<Games> {
        let play = |number: u64| self.play_one(number, number < examined, control).inspect(|_| control.advance(1.0));
        let sums = (0..played).into_par_iter().map(play).try_reduce(Sums::default, |a, b| Ok(a.add(b)))?;
        let Sums { first, second, endless, decisions, only_moves, .. } = sums;
        let [skill_first, skill_second] = self.skills.map(Skill::probability);
        Ok(Games {
            played,
            skill_first,
            skill_second,
            first,
            second,
            drawn: played - first - second,
            endless,
            mean_plies: sums.plies as f64 / played as f64,
            mean_margin: self.table.has_points().then(|| sums.margin as f64 / played as f64),
            decisions,
            only_moves,
        })
    }

    fn play_one(&self, number: u64, is_examined: bool, control: &Control) -> Result<Sums> {
        let (table, mut random) = (self.table, Rng::with_seed(xxh3_64_with_seed(&number.to_le_bytes(), self.seed)));
        let (mut position, mut side, mut sums, mut seen) = (self.start.clone(), 0, Sums::default(), HashMap::new());
        while let Some(choice) = table.choose_with(&position, self.skills[side], &mut random, Judge::one_by_one)? {
            control.check().map_err(|error| Error::new(error.kind(), "stopped before all the games were played"))?;
            if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                return Err(Error::new(ErrorKind::TimeLimit, "the time limit came before all the games were played"));
            }
            if sums.plies >= LONG_GAME {
                let times = seen.entry((xxh3_128(table.format(&position)?.as_bytes()), side)).or_insert(0);
                *times += 1;
                if *times == REPETITIONS {
                    sums.endless = 1;
                    break;
                }
            }
            let decision = if is_examined { table.decision(&position)? } else { Decision::Free };
            sums.decisions += u64::from(decision != Decision::Free);
            sums.only_moves += u64::from(decision == Decision::OnlyMove);
            let step = table.rules().step_by_number(&position, choice.number)?;
            let step = step.ok_or_else(|| Error::new(ErrorKind::BrokenRule, "the moves differ from call to call"))?;
            (position, side, sums.plies) = (step.after, side ^ usize::from(!step.keeps_turn), sums.plies + 1);
        }
        let (value, margin) = match table.outcome(&position)? {
            Some(value) => (value, table.probe(&position)?.margin().unwrap_or(0)),
            None => table.lead(&position)?.map_or((Value::Draw, 0), |lead| (Value::of_margin(lead), lead)),
        };
        let (value, margin) = if side == 0 { (value, margin) } else { (value.opposite(), -margin) };
        Ok(Sums {
            first: (value == Value::Win).into(),
            second: (value == Value::Loss).into(),
            margin: margin.into(),
            ..sums
        })
    }
}
