//! The nodes at which something happens: decisions, chance, simultaneous stages and votes.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::branch::PASSAGE;
use super::scope::Scoped;
use super::{NODE, Reader};
use crate::error::{Error, Result};
use crate::game::{Branch, Gain, Kind, Label, NodeId, Player};
use crate::limits;
use crate::number::Number;
use crate::prose::{listed, listed_up_to, quoted, suggestion};
use crate::read::document::{Entry, Item, fields};

type Defined = Result<(Kind, Vec<Branch>)>;

impl<'d> Reader<'d> {
    pub(super) fn define(&mut self, node: NodeId, at: &Scoped<'d>) -> Result<()> {
        let entries = at.item.entries(NODE, "key")?;
        let has = |keys: &[&str]| entries.iter().any(|entry| keys.contains(&entry.name));
        let (kind, branches) = match entries[..] {
            [Entry { name: "chance", key, value }] => self.chance(node, key, &at.with(value))?,
            [only] if self.header.players.index(only.name).is_some() => {
                self.decision(only.key, &at.with(only.value))?
            }
            [Entry { name: "set", value: name, .. }, mover] | [mover, Entry { name: "set", value: name, .. }] => {
                self.hidden_decision(node, &at.with(name), mover.key, &at.with(mover.value))?
            }
            _ if has(&["simultaneous", "actions"]) => self.stage(at, &entries)?,
            _ if has(&["vote", "voters"]) => self.vote(at, &entries)?,
            _ => match (at.scope.repeat, at.item.get("end").filter(|_| has(&["repeat"]))) {
                (Some(repeat), Some(end)) => self.end_of_round(repeat, &at.with(end))?,
                _ => return Err(self.misshapen(&entries)),
            },
        };
        self.builder.define(node, kind, &branches)
    }

    fn misshapen(&self, entries: &[Entry]) -> Error {
        let players = &self.header.players;
        let is_payoffs = entries.iter().all(|entry| entry.value.as_text().is_some());
        match entries.iter().find(|entry| players.index(entry.name).is_none()) {
            Some(Entry { name, key, .. }) if is_payoffs || entries.len() == 1 => {
                let known = players.list.iter().copied().chain(["chance"]);
                key.error(format!("unknown player {}; {}", quoted(name), suggestion(name, known)))
            }
            _ => {
                let (first, second) = (quoted(entries[0].name), quoted(entries[1].name));
                entries[1].key.error(format!(
                    "a node has one key, the player who moves, but {second} stands beside {first}; check the indentation"
                ))
            }
        }
    }

    fn decision(&mut self, mover: Item<'d>, actions: &Scoped<'d>) -> Defined {
        let actions = self.actions(actions, "the player's actions, each with what follows it", false)?;
        let branches = actions.into_iter().map(|action| self.branch(&action.label, action.next, &["for"]));
        let branches = branches.collect::<Result<_>>()?;
        Ok((Kind::Decision(self.header.player(mover)?), branches))
    }

    /// A decision in the information set `name`. Its actions take the order of the set's first decision.
    fn hidden_decision(&mut self, node: NodeId, name: &Scoped<'d>, mover: Item<'d>, actions: &Scoped<'d>) -> Defined {
        let (player, set) = (self.header.player(mover)?, self.set_name(name)?);
        let (kind, mut branches) = self.decision(mover, actions)?;
        let (game, first) = (&self.builder.game, *self.first_in_sets.entry((player, set.clone())).or_insert(node));
        if first != node {
            let labels = game.branches(first).iter().map(|branch| game.label(branch.label));
            let mut here: FxHashMap<_, _> = branches.iter().map(|&branch| (game.label(branch.label), branch)).collect();
            let ordered: Option<Vec<_>> = labels.clone().map(|label| here.remove(label)).collect();
            branches = ordered.filter(|_| here.is_empty()).ok_or_else(|| {
                let (set, labels) = (quoted(&set), listed_up_to(12, labels.map(quoted)));
                mover.error(format!("the actions must be the same throughout the set {set}: {labels}"))
            })?;
        }
        self.set_names.insert(node, (set, name.item.location()));
        Ok((kind, branches))
    }

    fn chance(&mut self, node: NodeId, key: Item<'d>, draws: &Scoped<'d>) -> Defined {
        if self.builder.game.rankings.is_some() {
            return Err(Error::unsupported(format!(
                "chance moves at {} of a ranked game, and ranks cannot be averaged; give payoffs in place of rankings",
                self.builder.game.say_id(node)
            ))
            .at(key.location()));
        }
        let shape = "a probability and what follows, as in {p: 1/2, then: [1, 0]}";
        let (mut probabilities, mut branches, mut total, mut rest) = (Vec::new(), Vec::new(), Number::ZERO, None);
        for draw in self.actions(draws, "the things that can happen, each under its name", false)? {
            let [written, ..] = fields(&draw.next.item.entries(shape, "key")?, PASSAGE)?;
            let written =
                written.ok_or_else(|| draw.key.error(format!("{} has no probability `p`", quoted(&draw.label))))?;
            let is_rest = written.as_text() == Some("rest");
            if is_rest && rest.replace(probabilities.len()).is_some() {
                return Err(written.error("only one branch can take the rest"));
            }
            let probability = if is_rest { Number::ZERO } else { self.probability(&draw.next.with(written))? };
            total = (&total + &probability).within_limit()?.clone();
            probabilities.push(probability);
            branches.push(self.branch(&draw.label, draw.next, &["p", "for"])?);
        }
        match rest {
            Some(rest) if total <= Number::ONE => probabilities[rest] = &Number::ONE - &total,
            _ if total == Number::ONE => {}
            _ => return Err(key.error(format!("these probabilities sum to {}, not 1", total.brief()))),
        }
        Ok((self.builder.chance(&probabilities)?, branches))
    }

