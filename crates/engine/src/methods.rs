//! The list of the methods that solve, and the choice among them.

use std::any::Any;

use hindsolve_games::Game;
use hindsolve_games::nim::Nim;
use hindsolve_storage::{Error, ErrorKind, Result};

use crate::diagram::ByDiagram;
use crate::enumerate::by_index::ByIndex;
use crate::enumerate::by_key::ByKey;
use crate::saturate::Saturate;
use crate::sieve::Sieve;
use crate::{About, Distances, Method, MethodOption, Request};

/// A method, and its solver if it takes this type of game.
type Entry<G> = (&'static About, Option<&'static dyn Method<G>>);

/// The default is the first that [`Method::claims`] a request. The last takes every game and claims every request.
fn list<G: Game>() -> Vec<Entry<G>> {
    vec![entry(&ByDiagram), entry(&Sieve), entry(&Saturate), entry::<G, G>(&ByIndex), entry::<G, G>(&ByKey)]
}

fn entry<Taken: Game, G: Game>(method: &'static impl Method<Taken>) -> Entry<G> {
    let method: &'static dyn Method<Taken> = method;
    (method.about(), (&method as &dyn Any).downcast_ref().copied())
}

/// Every method.
pub fn all() -> Vec<&'static About> {
    // Any game would do: each is told of the methods that do not take it.
    let mut all: Vec<_> = list::<Nim>().into_iter().map(|(about, _)| about).collect();
    all.dedup_by_key(|about| about.name);
    all
}

/// Every method's options.
pub fn options() -> impl Iterator<Item = &'static MethodOption> {
    all().into_iter().flat_map(|about| about.options)
}

/// Their names, as in "diagram, sieve or enumerate".
pub fn names() -> String {
    either(all().iter().map(|about| about.name).collect())
}

/// The method that a user has named, in any letter case.
pub fn named(name: &str) -> Result<&'static About> {
    let found = all().into_iter().find(|about| about.name.eq_ignore_ascii_case(name.trim()));
    found.ok_or_else(|| refusal(format!("no method is called {name:?}; try {}", names())))
}

/// The method for a request, and the shortest request that asks for the same table.
pub(crate) fn choose<G: Game>(game: &G, mut request: Request) -> Result<(&'static dyn Method<G>, Request)> {
    let able: Vec<_> = list::<G>().into_iter().filter_map(|(_, method)| method).collect();
    let asked = request.method.take().map(|name| named(&name)).transpose()?;
    request.options.retain(|name, number| !options().any(|it| it.name == name && it.usual == Some(*number)));
    let pick = |name: Option<&str>, distance: bool| {
        let request = Request { distance, ..request.clone() };
        let mut fitting = able.iter().copied().filter(|method| match name {
            Some(name) => method.about().name == name,
            None => !distance || method.about().distances != Distances::Never,
        });
        // The last has no rival, so it is spared its trial.
        let last = fitting.next_back();
        fitting.find(|method| method.claims(game, &request)).or(last)
    };
    let Some(method) = pick(asked.map(|about| about.name), request.distance) else {
        let (name, others) = (asked.map_or("", |about| about.name), able.iter().map(|it| it.about().name).collect());
        return Err(refusal(format!("the {name} method does not solve {}; use {}", game.spec(), either(others))));
    };
    let about = method.about();
    if request.distance && about.distances == Distances::Never {
        return Err(refusal(format!("the {} method keeps no distances; leave out --method or --distance", about.name)));
    }
    require_options(about, &request)?;

    let spellings = if about.distances == Distances::Always { vec![false, true] } else { vec![request.distance] };
    let is_usual = |&distance: &bool| {
        asked.is_none() && distance == request.distance
            || pick(None, distance).is_some_and(|usual| usual.about().name == about.name)
    };
    let request = match spellings.iter().copied().find(is_usual) {
        Some(distance) => Request { distance, ..request },
        None => Request { distance: spellings[0], method: Some(about.name.to_owned()), ..request },
    };
    Ok((method, request))
}

/// Refuses an option that is another method's.
pub(crate) fn require_options(method: &About, request: &Request) -> Result<()> {
    let has = |about: &About, name: &str| about.options.iter().any(|option| option.name == name);
    let Some(name) = request.options.keys().find(|name| !has(method, name)) else { return Ok(()) };
    Err(refusal(match all().into_iter().find(|about| has(about, name)) {
        Some(owner) => format!("--{name} is for {}'s {} method, not for {}", owner.games, owner.name, method.name),
        None => format!("no method has the option --{name}"),
    }))
}

fn either(mut names: Vec<&str>) -> String {
    names.dedup();
    let last = names.pop().unwrap_or_default();
    if names.is_empty() { last.to_owned() } else { format!("{} or {last}", names.join(", ")) }
}

fn refusal(cause: String) -> Error {
    Error::new(ErrorKind::BadRequest, cause)
}
