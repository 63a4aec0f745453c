//! What names stand for: subgames and outcomes, with or without arguments, and the numbers bound where they are used.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Reader;
use crate::error::{Location, Result};
use crate::meter::steps_to_hold;
use crate::number::Number;
use crate::prose::{counted, joined, quoted};
use crate::read::document::{Entry, Item};
use crate::read::expression::is_name;

/// What a new set of arguments counts against the limit on expansion.
const CALL_STEPS: usize = 10;

pub type Locals<'d> = Vec<(&'d str, Number)>;

#[derive(Default)]
pub struct Scope<'d> {
    id: usize,
    pub locals: Locals<'d>,
    /// The repetition that an ending here leads back into.
    pub repeat: Option<usize>,
}

/// An item, and the scope that it is read in.
#[derive(Clone)]
pub struct Scoped<'d> {
    pub item: Item<'d>,
    pub scope: Rc<Scope<'d>>,
}

impl<'d> Scoped<'d> {
    pub fn outermost(item: Item<'d>) -> Self {
        Self { item, scope: Rc::default() }
    }

    /// Another item in the same scope.
    pub fn with(&self, item: Item<'d>) -> Self {
        Self { item, scope: self.scope.clone() }
    }

    pub fn key(&self) -> (usize, usize) {
        (self.item.id, self.scope.id)
    }
}

struct Definition<'d> {
    entry: Entry<'d>,
    /// The names of its arguments.
    formals: Vec<&'d str>,
    is_used: bool,
}

pub struct Scopes<'d> {
    definitions: Vec<Definition<'d>>,
    by_name: FxHashMap<&'d str, usize>,
    /// Those with arguments, by what comes before the bracket; `None` if several share it.
    by_stem: FxHashMap<&'d str, Option<usize>>,
    /// The scopes of definitions, so that equal arguments give one subgame.
    shared: FxHashMap<(Locals<'d>, Option<usize>), Rc<Scope<'d>>>,
    count: usize,
    newest_call: Option<(String, Location)>,
}

/// The `day` and the `n + 1` of `day(n + 1)`.
fn split_call(text: &str) -> Option<(&str, &str)> {
    text.strip_suffix(')')?.split_once('(').map(|(stem, inside)| (stem.trim_end(), inside))
}

impl<'d> Scopes<'d> {
    pub fn new(entries: &[Entry<'d>]) -> Self {
        let (mut definitions, mut by_stem) = (Vec::new(), FxHashMap::default());
        for (index, &entry) in entries.iter().enumerate() {
            let call = split_call(entry.name).filter(|(_, inside)| inside.split(',').map(str::trim).all(is_name));
            if let Some((stem, _)) = call {
                by_stem.entry(stem).and_modify(|known| *known = None).or_insert(Some(index));
            }
            let formals = call.iter().flat_map(|(_, inside)| inside.split(',').map(str::trim)).collect();
            definitions.push(Definition { entry, formals, is_used: false });
        }
        let by_name = entries.iter().enumerate().map(|(index, entry)| (entry.name, index)).collect();
        let shared = FxHashMap::from_iter([((Vec::new(), None), Rc::default())]);
        Self { definitions, by_name, by_stem, shared, count: 0, newest_call: None }
    }

    pub fn fresh(&mut self, locals: Locals<'d>, repeat: Option<usize>) -> Rc<Scope<'d>> {
        self.count += 1;
        Rc::new(Scope { id: self.count, locals, repeat })
    }

    pub fn defines(&self, name: &str) -> bool {
        self.by_name.contains_key(name)
    }

    pub fn unused(&self) -> impl Iterator<Item = &'d str> {
        self.definitions.iter().filter(|definition| !definition.is_used).map(|definition| definition.entry.name)
    }

    /// How many different sets of arguments have been met.
    pub fn calls(&self) -> usize {
        self.shared.len() - 1
    }

    pub fn newest_call(&self) -> Option<(&str, Location)> {
        self.newest_call.as_ref().map(|(call, at)| (&call[..], *at))
    }
}

impl<'d> Reader<'d> {
    /// The name of an information set. Under a range or arguments, `hand(x)` names one for each value of `x`.
    pub(super) fn set_name(&self, at: &Scoped<'d>) -> Result<String> {
        let text = at.item.text("the name of an information set")?;
        let Some((stem, inside)) = split_call(text).filter(|_| !at.scope.locals.is_empty()) else {
            return Ok(text.to_owned());
        };
        let arguments = self.header.variables(&at.scope.locals).evaluate_all(inside);
        Ok(format!("{stem}({})", joined(arguments.map_err(|error| error.at(at.item.location()))?, ", ")))
    }

    /// What a name or a call stands for, and the name to show for it; `None` if the item is neither.
    pub(super) fn resolve(&mut self, at: &Scoped<'d>) -> Result<Option<(String, Scoped<'d>)>> {
        let Some(text) = at.item.as_text() else { return Ok(None) };
        let variables = self.header.variables(&at.scope.locals);
        let (index, arguments) = match (self.scopes.by_name.get(text), split_call(text)) {
            // A name such as `offer (low)` is only a name, unless a range or an argument binds `low` here.
            (Some(&index), _) => {
                let formals = &self.scopes.definitions[index].formals;
                let is_call = at.scope.locals.iter().any(|(name, _)| formals.contains(name));
                let arguments = formals.iter().filter(|_| is_call).map(|name| variables.get(name).cloned());
                (index, arguments.collect::<Option<_>>().unwrap_or_default())
            }
            (None, Some((stem, inside))) if self.header.ranked_outcomes.index(text).is_none() => {
                let Some(&Some(index)) = self.scopes.by_stem.get(stem) else { return Ok(None) };
                let arguments = variables.evaluate_all(inside).map_err(|error| error.at(at.item.location()))?;
                let Definition { entry, formals, .. } = &self.scopes.definitions[index];
                if arguments.len() != formals.len() {
                    let (name, wanted) = (quoted(entry.name), counted(formals.len(), "argument"));
                    return Err(at.item.error(format!("{name} takes {wanted}, not {}", arguments.len())));
                }
                (index, arguments)
            }
            _ => return Ok(None),
        };
        let definition = &mut self.scopes.definitions[index];
        definition.is_used = true;
        let name = match split_call(definition.entry.name).filter(|_| !arguments.is_empty()) {
            Some((stem, _)) => format!("{stem}({})", joined(arguments.iter().map(Number::brief), ", ")),
            None => text.to_owned(),
        };
        let (item, mut steps) = (definition.entry.value, steps_to_hold(&arguments) + text.len() / 256);
        let key = (definition.formals.iter().copied().zip(arguments).collect::<Locals>(), at.scope.repeat);
        let scope = self.scopes.shared.get(&key).cloned().unwrap_or_else(|| {
            if !key.0.is_empty() {
                self.header.is_piecewise.set(true);
                self.scopes.newest_call = Some((name.clone(), at.item.location()));
            }
            steps += CALL_STEPS;
            let scope = self.scopes.fresh(key.0.clone(), key.1);
            self.scopes.shared.insert(key, scope.clone());
            scope
        });
        self.spend(steps, item)?;
        Ok(Some((name, Scoped { item, scope })))
    }
}
