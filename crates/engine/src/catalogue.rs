//! From a game's name and a user's options to the method that solves it, with the game's type erased.

use std::path::Path;
use std::time::Duration;

use hindsolve_games::chomp::Chomp;
use hindsolve_games::connect::Connect;
use hindsolve_games::{Game, GameError, GameList, Spec};
use hindsolve_storage::{Error, ErrorKind, Plan, Result, Store};
use hindsolve_tablebase::MethodName;
use hindsolve_tablebase::diagram::Keep;

use crate::diagram::Diagram;
use crate::enumerate::by_index::ByIndex;
use crate::enumerate::by_key::ByKey;
use crate::sieve::Sieve;
use crate::{Estimate, Method, Outcome, Request, Resources, Settings, Stats, StatsOptions};

/// A table as a user asks for it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Order {
    /// The game's name.
    pub game: String,
    /// Keep distances.
    pub distance: bool,
    /// The root, in the game's notation.
    pub from: Option<String>,
    /// The method, where not the game's fastest.
    pub method: Option<MethodName>,
    /// Keep only every so many layers.
    pub keep_every: Option<u32>,
    /// Keep no layer past this one.
    pub keep_to: Option<u32>,
}

impl Order {
    /// The order that a table answers.
    pub fn of_plan(plan: &Plan) -> Self {
        let keep = Keep::of_plan(plan).unwrap_or_default();
        Self {
            game: plan.game.clone(),
            distance: plan.distance,
            from: plan.from.clone(),
            method: MethodName::parse(&plan.method),
            keep_every: keep.every,
            keep_to: keep.to,
        }
    }

    /// The plies that it keeps.
    pub fn keep(&self) -> Keep {
        Keep { every: self.keep_every.filter(|&every| every != 1), to: self.keep_to }
    }
}

/// A game, a request and a method, ready to run.
pub trait Problem: Send + Sync {
    /// The order in its one spelling: the game's own name and notation, and no method unless it is not the usual.
    fn order(&self) -> &Order;
    /// The method that will run.
    fn method(&self) -> MethodName;
    /// See [`Method::plan`].
    fn plan(&self) -> Result<Plan>;
    /// See [`Method::check`].
    fn check(&self) -> Result<()>;
    /// See [`Method::estimate`].
    fn estimate(&self, resources: Resources, effort: Duration) -> Result<Estimate>;
    /// See [`crate::solve`].
    fn solve(&self, folder: &Path, settings: &Settings) -> Result<Outcome>;
    /// See [`crate::count`].
    fn count(&self, table: &Store, options: &StatsOptions, work: &Path, settings: &Settings) -> Result<Stats>;
}

/// One game that can be solved.
#[derive(Clone, Debug)]
pub struct Listing {
    /// See [`Game::NAME`].
    pub name: &'static str,
    /// See [`Game::EXAMPLE`].
    pub example: &'static str,
    /// See [`Game::SUMMARY`].
    pub summary: &'static str,
    pose: fn(&Spec, &Order) -> Result<Box<dyn Problem>>,
}

/// The games that can be solved.
#[derive(Clone, Debug)]
pub struct Catalogue(Vec<Listing>);

impl Catalogue {
    /// The games that come with hindsolve.
    pub fn builtin() -> Self {
        let special = vec![
            listing::<Connect>(|spec, order| pose(spec, order, Some((MethodName::Diagram, &Diagram)))),
            listing::<Chomp>(|spec, order| pose(spec, order, Some((MethodName::Sieve, &Sieve)))),
        ];
        Self(special).and_enumerated_games()
    }

    /// Adds a game for `enumerate`. It replaces any game of the same name.
    pub fn with<G: Game>(mut self) -> Self {
        self.0.retain(|listing| listing.name != G::NAME);
        self.0.push(listing::<G>(|spec, order| pose::<G>(spec, order, None)));
        self
    }

    /// The games, in order.
    pub fn listings(&self) -> &[Listing] {
        &self.0
    }

    /// Reads an order, and chooses its method.
    pub fn pose(&self, order: &Order) -> Result<Box<dyn Problem>> {
        let spec: Spec = order.game.parse().map_err(bad_game)?;
        let listing = self.0.iter().find(|listing| listing.name == spec.name());
        let unknown = || Error::new(ErrorKind::BadGame, format!("no game is called {:?}", spec.name()));
        (listing.ok_or_else(unknown)?.pose)(&spec, order)
    }
}

