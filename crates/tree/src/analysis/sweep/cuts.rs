//! The values of the parameter at which the advice may change.
//!
//! With the strategy held fixed, every comparison that backward induction made is a function of the
//! parameter. Where all of them are linear, the nearest roots bound the stretch on which the strategy
//! stands, exactly. Otherwise the range is sampled, and each change is closed in on by halving.

use std::collections::{BTreeMap, BTreeSet};

use super::advice::Advice;
use super::too_long;
use crate::error::{Error, Result};
use crate::game::{Game, Kind, Value};
use crate::limits::Budget;
use crate::model::Model;
use crate::number::Number;
use crate::solution::Reasoning;
use crate::solve::fold::Fold;
use crate::solve::{Options, Ties};

pub const SAMPLES: i64 = 200;
const HALVINGS: usize = 32;
/// What a game counts as at least, and how many times over if it is solved by a search.
const LEAST_STEPS: usize = 100;
const SEARCH_FACTOR: usize = 30;

pub fn between(low: &Number, high: &Number, share: &Number) -> Number {
    low + &(&(high - low) * share)
}

pub fn middle(low: &Number, high: &Number) -> Number {
    between(low, high, &Number::fraction(1, 2))
}

pub struct Sweeper<'a> {
    pub model: Model,
    pub parameter: &'a str,
    pub is_tremble: bool,
    pub options: Options,
    pub budget: Budget,
    /// The payoffs at each value that was solved.
    pub points: BTreeMap<Number, Value>,
}

