//! Built-in games with parameters. Each is a graph of states, so histories that lead to one state
//! are solved once.

mod bargaining;
mod centipede;
mod dilemma;
mod risk_order;
mod truel;

use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::builder::Builder;
use crate::builder::Settings;
use crate::error::{Error, Result};
use crate::game::{Branch, Gain, Game, Kind, Naming, NodeId};
use crate::limits;
use crate::number::Number;
use crate::prose::{joined, quoted, suggestion};

pub static ALL: [Family; 5] =
    [centipede::FAMILY, dilemma::FAMILY, truel::FAMILY, bargaining::FAMILY, risk_order::FAMILY];

pub fn find(name: &str) -> Result<&'static Family> {
    ALL.iter().find(|family| family.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
        Error::input(format!(
            "unknown family {}; {}",
            quoted(name),
            suggestion(name, ALL.iter().map(|family| family.name))
        ))
    })
}

#[derive(Debug)]
pub struct Family {
    pub name: &'static str,
    /// The first one may be given without its name.
    pub parameters: &'static [Parameter],
    build: fn(&Arguments) -> Result<Game>,
}

#[derive(Debug)]
pub struct Parameter {
    pub name: &'static str,
    domain: Domain,
    /// Empty where the default depends on other parameters.
    default: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Domain {
    Count,
    /// A count, or `inf`, which is held as no number at all.
    Horizon,
    Switch,
    Amount,
    Probability,
    Amounts,
    Probabilities,
}

const fn parameter(name: &'static str, domain: Domain, default: &'static str) -> Parameter {
    Parameter { name, domain, default }
}

impl Parameter {
    fn read(&self, text: &str) -> Result<Vec<Number>> {
        let numbers: Vec<Number> = match self.domain {
            Domain::Amounts | Domain::Probabilities => text.split('+').map(str::parse).collect::<Result<_>>()?,
            Domain::Horizon if ["inf", "infinite", "infinity", "∞"].contains(&&*text.to_lowercase()) => {
                return Ok(Vec::new());
            }
            _ => vec![text.parse()?],
        };
        let rule = match self.domain {
            Domain::Count if numbers[0].whole().is_none_or(|count| count < 1) => "a whole number, 1 or more",
            Domain::Horizon if numbers[0].whole().is_none_or(|count| count < 1) => "a whole number, 1 or more, or inf",
            Domain::Switch if !matches!(numbers[0].whole(), Some(0 | 1)) => "0 or 1",
            Domain::Probability | Domain::Probabilities if !numbers.iter().all(Number::is_probability) => "from 0 to 1",
            _ => return Ok(numbers),
        };
        Err(Error::input(format!("must be {rule}, not {}", quoted(text))))
    }
}

impl Family {
    pub fn is_whole(&self, name: &str) -> bool {
        self.parameters.iter().any(|parameter| {
            parameter.name == name && matches!(parameter.domain, Domain::Count | Domain::Horizon | Domain::Switch)
        })
    }