impl GameList for Catalogue {
    fn and<G: Game>(self) -> Self {
        self.with::<G>()
    }
}

fn listing<G: Game>(pose: fn(&Spec, &Order) -> Result<Box<dyn Problem>>) -> Listing {
    Listing { name: G::NAME, example: G::EXAMPLE, summary: G::SUMMARY, pose }
}

type Named<G> = (MethodName, &'static dyn Method<G>);

fn pose<G: Game>(spec: &Spec, order: &Order, own: Option<Named<G>>) -> Result<Box<dyn Problem>> {
    let game = G::from_spec(spec).map_err(bad_game)?;
    let usual = own.filter(|(name, _)| !(order.distance && *name == MethodName::Sieve)).map(|(name, _)| name);
    let usual = usual.unwrap_or(MethodName::Enumerate);
    let name = order.method.unwrap_or(usual);
    check_method(order, G::NAME, name, own.map(|(name, _)| name))?;
    let from = order.from.as_deref().map(|text| read_root(&game, text)).transpose()?.flatten();
    let method: &dyn Method<G> = match own {
        Some((own, method)) if own == name => method,
        _ if game.index().is_some() && from.is_none() => &ByIndex,
        _ => &ByKey,
    };
    let order = Order {
        game: game.spec(),
        distance: order.distance && own.is_some_and(|(own, _)| own == name || order.method.is_none()),
        from: from.as_ref().map(|root| game.format_position(root)),
        method: Some(name).filter(|&name| name != usual),
        keep_every: order.keep().every,
        keep_to: order.keep_to,
    };
    // Chomp's distances and its other method are one table, under one name.
    let order = match own {
        Some((MethodName::Sieve, _)) if name == MethodName::Enumerate => {
            Order { distance: true, method: None, ..order }
        }
        _ => order,
    };
    let request =
        Request { distance: order.distance, from, keep_every: order.keep_every.unwrap_or(1), keep_to: order.keep_to };
    Ok(Box::new(Posed { game, request, order, name, method }))
}

fn check_method(order: &Order, game: &str, method: MethodName, own: Option<MethodName>) -> Result<()> {
    let name = method.as_str();
    let message = if method != MethodName::Enumerate && Some(method) != own {
        let methods = own.map_or_else(|| "enumerate".to_owned(), |own| format!("{} or enumerate", own.as_str()));
        format!("the {name} method does not solve {game}; use {methods}")
    } else if order.distance && method == MethodName::Sieve {
        "the sieve method keeps no distances; leave out --method or --distance".to_owned()
    } else if let Some((option, _)) = order.keep().options().next().filter(|_| method != MethodName::Diagram) {
        format!("--{option} is for Connect's diagram method, not for {name}")
    } else {
        return Ok(());
    };
    Err(Error::new(ErrorKind::BadRequest, message))
}

/// The root, or `None` if it is the game's start.
fn read_root<G: Game>(game: &G, text: &str) -> Result<Option<G::Position>> {
    let text = text.trim();
    if text.is_empty() || text.eq_ignore_ascii_case("start") {
        return Ok(None);
    }
    let root = game.parse_position(text).map_err(|cause| Error::new(ErrorKind::BadPosition, cause))?;
    Ok(Some(root).filter(|root| game.start().as_ref() != Some(root)))
}

fn bad_game(cause: GameError) -> Error {
    Error::new(ErrorKind::BadGame, cause)
}

struct Posed<G: Game> {
    game: G,
    request: Request<G>,
    order: Order,
    name: MethodName,
    method: &'static dyn Method<G>,
}

impl<G: Game> Problem for Posed<G> {
    fn order(&self) -> &Order {
        &self.order
    }

    fn method(&self) -> MethodName {
        self.name
    }

    fn plan(&self) -> Result<Plan> {
        self.method.plan(&self.game, &self.request)
    }

    fn check(&self) -> Result<()> {
        self.method.check(&self.game, &self.request)
    }

    fn estimate(&self, resources: Resources, effort: Duration) -> Result<Estimate> {
        self.method.estimate(&self.game, &self.request, resources, effort)
    }

    fn solve(&self, folder: &Path, settings: &Settings) -> Result<Outcome> {
        crate::solve(self.method, &self.game, &self.request, folder, settings)
    }

    fn count(&self, table: &Store, options: &StatsOptions, work: &Path, settings: &Settings) -> Result<Stats> {
        crate::count(self.method, &self.game, table, options, work, settings)
    }
}
