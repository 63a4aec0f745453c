//! Opening a table: from the game named in its plan to that game's rules and the method's reader.

use std::path::Path;
use std::sync::Arc;

use hindsolve_games::chomp::Chomp;
use hindsolve_games::connect::Connect;
use hindsolve_games::{Game, GameError, GameList, Spec, Verdict};
use hindsolve_storage::{Access, Store};
use hindsolve_tablebase::search::Search;
use hindsolve_tablebase::{self as tablebase, MethodName, Probe, diagram, sieve};
use xxhash_rust::xxh3::xxh3_64;

use crate::position::GameId;
use crate::rules::Typed;
use crate::{Error, ErrorKind, Result, Table};

/// How many bytes of positioned reads a table keeps.
const CACHE_BYTES: u64 = 128 << 20;

/// Makes a table from a game's name, its files if it has any, and the number of Connect's first column.
type Opener = fn(&Spec, Option<Store>, u8) -> Result<Table>;

/// A game's own method, with the function that opens its tables.
type Reader<G> = (MethodName, fn(Arc<G>, Store) -> Result<Box<dyn Probe<G>>>);

/// Ways to open a table other than [`Table::open`].
#[derive(Clone, Debug)]
pub struct OpenOptions {
    games: Vec<(&'static str, Opener)>,
    access: Access,
    first_column: u8,
}

impl Default for OpenOptions {
    fn default() -> Self {
        Self::new()
    }
}

impl OpenOptions {
    /// The options of [`Table::open`]: the built-in games, memory maps, and columns counted from 1.
    pub fn new() -> Self {
        let games: Vec<(&str, Opener)> = vec![(Connect::NAME, open_connect), (Chomp::NAME, open_chomp)];
        Self { games, access: Access::Mapped, first_column: 1 }.and_enumerated_games()
    }

    /// Also opens tables of a game of your own. It replaces any game of the same name.
    pub fn with<G: Game>(mut self) -> Self {
        self.games.retain(|(name, _)| *name != G::NAME);
        self.games.push((G::NAME, |spec, store, _| open_game(G::from_spec(spec), store, None)));
        self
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

    /// Opens the table in this folder or packed file. It costs the same for any size: segments are opened and checked as needed.
    pub fn open(&self, folder: impl AsRef<Path>) -> Result<Table> {
        self.open_store(Store::open(folder.as_ref(), self.access)?)
    }

    pub(crate) fn open_store(&self, store: Store) -> Result<Table> {
        hindsolve_tablebase::instructions::Instructions::check_cap()?;
        let plan = store.plan().clone();
        let spec: Spec = plan.game.parse().map_err(|cause: GameError| plan.unusable(&cause.to_string()))?;
        let opener = self.opener(&spec).ok_or_else(|| plan.unusable("the game is not built into this program"))?;
        opener(&spec, Some(store), self.first_column).map_err(|error| match error.kind() {
            ErrorKind::BadGame => plan.unusable(&error.to_string()),
            _ => error,
        })
    }

    /// A game with no table. It reads positions, and answers those that are finished or that a theorem covers.
    #[doc(hidden)]
    pub fn without_table(&self, game: &str) -> Result<Table> {
        let spec: Spec = game.parse().map_err(bad_game)?;
        let opener = self.opener(&spec).ok_or_else(|| {
            let names: Vec<&str> = self.games.iter().map(|(name, _)| *name).collect();
            Error::new(ErrorKind::BadGame, format!("no game is called {:?}; try {}", spec.name(), names.join(", ")))
        })?;
        opener(&spec, None, self.first_column)
    }

    fn opener(&self, spec: &Spec) -> Option<Opener> {
        self.games.iter().find(|(name, _)| *name == spec.name()).map(|(_, opener)| *opener)
    }
}

impl Table {
    /// For Connect, a table with no files that answers every position by a search.
    #[doc(hidden)]
    pub fn by_search(&self) -> Option<Self> {
        self.connect().map(|game| with_no_files(Arc::new(*game), Box::new(Search::new(game, true))))
    }
}

impl GameList for OpenOptions {
    fn and<G: Game>(self) -> Self {
        self.with::<G>()
    }
}

fn open_connect(spec: &Spec, store: Option<Store>, first_column: u8) -> Result<Table> {
    let game = Connect::from_spec(spec).map(|game| game.counting_columns_from(first_column));
    open_game(game, store, Some((MethodName::Diagram, diagram::open)))
}

fn open_chomp(spec: &Spec, store: Option<Store>, _: u8) -> Result<Table> {
    open_game(Chomp::from_spec(spec), store, Some((MethodName::Sieve, sieve::open)))
}

fn open_game<G: Game>(game: Result<G, GameError>, store: Option<Store>, own: Option<Reader<G>>) -> Result<Table> {
    let game = Arc::new(game.map_err(bad_game)?);
    let Some(store) = store else { return Ok(with_no_files(Arc::clone(&game), Box::new(NoTable(game.spec())))) };
    let plan = store.plan();
    if plan.rules_version != G::RULES_VERSION {
        let (theirs, ours) = (plan.rules_version, G::RULES_VERSION);
        return Err(plan.unusable(&format!("it was solved under version {theirs} of the rules, and these are {ours}")));
    }
    let table = match (MethodName::parse(&plan.method), own) {
        (Some(MethodName::Enumerate), _) => tablebase::open_enumerated(Arc::clone(&game), store.clone())?,
        (Some(method), Some((own, open))) if method == own => open(Arc::clone(&game), store.clone())?,
        _ => return Err(plan.unusable(&format!("the method {:?} is unknown; upgrade hindsolve", plan.method))),
    };
    let (root, distance) = (tablebase::root(&*game, plan)?, plan.distance);
    Ok(Table::new(game.spec(), Some(store), Box::new(Typed { id: id_of(&*game), root, game, distance, table })))
}

fn with_no_files<G: Game>(game: Arc<G>, table: Box<dyn Probe<G>>) -> Table {
    Table::new(
        game.spec(),
        None,
        Box::new(Typed { id: id_of(&*game), root: game.start(), game, distance: true, table }),
    )
}

fn id_of(game: &impl Game) -> GameId {
    GameId(xxh3_64(game.spec().as_bytes()))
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
