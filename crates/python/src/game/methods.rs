//! A game's methods in Python, with their results checked. Each of these functions calls one.

use std::collections::HashSet;
use std::sync::Mutex;

use hindsolve::Value;
use hindsolve::games::{Board, Style};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyBool;

use super::call::{Call, Traits};
use crate::errors::lock;

const MOST_SIDE_NAMES: usize = 1000;

/// A game's bound methods. Those that it leaves out are `None`, and cost nothing.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Methods {
    /// The position, and no method.
    pub start: Py<PyAny>,
    /// Whether `parse` is the usual one, which knows none of the game's own classes.
    pub parses_plainly: bool,
    moves: Py<PyAny>,
    outcome: Py<PyAny>,
    parse: Py<PyAny>,
    format: Py<PyAny>,
    layer: Option<Py<PyAny>>,
    symmetries: Option<Py<PyAny>>,
    to_move: Option<Py<PyAny>>,
    board: Option<Py<PyAny>>,
    row_labels: Vec<String>,
    column_labels: Vec<String>,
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

impl Position {
    /// In a game with no layers, symmetries or sides.
    pub fn bare(key: u128) -> Self {
        Self { key, canonical: key, layer: 0, side: None, lead: 0 }
    }
}

/// All that a move does.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Step {
    pub after: u128,
    pub keeps_turn: bool,
    pub points: i32,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    Value(Value),
    Points(i32),
}

/// A side's name, kept for good as `Game::to_move` needs. `None` once there are more than any set of games has.
fn side_name(name: &str) -> Option<&'static str> {
    static NAMES: Mutex<Vec<&str>> = Mutex::new(Vec::new());
    let mut names = lock(&NAMES);
    if !names.contains(&name) && names.len() < MOST_SIDE_NAMES {
        names.push(name.to_owned().leak());
    }
    names.iter().copied().find(|known| *known == name)
}

impl Methods {
    pub fn has_symmetries(&self) -> bool {
        self.symmetries.is_some()
    }

    /// Whether every position is [`Position::bare`].
    pub fn is_bare(&self) -> bool {
        self.layer.is_none() && self.symmetries.is_none() && self.to_move.is_none()
    }

    pub fn describe(&self, game: &Traits, argument: &Bound<'_, PyAny>, key: u128) -> Position {
        let call = |method| Call { game, method, argument };
        let layer = self.layer.as_ref().map_or(0, |layer| {
            let (call, layer) = (call("layer"), call("layer").make(layer));
            layer.extract().unwrap_or_else(|_| call.refuse(&layer, "a whole number from 0 up"))
        });
        let least = self.symmetries.as_ref().and_then(|symmetries| {
            let call = call("symmetries");
            call.items(&call.make(symmetries)).map(|image| (call.key(&image), image)).min_by_key(|(keyed, _)| keyed.key)
        });
        let canonical =
            least.filter(|(keyed, _)| keyed.key < key).map_or(key, |(keyed, image)| game.keys.keep(&image, keyed));
        let side = self.to_move.as_ref().map(|to_move| {
            let (call, given) = (call("to_move"), call("to_move").make(to_move));
            side_name(&call.text(&given)).unwrap_or_else(|| call.refuse(&given, "one of two names"))
        });
        Position { key, canonical, layer, side, lead: 0 }
    }

    pub fn images(&self, call: &Call<'_, '_>) -> Vec<u128> {
        let images =
            self.symmetries.iter().flat_map(|symmetries| call.items(&call.make(symmetries)).collect::<Vec<_>>());
        images.map(|image| call.kept_key(&image)).collect()
    }

    pub fn ending(&self, call: &Call<'_, '_>) -> Option<Ending> {
        let given = Some(call.make(&self.outcome)).filter(|given| !given.is_none())?;
        if call.game.points {
            let points = given.extract().ok().filter(|_| !given.is_instance_of::<PyBool>());
            return Some(Ending::Points(
                points.unwrap_or_else(|| call.refuse(&given, "None or the points that are left")),
            ));
        }
        let name = given.extract::<&str>().ok();
        let value = [Value::Loss, Value::Draw, Value::Win].into_iter().find(|value| name == Some(value.as_str()));
        Some(Ending::Value(value.unwrap_or_else(|| call.refuse(&given, "None, 'win', 'draw' or 'loss'"))))
    }

    /// Gives `visit` each move's name, the position after it, and what it does.
    pub fn each_move<'py>(
        &self,
        call: &Call<'_, 'py>,
        mut visit: impl FnMut(&Bound<'py, PyAny>, &Bound<'py, PyAny>, Step),
    ) {
        let mut has_moved = false;
        for item in call.items(&call.make(&self.moves)) {
            let (name, after, keeps_turn, points) = call.parts(&item);
            visit(&name, &after, Step { after: call.kept_key(&after), keeps_turn, points });
            has_moved = true;
        }
        if !has_moved {
            call.fail("gave no move, though `outcome` is None there".into(), None);
        }
    }

    pub fn named_moves(&self, call: &Call<'_, '_>) -> Vec<(String, Step)> {
        let (mut moves, mut seen) = (Vec::new(), HashSet::new());
        self.each_move(call, |name, _, step| moves.push((call.text(name), step)));
        match moves.iter().find(|(name, _)| !seen.insert(name)) {
            Some((twice, _)) => call.fail(format!("gave two moves the name {twice:?}"), None),
            None => moves,
        }
    }

    /// An error is the game's own refusal of the text.
    pub fn parse<'py>(&self, call: &Call<'_, 'py>) -> Result<Bound<'py, PyAny>, String> {
        let py = call.argument.py();
        match self.parse.bind(py).call1((call.argument,)) {
            Err(raised) if raised.is_instance_of::<PyValueError>(py) => Err(raised.value(py).to_string()),
            given => Ok(call.check(given)),
        }
    }

    pub fn format(&self, call: &Call<'_, '_>) -> String {
        call.text(&call.make(&self.format))
    }

    pub fn board(&self, call: &Call<'_, '_>) -> Option<Board> {
        let rows = call.items(&call.make(self.board.as_ref()?)).map(|row| call.text(&row).chars().collect()).collect();
        Some(Board::new(Style::Grid, rows).with_row_labels(&self.row_labels).with_column_labels(&self.column_labels))
    }
}
