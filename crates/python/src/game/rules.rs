//! A game's rules in Python, as functions of keys.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};

use hindsolve::games::Board;
use pyo3::prelude::*;
use pyo3::types::PyString;
use rustc_hash::FxHashSet;

use super::call::{Call, Traits, quoted};
use super::memo::Memo;
use super::methods::{Ending, Methods, Position, Step};
use crate::errors::{abandon, exception, lock};
use crate::overseer::attach;

/// After this many the memo keeps only its first positions, by which a change of the rules is noticed.
const MOST_MISSES: u64 = 300_000;
const POSITIONS_FOR_COMPARING: usize = 25_000;

/// Only a thread that is attached takes its locks, and never across a call, so no fork finds one locked.
pub struct Rules {
    /// No other rules of this process have it.
    pub number: u64,
    pub traits: Traits,
    pub methods: Methods,
    /// Whether the whole game is known to have only positions that are packed.
    pub is_all_packed: AtomicBool,
    /// Whether a table that has passed its check is in use, so that other results mean that the rules have changed.
    pub is_answering: AtomicBool,
    /// Whether they are known to pass the conformance check.
    pub is_checked: AtomicBool,
    /// Why their name no longer vouches for what they do.
    pub disowned: OnceLock<String>,
    memo: Mutex<Memo>,
    /// How often it had no room for a position.
    misses: AtomicU64,
    /// The first position that was read, which is a table's root if it has one of its own.
    first_read: OnceLock<u128>,
    search: Mutex<Search>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Move {
    /// Its place among what `moves` gives.
    pub number: usize,
    pub after: Position,
    pub keeps_turn: bool,
    points: i32,
}

impl Move {
    fn new(from: &Position, number: usize, after: Position, Step { keeps_turn, points, .. }: Step) -> Self {
        let lead = from.lead.saturating_add(points);
        let after = Position { lead: if keeps_turn { lead } else { lead.saturating_neg() }, ..after };
        Self { number, after, keeps_turn, points }
    }

    pub fn step(&self) -> Step {
        Step { after: self.after.key, keeps_turn: self.keeps_turn, points: self.points }
    }
}

/// A walk through the game, which goes on from where it was whenever a position is missing.
#[derive(Default)]
struct Search {
    waiting: Vec<u128>,
    seen: FxHashSet<u128>,
}

impl Search {
    fn add(&mut self, keys: impl IntoIterator<Item = u128>) {
        self.waiting.extend(keys.into_iter().filter(|&key| self.seen.insert(key)));
    }
}

impl Rules {
    pub fn new(traits: Traits, methods: Methods) -> Self {
        static MADE: AtomicU64 = AtomicU64::new(1);
        let (is_all_packed, is_answering, is_checked, memo, misses, first_read, search) = Default::default();
        Self {
            number: MADE.fetch_add(1, Relaxed),
            traits,
            methods,
            is_all_packed,
            is_answering,
            is_checked,
            disowned: OnceLock::new(),
            memo,
            misses,
            first_read,
            search,
        }
    }

