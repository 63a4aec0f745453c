//! Finding the table that a TABLE argument means: a folder or file, a game's default folder, a built-in book, a search
//! or a solve on the spot.
//!
//! With no table, a question gets the first of these that is within its limit of work: a brief search; a solve with
//! distances; a solve without, or a full search where there is one; a theorem. Work is counted in positions and priced
//! in seconds of one core of a fixed machine, so the clock has no say, unless the user gives searches a time limit.
//! A built-in book of values alone comes after the brief search, which has distances.

pub(crate) mod names;
mod spot;

use std::path::Path;

use hindsolve_engine::Request;
use hindsolve_games::GameName;
use hindsolve_query::{Error, ErrorKind, Limit, OpenOptions, Position, Result, Table};
use hindsolve_storage::{Access, Store};
use once_cell::race::OnceBox;

#[cfg(feature = "cli")]
pub(crate) use self::names::shell_word;
pub use self::names::{PACKED, default_folder};
use self::names::{is_finished, solve_command, usual_table};
use self::spot::Turns;
pub use self::spot::{Found, Host, QuickSolve};

/// The limit of work.
const QUICK: f64 = 20.0;
/// The limit for a way that a later one may well beat: a first search, and distances where values come cheaper.
const BRIEF: f64 = 1.0;
/// That for one search, since a position has several moves.
const BRIEF_SEARCH: f64 = BRIEF / 10.0;

/// A TABLE argument, looked up but not yet solved.
pub struct Located<'a> {
    host: &'a dyn Host,
    open_options: OpenOptions,
    /// The table on disk, or else the game's bare rules.
    pub table: Table,
    /// The game, if one was named and not one table.
    game: Option<GameName>,
    /// What stands for the game in a command.
    typed: String,
    solving: Turns,
    /// For a game with no table that has distances. One search serves every position, so that each profits from the last.
    search: Option<Table>,
    /// The built-in book, unless the user has a finished table. It answers while their own is being solved.
    book: Option<Table>,
    limit: Limit,
    needs_distances: bool,
}

impl<'a> Located<'a> {
    /// An existing folder or packed file wins, then a game's default folder or file, then its built-in book.
    pub fn find(host: &'a dyn Host, name: &Path, open_options: OpenOptions) -> Result<Self> {
        let (text, open_options) = (name.to_string_lossy(), finding_others(host, open_options));
        let looks_like_a_path =
            text.contains(std::path::is_separator) || text.ends_with(".hs") || text.ends_with(PACKED);
        let in_file = host.registry().game_in_file(&text)?;
        let is_file = in_file.is_some();
        let game = in_file.or_else(|| (!name.is_dir() && !looks_like_a_path).then(|| GameName::from(&*text)));
        let (table, game) = match game.clone().map(|game| open_options.without_table(game)) {
            Some(Ok(rules)) => (usual_table(&open_options, rules.game())?.unwrap_or(rules), game),
            Some(Err(error)) if !name.exists() && text.contains(':') => return Err(error),
            Some(Err(error)) if !name.exists() => {
                return Err(Error::new(error.kind(), format!("there is no folder {text}, and {error}")));
            }
            _ => (open_options.open(name)?, None),
        };
        let book = match (game.is_some() && !is_finished(&table)).then(|| open_options.open_built_in(table.game())) {
            Some(Err(error)) if matches!(error.kind(), ErrorKind::Unfinished | ErrorKind::BadGame) => None,
            book => book.transpose()?,
        };
        let may_search = book.as_ref().map_or(table.store().is_none(), |book| !book.has_distances());
        let search = game.as_ref().filter(|_| may_search).map(|game| open_options.by_search(game));
        let search = search.transpose()?.flatten();
        let table = book.clone().filter(|_| table.store().is_none()).unwrap_or(table);
        let typed = if is_file { text.into_owned() } else { table.game().to_owned() };
        Ok(Self {
            host,
            open_options,
            table,
            game,
            typed,
            solving: Turns::default(),
            search,
            book,
            limit: Limit::default(),
            needs_distances: false,
        })
    }

