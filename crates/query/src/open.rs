//! Opening a table: from the game named in its plan to that game's rules and the method's reader.

use std::fmt;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::Path;
use std::sync::Arc;

use hindsolve_games::{ForGame, Game, GameError, GameList, GameName, Spec, Verdict};
use hindsolve_storage::{Access, Medium, Store};
use hindsolve_tablebase::enumerate::{Obeying, clocked};
use hindsolve_tablebase::{self as tablebase, Probe};
use xxhash_rust::xxh3::xxh3_64;

use crate::position::GameId;
use crate::rules::Typed;
use crate::{Error, ErrorKind, Position, Result, Table};

/// How many bytes of positioned reads a table keeps.
const CACHE_BYTES: u64 = 128 << 20;

/// Makes the tables of one type of game.
#[derive(Clone, Copy, Debug)]
struct Opener(fn(&Spec, Source, &OpenOptions) -> Result<Table>);

impl ForGame for Opener {
    fn of<G: Game>() -> Self {
        Self(open_game::<G>)
    }
}

type Find = dyn Fn(&str) -> Result<Table> + Send + Sync;

#[derive(Clone)]
struct Finder(Arc<Find>);

// Options were safe to unwind through before they could hold a function, and programs may count on that.
impl UnwindSafe for Finder {}
impl RefUnwindSafe for Finder {}

impl fmt::Debug for Finder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Finder")
    }
}

/// Where a table's values come from.
enum Source {
    Files(Store),
    /// A method's search, if one has any.
    Search,
    /// The rules alone.
    Rules,
}

/// Ways to open a table other than [`Table::open`].
#[derive(Clone, Debug)]
pub struct OpenOptions {
    games: GameList<Opener>,
    access: Access,
    first_column: u8,
    finder: Option<Finder>,
}

impl Table {
    /// Opens the table of a built-in game in this folder or packed file. [`OpenOptions`] has other ways.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self> {
        OpenOptions::new().open(folder)
    }
}

impl Default for OpenOptions {
    fn default() -> Self {
        Self::new()
    }
}

impl OpenOptions {
    /// The options of [`Table::open`]: the built-in games, memory maps, and columns counted from 1.
    pub fn new() -> Self {
        Self { games: GameList::builtin(), access: Access::Mapped, first_column: 1, finder: None }
    }

    /// Also opens tables of a game of your own. It replaces any game of the same name. Each table is checked against
    /// the rules as it is opened: everywhere if it is small, and else in a sample.
    pub fn with<G: Game>(self) -> Self {
        Self { games: self.games.with_own::<G>(), ..self }
    }

    /// Reads files by positioned reads, through a cache of 128 MiB, in place of memory maps. That is slower, but a
    /// file that is cut or fails while the table is open gives an error where a map raises SIGBUS.
    pub fn positioned_reads(mut self, positioned: bool) -> Self {
        self.access = if positioned { Access::Positioned { cache_bytes: CACHE_BYTES } } else { Access::Mapped };
        self
    }

    /// Reads and writes Connect's columns counted from 0, and not from 1.
    pub fn columns_from_zero(mut self, from_zero: bool) -> Self {
        self.first_column = u8::from(!from_zero);
        self
    }

    /// Gives tables a way to the table of another game, for the positions that the fifty-move rule may decide.
    #[doc(hidden)]
    pub fn finding(self, find: impl Fn(&str) -> Result<Table> + Send + Sync + 'static) -> Self {
        Self { finder: Some(Finder(Arc::new(find))), ..self }
    }

    /// Opens the table in this folder or packed file. It costs the same for any size: segments are opened and checked as needed.
    pub fn open(&self, folder: impl AsRef<Path>) -> Result<Table> {
        self.open_store(Store::open(folder.as_ref(), self.access)?)
    }

    /// Opens a packed table that has been read into memory. Errors call it by `name`.
    pub fn open_bytes(&self, name: &str, packed: impl Into<Arc<[u8]>>) -> Result<Table> {
        self.open_store(Store::from_bytes(name, packed.into())?)
    }

    /// Opens a packed table that is no file, such as one at a URL. Errors call it by `name`.
    #[doc(hidden)]
    pub fn open_medium(&self, name: &str, packed: Arc<dyn Medium>) -> Result<Table> {
        self.open_store(Store::from_medium(name, packed, CACHE_BYTES)?)
    }

