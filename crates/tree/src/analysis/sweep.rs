//! Where the advice changes as one parameter moves.

mod advice;
mod cuts;

use std::collections::{BTreeMap, BTreeSet};

use self::advice::Advice;
pub(crate) use self::cuts::SAMPLES;
use self::cuts::{Sweeper, between, middle};
use crate::analysis::doubt::replies;
use crate::error::{Error, Result};
use crate::game::Value;
use crate::limits::Budget;
use crate::model::Model;
use crate::number::Number;
use crate::prose::thousands;
use crate::solve::Options;

const WHOLE_VALUES: i64 = 1000;
/// Branches built in all.
const STEPS: usize = 10_000_000;

/// The advice over a range of one parameter, made by [`Model::sweep`] for [`Report::with_sweep`](crate::Report::with_sweep).
#[derive(Debug)]
pub struct Sweep {
    pub(crate) parameter: String,
    pub(crate) is_exact: bool,
    pub(crate) is_whole: bool,
    pub(crate) stretches: Vec<Stretch>,
    /// The payoffs at the values that were solved on the way.
    pub(crate) points: BTreeMap<Number, Value>,
}

#[derive(Debug)]
pub(crate) struct Stretch {
    pub from: Bound,
    pub to: Bound,
    pub advice: Advice,
}

#[derive(Clone, Debug)]
pub(crate) struct Bound {
    pub at: Number,
    pub is_included: bool,
}

impl Model {
    /// Finds where the path of play changes as `parameter` goes from `from` to `to`.
    ///
    /// Unless the game has parameters of those names, `tremble` stands for [`Options::tremble`], and `doubt` finds
    /// where the replies of [`Report::with_doubt`](crate::Report::with_doubt) change.
    pub fn sweep(&self, parameter: &str, from: &Number, to: &Number, options: &Options) -> Result<Sweep> {
        self.sweep_for(false, parameter, from, to, options)
    }

    /// A sweep that `is_plotted` also finds the payoffs next to each change, where they may jump.
    pub(crate) fn sweep_for(
        &self,
        is_plotted: bool,
        parameter: &str,
        from: &Number,
        to: &Number,
        options: &Options,
    ) -> Result<Sweep> {
        if options.unsolved {
            return Err(Error::input("a sweep cannot be combined with a game that is left unsolved"));
        }
        let is_option =
            ["tremble", "doubt"].contains(&parameter) && !self.parameters().iter().any(|it| it == parameter);
        if !is_option {
            self.clone().set(parameter, "")?;
        } else if !(from.is_probability() && to.is_probability()) {
            return Err(Error::input(format!("{parameter} is a probability, so a sweep of it stays from 0 to 1")));
        }
        if from > to {
            return Err(Error::input(format!("a sweep goes upwards, but {} is above {}", from.brief(), to.brief())));
        }
        let sweep = Sweep {
            parameter: parameter.to_owned(),
            is_exact: true,
            is_whole: false,
            stretches: Vec::new(),
            points: BTreeMap::new(),
        };
        if is_option && parameter == "doubt" {
            let game = self.game()?;
            let solution = game.solve(&Options { skip_count: true, ..options.clone() })?;
            let replies = replies(&solution).map_err(|error| error.within(&game.origin))?;
            let changes = replies.iter().flat_map(|reply| &reply.changes).map(|(above, _)| above);
            let cuts: BTreeSet<Number> =
                changes.filter(|&at| from < at && at < to).chain([from, to]).cloned().collect();
            if cuts.len() * replies.len() > STEPS {
                return Err(too_long());
            }
            return sweep.over(&cuts, |at| Ok(Advice::in_doubt(&solution, &replies, at)));
        }
        let (model, options, budget) = (self.clone(), options.clone(), Budget::new(STEPS));
        let mut sweeper = Sweeper { model, parameter, is_tremble: is_option, options, budget, points: BTreeMap::new() };
        let is_whole = self.is_whole(parameter) || sweeper.needs_whole_values(from, to);
        let exact = if is_whole { Some(whole_values(parameter, from, to)?) } else { sweeper.exact_cuts(from, to)? };
        let sweep = Sweep { is_exact: exact.is_some(), is_whole, ..sweep };
        let cuts = exact.map_or_else(|| sweeper.sampled_cuts(from, to), Ok)?;
        let sweep = sweep.over(&cuts, |at| sweeper.advice(at))?;
        sweeper.budget = Budget::new(STEPS);
        for Stretch { from, to, .. } in sweep.stretches.iter().filter(|_| is_plotted && sweep.is_exact && !is_whole) {
            for (end, other) in [(from, to), (to, from)].into_iter().filter(|(end, _)| !end.is_included) {
                sweeper.advice(&between(&end.at, &other.at, &Number::fraction(1, 1000)))?;
            }
        }
        Ok(Sweep { points: sweeper.points, ..sweep })
    }
}

fn too_long() -> Error {
    Error::limit("this sweep passes the limit on work; narrow its range or shorten the game")
}

impl Sweep {
    pub(crate) fn ends(&self) -> (&Number, &Number) {
        (&self.stretches[0].from.at, &self.stretches[self.stretches.len() - 1].to.at)
    }

    /// Fills in the advice at each cut and between them.
    fn over(mut self, cuts: &BTreeSet<Number>, mut advice: impl FnMut(&Number) -> Result<Advice>) -> Result<Self> {
        let mut before: Option<&Number> = None;
        for cut in cuts {
            let bound = |at: &Number, is_included| Bound { at: at.clone(), is_included };
            if let Some(before) = before.replace(cut).filter(|_| !self.is_whole) {
                self.extend(bound(before, false), bound(cut, false), advice(&middle(before, cut))?);
            }
            self.extend(bound(cut, true), bound(cut, true), advice(cut)?);
        }
        Ok(self)
    }

    fn extend(&mut self, from: Bound, to: Bound, advice: Advice) {
        match self.stretches.last_mut() {
            // A whole parameter changes the game's shape, so that nodes cannot be told by their index.
            Some(last)
                if self.is_whole && (&last.advice.play, &last.advice.result) == (&advice.play, &advice.result) =>
            {
                last.to = to
            }
            Some(last) if !self.is_whole && last.advice.moves == advice.moves => last.to = to,
            _ => self.stretches.push(Stretch { from, to, advice }),
        }
    }
}

fn whole_values(parameter: &str, from: &Number, to: &Number) -> Result<BTreeSet<Number>> {
    match (from.whole(), to.whole()) {
        (Some(from), Some(to)) if to.saturating_sub(from) < WHOLE_VALUES => Ok((from..=to).map(Number::from).collect()),
        (Some(_), Some(_)) => {
            Err(Error::limit(format!("a sweep of {parameter} takes up to {} values", thousands(WHOLE_VALUES))))
        }
        _ => Err(Error::input(format!("{parameter} takes whole numbers, so a sweep of it needs whole ends"))),
    }
}
