//! What every method's reader offers.

use std::sync::Arc;

use hindsolve_games::{Game, Value, Verdict};
use hindsolve_storage::{Plan, Result, Store};

use crate::enumerate::{Code, POINTS, by_index, by_key};
use crate::search::Limit;

pub(crate) const NUMBERS_AT_ONCE: usize = 4096;

/// The methods, as plans and `--method` name them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MethodName {
    /// Decision diagrams, for Connect.
    Diagram,
    /// The losing positions of Chomp.
    Sieve,
    /// Position by position, for any game.
    Enumerate,
}

impl MethodName {
    /// Every method.
    pub const ALL: [Self; 3] = [Self::Diagram, Self::Sieve, Self::Enumerate];

    /// The name in lower case.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Diagram => "diagram",
            Self::Sieve => "sieve",
            Self::Enumerate => "enumerate",
        }
    }

    /// The method with this name, in any letter case.
    pub fn parse(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|method| method.as_str().eq_ignore_ascii_case(name.trim()))
    }
}

/// Reads values out of one table.
pub trait Probe<G: Game>: Send + Sync {
    /// The verdict of a legal position that is not finished, with a distance if and only if the table has them.
    /// A position that the table does not cover is an `OutsideTable` error that says why.
    fn probe(&self, position: &G::Position) -> Result<Verdict>;

    /// What is stored for that position. In a game with points it tells more than the verdict: how to make progress.
    fn code(&self, position: &G::Position) -> Result<Code> {
        self.probe(position).map(|verdict| Code::new(verdict.value(), verdict.plies_to_end().unwrap_or(0)))
    }

    /// How many segments the finished table has, if that is known yet.
    fn segments_total(&self) -> Option<u64>;

    /// If some positions are answered by a search, the same table with that search under another limit.
    fn searching_within(&self, _limit: Limit) -> Option<Box<dyn Probe<G>>> {
        None
    }

    /// How many numbers [`Probe::numbered`] takes, if the table numbers its positions. `verify --deep` and `sample`
    /// use the numbers in place of play from the root, so a game with no start needs them.
    fn numbers(&self) -> Option<u64> {
        None
    }

    /// Some of the next numbers from this one on, in order; none only at the end. A table that can tell leaves out
    /// those whose positions do not have the `wanted` value.
    fn numbers_from(&self, from: u64, _wanted: Option<Value>) -> Result<Vec<u64>> {
        Ok((from..self.numbers().unwrap_or(0)).take(NUMBERS_AT_ONCE).collect())
    }

    /// The position with this number, or `None` for a number that stands for no position.
    fn numbered(&self, _number: u64) -> Result<Option<G::Position>> {
        Ok(None)
    }
}

/// Opens an `enumerate` table, which is stored by index or by key as its plan says.
pub fn open_enumerated<G: Game>(game: Arc<G>, store: Store) -> Result<Box<dyn Probe<G>>> {
    if store.plan().choice(POINTS).is_ok() != game.has_points() {
        return Err(store.plan().unusable("the game has gained or lost its points since; solve it again"));
    }
    if store.plan().choice(by_index::INDEXED).is_ok() { by_index::open(game, store) } else { by_key::open(game, store) }
}

/// The position that a table was solved from: its `--from`, or the game's start.
pub fn root<G: Game>(game: &G, plan: &Plan) -> Result<Option<G::Position>> {
    match &plan.from {
        None => Ok(game.start()),
        Some(text) => game.parse_position(text).map(Some).map_err(|error| plan.unusable(&error.to_string())),
    }
}
