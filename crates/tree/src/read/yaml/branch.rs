//! The way from one node to the next: names, conditions, payments, discounts and repetition.

use rustc_hash::FxHashMap;

use super::scope::Scoped;
use super::{NODE, Reader};
use crate::error::Result;
use crate::game::loops::endless;
use crate::game::{Account, Branch, Value};
use crate::prose::quoted;
use crate::read::document::{Entry, fields};

pub const PASSAGE: [&str; 7] = ["p", "pay", "then", "if", "else", "discount", "for"];
pub const REPEAT: [&str; 3] = ["repeat", "end", "discount"];

/// A stage whose endings pay, and lead back to its start.
pub struct Repeat<'d> {
    /// The `repeat` node, in the scope around it.
    key: (usize, usize),
    pub stage: Scoped<'d>,
    /// The `repeat` node in the stage's scope, where it stands for the chance of an end, if there is one.
    end: Option<Scoped<'d>>,
    discount: Option<Value>,
}

impl<'d> Reader<'d> {
    /// Goes on from `at` until it comes to a node. `used` holds the keys of `at` that the node above has read.
    pub(super) fn branch(&mut self, label: &str, mut at: Scoped<'d>, mut used: &[&str]) -> Result<Branch> {
        let (mut account, mut name) = (Account::new(&self.builder.game), String::new());
        let mut followed: FxHashMap<(usize, usize), Account> = FxHashMap::default();
        let to = loop {
            if let Some(&node) = self.nodes.get(&at.key()) {
                break node;
            }
            if let Some(before) = followed.insert(at.key(), account.clone()) {
                let place = if name.is_empty() { "this node".to_owned() } else { quoted(&name) };
                let paid = account.repeated_since(&before).ok_or_else(|| endless(&place).at(at.item.location()))?;
                account = Account { paid, discount: None };
                break self.add_node(&name, None)?;
            }
            if let Some(definition) = self.resolve(&at)? {
                (name, at) = definition;
            } else if self.is_ending(at.item) {
                account.pay(&self.ending(&at)?);
                let Some(repeat) = at.scope.repeat.map(|index| &self.repeats[index]) else {
                    account.discount = None;
                    break self.add_node(&name, None)?;
                };
                repeat.discount.iter().for_each(|factors| account.delay(factors));
                match repeat.end.clone() {
                    Some(end) if !self.nodes.contains_key(&end.key()) => {
                        break self.add_node("end of round", Some(end))?;
                    }
                    end => (name, at) = (String::new(), end.unwrap_or_else(|| repeat.stage.clone())),
                }
            } else {
                let entries = self.entries(at.item, NODE, "key")?;
                if self.has_keyword(&entries, &["repeat"]) {
                    at = self.enter_repeat(&at, &entries)?;
                    name = if name.is_empty() { "round".to_owned() } else { name };
                } else if self.has_keyword(&entries, &PASSAGE) {
                    at = self.pass(&at, &entries, used, &mut account)?;
                } else {
                    break self.add_node(&name, Some(at))?;
                }
            }
            used = &[];
        };
        Ok(Branch { label: self.builder.label(label), gain: self.builder.delayed_gain(&account)?, to })
    }

    /// A player may be named like a keyword, and then stands alone.
    fn has_keyword(&self, entries: &[Entry], keywords: &[&str]) -> bool {
        entries.iter().any(|entry| keywords.contains(&entry.name))
            && (entries.len() > 1 || self.header.players.index(entries[0].name).is_none())
    }

    /// Reads a mapping that only leads on, and gives what it leads to.
    fn pass(
        &mut self,
        at: &Scoped<'d>,
        entries: &[Entry<'d>],
        used: &[&str],
        account: &mut Account,
    ) -> Result<Scoped<'d>> {
        let [probability, pay, then, condition, otherwise, discount, range] = fields(entries, PASSAGE)?;
        if let Some(probability) = probability.filter(|_| !used.contains(&"p")) {
            return Err(probability.error("a probability belongs directly under a branch of `chance`"));
        }
        if let Some(range) = range.filter(|_| !used.contains(&"for")) {
            return Err(
                range.error("`for` belongs directly under the name of an action, as in offer: {for: …, then: …}")
            );
        }
        if let Some(pay) = pay {
            account.pay(&self.payoffs(&at.with(pay))?);
        }
        if let Some(discount) = discount {
            account.delay(&self.discount(&at.with(discount))?);
        }
        for number in account.paid.iter().chain(account.discount.iter().flatten()) {
            self.spend(number.heap_bits() / 256, at.item)?;
        }
        let then = then.ok_or_else(|| at.item.error("`then` is missing; it holds what comes next"))?;
        Ok(at.with(match (condition, otherwise) {
            (Some(condition), _) if !self.holds(&at.with(condition))? => otherwise
                .ok_or_else(|| condition.error("this is false, and there is no `else` to say what comes next"))?,
            (None, Some(otherwise)) => return Err(otherwise.error("`else` needs an `if` beside it")),
            _ => then,
        }))
    }

    /// Gives the stage of a `repeat` node, in a scope whose endings lead back to it.
    fn enter_repeat(&mut self, at: &Scoped<'d>, entries: &[Entry<'d>]) -> Result<Scoped<'d>> {
        let [stage, end, discount] = fields(entries, REPEAT)?;
        if at.scope.repeat.is_some() {
            return Err(at.item.error("one `repeat` cannot be inside another"));
        }
        if self.builder.game.rankings.is_some() {
            return Err(at.item.error("the rounds of a `repeat` add up, so it needs payoffs in place of rankings"));
        }
        self.spend(self.repeats.len() / 64, at.item)?;
        if let Some(known) = self.repeats.iter().find(|repeat| repeat.key == at.key()) {
            return Ok(known.stage.clone());
        }
        let scope = self.scopes.fresh(at.scope.locals.clone(), Some(self.repeats.len()));
        let stage = Scoped { item: stage.unwrap_or(at.item), scope };
        let discount = discount.map(|discount| self.discount(&at.with(discount))).transpose()?;
        self.repeats.push(Repeat {
            key: at.key(),
            stage: stage.clone(),
            end: end.map(|_| stage.with(at.item)),
            discount,
        });
        Ok(stage)
    }
}