    fn end_of_round(&mut self, repeat: usize, end: &Scoped<'d>) -> Defined {
        let end = self.probability(end)?;
        let stop = Branch { label: self.builder.label("end"), gain: Gain::default(), to: self.add_node("", None)? };
        let again = self.branch("go on", self.repeats[repeat].stage.clone(), &[])?;
        Ok((self.builder.chance(&[end.clone(), &Number::ONE - &end])?, vec![stop, again]))
    }

    fn movers(&self, names: Item<'d>, what: &str) -> Result<Vec<Player>> {
        let mut movers = Vec::new();
        for name in names.list(what)? {
            match self.header.player(name)? {
                player if movers.contains(&player) => return Err(name.error("this player is in the stage already")),
                player => movers.push(player),
            }
        }
        Ok(movers)
    }

    /// `actions` nests one level for each player who moves.
    fn stage(&mut self, at: &Scoped<'d>, entries: &[Entry<'d>]) -> Defined {
        let [Some(players), Some(actions)] = fields(entries, ["simultaneous", "actions"])? else {
            return Err(at.item.error("a stage needs both `simultaneous`, which lists who moves, and `actions`"));
        };
        let (mut movers, mut cells): (Vec<(Player, Vec<Label>)>, _) = (Vec::new(), vec![at.with(actions)]);
        let seated = self.movers(players, "a list of the players who move at once")?;
        for &player in &seated {
            let what = format!("the actions of {}", self.builder.game.say_player(player));
            let mut labels: Vec<Cow<str>> = Vec::new();
            for mut cell in std::mem::take(&mut cells) {
                // The range or condition of the player before has done its work.
                if !movers.is_empty() && self.is_shorthand(cell.item) {
                    let [.., then] = fields(&cell.item.entries(&what, "key")?, ["for", "if", "then"])?;
                    cell.item = then.unwrap_or(cell.item);
                }
                let actions = self.actions(&cell, &what, movers.len() + 1 < seated.len())?;
                if labels.is_empty() {
                    labels = actions.iter().map(|action| action.label.clone()).collect();
                }
                let mut here: FxHashMap<_, _> = actions.into_iter().map(|action| (action.label, action.next)).collect();
                let ordered: Option<Vec<_>> = labels.iter().map(|label| here.remove(label)).collect();
                cells.extend(ordered.filter(|_| here.is_empty()).ok_or_else(|| {
                    let labels = listed_up_to(12, labels.iter().map(|label| quoted(label)));
                    cell.item.error(format!("{what} must be the same whatever the others do: {labels}"))
                })?);
            }
            movers.push((player, labels.iter().map(|label| self.builder.label(label)).collect()));
        }
        if movers.len() < 2 {
            return Err(players.error("a simultaneous stage needs two players or more"));
        }
        let branches = cells.into_iter().map(|cell| self.branch("", cell, &["for"])).collect::<Result<_>>()?;
        Ok((self.builder.stage(movers, false), branches))
    }

    /// A stage in which each voter names one of two options, and the one named more often follows.
    fn vote(&mut self, at: &Scoped<'d>, entries: &[Entry<'d>]) -> Defined {
        let [options, voters, tie] = fields(entries, ["vote", "voters", "tie"])?;
        let options = options.ok_or_else(|| at.item.error("`vote` is missing; it holds the two options"))?;
        let [first, second] = self.entries(options, "two options, each with what follows it", "option")?[..] else {
            return Err(options.error("a vote is between two options; for more, let one vote lead to another"));
        };
        let voters = match voters {
            Some(names) => self.movers(names, "a list of the players who vote")?,
            None => self.builder.game.each_player().collect(),
        };
        if !(2..=limits::VOTERS).contains(&voters.len()) {
            let message = format!("a vote takes from 2 to {} voters, and this has {}", limits::VOTERS, voters.len());
            return Err(if voters.len() < 2 { Error::input(message) } else { Error::limit(message) });
        }
        let names = listed([first.name, second.name].map(quoted));
        let second_wins_ties = match tie.map(|tie| (tie, tie.as_text())) {
            Some((_, Some(name))) if name == first.name || name == second.name => name == second.name,
            Some((tie, _)) => return Err(tie.expected(&format!("one of the options {names}"))),
            None if voters.len() % 2 == 1 => false,
            None => {
                return Err(at.item.error(format!("this vote can be tied; say with `tie` which of {names} then wins")));
            }
        };
        self.spend(1 << voters.len(), at.item)?;
        let ways = [
            self.branch(first.name, at.with(first.value), &[])?,
            self.branch(second.name, at.with(second.value), &[])?,
        ];
        // A cell has a bit for each voter, set for the second option.
        let winner = |cell: u32| 2 * cell.count_ones() as usize + usize::from(second_wins_ties) > voters.len();
        let branches = (0..1 << voters.len()).map(|cell| ways[usize::from(winner(cell))]).collect();
        let movers = voters.iter().map(|&voter| (voter, ways.map(|way| way.label).to_vec())).collect();
        Ok((self.builder.stage(movers, true), branches))
    }
}
