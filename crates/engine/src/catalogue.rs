//! From a request to the game and the method that answer it, with the game's type erased.

use std::path::Path;
use std::time::Duration;

use hindsolve_games::{ForGame, Game, GameList, GameName, Spec, conformance};
use hindsolve_storage::{Error, ErrorKind, Plan, Result, Store};
use hindsolve_tablebase::enumerate::clock_of;

use crate::{Control, Estimate, Method, Outcome, Request, Resources, Settings, Stats, StatsOptions, methods};

/// A request with its game and its method, ready to run.
pub trait Problem: Send + Sync {
    /// The request in its one spelling: the game's own name and notation, and nothing that goes without saying.
    fn request(&self) -> &Request;
    /// The name of the method that will run.
    fn method(&self) -> &'static str;
    /// See [`Method::plan`].
    fn plan(&self) -> Result<Plan>;
    /// See [`Method::check`].
    fn check(&self) -> Result<()>;
    /// Tries the game's rules, since a broken one may give wrong values and no other sign.
    fn check_rules(&self, control: &Control) -> Result<()>;
    /// See [`Method::estimate`].
    fn estimate(&self, resources: Resources, effort: Duration) -> Result<Estimate>;
    /// See [`Method::work`].
    fn work(&self) -> Result<Option<f64>>;
    /// See [`crate::solve`].
    fn solve(&self, folder: &Path, settings: &Settings) -> Result<Outcome>;
    /// See [`crate::count`].
    fn count(&self, table: &Store, options: &StatsOptions, work: &Path, settings: &Settings) -> Result<Stats>;
    /// See [`crate::pack`].
    fn pack(&self, table: &Store, file: &Path, kept: &Request, settings: &Settings) -> Result<()>;
}

/// Poses the problems of one type of game.
#[derive(Clone, Copy, Debug)]
pub struct Poser(fn(&Spec, &Request) -> Result<Box<dyn Problem>>);

impl Poser {
    /// The games that come with hindsolve. It is not generic, so their solvers are compiled here, once.
    #[inline(never)]
    pub fn builtin() -> Catalogue {
        GameList::builtin()
    }
}

impl ForGame for Poser {
    fn of<G: Game>() -> Self {
        Self(|spec, request| {
            let game = G::from_spec(spec).map_err(|cause| Error::new(ErrorKind::BadGame, cause))?;
            let root = request.root(&game)?.filter(|root| game.start().as_ref() != Some(root));
            let root = root.map(|root| clock_of(&game).map(|clock| clock.reset(&root)).unwrap_or(root));
            let from = root.map(|root| game.format_position(&root));
            let (method, request) =
                methods::choose(&game, Request { game: GameName::of(&game), from, ..request.clone() })?;
            Ok(Box::new(Typed { game, request, method, is_own: spec.is_own() }))
        })
    }
}

/// The games that can be solved.
pub type Catalogue = GameList<Poser>;

impl Request {
    /// Finds the game, and chooses the method.
    pub fn pose(&self, games: &Catalogue) -> Result<Box<dyn Problem>> {
        let (poser, spec) = games.find(&self.game).map_err(|cause| Error::new(ErrorKind::BadGame, cause))?;
        poser.0(&spec, self)
    }
}

struct Typed<G: Game> {
    game: G,
    request: Request,
    method: &'static dyn Method<G>,
    is_own: bool,
}

impl<G: Game> Problem for Typed<G> {
    fn request(&self) -> &Request {
        &self.request
    }

    fn method(&self) -> &'static str {
        self.method.about().name
    }

    fn plan(&self) -> Result<Plan> {
        self.method.plan(&self.game, &self.request)
    }

    fn check(&self) -> Result<()> {
        self.method.check(&self.game, &self.request)
    }

    fn check_rules(&self, control: &Control) -> Result<()> {
        control.set_activity("checking the rules");
        let root = self.request.root(&self.game)?.filter(|_| self.request.from.is_some());
        let checked = conformance::check_for_solve(&self.game, root.as_ref(), &|| control.check().is_ok());
        checked.map_err(|rule| Error::new(ErrorKind::BrokenRule, rule)).and_then(|()| control.check())
    }

    fn estimate(&self, resources: Resources, effort: Duration) -> Result<Estimate> {
        self.method.estimate(&self.game, &self.request, resources, effort)
    }

    fn work(&self) -> Result<Option<f64>> {
        self.method.work(&self.game, &self.request)
    }

    fn solve(&self, folder: &Path, settings: &Settings) -> Result<Outcome> {
        if self.is_own && !folder.join("manifest").exists() {
            self.check_rules(&settings.control)?;
        }
        crate::solve(self.method, &self.game, &self.request, folder, settings)
    }

    fn count(&self, table: &Store, options: &StatsOptions, work: &Path, settings: &Settings) -> Result<Stats> {
        crate::count(self.method, &self.game, table, options, work, settings)
    }

    fn pack(&self, table: &Store, file: &Path, kept: &Request, settings: &Settings) -> Result<()> {
        methods::require_options(self.method.about(), kept)?;
        crate::pack(self.method, &self.game, table, file, kept, settings)
    }
}
