//! What every method's reader offers.

use std::sync::Arc;

use hindsolve_games::{Game, GameName, Value, Verdict};
use hindsolve_storage::{Plan, Result, Store};

use crate::Limit;
use crate::code::Code;

pub(crate) const NUMBERS_AT_ONCE: usize = 4096;

/// About how many positions there are, and each in turn. `None` is a step that found nothing.
pub type Listed<Position> = (f64, Box<dyn Iterator<Item = Option<Position>> + Send>);

/// How one method's tables are read.
pub trait Reading<G: Game>: Sync {
    /// The method's name in plans.
    fn name(&self) -> &'static str;

    /// Opens a table for probing. No segment is read yet.
    fn open(&self, game: Arc<G>, store: Store) -> Result<Box<dyn Probe<G>>>;

    /// A table with no files that answers every position by a search, with distances, if the method has one.
    fn search(&self, _game: &G) -> Option<Box<dyn Probe<G>>> {
        None
    }
}

/// Reads values out of one table.
pub trait Probe<G: Game>: Send + Sync {
    /// The verdict of a legal position that is not finished, with a distance if and only if the table has them.
    /// A position that the table does not cover is an `OutsideTable` error that says why.
    fn probe(&self, position: &G::Position) -> Result<Verdict>;

    /// Whether that verdict is better than `bound`, if the table tells that with less search than the verdict takes.
    fn exceeds(&self, _position: &G::Position, _bound: Verdict) -> Result<Option<bool>> {
        Ok(None)
    }

    /// What is stored for that position. In a game with points it tells more than the verdict: how to make progress.
    fn code(&self, position: &G::Position) -> Result<Code> {
        self.probe(position).map(|verdict| Code::new(verdict.value(), verdict.plies_to_end().unwrap_or(0)))
    }

    /// About how many positions it answers, if it has no list or numbering of them.
    fn unlisted(&self) -> Option<f64> {
        None
    }

    /// How many segments the finished table has, if that is known yet.
    fn segments_total(&self) -> Option<u64>;

    /// If some positions are answered by a search, the same table with that search under another limit.
    fn searching_within(&self, _limit: Limit) -> Option<Box<dyn Probe<G>>> {
        None
    }

    /// If the table searches only past some ply, that ply.
    fn last_kept_ply(&self) -> Option<usize> {
        None
    }

    /// In such a table, whether the value of this position, were it not stored, would take more than a glance.
    fn takes_a_search(&self, _position: &G::Position) -> bool {
        false
    }

    /// All that the root reaches, or reaches in so many plies, if the table can list it with no memory.
    fn list(&self, _ply: Option<u32>) -> Option<Listed<G::Position>> {
        None
    }

    /// If the numbers go to symmetric positions apart, and only the positions of one value are stored, that value.
    fn stores_only(&self) -> Option<Value> {
        None
    }

    /// Whether a numbered position's symmetric images all belong to the table too.
    fn holds_every_image(&self) -> bool {
        true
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

/// The game that a table is of.
pub fn game_of(plan: &Plan) -> GameName {
    GameName { name: plan.game.clone(), definition: plan.definition.clone() }
}

/// The position that a table was solved from: its `--from`, or the game's start.
pub fn root<G: Game>(game: &G, plan: &Plan) -> Result<Option<G::Position>> {
    match &plan.from {
        None => Ok(game.start()),
        Some(text) => game.parse_position(text).map(Some).map_err(|error| plan.unusable(&error.to_string())),
    }
}
