//! Populations in place of reasoners: the replicator dynamics with mutation, over each player's plans.

mod field;
mod flow;

use self::field::Field;
pub use self::flow::{Course, Fate};
use crate::beliefs::plans::{Plan, each_profile, too_large, tree_and_plans, worth};
use crate::error::{Error, Result};
use crate::game::{Game, Value};
use crate::limits::Budget;
use crate::number::Number;
use crate::prose::{counted, listed_up_to, quoted, suggestion};

const WHAT: &str = "evolution";
/// Ways to take a plan for each player, times the players.
const PAYOFFS: usize = 20_000;
const STEPS: usize = 20_000_000;

/// How the populations of [`Report::with_evolution`](crate::Report::with_evolution) start and mutate.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Populations {
    /// The rate at which even play is mixed back in: none, one for all, or one for each player.
    pub mutation: Vec<Number>,
    /// The proportions in which a player's plans start, if not even. A list with no name is that of the player in its
    /// own position.
    pub shares: Vec<(Option<String>, Vec<Number>)>,
}

pub struct Evolution {
    /// For each player, the names of the plans.
    pub plans: Vec<Vec<String>>,
    pub mutation: Vec<Number>,
    pub is_even: bool,
    pub course: Course,
    /// The value of each profile, and how often it is played in the end.
    results: Vec<(Value, f64)>,
}

impl Evolution {
    pub fn new(game: &Game, populations: &Populations) -> Result<Self> {
        game.require_finite_payoffs(WHAT)?;
        let (tree, plans) = tree_and_plans(game, WHAT)?;
        if plans.iter().map(Vec::len).fold(plans.len(), usize::saturating_mul) > PAYOFFS {
            return Err(too_large(WHAT, PAYOFFS, "payoffs in the table of plan against plan"));
        }
        let names =
            tree.each_player().zip(&plans).map(|(player, own)| own.iter().map(|it| it.name(tree, player)).collect());
        let names: Vec<Vec<String>> = names.collect();
        let (mutation, start) = (populations.rates(plans.len())?, populations.start(tree, &names)?);
        let (lists, mut values): (Vec<Vec<&Plan>>, _) = (plans.iter().map(Vec::from_iter).collect(), Vec::new());
        let (mut budget, steps) = (Budget::new(STEPS), "steps of setting plan against plan");
        each_profile(&lists, |profile| {
            values.push(tree.through(&tree.entry, &worth(tree, tree.root(), profile, &mut budget)?));
            Some(())
        })
        .ok_or_else(|| too_large(WHAT, STEPS, steps))?;
        let payoffs: Vec<f64> = values.iter().flatten().map(Number::to_f64).collect();
        if payoffs.iter().any(|payoff| payoff.abs() > 1e100 || (*payoff != 0.0 && payoff.abs() < 1e-100)) {
            return Err(Error::limit("evolution works in floating point, with payoffs from 1e-100 to 1e100 in size"));
        }
        let field = Field::new(plans.iter().map(Vec::len), payoffs, mutation.iter().map(Number::to_f64).collect());
        let course = field.follow(&start);
        let results = values.into_iter().zip(course.frequencies.iter().copied()).collect();
        Ok(Self { plans: names, mutation, is_even: populations.shares.is_empty(), course, results })
    }

    /// How often, in the end, the populations' plans give just this value.
    pub fn frequency(&self, value: &[Number]) -> f64 {
        self.results.iter().filter(|(result, _)| result[..] == *value).map(|(_, frequency)| frequency).sum()
    }

    /// Whether each player's mean payoff is within a hundredth of their range of payoffs from `value`.
    pub fn is_near(&self, value: &[Number]) -> bool {
        value.iter().enumerate().all(|(player, payoff)| {
            (self.course.payoffs[player] - payoff.to_f64()).abs() <= self.range(player) / 100.0 + 1e-9
        })
    }

    /// A player's mean payoff, or 0 if it is only what plans that are dying out leave behind: a speck of the player's
    /// range, and well short of any payoff but 0.
    pub fn plain_payoff(&self, player: usize) -> f64 {
        let least = self.payoffs(player).map(f64::abs).filter(|&size| size > 0.0).fold(f64::MAX, f64::min);
        let mean = self.course.payoffs[player];
        if mean.abs() > (1e-6 * self.range(player)).min(1e-3 * least) { mean } else { 0.0 }
    }

    fn payoffs(&self, player: usize) -> impl Iterator<Item = f64> {
        self.results.iter().map(move |(result, _)| result[player].to_f64())
    }

    fn range(&self, player: usize) -> f64 {
        self.payoffs(player).fold(f64::MIN, f64::max) - self.payoffs(player).fold(f64::MAX, f64::min)
    }
}

impl Populations {
    fn rates(&self, players: usize) -> Result<Vec<Number>> {
        match &self.mutation[..] {
            rates if !rates.iter().all(Number::is_probability) => {
                Err(Error::input("a rate of mutation is from 0 to 1"))
            }
            [] => Ok(vec![Number::ZERO; players]),
            [all] => Ok(vec![all.clone(); players]),
            rates if rates.len() == players => Ok(rates.to_vec()),
            rates => Err(Error::input(format!(
                "found {} of mutation for {}; give one for all, or one for each",
                counted(rates.len(), "rate"),
                counted(players, "player")
            ))),
        }
    }

    /// The share of each plan, player after player.
    fn start(&self, game: &Game, plans: &[Vec<String>]) -> Result<Vec<f64>> {
        let mut given: Vec<Option<&[Number]>> = vec![None; plans.len()];
        for (position, (name, shares)) in self.shares.iter().enumerate() {
            let index = match name {
                Some(name) => game.players.iter().position(|player| player == name).ok_or_else(|| {
                    let advice = suggestion(name, game.players.iter().map(String::as_str));
                    Error::input(format!("shares for the unknown player {}; {advice}", quoted(name)))
                })?,
                None if position < plans.len() => position,
                None => return Err(Error::input("there are more lists of shares than players")),
            };
            let player = quoted(&game.players[index]);
            if shares.len() != plans[index].len() {
                let plans = listed_up_to(12, plans[index].iter().map(|plan| quoted(plan)));
                let found = counted(shares.len(), "share");
                return Err(Error::input(format!("found {found} for {player}; give one for each plan: {plans}")));
            }
            if shares.iter().any(|share| *share < Number::ZERO) || shares.iter().all(Number::is_zero) {
                return Err(Error::input(format!("the shares of {player} cannot be negative, or all 0")));
            }
            if given[index].replace(shares).is_some() {
                return Err(Error::input(format!("the shares of {player} are given twice")));
            }
        }
        let start = |(given, plans): (Option<&[Number]>, &Vec<String>)| {
            let shares = given.map_or(vec![Number::ONE; plans.len()], <[Number]>::to_vec);
            let total: Number = shares.iter().cloned().sum();
            shares.into_iter().map(move |share| (&share / &total).to_f64())
        };
        Ok(given.into_iter().zip(plans).flat_map(start).collect())
    }
}