impl Sweeper<'_> {
    fn blame(&self, error: Error, at: &Number) -> Error {
        error.context(format!("with {} = {}", self.parameter, at.brief()))
    }

    fn game(&mut self, at: &Number) -> Result<Game> {
        match self.is_tremble {
            true => self.options.tremble = Some(at.clone()),
            false => self.model.set(self.parameter, &at.to_string())?,
        }
        let game = self.model.game().map_err(|error| self.blame(error, at))?;
        let factor = match self.options.level {
            _ if game.has_loops() || self.options.forward || self.options.backward => SEARCH_FACTOR,
            level => level.unwrap_or(0).saturating_add(1),
        };
        self.budget.spend(game.branches.len().saturating_mul(factor).max(LEAST_STEPS)).ok_or_else(too_long)?;
        Ok(game)
    }

    pub fn advice(&mut self, at: &Number) -> Result<Advice> {
        let advice = self.game(at).and_then(|game| {
            let (fold, _) = game.reason(&self.options).map_err(|error| self.blame(error, at))?;
            Advice::new(&fold, at)
        });
        self.points.extend(advice.iter().filter_map(|advice| Some((at.clone(), advice.payoffs.clone()?))));
        advice.or_else(|error| error.summary().map(|reason| Advice::none(reason, at)).ok_or(error))
    }

    /// Whether a file's parameter is a count, as when it bounds a range or a recursion: a fraction then makes no game.
    pub fn needs_whole_values(&mut self, from: &Number, to: &Number) -> bool {
        from.whole().and(to.whole()).is_some()
            && from < to
            && self.game(to).is_ok_and(|game| game.is_piecewise)
            && self.game(&(to - &Number::fraction(1, 2))).is_err()
    }

    /// Both ends, and every value between at which the strategy may change; `None` unless the game is linear.
    pub fn exact_cuts(&mut self, from: &Number, to: &Number) -> Result<Option<BTreeSet<Number>>> {
        let mut cuts = BTreeSet::from([from.clone(), to.clone()]);
        let mut gaps = vec![(from.clone(), to.clone())];
        while let Some((low, high)) = gaps.pop() {
            if low == high {
                continue;
            }
            let centre = middle(&low, &high);
            let Some(roots) = self.roots(&centre, &high)? else { return Ok(None) };
            let below = roots.iter().filter(|&root| *root <= centre).fold(&low, Ord::max).clone();
            let above = roots.iter().filter(|&root| *root >= centre).fold(&high, Ord::min).clone();
            cuts.extend([below.clone(), above.clone()]);
            gaps.extend([(low, below), (above, high)]);
        }
        Ok(Some(cuts))
    }

    /// Where the comparisons behind the strategy at `centre` change sign; `None` unless all are linear.
    fn roots(&mut self, centre: &Number, high: &Number) -> Result<Option<Vec<Number>>> {
        let game = match self.game(centre) {
            Err(error) if error.summary().is_some() => return Ok(None),
            game => game?,
        };
        if game.is_piecewise || game.has_loops() || self.options.ties == Ties::Cautious {
            return Ok(None);
        }
        let (fold, reasoning) = game.reason(&self.options).map_err(|error| self.blame(error, centre))?;
        if fold.mixed_stages() > 0 || !matches!(reasoning, Reasoning::Backward) {
            return Ok(None);
        }
        // Formulas are ratios of polynomials. One that is not linear would have to be written for these very
        // points to put all four on a line.
        let (here, mut slopes) = (margins(&fold), Vec::new());
        for share in [104_729, 499_979, 871_303] {
            let probe = between(centre, high, &Number::fraction(share, 1_000_003));
            let other = self.game(&probe)?;
            if !other.branches.iter().map(|branch| branch.to).eq(game.branches.iter().map(|branch| branch.to)) {
                return Ok(None);
            }
            let (there, run) = (margins(&fold.replay(&other, &self.options)?), &probe - centre);
            let measured: Vec<Number> = there.iter().zip(&here).map(|(there, here)| &(there - here) / &run).collect();
            if !slopes.is_empty() && slopes != measured {
                return Ok(None);
            }
            slopes = measured;
        }
        let sloping = here.iter().zip(&slopes).filter(|(_, slope)| !slope.is_zero());
        Ok(Some(sloping.map(|(margin, slope)| centre - &(margin / slope)).collect()))
    }

    pub fn sampled_cuts(&mut self, from: &Number, to: &Number) -> Result<BTreeSet<Number>> {
        let mut cuts = BTreeSet::from([from.clone(), to.clone()]);
        let (mut low, mut low_moves) = (from.clone(), self.advice(from)?.moves);
        for sample in 1..=SAMPLES {
            let end = between(from, to, &Number::fraction(sample, SAMPLES));
            let end_moves = self.advice(&end)?.moves;
            while low_moves != end_moves {
                let (mut high, mut high_moves) = (end.clone(), end_moves.clone());
                for _ in 0..HALVINGS {
                    let centre = middle(&low, &high);
                    match self.advice(&centre)?.moves {
                        moves if moves == low_moves => low = centre,
                        moves => (high, high_moves) = (centre, moves),
                    }
                }
                cuts.insert(Number::simplest_between(&low, &high));
                (low, low_moves) = (high, high_moves);
            }
            low = end;
        }
        Ok(cuts)
    }
}

/// Differences whose signs decide every choice of a pure strategy.
fn margins(fold: &Fold) -> Vec<Number> {
    let (game, mut margins) = (fold.game, Vec::new());
    for (node, seat) in game.decisions() {
        let (options, pick) = (fold.options(node), fold.pick(node));
        let score = |cell: usize| game.score(seat.player, &options[cell]);
        if let Kind::Decision(_) = game.kind(node) {
            margins.extend((0..options.len()).map(|cell| &score(pick) - &score(cell)));
        } else {
            // Any cell of a stage may become an equilibrium and be picked instead.
            let pairs = (0..options.len())
                .flat_map(|cell| seat.line(cell).take(seat.action(cell)).map(move |other| (cell, other)));
            margins.extend(pairs.map(|(cell, other)| &score(cell) - &score(other)));
        }
        if fold.is_tied(node) && matches!(fold.ties, Ties::Kind | Ties::Spiteful) {
            margins.extend(options.iter().map(|option| &game.total_score(option) - &game.total_score(&options[pick])));
        }
    }
    margins
}