    /// Passes over a game's table if it has values alone, for a search or a solve on the spot. One that was named
    /// by its path is refused.
    pub fn with_distances(self) -> Result<Self> {
        let book = self.book.clone().filter(Table::has_distances);
        if !self.is_on_disk() || self.table.has_distances() && is_finished(&self.table) {
            return Ok(Self { needs_distances: true, ..self });
        }
        let Some(game) = &self.game else {
            if self.table.has_distances() {
                return Ok(self);
            }
            let message = format!("this table has no distances; run: {}", self.solve_command(None, true));
            return Err(Error::new(ErrorKind::BadRequest, message));
        };
        let (table, search) = match &book {
            Some(book) => (book.clone(), None),
            None => (self.open_options.without_table(game.clone())?, self.open_options.by_search(game)?),
        };
        Ok(Self { table: table.within(&self.limit), search, book, needs_distances: true, ..self })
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

    /// A table that answers this position and all that follows it. It may be one that only searches.
    pub fn covering(&self, position: &Position) -> Result<Found> {
        self.answering(position, &|table| table.moves(position).map(drop))
    }

    /// [`Located::covering`], where a search need be quick only for this question about the position.
    pub fn answering(&self, position: &Position, question: &dyn Fn(&Table) -> Result<()>) -> Result<Found> {
        if let Some(found) = self.sharper_than_the_book(position, question)? {
            return Ok(found);
        }
        let Some(search) = self.search.as_ref().filter(|_| self.book.is_none()) else {
            return self.solved_from(position);
        };
        let within =
            |work| search.within(&Limit { work: self.limit.each.is_none().then_some(work), ..self.limit.clone() });
        let searched = |work| question(&within(work)).map(|()| Found::lasting(within(QUICK)));
        let is_long = |error: &Error| error.kind() == ErrorKind::TimeLimit && self.limit.each.is_none();
        match searched(BRIEF_SEARCH) {
            Err(error) if is_long(&error) => {}
            found => return found,
        }
        match self.solved_from(position) {
            Err(refusal) if refusal.kind() == ErrorKind::Unfinished => searched(QUICK).map_err(|error| {
                if is_long(&error) { Error::new(refusal.kind(), format!("{error}. {refusal}")) } else { error }
            }),
            solved => solved,
        }
    }

    /// The search, if it briefly answers this question with distances, where the built-in book would search for
    /// values alone.
    pub fn sharper_than_the_book(
        &self,
        position: &Position,
        question: &dyn Fn(&Table) -> Result<()>,
    ) -> Result<Option<Found>> {
        let (Some(book), Some(search)) = (&self.book, &self.search) else { return Ok(None) };
        if Some(book.rules().layer(position)?.0 as usize) <= book.last_kept_ply() {
            return Ok(None);
        }
        match question(&search.within(&Limit { work: Some(BRIEF_SEARCH), ..self.limit.clone() })) {
            Ok(()) => Ok(Some(Found::lasting(search.within(&self.limit)))),
            Err(error) if error.kind() == ErrorKind::TimeLimit => Ok(None),
            Err(error) => Err(error),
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
        let has_theorem = !self.needs_distances && self.table.probe(position).is_ok();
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
        let from = Some(whole.format(position)?);
        self.solving.take(|| self.solve(from.clone(), false)).map_err(|error| match error.kind() {
            ErrorKind::Interrupted => error,
            ErrorKind::Unfinished => {
                let command = self.solve_command(from, self.needs_distances);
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

    fn solve(&self, from: Option<String>, has_theorem: bool) -> Result<Found> {
        let (request, games) =
            (Request { from, ..Request::new(self.game.clone().unwrap_or_default()) }, self.host.registry());
        let plain = request.pose(&games.catalogue)?;
        let exact = Request { distance: true, ..request }.pose(&games.catalogue)?;
        let is_brief = !self.needs_distances && (has_theorem || plain.method() != exact.method());
        let mut solved = match spot::solve(self.host, &*exact, if is_brief { BRIEF } else { QUICK }, &self.open_options)
        {
            Err(error) if is_brief && error.kind() != ErrorKind::Interrupted => None,
            solved => solved?,
        };
        if solved.is_none() && !self.needs_distances && self.search.is_none() && plain.request() != exact.request() {
            solved = spot::solve(self.host, &*plain, QUICK, &self.open_options)?;
        }
        solved.ok_or_else(|| {
            let (game, command) = (self.table.game(), self.solve_command(None, self.needs_distances));
            let table = if self.needs_distances { "table with distances" } else { "table" };
            let message = format!("{game} has no {table} here and is not quick to solve; run: {command}");
            Error::new(ErrorKind::Unfinished, message)
        })
    }

    fn solve_command(&self, from: Option<String>, distance: bool) -> String {
        solve_command(self.host.program(), &self.typed, &Request { from, distance, ..Request::default() })
    }
}

/// Options whose tables find, or solve, the one other game that they may need, when they first do.
fn finding_others(host: &dyn Host, options: OpenOptions) -> OpenOptions {
    let (host, plain, turns, found) = (host.boxed(), options.clone(), Turns::default(), OnceBox::<Found>::new());
    options.finding(move |game| {
        let find = || Located::find(&*host, Path::new(game), plain.clone())?.whole().map(Box::new);
        Ok(found.get().map_or_else(|| turns.take(|| found.get_or_try_init(find)), Ok)?.table.clone())
    })
}

/// The files of a table whose game this program lacks. They can still be described, and their checksums read.
pub fn foreign(name: &Path, open_options: &OpenOptions) -> Option<Store> {
    Store::open(name, Access::Mapped)
        .ok()
        .filter(|store| open_options.without_table(hindsolve_tablebase::game_of(store.plan())).is_err())
}
