//! Games written by hand, in YAML or JSON.

mod header;

use rustc_hash::{FxHashMap, FxHashSet};

use self::header::Header;
use super::document::{Document, Entry, Item, fields};
use super::wrong_payoff_count;
use crate::builder::Builder;
use crate::error::{Error, Result};
use crate::game::{Branch, Game, Kind, Label, Naming, NodeId, Player, Value, sum};
use crate::limits::{self, Budget};
use crate::model::Settings;
use crate::number::Number;
use crate::prose::{listed, quoted, suggestion, thousands};

const NODE: &str = "a node: a player's decision, chance, a list of payoffs or a name";

pub fn parameter_names(document: &Document) -> Result<Vec<String>> {
    let (header, _) = Header::read(document, &Settings::default())?;
    Ok(header.parameter_names.iter().map(|&name| name.to_owned()).collect())
}

pub fn read(document: &Document, settings: &Settings) -> Result<Game> {
    let (header, rankings) = Header::read(document, settings)?;
    let mut builder = Builder::new(header.title, header.players.to_strings(), rankings, Naming::Subgames);
    builder.game.parameters =
        header.parameter_names.iter().map(|&name| (name.to_owned(), header.parameters[name].clone())).collect();
    let reader = Reader {
        definitions: header.definitions.iter().map(|entry| (entry.name, (entry.value, false))).collect(),
        header,
        builder,
        nodes: FxHashMap::default(),
        sources: Vec::new(),
        // Without aliases and names, no item is read more than twice.
        budget: Budget::new(2 * document.len() + limits::ALIAS_EXPANSION),
    };
    reader.tree()
}

struct Reader<'d> {
    header: Header<'d>,
    builder: Builder,
    /// What each name stands for, and whether it has been used.
    definitions: FxHashMap<&'d str, (Item<'d>, bool)>,
    /// The inner node made from each item, so that a subgame is built once however often it is used.
    nodes: FxHashMap<usize, NodeId>,
    /// The item of each node; `None` for a leaf.
    sources: Vec<Option<Item<'d>>>,
    budget: Budget,
}

impl<'d> Reader<'d> {
    fn tree(mut self) -> Result<Game> {
        let entry = self.branch("", self.header.game, false)?;
        let (mut waiting, mut is_built, mut built) = (vec![entry.to], Vec::new(), 0);
        while let Some(node) = waiting.pop() {
            is_built.resize(self.sources.len(), false);
            if std::mem::replace(&mut is_built[node.index()], true) {
                continue;
            }
            self.builder.game.nodes[node.index()].number = built;
            built += 1;
            if let Some(item) = self.sources[node.index()] {
                self.define(node, item).map_err(|error| error.at(item.location()))?;
                waiting.extend(self.builder.game.branches(node).iter().rev().map(|branch| branch.to));
            }
        }
        for unused in self.header.definitions.iter().filter(|entry| !self.definitions[entry.name].1).take(10) {
            self.builder.game.notes.push(format!("{} is defined but never used.", quoted(unused.name)));
        }
        self.builder.finish(entry, |game, node| {
            let name = if game.name(node).is_empty() { game.say_id(node) } else { quoted(game.name(node)) };
            cycle(&name).at(self.sources[node.index()].unwrap_or(self.header.game).location())
        })
    }

    fn spend(&mut self, steps: usize, item: Item) -> Result<()> {
        self.budget.spend(steps).ok_or_else(|| {
            let limit = thousands(limits::ALIAS_EXPANSION);
            Error::limit(format!("aliases and names expand past the limit of {limit} entries")).at(item.location())
        })
    }

