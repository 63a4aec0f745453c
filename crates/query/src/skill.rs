//! Playing less than perfectly.

use std::fmt;
use std::str::FromStr;

use fastrand::Rng;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::answer::reading_order;
use crate::{Error, ErrorKind, Judge, Position, Result, Table, Verdict};

/// The chance that a player makes one of the best moves. Otherwise it makes any legal move, which may be one too.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub struct Skill(f64);

impl Skill {
    /// Any legal move, each as likely.
    pub const RANDOM: Self = Self(0.0);
    /// Always one of the best moves.
    pub const PERFECT: Self = Self(1.0);

    /// A skill from 0 to 1. Anything else is an [`ErrorKind::BadRequest`].
    pub fn new(probability: f64) -> Result<Self> {
        if (0.0..=1.0).contains(&probability) { Ok(Self(probability.abs())) } else { Err(no_skill(probability)) }
    }

    /// The chance of a best move.
    pub fn probability(self) -> f64 {
        self.0
    }
}

impl FromStr for Skill {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::new(text.trim().parse().map_err(|_| no_skill(format_args!("{text:?}")))?)
    }
}

impl fmt::Display for Skill {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

fn no_skill(given: impl fmt::Display) -> Error {
    Error::new(ErrorKind::BadRequest, format!("the skill is a probability, from 0 to 1, not {given}"))
}

/// A move that was drawn.
#[derive(Clone, Copy, Debug)]
pub struct Choice {
    /// Its place in the game's own order of the position's moves.
    pub number: u64,
    /// How many moves were judged to find it.
    pub judged: u64,
}

/// A way to ask [`Judge::reaches`] of every move, in order.
type AskAll = fn(&Judge<'_>, Verdict) -> Result<Vec<bool>>;

impl Table {
    /// The move of a player of this skill, in the game's notation, or `None` once the game is over.
    ///
    /// A position and a seed give the same move on every machine. Each position draws afresh, so one seed may serve
    /// for a whole game.
    ///
    /// ```
    /// use hindsolve_query::{Skill, Table};
    ///
    /// # let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/connect-4x3-k3-distance.hs");
    /// let table = Table::open(folder)?;
    /// let mut position = table.parse("start")?;
    /// while let Some(chosen) = table.choose(&position, Skill::new(0.7)?, 1)? {
    ///     position = table.play(&position, &chosen)?;
    /// }
    /// assert!(table.outcome(&position)?.is_some());
    /// # Ok::<(), hindsolve_query::Error>(())
    /// ```
    pub fn choose(&self, position: &Position, skill: Skill, seed: u64) -> Result<Option<String>> {
        let mut random = Rng::with_seed(xxh3_64_with_seed(self.format(position)?.as_bytes(), seed));
        let Some(choice) = self.choose_with(position, skill, &mut random, Judge::one_by_one)? else { return Ok(None) };
        Ok(self.rules().step_by_number(position, choice.number)?.map(|step| step.notation))
    }

    /// [`Table::choose`], drawing from a generator. Seeded samples depend on the order and the width of each draw.
    #[doc(hidden)]
    pub fn choose_with(
        &self,
        position: &Position,
        skill: Skill,
        random: &mut Rng,
        ask: AskAll,
    ) -> Result<Option<Choice>> {
        if skill == Skill::RANDOM || random.f64() >= skill.0 {
            return Ok(self.rules().any_move(position, random)?.map(|number| Choice { number, judged: 0 }));
        }
        let (best, judged) = self.best_numbers(position, ask)?;
        Ok((!best.is_empty()).then(|| Choice { number: best[random.u32(..best.len() as u32) as usize], judged }))
    }

    /// The numbers of the best moves, in the order of [`Table::moves`], and how many moves there are.
    fn best_numbers(&self, position: &Position, ask: AskAll) -> Result<(Vec<u64>, u64)> {
        if self.searches_after(position)? {
            // That a move is worse than the position takes far less search than by how much.
            let judge = self.rules().judging(position)?;
            let (are_best, names) =
                (ask(&judge, self.probe(position)?)?, self.rules().move_names(position, usize::MAX)?);
            let mut best = Vec::from_iter((0..judge.moves).filter(|&number| are_best[number as usize]));
            best.sort_by(|&a, &b| reading_order(&names[a as usize]).cmp(reading_order(&names[b as usize])));
            if !best.is_empty() {
                return Ok((best, judge.moves));
            }
        }
        let moves = self.moves(position)?;
        let best = moves.iter().take_while(|ranked| ranked.verdict == moves[0].verdict);
        Ok((best.map(|ranked| ranked.number).collect(), moves.len() as u64))
    }
}
