//! Python's hold on a game's rules. A table can name rules that are held, but never brings any.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use hindsolve::games::{GameError, Spec};
use hindsolve_engine::Resources;
use pyo3::prelude::*;

use super::call::{Call, Traits, quoted};
use super::keys::{Keys, Scheme};
use super::methods::Methods;
use super::rules::Rules;
use super::survey::Survey;
use crate::errors::{abandon, exception, lock, raise};
use crate::overseer::{attach, explained};
use crate::running::{check, detached, watched_for};

/// The digits of a digest of source text, by which tables were once named. Only their values can vouch for those.
const DIGITS_OF_SOURCE: usize = 16;

/// The rules that are held, with their whole names. Those last used come last.
static HELD: Mutex<Vec<(String, Weak<Rules>)>> = Mutex::new(Vec::new());

#[pyclass(frozen, name = "Rules", module = "hindsolve._native")]
pub struct Handle {
    rules: Arc<Rules>,
    survey: Survey,
}

#[pymethods]
impl Handle {
    /// Surveys the rules.
    #[new]
    fn new(
        py: Python<'_>,
        name: String,
        points: bool,
        scheme: Scheme,
        methods: Methods,
        memory: Option<u64>,
        time_limit: Option<Duration>,
    ) -> PyResult<Self> {
        let memory = Resources::new(Some(1), memory).map_err(|error| raise(py, &error))?.memory;
        let rules = Arc::new(Rules::new(Traits { name, keys: Keys::new(scheme, memory), points }, methods));
        let stop = AtomicBool::default();
        let go_on = || check(&stop).and_then(|()| check(&hindsolve::stop_signal().is_some().into()));
        let survey = watched_for(py, time_limit, &stop, |_| Ok(()), || Survey::of(&rules, go_on))?;
        rules.is_all_packed.store(survey.is_whole && rules.traits.keys.count() == 0, Relaxed);
        Ok(Self { rules, survey })
    }

    /// A digest of what the rules do near their start, and whether that is the whole game.
    #[getter]
    fn survey(&self) -> (u64, bool) {
        (self.survey.digest, self.survey.is_whole)
    }

    /// Makes these the rules that this whole name stands for.
    fn register(&self, name: String) {
        let (mut held, rules) = (lock(&HELD), Arc::downgrade(&self.rules));
        held.retain(|(_, other)| other.strong_count() > 0 && !other.ptr_eq(&rules));
        held.push((name, rules));
    }

    /// Makes the rules fail from now on. An exception would not do, since a rule could catch it.
    fn disown(&self, why: String) {
        self.rules.disowned.get_or_init(|| why);
    }

    /// Asks the rules again about a few positions, or about all that are remembered, and raises if they have changed.
    fn require_same(&self, py: Python<'_>, everywhere: bool) -> PyResult<()> {
        self.rules.is_answering.store(true, Relaxed);
        detached(py, || {
            let keys = if everywhere { &self.rules.first_keys() } else { &self.survey.witnesses };
            keys.iter().for_each(|&key| self.rules.require_same(key));
            Ok(())
        })
    }

    /// Keeps a user's position, so that its text stands for it whatever its classes are.
    fn admit(&self, argument: &Bound<'_, PyAny>) -> PyResult<()> {
        let call = Call { game: &self.rules.traits, method: "format", argument };
        crate::errors::catch_faults(|| self.rules.admit(&call, argument, false))?.map(drop).map_err(|why| {
            let message = format!("{} is not a position of {}: {why}", quoted(argument), self.rules.traits.name);
            exception(argument.py(), "bad_position", message, None)
        })
    }
}

/// The rules that a name stands for, with their own whole name, and the given one if that is by their source.
pub fn find(spec: &Spec) -> Result<(Arc<Rules>, String, Option<String>), GameError> {
    let (name, digest) = (spec.size().unwrap_or_default(), spec.text("rules")?);
    let held: Vec<(String, Arc<Rules>)> = Python::attach(|_| {
        lock(&HELD).iter().rev().filter_map(|(whole, rules)| Some((whole.clone(), rules.upgrade()?))).collect()
    });
    let named = || held.iter().filter(|(_, rules)| rules.traits.name == name);
    let of_source = digest.filter(|digest| digest.len() == DIGITS_OF_SOURCE);
    let fits = |whole: &str| of_source.is_some() || digest.is_none_or(|it| whole.ends_with(&format!(",rules={it}")));
    let (whole, rules) = named().find(|(whole, _)| fits(whole)).cloned().ok_or_else(|| {
        GameError::new(match named().next() {
            Some((whole, _)) => format!(
                "the rules at hand are {whole}; give the table's own arguments, or solve these into another folder"
            ),
            None => format!("the rules of {name} are in Python; give them with --rules FILE.py, or as `rules=`"),
        })
    })?;
    Ok((rules, whole, of_source.map(|digest| format!("python:{name},rules={digest}"))))
}

/// Runs a file of rules, holds its game for good, and gives its whole name.
pub fn load(file: &str, memory: Option<u64>) -> String {
    let rules = attach(|py| {
        let rules = py.import("hindsolve._rules").and_then(|module| module.call_method1("of_file", (file,)));
        rules.map(Bound::unbind).unwrap_or_else(|raised| abandon(py, explained(py, raised, || file.to_owned())))
    });
    Python::attach(|py| {
        let name = rules.call_method1(py, "register", (memory,)).and_then(|name| name.extract(py));
        name.unwrap_or_else(|fault| abandon(py, fault))
    })
}
