//! Payoffs, discounts, probabilities and conditions.

use super::Reader;
use super::scope::Scoped;
use crate::error::Result;
use crate::game::Value;
use crate::number::Number;
use crate::prose::{quoted, suggestion};
use crate::read::document::{CALL_LENGTH, Item, is_unclosed};
use crate::read::wrong_payoff_count;

impl<'d> Reader<'d> {
    /// Whether an item is text, a list, or payoffs by name: a player's decision would hold a mapping.
    pub(super) fn is_ending(&self, item: Item<'d>) -> bool {
        let is_payoff = |(key, value): (Item, Item)| {
            value.as_text().is_some() && key.as_text().is_some_and(|name| self.header.players.index(name).is_some())
        };
        item.as_text().is_some()
            || item.as_list().is_some()
            || (item.pairs().next().is_some() && item.pairs().all(is_payoff))
    }

    /// The value of a leaf: payoffs, a ranked outcome or, for one player, a bare number.
    pub(super) fn ending(&mut self, at: &Scoped<'d>) -> Result<Value> {
        let Some(text) = at.item.as_text() else { return self.payoffs(at) };
        if let Some(outcome) = self.header.ranked_outcomes.index(text) {
            return Ok(Value::from_elem(Number::from_count(outcome), 1));
        }
        if self.builder.game.rankings.is_none() {
            let has_names = !self.header.definitions.is_empty();
            match self.header.number(at.item, &at.scope.locals) {
                Ok(_) => return self.payoffs(at),
                Err(error) if !has_names && self.builder.game.width() == 1 => return Err(error),
                Err(_) if !has_names => return Err(at.item.expected("a list of payoffs, as in [1, 2], or a node")),
                Err(_) => {}
            }
        }
        let known =
            self.header.definitions.iter().map(|entry| entry.name).chain(self.header.ranked_outcomes.list.clone());
        Err(at.item.error(format!("{} names no outcome or subgame; {}", quoted(text), suggestion(text, known))))
    }

    pub(super) fn payoffs(&mut self, at: &Scoped<'d>) -> Result<Value> {
        if self.builder.game.rankings.is_some() {
            return Err(at.item.error("this game is ranked, so it has named outcomes and no payoffs"));
        }
        let (payoffs, players) = (self.for_each_player(at, Number::ZERO)?, self.builder.game.players.len());
        match payoffs.len() == players {
            true => Ok(payoffs),
            false => Err(wrong_payoff_count(payoffs.len(), players).at(at.item.location())),
        }
    }

    /// One factor for all, or one for each player.
    pub(super) fn discount(&mut self, at: &Scoped<'d>) -> Result<Value> {
        if self.builder.game.rankings.is_some() {
            return Err(at.item.error("this game is ranked, and ranks cannot be discounted"));
        }
        let (factors, players) = (self.for_each_player(at, Number::ONE)?, self.builder.game.players.len());
        match (&factors[..], factors.iter().find(|factor| !factor.is_probability())) {
            (_, Some(odd)) => {
                Err(at.item.error(format!("a discount is a factor from 0 to 1, and this is {}", odd.brief())))
            }
            ([only], _) => Ok(Value::from_elem(only.clone(), players)),
            (all, _) if all.len() == players => Ok(factors),
            _ => Err(at.item.error("give one discount for all the players, or one for each")),
        }
    }

    /// A number, a list of them, or numbers by player, where those left out get `absent`.
    fn for_each_player(&mut self, at: &Scoped<'d>, absent: Number) -> Result<Value> {
        if at.item.pairs().next().is_some() {
            let mut numbers = Value::from_elem(absent, self.builder.game.players.len());
            self.spend(numbers.len() / 8, at.item)?;
            for entry in at.item.entries("a number for each player", "player")? {
                numbers[self.header.player(entry.key)?.index()] = self.number(&at.with(entry.value))?;
            }
            return Ok(numbers);
        }
        let (mut numbers, mut items) = (Value::new(), at.item.as_list().unwrap_or(vec![at.item]).into_iter());
        while let Some(item) = items.next() {
            // In a list, YAML cuts `max(a, b)` at the comma.
            let mut text = item.text("a number")?.to_owned();
            while text.len() < CALL_LENGTH
                && is_unclosed(&text)
                && let Some(more) = items.next()
            {
                text = format!("{text}, {}", more.text("the rest of the formula")?);
            }
            numbers.push(self.evaluate(&text, &at.with(item))?);
        }
        Ok(numbers)
    }

    pub(super) fn evaluate(&mut self, text: &str, at: &Scoped<'d>) -> Result<Number> {
        self.spend(1 + text.len() / 256, at.item)?;
        let number = self.header.variables(&at.scope.locals).evaluate(text).map_err(|it| it.at(at.item.location()))?;
        // A formula such as 0.9^n is slower at each step of a recursion or a range.
        self.spend(if at.scope.locals.is_empty() { 0 } else { number.heap_bits() / 32 }, at.item)?;
        Ok(number)
    }

    fn number(&mut self, at: &Scoped<'d>) -> Result<Number> {
        self.evaluate(at.item.text("a number")?, at)
    }

    pub(super) fn probability(&mut self, at: &Scoped<'d>) -> Result<Number> {
        match self.number(at)? {
            probability if probability.is_probability() => Ok(probability),
            odd => Err(at.item.error(format!("a probability is from 0 to 1, and this is {}", odd.brief()))),
        }
    }

    pub(super) fn holds(&mut self, at: &Scoped<'d>) -> Result<bool> {
        self.header.is_piecewise.set(true);
        self.has_condition = true;
        Ok(!self.evaluate(at.item.text("a condition, as in n > 0")?, at)?.is_zero())
    }
}
