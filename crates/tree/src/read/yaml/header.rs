//! All of a YAML game but its tree: players, parameters, names and preferences.

use std::cell::Cell;
use std::cmp::Ordering;

use rustc_hash::FxHashMap;

use crate::builder::Settings;
use crate::error::{Error, Result};
use crate::game::Player;
use crate::game::preferences::{Rankings, Taste};
use crate::number::Number;
use crate::prose::{quoted, suggestion};
use crate::read::document::{Document, Entry, Item, fields};
use crate::read::expression::{self, Parameters, Variables};

/// Outcomes in one chain of pairwise preferences, which states every pair among them.
const CHAIN_LENGTH: usize = 100;

pub struct Header<'d> {
    pub title: &'d str,
    pub players: Names<'d>,
    pub parameters: Parameters<'d>,
    pub parameter_names: Vec<&'d str>,
    /// Subgames, and outcomes that have payoffs.
    pub definitions: Vec<Entry<'d>>,
    pub ranked_outcomes: Names<'d>,
    pub game: Item<'d>,
    pub is_piecewise: Cell<bool>,
}

/// Distinct names, numbered as they come.
#[derive(Default)]
pub struct Names<'d> {
    pub list: Vec<&'d str>,
    indexes: FxHashMap<&'d str, usize>,
}

impl<'d> Names<'d> {
    pub fn index(&self, name: &str) -> Option<usize> {
        self.indexes.get(name).copied()
    }

    fn add(&mut self, name: &'d str) -> usize {
        *self.indexes.entry(name).or_insert_with(|| {
            self.list.push(name);
            self.list.len() - 1
        })
    }

    pub fn to_strings(&self) -> Vec<String> {
        self.list.iter().map(|&name| name.to_owned()).collect()
    }
}

impl<'d> Header<'d> {
    pub fn read(document: &'d Document, settings: &Settings) -> Result<(Self, Option<Rankings>)> {
        let root = document.root();
        let keys = ["title", "players", "parameters", "outcomes", "subgames", "rankings", "preferences", "game"];
        let entries = root.sparse_entries("a YAML or JSON game with `players` and `game`, or an .efg file", "key")?;
        let [title, players, parameters, outcomes, subgames, rankings, preferences, game] = fields(&entries, keys)?;
        let section =
            |item: Option<Item<'d>>, what, noun| item.map_or(Ok(Vec::new()), |item| item.any_entries(what, noun));
        let mut header = Self {
            title: title.map_or(Ok(""), |title| title.text("a title"))?,
            players: read_players(
                players.ok_or_else(|| root.error("`players` is missing, as in players: [Ann, Bob]"))?,
            )?,
            parameters: Parameters::default(),
            parameter_names: Vec::new(),
            definitions: section(outcomes, "outcomes, each with its payoffs", "outcome")?,
            ranked_outcomes: Names::default(),
            is_piecewise: Cell::new(false),
            game: game.ok_or_else(|| root.error("`game` is missing or empty; the tree goes below it, indented"))?,
        };
        header.definitions.extend(section(subgames, "subgames, each under its name", "subgame")?);
        for entry in section(parameters, "parameters, each with its value", "parameter")? {
            header.add_parameter(entry, settings)?;
        }
        let rankings = section(rankings, "each player's ranking", "player")?;
        let rankings = header.read_tastes(&rankings, &section(preferences, "each player's preferences", "player")?)?;
        let mut names = Names::default();
        for (index, entry) in header.definitions.iter().enumerate() {
            if names.add(entry.name) != index || header.ranked_outcomes.index(entry.name).is_some() {
                return Err(entry.key.error(format!("{} already names an outcome", quoted(entry.name))));
            }
        }
        Ok((header, rankings))
    }

    fn add_parameter(&mut self, entry: Entry<'d>, settings: &Settings) -> Result<()> {
        if !expression::is_name(entry.name) || entry.name == "rest" {
            let rule = "use letters, digits and _, start with a letter, and avoid \"rest\"";
            return Err(entry.key.error(format!("{} cannot name a parameter: {rule}", quoted(entry.name))));
        }
        let value = match settings.get(entry.name) {
            Some(text) => self
                .variables(&[])
                .evaluate(text)
                .map_err(|error| error.context(format!("the value set for {}", entry.name)))?,
            None => self.number(entry.value, &[])?,
        };
        self.parameters.insert(entry.name, value);
        self.parameter_names.push(entry.name);
        Ok(())
    }

