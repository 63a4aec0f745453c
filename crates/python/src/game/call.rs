//! One call of a game's method in Python, and the checks on what it returns.

use std::cell::Cell;

use pyo3::exceptions::PyException;
use pyo3::prelude::*;
use pyo3::types::{PyString, PyTuple};

use super::packing::Packing;
use crate::errors::{abandon, exception};

/// After this many calls a thread keeps its Python state. Making one anew costs more than most rules do.
const CALLS_BEFORE_SETTLING: u32 = 100;
const LONGEST_QUOTE: usize = 200;

/// What is known of a game without calling it.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Traits {
    pub name: String,
    pub digest: String,
    pub packing: Packing,
    pub points: bool,
}

/// One call of a method, which gets the blame for whatever goes wrong with its result.
pub struct Call<'a, 'py> {
    pub game: &'a Traits,
    pub method: &'static str,
    pub argument: &'a Bound<'py, PyAny>,
}

impl<'py> Call<'_, 'py> {
    pub fn fail(&self, what: String, cause: Option<PyErr>) -> ! {
        let py = self.argument.py();
        let call =
            format!("{}({})", self.method, if self.method == "start" { String::new() } else { quoted(self.argument) });
        let fault = exception(py, "broken_rule", format_args!("in {}, {call} {what}", self.game.name), None);
        fault.set_cause(py, cause);
        abandon(py, fault)
    }

    pub fn check<T>(&self, result: PyResult<T>) -> T {
        result.unwrap_or_else(|raised| match raised.is_instance_of::<PyException>(self.argument.py()) {
            true => self.fail(format!("raised {raised}"), Some(raised)),
            false => abandon(self.argument.py(), raised),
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

    pub fn key(&self, position: &Bound<'_, PyAny>) -> u128 {
        let packing = &self.game.packing;
        packing.pack(position).unwrap_or_else(|| self.refuse(position, &format!("a position, {},", packing.describe())))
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

pub fn attach<T>(work: impl FnOnce(Python<'_>) -> T) -> T {
    thread_local!(static CALLS: Cell<u32> = const { Cell::new(0) });
    Python::attach(|py| {
        if CALLS.replace(CALLS.get().saturating_add(1)) == CALLS_BEFORE_SETTLING {
            // SAFETY: the thread is attached, so this only raises the count that keeps its state from being deleted.
            #[expect(unsafe_code)]
            unsafe {
                pyo3::ffi::PyGILState_Ensure()
            };
        }
        work(py)
    })
}
