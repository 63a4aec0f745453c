//! Finding the table that a TABLE argument means: a folder or file, a game's default folder, a built-in book, a search
//! or a solve on the spot.

pub(crate) mod names;

use std::path::Path;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use hindsolve_engine::{Basis, Control, Problem, Request, Settings};
use hindsolve_games::{Game, GameName};
use hindsolve_query::{Error, ErrorKind, Limit, OpenOptions, Position, Result, Table};
use hindsolve_storage::{Access, Store};
use tempfile::TempDir;

#[cfg(feature = "cli")]
pub(crate) use self::names::shell_word;
pub use self::names::{PACKED, default_folder};
use self::names::{is_finished, solve_command, usual_table};
use crate::Registry;

/// A solve on the spot is tried if it is expected to take no longer than this, and given up after the longer time.
const QUICK: Duration = Duration::from_secs(6);
const PATIENCE: Duration = Duration::from_secs(20);
/// Where there is another way to an answer, only this long is spent on one with distances.
const INSTANT: Duration = Duration::from_millis(500);
/// Unless the user sets a limit, a board with no table is searched for this long before a solve is tried, and for the
/// longer time after. With more empty cells than the last figure, a search that is not over at once will not be soon.
const BRIEF_SEARCH: Duration = Duration::from_millis(200);
const LONG_SEARCH: Duration = Duration::from_secs(10);
const MOST_CELLS_TO_SEARCH: usize = 38;
const ESTIMATE_EFFORT: Duration = Duration::from_millis(100);

/// A solve on the spot, which gives `None` if it would not be quick.
pub type QuickSolve<'a> = Box<dyn FnOnce(&Control) -> Result<Option<Found>> + Send + 'a>;

/// The program that looks for tables.
pub trait Host: Sync {
    /// The games that it knows.
    fn registry(&self) -> &Registry;
    /// What its user types to run the command line.
    fn program(&self) -> &str;
    /// Runs `solve` under a [`Control::strict`] with this limit, showing its progress and letting the user stop it.
    fn watch(&self, title: &str, limit: Duration, solve: QuickSolve<'_>) -> Result<Option<Found>>;
}

/// An open table. If it was solved on the spot, its folder lasts as long as this does.
pub struct Found {
    pub table: Table,
    _folder: Option<TempDir>,
}

impl Found {
    pub fn lasting(table: Table) -> Self {
        Self { table, _folder: None }
    }
}

/// A TABLE argument, looked up but not yet solved.
pub struct Located<'a> {
    host: &'a dyn Host,
    opening: OpenOptions,
    /// The table on disk, or else the game's bare rules.
    pub table: Table,
    /// The game, if one was named and not one table.
    game: Option<GameName>,
    /// What stands for the game in a command.
    typed: String,
    /// A solve takes every core, so threads that want one take turns.
    solving: Mutex<()>,
    /// For a game with no table. One search serves every position, so that each profits from the last.
    search: Option<Table>,
    /// The built-in book, unless the user has a finished table. It answers while their own is being solved.
    book: Option<Table>,
    limit: Limit,
}

impl<'a> Located<'a> {
    /// An existing folder or packed file wins, then a game's default folder or file, then its built-in book.
    pub fn find(host: &'a dyn Host, name: &Path, opening: OpenOptions) -> Result<Self> {
        let text = name.to_string_lossy();
        let looks_like_a_path =
            text.contains(std::path::is_separator) || text.ends_with(".hs") || text.ends_with(PACKED);
        let in_file = host.registry().game_in_file(&text)?;
        let is_file = in_file.is_some();
        let game = in_file.or_else(|| (!name.is_dir() && !looks_like_a_path).then(|| GameName::from(&*text)));
        let (table, game) = match game.clone().map(|game| opening.without_table(game)) {
            Some(Ok(rules)) => (usual_table(&opening, rules.game())?.unwrap_or(rules), game),
            Some(Err(error)) if !name.exists() && text.contains(':') => return Err(error),
            Some(Err(error)) if !name.exists() => {
                return Err(Error::new(error.kind(), format!("there is no folder {text}, and {error}")));
            }
            _ => (opening.open(name)?, None),
        };
        let book = match (game.is_some() && !is_finished(&table)).then(|| opening.open_built_in(table.game())) {
            Some(Err(error)) if matches!(error.kind(), ErrorKind::Unfinished | ErrorKind::BadGame) => None,
            book => book.transpose()?,
        };
        let table = book.clone().filter(|_| table.store().is_none()).unwrap_or(table);
        let search = game.as_ref().filter(|_| table.store().is_none()).map(|game| opening.by_search(game));
        let search = search.transpose()?.flatten();
        let typed = if is_file { text.into_owned() } else { table.game().to_owned() };
        Ok(Self { host, opening, table, game, typed, solving: Mutex::default(), search, book, limit: Limit::default() })
    }

