//! A game whose rules are written in Python. Its name is `python:NAME,rules=DIGEST`.

mod call;
mod packing;
mod rules;

use std::cell::RefCell;
use std::sync::{Arc, Mutex, PoisonError};

use hindsolve::games::{Board, GameError, Key, Layer, Spec, Style, conformance};
use hindsolve::{Error, ErrorKind, Game, Result, Value};
use pyo3::prelude::*;

use self::rules::{Ending, Move, Position, Rules};
use crate::running::detached;

/// Every game that this process has been given. A table can name one of them, but never brings one.
static LOADED: Mutex<Vec<Arc<Rules>>> = Mutex::new(Vec::new());
/// How a position's notation ends where points have been won.
const LEAD: &str = " lead=";

pub struct PythonGame(Arc<Rules>);

/// Makes a game known, and gives its whole name.
#[pyfunction]
pub fn register(rules: Rules) -> String {
    let game = PythonGame(Arc::new(rules));
    let mut loaded = LOADED.lock().unwrap_or_else(PoisonError::into_inner);
    let same = loaded
        .iter()
        .position(|known| (&known.traits.name, &known.traits.digest) == (&game.0.traits.name, &game.0.traits.digest));
    let replaced = same.map(|at| loaded.remove(at));
    loaded.push(Arc::clone(&game.0));
    // Dropping the old rules may run Python code, so it comes after the lock's end.
    drop((loaded, replaced));
    game.spec()
}

/// Plays random games, and raises the first broken rule.
#[pyfunction]
pub fn check(py: Python<'_>, name: &str) -> PyResult<()> {
    detached(py, || {
        let game = name.parse().and_then(|spec| PythonGame::from_spec(&spec));
        let checked = game.and_then(|game| conformance::check_from(&game, game.start().as_slice()));
        checked.map_err(|rule| Error::new(ErrorKind::BrokenRule, rule))
    })
}

/// The name of the game in a Python file, or `None` if the user has named something else.
pub fn load_file(name: &str) -> Option<String> {
    Python::attach(|py| {
        let loaded =
            py.import("hindsolve.game").and_then(|module| module.call_method1("_load_file", (name,))?.extract());
        loaded.unwrap_or_else(|fault| crate::errors::abandon(py, fault))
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
        spec.allow_options(&["rules"])?;
        let (name, digest) = (spec.size().unwrap_or_default(), spec.text("rules")?);
        let loaded = LOADED.lock().unwrap_or_else(PoisonError::into_inner);
        let named = || loaded.iter().rev().filter(|rules| rules.traits.name == name);
        named().find(|rules| digest.is_none_or(|digest| rules.traits.digest == digest)).cloned().map(Self).ok_or_else(
            || {
                GameError::new(match named().next() {
                    Some(_) => format!("the rules of {name} have changed since; solve it again, into another folder"),
                    None => {
                        format!("the rules of {name} are in Python; give them with --rules FILE.py, or as `rules=`")
                    }
                })
            },
        )
    }

    fn spec(&self) -> String {
        format!("{}:{},rules={}", Self::NAME, self.0.traits.name, self.0.traits.digest)
    }

    fn most_threads(&self) -> usize {
        1
    }

    fn start(&self) -> Option<Position> {
        Some(self.0.start())
    }

    fn outcome(&self, position: &Position) -> Option<Value> {
        self.0.ending(position).map(|ending| match ending {
            Ending::Value(value) => value,
            Ending::Points(left) => Value::of_margin(position.lead.saturating_add(left)),
        })
    }

    fn moves(&self, position: &Position, moves: &mut Vec<Move>) {
        self.0.moves(position, moves);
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
        self.0.traits.packing.bits()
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
        thread_local! {
            /// The latest position's moves, which are named one after another.
            static NAMES: RefCell<(String, u128, Vec<String>)> = RefCell::default();
        }
        let is_known = NAMES.with_borrow(|(digest, key, _)| *digest == self.0.traits.digest && *key == position.key);
        if !is_known {
            NAMES.set((self.0.traits.digest.clone(), position.key, self.0.move_names(position)));
        }
        NAMES
            .with_borrow(|(.., names)| names.get(chosen.number).cloned())
            .unwrap_or_else(|| self.0.refuse_changed_moves(position))
    }

    fn to_move(&self, position: &Position) -> Option<&'static str> {
        position.side
    }

    fn board(&self, position: &Position) -> Option<Board> {
        self.0.board(position).map(|rows| Board::new(Style::Grid, rows))
    }
}