    fn entries(&mut self, item: Item<'d>, what: &str, noun: &str) -> Result<Vec<Entry<'d>>> {
        let entries = item.entries(what, noun)?;
        self.spend(entries.iter().map(|entry| 1 + entry.name.len() / 256).sum(), item)?;
        Ok(entries)
    }

    /// Follows names and payments on the way until it comes to a node.
    fn branch(&mut self, label: &str, mut item: Item<'d>, mut has_probability: bool) -> Result<Branch> {
        let (mut paid, mut name, mut followed) = (self.builder.game.zero(), "", FxHashSet::default());
        let to = loop {
            if let Some(&node) = self.nodes.get(&item.id) {
                break node;
            }
            if !followed.insert(item.id) {
                return Err(
                    cycle(&if name.is_empty() { "this node".to_owned() } else { quoted(name) }).at(item.location())
                );
            }
            if let Some((definition, is_used)) = item.as_text().and_then(|text| self.definitions.get_mut(text)) {
                (name, item, *is_used) = (item.as_text().unwrap_or(name), *definition, true);
                self.spend(1, item)?;
            } else if item.as_text().is_some() || item.as_list().is_some() {
                paid = sum(&paid, &self.ending(item)?);
                break self.add_node(name, None)?;
            } else {
                let entries = self.entries(item, NODE, "key")?;
                if !self.is_passage(&entries) {
                    break self.add_node(name, Some(item))?;
                }
                let [probability, pay, then] = fields(&entries, ["p", "pay", "then"])?;
                if let Some(probability) = probability.filter(|_| !has_probability) {
                    return Err(probability.error("a probability belongs directly under a branch of `chance`"));
                }
                if let Some(pay) = pay {
                    paid = sum(&paid, &self.payoffs(pay)?);
                }
                let next = then.ok_or_else(|| item.error("`then` is missing; it holds what comes next"))?;
                (item, has_probability) = (next, false);
            }
        };
        Ok(Branch { label: self.builder.label(label), gain: self.builder.gain(&paid)?, to })
    }

    /// Whether a mapping only leads on to a node, with a probability or a payment.
    fn is_passage(&self, entries: &[Entry]) -> bool {
        let is_keyword = |entry: &Entry| matches!(entry.name, "p" | "pay" | "then");
        entries.iter().any(is_keyword) && (entries.len() > 1 || self.header.players.index(entries[0].name).is_none())
    }

    fn add_node(&mut self, name: &str, source: Option<Item<'d>>) -> Result<NodeId> {
        let node = self.builder.node(name)?;
        self.nodes.extend(source.map(|item| (item.id, node)));
        self.sources.push(source);
        Ok(node)
    }

    /// The value of a leaf: a list of payoffs, a ranked outcome or, for one player, a bare number.
    fn ending(&mut self, item: Item<'d>) -> Result<Value> {
        let Some(text) = item.as_text() else { return self.payoffs(item) };
        if let Some(outcome) = self.header.ranked_outcomes.index(text) {
            return Ok(Value::from_elem(Number::from_count(outcome), 1));
        }
        if self.builder.game.rankings.is_none() {
            match self.header.number(item) {
                Ok(_) => return self.payoffs(item),
                Err(error) if self.definitions.is_empty() && self.builder.game.width() == 1 => return Err(error),
                Err(_) if self.definitions.is_empty() => {
                    return Err(item.expected("a list of payoffs, as in [1, 2], or a node"));
                }
                Err(_) => {}
            }
        }
        let known =
            self.header.definitions.iter().map(|entry| entry.name).chain(self.header.ranked_outcomes.list.clone());
        Err(item.error(format!("{} names no outcome or subgame; {}", quoted(text), suggestion(text, known))))
    }

    fn payoffs(&mut self, item: Item<'d>) -> Result<Value> {
        if self.builder.game.rankings.is_some() {
            return Err(item.error("this game is ranked, so it has named outcomes and no payoffs"));
        }
        let (items, players) = (item.as_list().unwrap_or(vec![item]), self.builder.game.players.len());
        self.spend(items.iter().map(|item| 1 + item.as_text().map_or(0, str::len) / 256).sum(), item)?;
        if items.len() != players {
            return Err(wrong_payoff_count(items.len(), players).at(item.location()));
        }
        items.into_iter().map(|item| self.header.number(item)).collect()
    }

    fn define(&mut self, node: NodeId, item: Item<'d>) -> Result<()> {
        let entries = item.entries(NODE, "key")?;
        let (kind, branches) = match entries[..] {
            [Entry { name: "chance", key, value }] => self.chance(node, key, value)?,
            [only] if self.header.players.index(only.name).is_some() => self.decision(only)?,
            _ if entries.iter().any(|entry| matches!(entry.name, "simultaneous" | "actions")) => {
                self.stage(item, &entries)?
            }
            [Entry { name, key, .. }] => {
                let known = self.header.players.list.iter().copied().chain(["chance"]);
                return Err(key.error(format!("unknown player {}; {}", quoted(name), suggestion(name, known))));
            }
            _ => {
                let (first, second) = (quoted(entries[0].name), quoted(entries[1].name));
                return Err(entries[1].key.error(format!(
                    "a node has one key, the player who moves, but {second} stands beside {first}; check the indentation"
                )));
            }
        };
        self.builder.define(node, kind, &branches)
    }

    fn decision(&mut self, mover: Entry<'d>) -> Result<(Kind, Vec<Branch>)> {
        let actions = self.entries(mover.value, "the player's actions, each with what follows it", "action")?;
        let branches = actions.iter().map(|action| self.branch(action.name, action.value, false));
        let branches = branches.collect::<Result<_>>()?;
        Ok((Kind::Decision(self.header.player(mover.key)?), branches))
    }

    fn chance(&mut self, node: NodeId, key: Item<'d>, draws: Item<'d>) -> Result<(Kind, Vec<Branch>)> {
        if self.builder.game.rankings.is_some() {
            return Err(Error::unsupported(format!(
                "chance moves at {} of a ranked game, and ranks cannot be averaged; give payoffs in place of rankings",
                self.builder.game.say_id(node)
            ))
            .at(key.location()));
        }
        let shape = "a probability and what follows, as in {p: 1/2, then: [1, 0]}";
        let (mut probabilities, mut branches, mut total, mut rest) = (Vec::new(), Vec::new(), Number::ZERO, None);
        for draw in self.entries(draws, "the things that can happen, each under its name", "action")? {
            let [written, ..] = fields(&draw.value.entries(shape, "key")?, ["p", "pay", "then"])?;
            let written =
                written.ok_or_else(|| draw.key.error(format!("{} has no probability `p`", quoted(draw.name))))?;
            let is_rest = written.as_text() == Some("rest");
            if is_rest && rest.replace(probabilities.len()).is_some() {
                return Err(written.error("only one branch can take the rest"));
            }
            let probability = if is_rest { Number::ZERO } else { self.header.number(written)? };
            if !probability.is_probability() {
                return Err(written.error(format!("a probability is from 0 to 1, and this is {}", probability.brief())));
            }
            total = (&total + &probability).within_limit()?.clone();
            probabilities.push(probability);
            branches.push(self.branch(draw.name, draw.value, true)?);
        }
        match rest {
            Some(rest) if total <= Number::ONE => probabilities[rest] = &Number::ONE - &total,
            _ if total == Number::ONE => {}
            _ => return Err(key.error(format!("these probabilities sum to {}, not 1", total.brief()))),
        }
        Ok((self.builder.chance(&probabilities)?, branches))
    }

    /// `actions` nests one level for each player who moves.
    fn stage(&mut self, item: Item<'d>, entries: &[Entry<'d>]) -> Result<(Kind, Vec<Branch>)> {
        let [Some(players), Some(actions)] = fields(entries, ["simultaneous", "actions"])? else {
            return Err(item.error("a stage needs both `simultaneous`, which lists who moves, and `actions`"));
        };
        let (mut movers, mut cells): (Vec<(Player, Vec<Label>)>, _) = (Vec::new(), vec![actions]);
        for name in players.list("a list of the players who move at once")? {
            let player = self.header.player(name)?;
            if movers.iter().any(|(mover, _)| *mover == player) {
                return Err(name.error("this player is in the stage already"));
            }
            let what = format!("the actions of {}", self.builder.game.say_player(player));
            let names: Vec<&str> = cells[0].entries(&what, "action")?.iter().map(|action| action.name).collect();
            for cell in std::mem::take(&mut cells) {
                let here: FxHashMap<_, _> =
                    self.entries(cell, &what, "action")?.iter().map(|e| (e.name, e.value)).collect();
                if here.len() != names.len() || names.iter().any(|name| !here.contains_key(name)) {
                    let names = listed(names.iter().map(|name| quoted(name)));
                    return Err(cell.error(format!("{what} must be the same whatever the others do: {names}")));
                }
                cells.extend(names.iter().map(|name| here[name]));
            }
            movers.push((player, names.iter().map(|name| self.builder.label(name)).collect()));
        }
        if movers.len() < 2 {
            return Err(players.error("a simultaneous stage needs two players or more"));
        }
        let branches = cells.into_iter().map(|cell| self.branch("", cell, false)).collect::<Result<_>>()?;
        Ok((self.builder.stage(movers), branches))
    }
}

fn cycle(name: &str) -> Error {
    Error::unsupported(format!(
        "a cycle: {name} leads back to itself, so there is no last move to reason back from; give the game a fixed end"
    ))
}