    pub(crate) fn open_store(&self, store: Store) -> Result<Table> {
        hindsolve_tablebase::instructions::Instructions::check_cap()?;
        let plan = store.plan().clone();
        let found = self.games.find(&tablebase::game_of(&plan));
        let (opener, spec) = found.map_err(|_| plan.unusable("the game is not built into this program"))?;
        opener.0(&spec, Source::Files(store), self).map_err(|error| match error.kind() {
            ErrorKind::BadGame => plan.unusable(&error.to_string()),
            _ => error,
        })
    }

    /// A game with no table. It reads positions, and answers those that are finished or that a theorem covers.
    #[doc(hidden)]
    pub fn without_table(&self, game: impl Into<GameName>) -> Result<Table> {
        let (opener, spec) = self.games.find(&game.into()).map_err(bad_game)?;
        opener.0(&spec, Source::Rules, self)
    }

    /// A table with no files that answers every position by a search, if a method has one for the game.
    #[doc(hidden)]
    pub fn by_search(&self, game: &GameName) -> Result<Option<Table>> {
        let (opener, spec) = self.games.find(game).map_err(bad_game)?;
        Ok(Some(opener.0(&spec, Source::Search, self)?).filter(Table::searches))
    }
}

fn open_game<G: Game>(spec: &Spec, source: Source, options: &OpenOptions) -> Result<Table> {
    let game = G::from_spec(spec).map_err(bad_game)?.counting_columns_from(options.first_column);
    let (game, mut methods) = (Arc::new(game), tablebase::readings::<G>());
    let Source::Files(store) = source else {
        let search = matches!(source, Source::Search).then(|| methods.find_map(|method| method.search(&game)));
        let table = search.flatten().unwrap_or_else(|| Box::new(NoTable(game.spec())));
        return Ok(with_no_files(game, table));
    };
    let plan = store.plan();
    if plan.rules_version != G::RULES_VERSION {
        let (theirs, ours) = (plan.rules_version, G::RULES_VERSION);
        return Err(plan.unusable(&format!("it was solved under version {theirs} of the rules, and these are {ours}")));
    }
    if plan.definition.is_some() && plan.game != game.spec() {
        return Err(plan.unusable(&format!("the rules that it holds are now read as {}", game.spec())));
    }
    let method = methods.find(|method| method.name() == plan.method);
    let unknown = || plan.unusable(&format!("the method {:?} is unknown; upgrade hindsolve", plan.method));
    let table = method.ok_or_else(unknown)?.open(Arc::clone(&game), store.clone())?;
    if spec.is_own() {
        tablebase::require_agreement(&*game, &*table, plan)?;
    }
    let table = clocked(Arc::clone(&game), table, obeying::<G>(options.finder.clone()));
    let (root, distance) = (tablebase::root(&*game, plan)?, plan.distance);
    Ok(Table::new(game.spec(), Some(store), Box::new(Typed { id: id_of(&game.spec()), root, game, distance, table })))
}

fn with_no_files<G: Game>(game: Arc<G>, table: Box<dyn Probe<G>>) -> Table {
    Table::new(
        game.spec(),
        None,
        Box::new(Typed { id: id_of(&game.spec()), root: game.start(), game, distance: true, table }),
    )
}

fn obeying<G: Game>(finder: Option<Finder>) -> Obeying<G> {
    Box::new(move |game, position| {
        let missing = || Error::new(ErrorKind::OutsideTable, format!("solve {game} and ask that table"));
        let table = finder.as_ref().ok_or_else(missing)?.0(game)?;
        table.probe(&Position { game: id_of(game), inner: Arc::new(position.clone()), annotation: None })
    })
}

fn id_of(game: &str) -> GameId {
    GameId(xxh3_64(game.as_bytes()))
}

fn bad_game(cause: GameError) -> Error {
    Error::new(ErrorKind::BadGame, cause)
}

struct NoTable(String);

impl<G: Game> Probe<G> for NoTable {
    fn probe(&self, _: &G::Position) -> Result<Verdict> {
        Err(Error::new(ErrorKind::Unfinished, format!("{} has not been solved", self.0)))
    }

    fn segments_total(&self) -> Option<u64> {
        None
    }
}
