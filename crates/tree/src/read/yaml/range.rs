//! The actions of a node, where one entry may stand for many, or for none.

use std::borrow::Cow;

use super::Reader;
use super::scope::{Locals, Scoped};
use crate::error::{Error, Result};
use crate::limits;
use crate::number::Number;
use crate::prose::{joined, quoted, thousands};
use crate::read::document::Item;
use crate::read::expression::is_name;

const RANGE: &str = "a range, as in 0..10 or 0..1 by 1/4";

pub struct Action<'d> {
    pub label: Cow<'d, str>,
    pub key: Item<'d>,
    pub next: Scoped<'d>,
}

fn looks_like_a_range(label: &str) -> bool {
    label.split_once("..").is_some_and(|(from, to)| {
        from.trim_end().ends_with(|c: char| c.is_ascii_digit()) && to.trim_start().starts_with(char::is_alphanumeric)
    })
}

impl<'d> Reader<'d> {
    /// Whether an item has a range or a condition, and is not a player's actions that are named `for`, `if` or `then`.
    pub(super) fn is_shorthand(&self, item: Item<'d>) -> bool {
        let is_range = |item: Item| item.as_text().is_some_and(|text| text.contains("..") && !self.names_a_node(text));
        item.get("then").is_some()
            && (item.get("for").is_some_and(|ranges| is_range(ranges) || ranges.pairs().any(|(_, it)| is_range(it)))
                || item.get("if").and_then(|it| it.as_text()).is_some_and(|text| !self.names_a_node(text)))
    }

    fn names_a_node(&self, text: &str) -> bool {
        self.scopes.defines(text) || self.header.ranked_outcomes.index(text).is_some()
    }

    /// The entries of a mapping, with each `for` spread out, and each left out whose `if` fails and has no `else`.
    /// In a stage, each may hold the actions of the next player (`is_nested`) in place of a node.
    pub(super) fn actions(&mut self, at: &Scoped<'d>, what: &str, is_nested: bool) -> Result<Vec<Action<'d>>> {
        let mut actions = Vec::new();
        for entry in self.entries(at.item, what, "action")? {
            let (start, key, next) = (actions.len(), entry.key, at.with(entry.value));
            let has_fields = if is_nested { self.is_shorthand(entry.value) } else { entry.value.get("then").is_some() };
            let field = |name| entry.value.get(name).filter(|_| has_fields);
            if let Some(ranges) = field("for") {
                for locals in self.combinations(&at.with(ranges))? {
                    let numbers = joined(locals[at.scope.locals.len()..].iter().map(|(_, value)| value.brief()), ", ");
                    let label = format!("{} {numbers}", entry.name).trim_start().to_owned().into();
                    let scope = self.scopes.fresh(locals, at.scope.repeat);
                    actions.push(Action { label, key, next: Scoped { item: entry.value, scope } });
                }
            } else {
                self.range_as_label = self.range_as_label.or(Some(entry.name).filter(|name| looks_like_a_range(name)));
                actions.push(Action { label: entry.name.into(), key, next });
            }
            if let Some(condition) = field("if").filter(|_| field("else").is_none()) {
                for action in actions.split_off(start) {
                    if self.holds(&action.next.with(condition))? {
                        actions.push(action);
                    }
                }
            }
        }
        if actions.is_empty() {
            let bound = joined(at.scope.locals.iter().map(|(name, value)| format!("{name} = {}", value.brief())), ", ");
            let place = if bound.is_empty() { bound } else { format!(" with {bound}") };
            return Err(at.item.error(format!("the ranges and conditions leave no action here{place}")));
        }
        Ok(actions)
    }

    /// The scope's names together with those of `{x: 0..2, y: 0..x}`, for each way to bind them.
    fn combinations(&mut self, at: &Scoped<'d>) -> Result<Vec<Locals<'d>>> {
        let mut all = vec![at.scope.locals.clone()];
        for entry in self.entries(at.item, "a name and its range, as in {x: 0..10}", "name")? {
            if !is_name(entry.name) {
                let rule = "use letters, digits and _, and start with a letter";
                return Err(entry.key.error(format!("{} cannot name a number: {rule}", quoted(entry.name))));
            }
            for locals in std::mem::take(&mut all) {
                let (from, step, count) =
                    self.range(entry.value, &locals).map_err(|it| it.at(entry.value.location()))?;
                if count > limits::RANGE - all.len() {
                    let limit = thousands(limits::RANGE);
                    let error = Error::limit(format!("this `for` passes the limit of {limit} actions"));
                    return Err(error.at(entry.value.location()));
                }
                self.spend(
                    1 + count * (1 + locals.len() / 4 + (from.heap_bits() + step.heap_bits()) / 256),
                    entry.value,
                )?;
                let value = |index| &from + &(&step * &Number::from_count(index));
                all.extend((0..count).map(|index| [&locals[..], &[(entry.name, value(index))]].concat()));
            }
        }
        Ok(all)
    }

    /// The first number of a range, its step, and how many numbers it has. Both ends are included.
    fn range(&self, item: Item, locals: &Locals) -> Result<(Number, Number, usize)> {
        let text = item.text(RANGE)?;
        let (ends, step) = text.split_once(" by ").map_or((text, None), |(ends, step)| (ends, Some(step)));
        let (from, to) =
            ends.split_once("..").filter(|(_, to)| !to.starts_with('.')).ok_or_else(|| item.expected(RANGE))?;
        let parts = [from, to, step.unwrap_or("1")];
        if parts.iter().any(|part| part.contains(char::is_alphabetic)) {
            self.header.is_piecewise.set(true);
        }
        let [from, to, size] = parts.map(|part| self.header.variables(locals).evaluate(part));
        let (from, to, size) = (from?, to?, size?);
        if step.is_none() && (from.floor() != from || to.floor() != to) {
            let (from, to) = (from.brief(), to.brief());
            return Err(item.error(format!("{from}..{to} needs whole ends, or a step as in 0..1 by 1/4")));
        }
        let steps = (&to - &from).divided_by(&size).map_err(|_| item.error("the step of a range cannot be 0"))?.floor();
        let count = (&steps + &Number::ONE).max(Number::ZERO).whole().and_then(|count| usize::try_from(count).ok());
        Ok((from, size, count.unwrap_or(usize::MAX)))
    }
}
