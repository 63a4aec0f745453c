//! Games written by hand, in YAML or JSON.

mod branch;
mod header;
mod nodes;
mod numbers;
mod range;
mod scope;

use rustc_hash::FxHashMap;

use self::branch::Repeat;
use self::header::Header;
use self::scope::{Scoped, Scopes};
use super::document::{Document, Entry, Item};
use crate::builder::Builder;
use crate::builder::Settings;
use crate::error::{Error, Location, Result};
use crate::game::loops::endless;
use crate::game::{Game, Naming, NodeId, Player};
use crate::limits::{self, Budget};
use crate::prose::{quoted, thousands};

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
        scopes: Scopes::new(&header.definitions),
        header,
        builder,
        nodes: FxHashMap::default(),
        sources: Vec::new(),
        repeats: Vec::new(),
        range_as_label: None,
        has_condition: false,
        set_names: FxHashMap::default(),
        first_in_sets: FxHashMap::default(),
        // Without aliases, names and ranges, no item is read more than twice.
        budget: Budget::new(2 * document.len() + limits::EXPANSION),
    };
    reader.tree()
}

struct Reader<'d> {
    header: Header<'d>,
    builder: Builder,
    scopes: Scopes<'d>,
    /// The inner node made from each item in each scope, so that a subgame is built once however often it is used.
    nodes: FxHashMap<(usize, usize), NodeId>,
    /// What each node is made from; `None` for a leaf.
    sources: Vec<Option<Scoped<'d>>>,
    repeats: Vec<Repeat<'d>>,
    /// The first action whose label looks like a range.
    range_as_label: Option<&'d str>,
    has_condition: bool,
    /// The information set that each decision is said to be in, and where.
    set_names: FxHashMap<NodeId, (String, Location)>,
    first_in_sets: FxHashMap<(Player, String), NodeId>,
    budget: Budget,
}

impl<'d> Reader<'d> {
    fn tree(mut self) -> Result<Game> {
        let entry = self.branch("", Scoped::outermost(self.header.game), &[])?;
        let (mut waiting, mut is_built, mut built) = (vec![entry.to], Vec::new(), 0);
        while let Some(node) = waiting.pop() {
            is_built.resize(self.sources.len(), false);
            if std::mem::replace(&mut is_built[node.index()], true) {
                continue;
            }
            self.builder.game.nodes[node.index()].number = built;
            built += 1;
            if let Some(source) = self.sources[node.index()].clone() {
                self.define(node, &source).map_err(|error| error.at(source.item.location()))?;
                waiting.extend(self.builder.game.branches(node).iter().rev().map(|branch| branch.to));
            }
        }
        let game = &mut self.builder.game;
        game.is_piecewise = self.header.is_piecewise.get();
        game.notes
            .extend(self.scopes.unused().take(10).map(|name| format!("{} is defined but never used.", quoted(name))));
        game.notes.extend(self.range_as_label.map(|label| {
            let example = "offer: {for: {x: 0..10}, then: NODE}";
            format!("{} is the name of one action. For an action with each number, write {example}.", quoted(label))
        }));
        let game = self.builder.finish(entry, |game, node| {
            let name = if game.name(node).is_empty() { game.say_id(node) } else { quoted(game.name(node)) };
            endless(&name).at(self.sources[node.index()].as_ref().map_or(self.header.game, |it| it.item).location())
        })?;
        if self.set_names.is_empty() { Ok(game) } else { game.hide_by_name(&self.set_names) }
    }

    fn spend(&mut self, steps: usize, item: Item) -> Result<()> {
        self.budget.spend(steps).ok_or_else(|| {
            let limit = thousands(limits::EXPANSION);
            let error = Error::limit(format!("aliases, names and ranges expand past the limit of {limit} entries"));
            let Some((call, at)) = self.scopes.newest_call() else { return error.at(item.location()) };
            let (calls, call) = (thousands(self.scopes.calls()), quoted(call));
            let advice =
                if self.has_condition { "make the game smaller" } else { "a recursion needs an `if` that ends it" };
            error
                .advise(&format!("{calls} different sets of arguments were met, the last in {call}"))
                .advise(advice)
                .at(at)
        })
    }

    fn entries(&mut self, item: Item<'d>, what: &str, noun: &str) -> Result<Vec<Entry<'d>>> {
        let entries = item.entries(what, noun)?;
        self.spend(entries.iter().map(|entry| 1 + entry.name.len() / 256).sum(), item)?;
        Ok(entries)
    }

    fn add_node(&mut self, name: &str, source: Option<Scoped<'d>>) -> Result<NodeId> {
        let node = self.builder.node(name)?;
        self.nodes.extend(source.as_ref().map(|source| (source.key(), node)));
        self.sources.push(source);
        Ok(node)
    }
}