    pub fn variables<'a>(&'a self, locals: &'a [(&'a str, Number)]) -> Variables<'a> {
        Variables { parameters: &self.parameters, locals, is_piecewise: &self.is_piecewise }
    }

    pub fn number(&self, item: Item, locals: &[(&str, Number)]) -> Result<Number> {
        self.variables(locals).evaluate(item.text("a number")?).map_err(|error| error.at(item.location()))
    }

    pub fn player(&self, item: Item) -> Result<Player> {
        let name = item.text("a player's name")?;
        let unknown =
            || item.error(format!("unknown player {}; {}", quoted(name), suggestion(name, self.players.list.clone())));
        self.players.index(name).map(|index| Player(index as u32)).ok_or_else(unknown)
    }

    fn read_tastes(&mut self, rankings: &[Entry<'d>], preferences: &[Entry<'d>]) -> Result<Option<Rankings>> {
        let Some(first) = rankings.iter().chain(preferences).next() else { return Ok(None) };
        let mut stated: Vec<Option<Stated>> = self.players.list.iter().map(|_| None).collect();
        for entry in rankings {
            stated[self.player(entry.key)?.index()] = Some(Stated::Ranking(self.ranking(entry.value)?));
        }
        for entry in preferences {
            let items = entry.value.list("a list of preferences, as in [a > b, b > c]")?;
            let chains = items.into_iter().map(|item| self.chain(item)).collect::<Result<_>>()?;
            if stated[self.player(entry.key)?.index()].replace(Stated::Pairs(chains)).is_some() {
                return Err(entry.key.error(format!("{} has both a ranking and preferences", quoted(entry.name))));
            }
        }
        let outcomes = &self.ranked_outcomes.list;
        if outcomes.len() * stated.len() > crate::limits::PAYOFFS {
            return Err(crate::limits::too_many("ranks (outcomes times players)", crate::limits::PAYOFFS));
        }
        let taste = |(stated, name): (Option<Stated>, &&str)| match stated {
            Some(Stated::Ranking(chain)) => ranked_taste(name, &chain, outcomes),
            Some(Stated::Pairs(chains)) => pairwise_taste(&chains, outcomes),
            None => Err(first.key.error(format!("{} has no ranking; every player needs one", quoted(name)))),
        };
        let tastes = stated.into_iter().zip(&self.players.list).map(taste).collect::<Result<_>>()?;
        Ok(Some(Rankings { outcomes: self.ranked_outcomes.to_strings(), tastes }))
    }

    /// `[a, [b, c], d]` or `a > b = c > d`.
    fn ranking(&mut self, item: Item<'d>) -> Result<Chain<'d>> {
        if item.as_text().is_some() {
            return self.chain(item);
        }
        let mut places = Vec::new();
        for (place, tier) in item.list("a list of outcomes, best first")?.into_iter().enumerate() {
            for outcome in tier.as_list().unwrap_or(vec![tier]) {
                places.push((self.ranked_outcomes.add(outcome.text("an outcome's name")?), place));
            }
        }
        Ok(Chain { item, places })
    }

    /// `a > b = c > d`.
    fn chain(&mut self, item: Item<'d>) -> Result<Chain<'d>> {
        let shape = "a preference, as in a > b or a = b";
        let mut places = Vec::new();
        for (place, tier) in item.text(shape)?.split('>').enumerate() {
            for name in tier.split('=').map(str::trim) {
                if name.is_empty() {
                    return Err(item.expected(shape));
                }
                places.push((self.ranked_outcomes.add(name), place));
            }
        }
        if places.len() < 2 { Err(item.expected(shape)) } else { Ok(Chain { item, places }) }
    }
}

/// What the file says of one player's taste.
enum Stated<'d> {
    Ranking(Chain<'d>),
    Pairs(Vec<Chain<'d>>),
}

/// Outcomes, best first, each with its place; equals share a place.
struct Chain<'d> {
    item: Item<'d>,
    places: Vec<(usize, usize)>,
}

fn read_players(item: Item<'_>) -> Result<Names<'_>> {
    let mut players = Names::default();
    for (index, item) in item.list("a list of players, as in [Ann, Bob]")?.into_iter().enumerate() {
        match item.text("a player's name")? {
            "chance" => return Err(item.error("\"chance\" marks chance nodes, so it cannot name a player")),
            name if players.add(name) != index => {
                return Err(item.error(format!("the player {} is repeated", quoted(name))));
            }
            _ => {}
        }
    }
    Ok(players)
}

fn ranked_taste(player: &str, ranking: &Chain, outcomes: &[&str]) -> Result<Taste> {
    let complain = |what, outcome: usize| {
        ranking.item.error(format!("the ranking of {} {what} {}", quoted(player), quoted(outcomes[outcome])))
    };
    let mut scores = vec![None; outcomes.len()];
    for &(outcome, place) in &ranking.places {
        let worse = ranking.places.len() - ranking.places.partition_point(|&(_, other)| other <= place);
        if scores[outcome].replace(worse).is_some() {
            return Err(complain("repeats", outcome));
        }
    }
    let scores =
        scores.into_iter().enumerate().map(|(outcome, score)| score.ok_or_else(|| complain("leaves out", outcome)));
    Ok(Taste { scores: scores.collect::<Result<_>>()?, pairs: None })
}

fn pairwise_taste(chains: &[Chain], outcomes: &[&str]) -> Result<Taste> {
    let (mut scores, mut pairs) = (vec![0; outcomes.len()], FxHashMap::default());
    for Chain { item, places } in chains {
        if places.len() > CHAIN_LENGTH {
            return Err(
                Error::limit(format!("this chain passes the limit of {CHAIN_LENGTH} outcomes")).at(item.location())
            );
        }
        for (index, &(a, a_place)) in places.iter().enumerate() {
            for &(b, b_place) in &places[index + 1..] {
                let order = b_place.cmp(&a_place);
                match pairs.insert((a, b), order) {
                    before if a == b || before.is_some_and(|before| before != order) => {
                        let (a, b) = (quoted(outcomes[a]), quoted(outcomes[b]));
                        return Err(item.error(format!("the preference between {a} and {b} contradicts itself")));
                    }
                    before => scores[a] += usize::from(before.is_none() && order == Ordering::Greater),
                }
                pairs.insert((b, a), order.reverse());
            }
        }
    }
    Ok(Taste { scores, pairs: Some(pairs) })
}
