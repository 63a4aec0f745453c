//! A game whose rules are written in Python. Its name is `python:NAME,ARGUMENTS,rules=DIGEST`.

mod call;
mod handle;
mod hashing;
mod keys;
mod memo;
mod methods;
mod packing;
mod rules;
mod survey;

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use hindsolve::games::{Board, GameError, Key, Layer, Spec, conformance};
use hindsolve::{Error, ErrorKind, Game, Value};
use pyo3::prelude::*;

pub use self::handle::{Handle, load};
use self::methods::{Ending, Position, Step};
use self::rules::{Move, Rules};
use crate::errors::{abandon, exception};
use crate::running::detached;

/// How a position's notation ends where points have been won.
const LEAD: &str = " lead=";

/// Rules, their whole name, and whether that is by their source, and so never vouched for what they read.
pub struct PythonGame(Arc<Rules>, String, bool);

impl PythonGame {
    /// Lets a result of the rules pass, unless they have read what their name does not cover.
    fn vouched<T>(&self, result: T) -> T {
        match self.0.disowned.get() {
            Some(why) if !self.2 => Python::attach(|py| abandon(py, exception(py, "broken_rule", why, None))),
            _ => result,
        }
    }
}

/// Raises the first broken rule.
#[pyfunction]
pub fn check(py: Python<'_>, name: &str) -> PyResult<()> {
    detached(py, || {
        let checked = name.parse().and_then(|spec| conformance::check(&PythonGame::from_spec(&spec)?));
        checked.map_err(|rule| Error::new(ErrorKind::BrokenRule, rule))
    })
}

pub fn is_python(game: &str) -> bool {
    game.split(':').next() == Some(PythonGame::NAME)
}

impl Game for PythonGame {
    type Position = Position;
    type Move = Move;

    const NAME: &'static str = "python";
    const EXAMPLE: &'static str = "pile.py";
    const SUMMARY: &'static str = "A game of your own, in a Python file";

    fn from_spec(spec: &Spec) -> Result<Self, GameError> {
        let (rules, own_name, name_by_source) = handle::find(spec)?;
        let game = Self(rules, own_name, name_by_source.is_some());
        let Some(name) = name_by_source else { return Ok(game) };
        // The solve of a table with such a name did not test the symmetries.
        if game.0.methods.has_symmetries() && !game.0.is_checked.load(Relaxed) {
            conformance::check(&game)?;
            game.0.is_checked.store(true, Relaxed);
        }
        Ok(Self(game.0, name, true))
    }

    fn spec(&self) -> String {
        self.1.clone()
    }

    fn merges_positions(&self) -> bool {
        self.0.methods.has_symmetries()
    }

    fn most_threads(&self) -> usize {
        1
    }

    fn start(&self) -> Option<Position> {
        Some(self.0.start())
    }

    fn outcome(&self, position: &Position) -> Option<Value> {
        self.vouched(self.0.ending(position)).map(|ending| match ending {
            Ending::Value(value) => value,
            Ending::Points(left) => Value::of_margin(position.lead.saturating_add(left)),
        })
    }

    fn moves(&self, position: &Position, moves: &mut Vec<Move>) {
        self.0.moves(position, moves);
        self.vouched(());
    }

    fn play(&self, _: &Position, chosen: Move) -> Position {
        chosen.after
    }

    fn keeps_turn(&self, _: &Position, chosen: Move) -> bool {
        chosen.keeps_turn
    }

    fn has_points(&self) -> bool {
        self.0.traits.points
    }

    fn lead(&self, position: &Position) -> i32 {
        position.lead
    }

    fn points_left(&self, position: &Position) -> i32 {
        match self.0.traits.points.then(|| self.0.ending(position)) {
            Some(Some(Ending::Points(left))) => left,
            _ => 0,
        }
    }

    fn layer(&self, position: &Position) -> Layer {
        Layer(position.layer)
    }

    fn key_bits(&self) -> u32 {
        self.0.traits.keys.bits()
    }

    fn key(&self, position: &Position) -> Key {
        Key(position.key)
    }

    fn position(&self, key: Key) -> Position {
        self.0.position(key.0)
    }

    fn canonical_key(&self, position: &Position) -> Key {
        Key(position.canonical)
    }

    fn symmetric_images(&self, position: &Position, images: &mut Vec<Position>) {
        images.extend(
            self.0.images(position).into_iter().map(|key| Position { lead: position.lead, ..self.0.position(key) }),
        );
    }

    fn parse_position(&self, text: &str) -> Result<Position, GameError> {
        let scored = text.rsplit_once(LEAD).and_then(|(text, lead)| Some((text, lead.parse().ok()?)));
        let (text, lead) = scored.filter(|_| self.0.traits.points).unwrap_or((text, 0));
        Ok(Position { lead, ..self.0.parse(text).map_err(GameError::new)? })
    }

    fn format_position(&self, position: &Position) -> String {
        let text = self.0.format(position);
        if position.lead == 0 { text } else { format!("{text}{LEAD}{}", position.lead) }
    }

    fn format_move(&self, position: &Position, chosen: Move) -> String {
        type Place = (u64, u128);
        thread_local! {
            /// The latest position's moves, which are named one after another.
            static NAMES: RefCell<(Place, Vec<(String, Step)>)> = RefCell::default();
        }
        let place = (self.0.number, position.key);
        if chosen.number == 0 || NAMES.with_borrow(|(known, _)| *known != place) {
            NAMES.set((place, self.0.named_moves(position)));
        }
        // Rules that go through a set may give their moves in another order each time.
        let name = NAMES.with_borrow(|(_, names)| {
            let mut candidates = names.get(chosen.number).into_iter().chain(names);
            candidates.find(|(_, step)| *step == chosen.step()).map(|(name, _)| name.clone())
        });
        name.unwrap_or_else(|| self.0.refuse_change("moves", position.key))
    }

    fn to_move(&self, position: &Position) -> Option<&'static str> {
        position.side
    }

    fn board(&self, position: &Position) -> Option<Board> {
        self.0.board(position)
    }
}
