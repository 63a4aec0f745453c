//! Running totals along one way through the game.

use super::{Branch, Game, Value, product, sum};
use crate::number::Number;

/// What has been paid so far, and how much later payoffs have been discounted.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Account {
    pub paid: Value,
    /// A factor for each player; `None` before the first discount.
    pub discount: Option<Value>,
}

impl Account {
    pub fn new(game: &Game) -> Self {
        Self { paid: game.zero(), discount: None }
    }

    /// The total, if what is still to come is worth `value` when it comes.
    pub fn total(&self, value: &[Number]) -> Value {
        match &self.discount {
            None => sum(&self.paid, value),
            Some(discount) => sum(&self.paid, &product(discount, value)),
        }
    }

    pub fn pay(&mut self, value: &[Number]) {
        self.paid = self.total(value);
    }

    pub fn delay(&mut self, factors: &[Number]) {
        self.discount = Some(self.discount.as_ref().map_or_else(|| factors.into(), |so_far| product(so_far, factors)));
    }

    pub fn after(&self, game: &Game, branch: &Branch) -> Self {
        let mut next = Self { paid: self.total(game.gain(branch.gain)), discount: self.discount.clone() };
        game.discount(branch.gain).into_iter().for_each(|factors| next.delay(factors));
        next
    }

    /// The total, if all that has happened since `before` happens again and again; `None` unless it is discounted.
    pub fn repeated_since(&self, before: &Self) -> Option<Value> {
        let total = |(player, now): (usize, &Number)| {
            let then = before.discount.as_ref().map_or(&Number::ONE, |discount| &discount[player]);
            let lap = &self.paid[player] - &before.paid[player];
            let all_laps = if then.is_zero() { lap } else { (&lap * then).divided_by(&(then - now)).ok()? };
            Some(&before.paid[player] + &all_laps)
        };
        self.discount.as_ref()?.iter().enumerate().map(total).collect()
    }
}