    pub fn game(&self, settings: &Settings) -> Result<Game> {
        let mut arguments = Arguments(Vec::new());
        for parameter in self.parameters {
            let default = Some(parameter.default).filter(|default| !default.is_empty());
            if let Some(text) = settings.get(parameter.name).map(String::as_str).or(default) {
                arguments
                    .0
                    .push((parameter.name, parameter.read(text).map_err(|error| error.context(parameter.name))?));
            }
        }
        let values = |numbers: &[Number]| match numbers {
            [] => "inf".to_owned(),
            _ => joined(numbers.iter().map(Number::brief), "+"),
        };
        let options = arguments.0.iter().map(|(name, numbers)| format!("{name}={}", values(numbers)));
        Ok(Game { title: format!("{}:{}", self.name, joined(options, ",")), ..(self.build)(&arguments)? })
    }
}

/// The checked value of each parameter that has one.
struct Arguments(Vec<(&'static str, Vec<Number>)>);

impl Arguments {
    fn list(&self, name: &str) -> Option<&[Number]> {
        self.0.iter().find(|(known, _)| *known == name).map(|(_, numbers)| &numbers[..])
    }

    fn number(&self, name: &str) -> Number {
        self.list(name).expect("the parameter has a default")[0].clone()
    }

    fn count(&self, name: &str) -> usize {
        self.number(name).whole().and_then(|count| usize::try_from(count).ok()).unwrap_or(usize::MAX)
    }

    fn horizon(&self, name: &str, period: usize) -> Horizon {
        match self.list(name) {
            Some([]) => Horizon::Endless { period },
            _ => Horizon::Last(self.count(name)),
        }
    }
}

/// How the rounds of a game follow each other, counted from 1.
#[derive(Clone, Copy)]
enum Horizon {
    Last(usize),
    /// Round `period` leads back to the first.
    Endless {
        period: usize,
    },
}

impl Horizon {
    fn after(self, round: usize) -> Option<usize> {
        match self {
            Self::Last(last) => (round < last).then_some(round + 1),
            Self::Endless { period } => Some(round % period + 1),
        }
    }

    /// How many rounds differ from each other.
    fn rounds(self) -> usize {
        let (Self::Last(rounds) | Self::Endless { period: rounds }) = self;
        rounds
    }

    /// `round 2`, or with no last round the `endless` name.
    fn name(self, noun: &str, round: usize, endless: &str) -> String {
        if matches!(self, Self::Last(_)) { format!("{noun} {round}") } else { endless.to_owned() }
    }
}

/// Builds a game from its states, making one node for each.
struct States<S> {
    builder: Builder,
    nodes: FxHashMap<S, NodeId>,
    waiting: Vec<(NodeId, S)>,
    /// How to speak of the state being expanded, if not as `at` and its name.
    phrase: Option<String>,
}

impl<S: Clone + Eq + Hash> States<S> {
    /// The product of `size` is about the number of nodes, so that too large a game is refused before it is built.
    fn new(players: &[&str], size: &[usize]) -> Result<Self> {
        if size.iter().fold(1usize, |product, &factor| product.saturating_mul(factor)) > limits::NODES {
            return Err(limits::too_many("nodes", limits::NODES));
        }
        let players = players.iter().map(|&name| name.to_owned()).collect();
        Ok(Self {
            builder: Builder::new("", players, None, Naming::States),
            nodes: FxHashMap::default(),
            waiting: Vec::new(),
            phrase: None,
        })
    }

    fn go(&mut self, label: &str, state: S) -> Result<Branch> {
        let to = match self.nodes.get(&state) {
            Some(&node) => node,
            None => {
                let node = self.builder.node("")?;
                self.nodes.insert(state.clone(), node);
                self.waiting.push((node, state));
                node
            }
        };
        Ok(Branch { label: self.builder.label(label), gain: Gain::default(), to })
    }

    /// A branch that ends the game.
    fn end(&mut self, label: &str, outcome: &str, payoffs: &[Number]) -> Result<Branch> {
        Ok(Branch {
            label: self.builder.label(label),
            gain: self.builder.gain(payoffs)?,
            to: self.builder.node(outcome)?,
        })
    }

    /// A chance node whose first branch has the given probability.
    fn either(&mut self, probability: &Number) -> Result<Kind> {
        self.builder.chance(&[probability.clone(), &Number::ONE - probability])
    }

    /// Defines every state that `start` leads to, by the name, kind and branches that `expand` gives it.
    fn explore(
        mut self,
        start: S,
        mut expand: impl FnMut(&mut Self, S) -> Result<(String, Kind, Vec<Branch>)>,
    ) -> Result<Game> {
        let entry = self.go("", start)?;
        while let Some((node, state)) = self.waiting.pop() {
            let (name, kind, branches) = expand(&mut self, state)?;
            self.builder.game.nodes[node.index()].name = self.builder.label(&name);
            if let Some(phrase) = self.phrase.take().map(|phrase| self.builder.label(&phrase)) {
                self.builder.game.phrases.insert(node, phrase);
            }
            self.builder.define(node, kind, &branches)?;
        }
        self.builder.finish_unplaced(entry)
    }
}
