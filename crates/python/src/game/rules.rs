//! A game's methods in Python, as functions of keys.

use std::collections::HashSet;
use std::sync::{Mutex, PoisonError};

use hindsolve::Value;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyString};

use super::call::{Call, Traits, attach, quoted};
use crate::errors::abandon;

const MOST_SIDE_NAMES: usize = 1000;

/// A game's bound methods. Those that it leaves out are `None`, and cost nothing.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Rules {
    pub traits: Traits,
    start: Py<PyAny>,
    moves: Py<PyAny>,
    outcome: Py<PyAny>,
    parse: Py<PyAny>,
    format: Py<PyAny>,
    layer: Option<Py<PyAny>>,
    symmetries: Option<Py<PyAny>>,
    to_move: Option<Py<PyAny>>,
    board: Option<Py<PyAny>>,
}

/// A position, with all that the solver asks of it after a move, so that asking needs no call.
#[derive(Clone, Copy, PartialEq)]
pub struct Position {
    pub key: u128,
    pub canonical: u128,
    pub layer: u64,
    pub side: Option<&'static str>,
    /// The points won on the way here, which Python never sees.
    pub lead: i32,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Move {
    /// Its place among what `moves` gives.
    pub number: usize,
    pub after: Position,
    pub keeps_turn: bool,
}

pub enum Ending {
    Value(Value),
    Points(i32),
}

/// A side's name, kept for good as `Game::to_move` needs. `None` once there are more than any set of games has.
fn side_name(name: &str) -> Option<&'static str> {
    static NAMES: Mutex<Vec<&str>> = Mutex::new(Vec::new());
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    if !names.contains(&name) && names.len() < MOST_SIDE_NAMES {
        names.push(name.to_owned().leak());
    }
    names.iter().copied().find(|known| *known == name)
}

impl Rules {
    fn at<T>(&self, method: &'static str, key: u128, work: impl FnOnce(Call<'_, '_>) -> T) -> T {
        attach(|py| {
            let argument = &self.traits.packing.unpack(py, key).unwrap_or_else(|fault| abandon(py, fault));
            work(Call { game: &self.traits, method, argument })
        })
    }

    fn describe(&self, argument: &Bound<'_, PyAny>, key: u128, lead: i32) -> Position {
        let call = |method| Call { game: &self.traits, method, argument };
        let layer = self.layer.as_ref().map_or(0, |layer| {
            let (call, layer) = (call("layer"), call("layer").make(layer));
            layer.extract().unwrap_or_else(|_| call.refuse(&layer, "a whole number from 0 up"))
        });
        let mut canonical = key;
        self.each_image(&call("symmetries"), |image| canonical = canonical.min(image));
        let side = self.to_move.as_ref().map(|to_move| {
            let (call, given) = (call("to_move"), call("to_move").make(to_move));
            side_name(&call.text(&given)).unwrap_or_else(|| call.refuse(&given, "one of two names"))
        });
        Position { key, canonical, layer, side, lead }
    }

    fn each_image(&self, call: &Call<'_, '_>, mut visit: impl FnMut(u128)) {
        if let Some(symmetries) = &self.symmetries {
            call.items(&call.make(symmetries)).for_each(|image| visit(call.key(&image)));
        }
    }

    pub fn start(&self) -> Position {
        attach(|py| {
            let argument = self.start.bind(py);
            self.describe(argument, Call { game: &self.traits, method: "start", argument }.key(argument), 0)
        })
    }

    pub fn position(&self, key: u128) -> Position {
        if self.layer.is_none() && self.symmetries.is_none() && self.to_move.is_none() {
            return Position { key, canonical: key, layer: 0, side: None, lead: 0 };
        }
        self.at("", key, |call| self.describe(call.argument, key, 0))
    }

    pub fn images(&self, position: &Position) -> Vec<u128> {
        let mut images = Vec::new();
        self.at("symmetries", position.key, |call| self.each_image(&call, |image| images.push(image)));
        images
    }

    pub fn ending(&self, position: &Position) -> Option<Ending> {
        self.at("outcome", position.key, |call| {
            let given = Some(call.make(&self.outcome)).filter(|given| !given.is_none())?;
            if self.traits.points {
                let points = given.extract().ok().filter(|_| !given.is_instance_of::<PyBool>());
                return Some(Ending::Points(
                    points.unwrap_or_else(|| call.refuse(&given, "None or the points that are left")),
                ));
            }
            let name = given.extract::<&str>().ok();
            let value = [Value::Loss, Value::Draw, Value::Win].into_iter().find(|value| name == Some(value.as_str()));
            Some(Ending::Value(value.unwrap_or_else(|| call.refuse(&given, "None, 'win', 'draw' or 'loss'"))))
        })
    }

    pub fn moves(&self, position: &Position, moves: &mut Vec<Move>) {
        self.at("moves", position.key, |call| {
            let before = moves.len();
            for (number, item) in call.items(&call.make(&self.moves)).enumerate() {
                let (_, after, keeps_turn, points) = call.parts(&item);
                let lead = position.lead.saturating_add(points);
                let after =
                    self.describe(&after, call.key(&after), if keeps_turn { lead } else { lead.saturating_neg() });
                moves.push(Move { number, after, keeps_turn });
            }
            if moves.len() == before {
                call.fail("gave no move, though `outcome` is None there".into(), None);
            }
        });
    }

    pub fn move_names(&self, position: &Position) -> Vec<String> {
        self.at("moves", position.key, |call| {
            let names: Vec<String> =
                call.items(&call.make(&self.moves)).map(|item| call.text(&call.parts(&item).0)).collect();
            let mut seen = HashSet::new();
            match names.iter().find(|name| !seen.insert(*name)) {
                Some(twice) => call.fail(format!("gave two moves the name {twice:?}"), None),
                None => names,
            }
        })
    }

    pub fn refuse_changed_moves(&self, position: &Position) -> ! {
        self.at("moves", position.key, |call| call.fail("gives other moves from call to call".into(), None))
    }

    /// An error is the game's own refusal of the text.
    pub fn parse(&self, text: &str) -> Result<Position, String> {
        attach(|py| {
            let argument = &PyString::new(py, text).into_any();
            let call = Call { game: &self.traits, method: "parse", argument };
            let given = match self.parse.bind(py).call1((argument,)) {
                Err(raised) if raised.is_instance_of::<PyValueError>(py) => {
                    return Err(format!(
                        "{} is not a position of {}: {}",
                        quoted(argument),
                        self.traits.name,
                        raised.value(py)
                    ));
                }
                given => call.check(given),
            };
            let refusal = || {
                format!(
                    "{} is not a position of {}, which is {}",
                    quoted(argument),
                    self.traits.name,
                    self.traits.packing.describe()
                )
            };
            Ok(self.describe(&given, self.traits.packing.pack(&given).ok_or_else(refusal)?, 0))
        })
    }

    pub fn format(&self, position: &Position) -> String {
        self.at("format", position.key, |call| call.text(&call.make(&self.format)))
    }

    pub fn board(&self, position: &Position) -> Option<Vec<Vec<char>>> {
        let board = self.board.as_ref()?;
        let rows =
            |call: Call<'_, '_>| call.items(&call.make(board)).map(|row| call.text(&row).chars().collect()).collect();
        Some(self.at("board", position.key, rows))
    }
}