    /// Puts the searches of every table that this gives under a limit.
    #[must_use]
    pub fn within(self, limit: Limit) -> Self {
        Self { table: self.table.within(&limit), limit, ..self }
    }

    /// A table of the whole game.
    pub fn whole(&self) -> Result<Found> {
        if self.is_on_disk() { Ok(Found::lasting(self.table.clone())) } else { self.solve(None, false) }
    }

    /// A table for many positions: of the whole game, or a theorem if solving would take a noticeable time.
    pub fn whole_if_worthwhile(&self) -> Result<Found> {
        match self.table.start() {
            Some(start) if self.table.outcome(&start)?.is_none() => self.solved_from(&start),
            _ => self.whole(),
        }
    }

    /// A table that answers this position and all that follows it. For Connect it may be one that only searches.
    pub fn covering(&self, position: &Position) -> Result<Found> {
        self.answering(position, &|table| table.moves(position).map(drop))
    }

    /// [`Located::covering`], where a search need be quick only for this question about the position.
    pub fn answering(&self, position: &Position, question: &dyn Fn(&Table) -> Result<()>) -> Result<Found> {
        let (Some(search), Some(game)) = (&self.search, self.table.connect()) else {
            return self.solved_from(position);
        };
        let searched = |time: Duration| -> Result<Found> {
            let limit = |time| Limit { each: self.limit.each.or(Some(time)), ..self.limit.clone() };
            question(&search.within(&limit(time).starting_now()))?;
            Ok(Found::lasting(search.within(&limit(LONG_SEARCH))))
        };
        let is_late = |error: &Error| error.kind() == ErrorKind::TimeLimit && self.limit.each.is_none();
        let refusal = match searched(BRIEF_SEARCH) {
            Err(error) if is_late(&error) => match self.solved_from(position) {
                Err(refusal) if refusal.kind() == ErrorKind::Unfinished => refusal,
                solved => return solved,
            },
            found => return found,
        };
        let stones = game.parse_position(&self.table.format(position)?).map_or(0, |position| position.ply());
        match (game.cells() - stones <= MOST_CELLS_TO_SEARCH).then(|| searched(LONG_SEARCH)) {
            Some(found) if !found.as_ref().is_err_and(is_late) => found,
            _ => Err(Error::new(
                refusal.kind(),
                format!("the search did not finish, though --time-limit can give it longer. {refusal}"),
            )),
        }
    }

    /// [`Located::covering`], but never by a search alone.
    pub fn solved_from(&self, position: &Position) -> Result<Found> {
        if let Some(book) = &self.book {
            return Ok(Found::lasting(book.within(&self.limit)));
        }
        if self.is_on_disk() || self.table.outcome(position)?.is_some() {
            return match self.may_go_beyond(&self.table).then(|| self.table.probe(position)) {
                Some(Err(error)) if error.kind() == ErrorKind::OutsideTable => {
                    self.beyond(&self.table, position, error)
                }
                _ => Ok(Found::lasting(self.table.clone())),
            };
        }
        // A game with no start is solved whole: its index is faster than any search from one position.
        let from = self.table.start().map(|_| self.table.format(position)).transpose()?;
        let has_theorem = self.table.probe(position).is_ok();
        match self.solve(from, has_theorem) {
            Err(error) if has_theorem && error.kind() != ErrorKind::Interrupted => {
                Ok(Found::lasting(self.table.clone()))
            }
            solved => solved,
        }
    }

