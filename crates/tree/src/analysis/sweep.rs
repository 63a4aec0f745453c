//! Where the advice changes as one parameter moves.
//!
//! With the strategy held fixed, every comparison that backward induction made is a function of the
//! parameter. Where all of them are linear, the nearest roots bound the stretch on which the strategy
//! stands, exactly. Otherwise the range is sampled, and each change is closed in on by halving.

use std::collections::BTreeSet;

use crate::error::{Error, Result};
use crate::game::{Game, Kind, NodeId, Seat, Value};
use crate::limits::Budget;
use crate::model::Model;
use crate::number::Number;
use crate::prose::{joined, listed_up_to, quoted, thousands};
use crate::solve::fold::Fold;
use crate::solve::play::Play;
use crate::solve::{Options, Ties};

pub(crate) const SAMPLES: i64 = 200;
const HALVINGS: usize = 32;
const WHOLE_VALUES: i64 = 1000;
/// Branches built in all, where each game counts as at least `LEAST_STEPS`.
const STEPS: usize = 10_000_000;
const LEAST_STEPS: usize = 100;

/// The advice over a range of one parameter, made by [`Model::sweep`] for [`Report::with_sweep`](crate::Report::with_sweep).
#[derive(Debug)]
pub struct Sweep {
    pub(crate) parameter: String,
    pub(crate) is_exact: bool,
    pub(crate) is_whole: bool,
    pub(crate) stretches: Vec<Stretch>,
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

#[derive(Debug)]
pub(crate) struct Advice {
    /// The players' moves on the path of play, by node, seat and action.
    moves: Vec<(u32, usize, usize)>,
    pub opening: Option<String>,
    pub play: String,
    /// The parameter's value that the rest is for.
    pub at: Number,
    pub payoffs: Option<Value>,
    /// The outcome's name, if the result is certain and has one.
    pub outcome: Option<String>,
    pub result: String,
}

impl Model {
    /// Finds where the path of play changes as `parameter` goes from `from` to `to`.
    pub fn sweep(&self, parameter: &str, from: &Number, to: &Number, options: &Options) -> Result<Sweep> {
        self.clone().set(parameter, "")?;
        if from > to {
            return Err(Error::input(format!("a sweep goes upwards, but {} is above {}", from.brief(), to.brief())));
        }
        let mut sweeper = Sweeper { model: self.clone(), parameter, options, budget: Budget::new(STEPS) };
        let is_whole = self.is_whole(parameter);
        let exact = if is_whole { Some(whole_values(parameter, from, to)?) } else { sweeper.exact_cuts(from, to)? };
        let mut sweep =
            Sweep { parameter: parameter.to_owned(), is_exact: exact.is_some(), is_whole, stretches: Vec::new() };
        let cuts = exact.map_or_else(|| sweeper.sampled_cuts(from, to), Ok)?;
        let mut before: Option<&Number> = None;
        for cut in &cuts {
            let bound = |at: &Number, is_included| Bound { at: at.clone(), is_included };
            if let Some(before) = before.replace(cut).filter(|_| !is_whole) {
                sweep.extend(bound(before, false), bound(cut, false), sweeper.advice(&middle(before, cut))?);
            }
            sweep.extend(bound(cut, true), bound(cut, true), sweeper.advice(cut)?);
        }
        Ok(sweep)
    }
}

impl Sweep {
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

fn between(low: &Number, high: &Number, share: &Number) -> Number {
    low + &(&(high - low) * share)
}

fn middle(low: &Number, high: &Number) -> Number {
    between(low, high, &Number::fraction(1, 2))
}

struct Sweeper<'a> {
    model: Model,
    parameter: &'a str,
    options: &'a Options,
    budget: Budget,
}

impl Sweeper<'_> {
    fn blame(&self, error: Error, at: &Number) -> Error {
        error.context(format!("with {} = {}", self.parameter, at.brief()))
    }

    fn game(&mut self, at: &Number) -> Result<Game> {
        self.model.set(self.parameter, &at.to_string())?;
        let game = self.model.game().map_err(|error| self.blame(error, at))?;
        let too_long = || Error::limit("this sweep passes the limit on work; narrow its range or shorten the game");
        self.budget.spend(game.branches.len().max(LEAST_STEPS)).ok_or_else(too_long)?;
        Ok(game)
    }

    fn advice(&mut self, at: &Number) -> Result<Advice> {
        let game = self.game(at)?;
        let fold = Fold::new(&game, self.options).map_err(|error| self.blame(error, at))?;
        let (play, value) = (Play::new(&fold)?, fold.result());
        let steps: Vec<_> = play.steps(&fold).filter_map(|step| Some((step.node, step.seat?, step.action))).collect();
        let is_branching = play.steps(&fold).any(|step| step.probability != Number::ONE);
        let say = |&(node, seat, _): &(NodeId, Seat, usize)| {
            let actions = fold.actions(node, seat).into_iter();
            let actions = actions.map(|(action, _)| quoted(&game.say_action(node, seat, action)));
            let is_sure = node == game.root() || !is_branching;
            let place = if is_sure { String::new() } else { format!(" {}", play.routes.place(&game, node)) };
            format!("{} plays {}{place}", game.say_player(seat.player), joined(actions, " or "))
        };
        let mut decisions = steps.clone();
        decisions.dedup_by_key(|(node, seat, _)| (*node, seat.position));
        let leaf = game.order.iter().find(|&&node| game.kind(node) == Kind::Leaf && *play.reach(node) == Number::ONE);
        let name = leaf.map(|&leaf| game.name(leaf)).filter(|name| !name.is_empty() && fold.tremble.is_none());
        Ok(Advice {
            moves: steps.iter().map(|(node, seat, action)| (node.0, seat.position, *action)).collect(),
            opening: fold.opening().map(str::to_owned),
            play: if steps.is_empty() {
                "nobody has a move".to_owned()
            } else {
                listed_up_to(8, decisions.iter().map(say))
            },
            at: at.clone(),
            payoffs: game.payoffs(&value).map(Value::from),
            outcome: game.outcome(&value).or(name).map(str::to_owned),
            result: game.say_value(&value),
        })
    }

    /// Both ends, and every value between at which the strategy may change; `None` unless the game is linear.
    fn exact_cuts(&mut self, from: &Number, to: &Number) -> Result<Option<BTreeSet<Number>>> {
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
        let game = self.game(centre)?;
        let fold = Fold::new(&game, self.options).map_err(|error| self.blame(error, centre))?;
        if fold.mixed_stages() > 0 {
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
            let (there, run) = (margins(&fold.replay(&other)?), &probe - centre);
            let measured: Vec<Number> = there.iter().zip(&here).map(|(there, here)| &(there - here) / &run).collect();
            if !slopes.is_empty() && slopes != measured {
                return Ok(None);
            }
            slopes = measured;
        }
        let sloping = here.iter().zip(&slopes).filter(|(_, slope)| !slope.is_zero());
        Ok(Some(sloping.map(|(margin, slope)| centre - &(margin / slope)).collect()))
    }

    fn sampled_cuts(&mut self, from: &Number, to: &Number) -> Result<BTreeSet<Number>> {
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
