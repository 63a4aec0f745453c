//! One call of a game's method in Python, and the checks on what it returns.

use pyo3::exceptions::PyException;
use pyo3::prelude::*;
use pyo3::types::{PyString, PyTuple};

use super::keys::{Keyed, Keys};
use crate::errors::{abandon, exception};
use crate::overseer;

const LONGEST_QUOTE: usize = 200;

/// What is known of a game without calling it.
pub struct Traits {
    pub name: String,
    pub keys: Keys,
    pub points: bool,
}

/// One call of a method, which gets the blame for whatever goes wrong with its result.
pub struct Call<'a, 'py> {
    pub game: &'a Traits,
    pub method: &'static str,
    pub argument: &'a Bound<'py, PyAny>,
}

impl<'py> Call<'_, 'py> {
    fn name(&self) -> String {
        let argument = if self.method == "start" { String::new() } else { quoted(self.argument) };
        format!("in {}, {}({argument})", self.game.name, self.method)
    }

    pub fn fail(&self, what: String, cause: Option<PyErr>) -> ! {
        self.fail_as("broken_rule", &what, cause)
    }

    pub fn fail_as(&self, kind: &str, what: &str, cause: Option<PyErr>) -> ! {
        let py = self.argument.py();
        let fault = exception(py, kind, format_args!("{} {what}", self.name()), None);
        fault.set_cause(py, cause);
        abandon(py, fault)
    }

    pub fn check<T>(&self, result: PyResult<T>) -> T {
        let py = self.argument.py();
        result.unwrap_or_else(|raised| match raised.is_instance_of::<PyException>(py) {
            true => self.fail(format!("raised {raised}"), Some(raised)),
            false => abandon(py, overseer::explained(py, raised, || self.name())),
        })
    }

    pub fn make(&self, method: &Py<PyAny>) -> Bound<'py, PyAny> {
        self.check(method.bind(self.argument.py()).call1((self.argument,)))
    }

    pub fn refuse(&self, given: &Bound<'_, PyAny>, wanted: &str) -> ! {
        self.fail(format!("gave {} where {wanted} belongs", quoted(given)), None)
    }

    pub fn items(&self, list: &Bound<'py, PyAny>) -> impl Iterator<Item = Bound<'py, PyAny>> {
        list.try_iter().unwrap_or_else(|_| self.refuse(list, "a list")).map(|item| self.check(item))
    }

    pub fn key(&self, position: &Bound<'_, PyAny>) -> Keyed {
        let keys = &self.game.keys;
        let refuse = || self.refuse(position, &format!("a position, {},", keys.describe(false)));
        self.check(keys.of(position)).unwrap_or_else(refuse)
    }

    /// The key of a position that may be asked for again.
    pub fn kept_key(&self, position: &Bound<'_, PyAny>) -> u128 {
        self.game.keys.keep(position, self.key(position))
    }

    pub fn text(&self, text: &Bound<'_, PyAny>) -> String {
        let line = text.extract::<String>().ok().filter(|text| !text.contains(char::is_control));
        line.unwrap_or_else(|| self.refuse(text, "a line of text"))
    }

    /// A move's name, its position, whether it keeps the turn, and its points.
    pub fn parts(&self, item: &Bound<'py, PyAny>) -> (Bound<'py, PyAny>, Bound<'py, PyAny>, bool, i32) {
        let parts = item.cast::<PyTuple>().ok().and_then(|parts| match parts.len() {
            2 => Some((parts.get_item(0).ok()?, parts.get_item(1).ok()?, false, 0)),
            _ => parts.extract().ok(),
        });
        match parts.filter(|(name, ..)| name.is_instance_of::<PyString>()) {
            Some((.., points)) if points != 0 && !self.game.points => {
                self.fail("scores, but the game's `points` is False".into(), None)
            }
            Some(parts) => parts,
            None => self.refuse(item, "a move, (its name as text, the position after it),"),
        }
    }
}

pub fn quoted(value: &Bound<'_, PyAny>) -> String {
    let text = value.repr().map_or_else(|_| "?".to_owned(), |text| text.to_string());
    text.char_indices().nth(LONGEST_QUOTE).map_or(text.clone(), |(end, _)| format!("{}…", &text[..end]))
}