    /// The position with this key. A table holds only its hash, so another process finds it by playing.
    fn find<'py>(&self, py: Python<'py>, key: u128) -> Option<Bound<'py, PyAny>> {
        let known = || self.traits.keys.position(py, key).unwrap_or_else(|fault| abandon(py, fault));
        known().or_else(|| {
            let roots = [Some(self.start().key), self.first_read.get().copied()];
            lock(&self.search).add(roots.into_iter().flatten());
            let mut moves = Vec::new();
            while known().is_none() {
                let next = lock(&self.search).waiting.last().copied()?;
                let position = self.position(next);
                moves.clear();
                if self.ending(&position).is_none() {
                    self.moves(&position, &mut moves);
                }
                // It waits until now, so that an exception loses nothing.
                let mut search = lock(&self.search);
                search.waiting.pop_if(|last| *last == next);
                search.add(moves.iter().map(|chosen| chosen.after.key));
            }
            known()
        })
    }

    fn call<'py, T>(
        &self,
        py: Python<'py>,
        method: &'static str,
        key: u128,
        work: impl FnOnce(&Call<'_, 'py>) -> T,
    ) -> T {
        let argument = &self.find(py, key).unwrap_or_else(|| {
            let message = format!("the table holds a position that the rules of {} do not reach", self.traits.name);
            abandon(py, exception(py, "incompatible", message, None))
        });
        work(&Call { game: &self.traits, method, argument })
    }

    /// Whether the game is far past what the memo holds, so that looking there would only cost time.
    fn has_outgrown_memo(&self) -> bool {
        self.misses.load(Relaxed) > MOST_MISSES && self.traits.keys.count() == 0
    }

    fn described(&self, key: u128, describe: impl FnOnce() -> Position) -> Position {
        let describe = || if self.methods.is_bare() { Position::bare(key) } else { describe() };
        if self.has_outgrown_memo() {
            return describe();
        }
        let known = lock(&self.memo).position(key);
        known.unwrap_or_else(|| {
            let position = describe();
            let (mut memo, kept) = (lock(&self.memo), self.traits.keys.count());
            if !memo.add_position(position, kept) && self.misses.fetch_add(1, Relaxed) == MOST_MISSES && kept == 0 {
                memo.truncate(POSITIONS_FOR_COMPARING);
            }
            position
        })
    }

    pub fn start(&self) -> Position {
        attach(|py| {
            let argument = self.methods.start.bind(py);
            self.position(Call { game: &self.traits, method: "start", argument }.kept_key(argument))
        })
    }

    pub fn position(&self, key: u128) -> Position {
        if self.methods.is_bare() && self.has_outgrown_memo() {
            return Position::bare(key);
        }
        let describe = |call: &Call<'_, '_>| self.methods.describe(&self.traits, call.argument, key);
        attach(|py| self.described(key, || self.call(py, "", key, describe)))
    }

    pub fn images(&self, position: &Position) -> Vec<u128> {
        attach(|py| self.call(py, "symmetries", position.key, |call| self.methods.images(call)))
    }

    pub fn ending(&self, position: &Position) -> Option<Ending> {
        attach(|py| {
            let ask = || self.call(py, "outcome", position.key, |call| self.methods.ending(call));
            if self.has_outgrown_memo() {
                return ask();
            }
            let known = lock(&self.memo).ending(position.key);
            known.unwrap_or_else(|| {
                let ending = ask();
                lock(&self.memo).add_ending(position.key, ending);
                ending
            })
        })
    }

    pub fn moves(&self, position: &Position, moves: &mut Vec<Move>) {
        attach(|py| {
            let remembers = !self.has_outgrown_memo();
            if remembers && let Some(known) = lock(&self.memo).moves(position.key) {
                return moves.extend(known.enumerate().map(|(at, (after, step))| Move::new(position, at, after, step)));
            }
            let first = moves.len();
            self.call(py, "moves", position.key, |call| {
                self.methods.each_move(call, |_, after, step| {
                    let after = self.described(step.after, || self.methods.describe(&self.traits, after, step.after));
                    moves.push(Move::new(position, moves.len() - first, after, step));
                });
            });
            if remembers {
                let steps = moves[first..].iter().map(Move::step);
                lock(&self.memo).add_moves(position.key, steps, self.traits.keys.count());
            }
        });
    }

    /// Every answer names its moves, so this is where it is held against the rules as they now are.
    pub fn named_moves(&self, position: &Position) -> Vec<(String, Step)> {
        attach(|py| {
            let moves = self.call(py, "moves", position.key, |call| self.methods.named_moves(call));
            self.require_same_moves(position.key, moves.iter().map(|(_, step)| *step).collect());
            moves.iter().for_each(|(_, step)| self.require_same_ending(py, step.after));
            moves
        })
    }

    /// Asks again what has been asked of this position, and refuses other results.
    pub fn require_same(&self, key: u128) {
        attach(|py| {
            self.require_same_ending(py, key);
            if lock(&self.memo).moves(key).is_some() {
                let mut steps = Vec::new();
                self.call(py, "moves", key, |call| self.methods.each_move(call, |_, _, step| steps.push(step)));
                self.require_same_moves(key, steps);
            }
        });
    }

    pub fn first_keys(&self) -> Vec<u128> {
        attach(|_| lock(&self.memo).first_keys())
    }

    fn require_same_ending(&self, py: Python<'_>, key: u128) {
        let known = lock(&self.memo).ending(key);
        if known.is_some_and(|known| known != self.call(py, "outcome", key, |call| self.methods.ending(call))) {
            self.refuse_change("outcome", key);
        }
    }

    fn require_same_moves(&self, key: u128, mut now: Vec<Step>) {
        let known = lock(&self.memo).moves(key).map(|moves| moves.map(|(_, step)| step).collect::<Vec<_>>());
        let Some(mut known) = known else { return };
        known.sort_unstable();
        now.sort_unstable();
        if known != now {
            self.refuse_change("moves", key);
        }
    }

    pub fn refuse_change(&self, method: &'static str, key: u128) -> ! {
        let (kind, what) = match self.is_answering.load(Relaxed) {
            true => ("incompatible", "has changed since the table was opened; solve the new rules"),
            false => ("broken_rule", "gives other results from call to call"),
        };
        attach(|py| self.call(py, method, key, |call| call.fail_as(kind, what, None)))
    }

    /// The key of a position that a user gives, or what a position must be.
    pub fn admit(&self, call: &Call<'_, '_>, given: &Bound<'_, PyAny>, is_plain: bool) -> Result<u128, String> {
        let (keys, only_packed) = (&self.traits.keys, self.is_all_packed.load(Relaxed));
        let keyed = call.check(keys.of(given)).filter(|keyed| !(only_packed && keys.is_hash(keyed.key)));
        let keyed = keyed.ok_or_else(|| format!("one is {}", keys.describe(only_packed)))?;
        // Only play makes the game's own classes.
        if is_plain && keys.has_subclass() && self.find(given.py(), keyed.key).is_none() {
            return Err("no play from the start reaches it".to_owned());
        }
        Ok(keys.keep(given, keyed))
    }

    pub fn parse(&self, text: &str) -> Result<Position, String> {
        attach(|py| {
            let argument = &PyString::new(py, text).into_any();
            let call = &Call { game: &self.traits, method: "parse", argument };
            let key = self.methods.parse(call).and_then(|given| self.admit(call, &given, self.methods.parses_plainly));
            let key =
                key.map_err(|why| format!("{} is not a position of {}: {why}", quoted(argument), self.traits.name))?;
            self.first_read.get_or_init(|| key);
            Ok(self.position(key))
        })
    }

    pub fn format(&self, position: &Position) -> String {
        attach(|py| self.call(py, "format", position.key, |call| self.methods.format(call)))
    }

    pub fn board(&self, position: &Position) -> Option<Board> {
        attach(|py| self.call(py, "board", position.key, |call| self.methods.board(call)))
    }
}