    /// A table for a position that `whole` refused. If a game was named and its table only lacks the position because
    /// no play from the start reaches it, that is solved on the spot, as it would be were there no table.
    pub fn beyond(&self, whole: &Table, position: &Position, refusal: Error) -> Result<Found> {
        if refusal.kind() != ErrorKind::OutsideTable || !self.may_go_beyond(whole) {
            return Err(refusal);
        }
        let _turn = self.solving.lock().unwrap_or_else(PoisonError::into_inner);
        let from = Some(whole.format(position)?);
        self.solve(from.clone(), false).map_err(|error| match error.kind() {
            ErrorKind::Interrupted => error,
            ErrorKind::Unfinished => {
                let command = solve_command(self.host.program(), &self.typed, &Request { from, ..Request::default() });
                Error::new(refusal.kind(), format!("{refusal}; run: {command}"))
            }
            _ => refusal,
        })
    }

    fn may_go_beyond(&self, whole: &Table) -> bool {
        self.game.is_some() && whole.store().is_some() && !whole.searches() && whole.start().is_some()
    }

    pub fn is_on_disk(&self) -> bool {
        self.table.store().is_some()
    }

    /// Solves with distances if that is quick, and else without, if that is another method.
    fn solve(&self, from: Option<String>, has_theorem: bool) -> Result<Found> {
        let request = Request { from, ..Request::new(self.game.clone().unwrap_or_default()) };
        let plain = request.pose(&self.host.registry().catalogue)?;
        let exact = Request { distance: true, ..request }.pose(&self.host.registry().catalogue)?;
        let has_fallback = plain.method() != exact.method();
        let mut solved = self.try_solve(&*exact, has_fallback || has_theorem)?;
        if solved.is_none() && has_fallback {
            solved = self.try_solve(&*plain, false)?;
        }
        solved.ok_or_else(|| {
            let command = solve_command(self.host.program(), &self.typed, &Request::default());
            let game = self.table.game();
            Error::new(
                ErrorKind::Unfinished,
                format!("{game} has no table here and is not quick to solve; run: {command}"),
            )
        })
    }

    /// `None` if the solve is not quick.
    fn try_solve(&self, problem: &dyn Problem, hurry: bool) -> Result<Option<Found>> {
        let (expected, limit) = if hurry { (INSTANT, QUICK / 2) } else { (QUICK, PATIENCE) };
        let solve = |control: &Control| {
            let settings = Settings { control: control.clone(), ..Settings::default() };
            let estimate = problem.estimate(settings.resources, ESTIMATE_EFFORT)?;
            let doubt = if estimate.basis == Basis::Extrapolated { 3.0 } else { 1.0 };
            if estimate.seconds.is_some_and(|seconds| seconds > doubt * expected.as_secs_f64()) {
                return Ok(None);
            }
            let folder = TempDir::with_prefix("hindsolve-");
            let folder = folder.map_err(|cause| Error::io("create a folder in", &std::env::temp_dir(), &cause))?;
            problem.solve(folder.path(), &settings)?;
            Ok(Some(Found { table: self.opening.open(folder.path())?, _folder: Some(folder) }))
        };
        match self.host.watch(&problem.request().game.name, limit, Box::new(solve)) {
            Err(error) if matches!(error.kind(), ErrorKind::TimeLimit | ErrorKind::WillNotFit) => Ok(None),
            Err(error) if hurry && error.kind() != ErrorKind::Interrupted => Ok(None),
            solved => solved,
        }
    }
}

/// The files of a table whose game this program lacks. They can still be described, and their checksums read.
pub fn foreign(name: &Path, opening: &OpenOptions) -> Option<Store> {
    Store::open(name, Access::Mapped)
        .ok()
        .filter(|store| opening.without_table(hindsolve_tablebase::game_of(store.plan())).is_err())
}
