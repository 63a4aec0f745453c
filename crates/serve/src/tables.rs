//! The tables on offer. A request reaches one only by its name here, never by a path.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use axum::response::Response;
use hindsolve_query::{Error, ErrorKind, Info, Limit, Position, Table};
use hindsolve_view::{table_name, without_ending};
use serde::Serialize;

use crate::lane::{Lane, Lanes};
use crate::limits;
use crate::reply::{Refusal, Reply};

/// The tables that a [`Server`](crate::Server) serves.
pub struct Tables {
    entries: Vec<Arc<Entry>>,
    search_time: Duration,
}

impl Tables {
    /// No tables yet. All the searches of one request together may take `search_time`.
    pub fn new(search_time: Duration) -> Self {
        Self { entries: Vec::new(), search_time }
    }

    /// Adds a table, or the reason why it did not open, under the name of its folder or file without its ending.
    /// Gives the name, which has a number added if another table has taken it.
    pub fn add(&mut self, folder: &Path, table: Result<Table, Error>) -> &str {
        let name = self.free_name(folder);
        let opened_at = table.as_ref().ok().and_then(Table::store).map_or(folder, |store| store.path());
        self.entries.push(Arc::new(Entry {
            name,
            folder: opened_at.to_owned(),
            info: table.as_ref().ok().and_then(|table| table.info().ok()),
            table,
            search_time: self.search_time,
            lanes: Lanes::new(),
            counting: Mutex::default(),
            last_fault: Mutex::default(),
        }));
        &self.entries[self.entries.len() - 1].name
    }

    fn free_name(&self, folder: &Path) -> String {
        // `.` and `..` have no name of their own.
        let folder = folder.file_name().map_or_else(|| folder.canonicalize().unwrap_or_default(), PathBuf::from);
        let file_name = folder.file_name().unwrap_or_default().to_string_lossy();
        table_name(&file_name, |name| self.entries.iter().any(|entry| entry.name == name))
    }

    pub(crate) fn entries(&self) -> &[Arc<Entry>] {
        &self.entries
    }

    /// The table of this name, with or without its ending, or else the only table of the game of this name.
    pub(crate) fn find(&self, name: &str) -> Reply<&Arc<Entry>> {
        let named = |name: &str| self.entries.iter().find(|entry| entry.name == name);
        let only_of_game = || {
            let mut tables = self.entries.iter().filter(|entry| entry.table().is_some_and(|of| of.game() == name));
            tables.next().filter(|_| tables.next().is_none())
        };
        named(name).or_else(|| named(without_ending(name))).or_else(only_of_game).ok_or_else(|| {
            Refusal::not_found(format!("no table is called {name:?}; the tables are {}", names(&self.entries)))
        })
    }
}

pub fn names<'a>(entries: impl IntoIterator<Item = &'a Arc<Entry>>) -> String {
    entries.into_iter().map(|entry| entry.name.as_str()).collect::<Vec<_>>().join(", ")
}

pub struct Entry {
    name: String,
    folder: PathBuf,
    table: Result<Table, Error>,
    /// Taken at the start, so that listing the tables never waits for a disk.
    info: Option<Info>,
    search_time: Duration,
    lanes: Lanes,
    /// Counting a position's moves lists them, so that too is done one at a time. It never waits for a disk.
    counting: Mutex<()>,
    last_fault: Mutex<String>,
}

/// The kind of a refusal that no client sees.
const TOO_WIDE: &str = "too_wide";

/// One request at work on a table.
pub struct Job<'a> {
    pub entry: &'a Entry,
    pub table: &'a Table,
    lane: Lane,
    abandoned: &'a AtomicBool,
}

/// Sets its flag when a request ends, as it does early if its client leaves.
#[derive(Default)]
struct Waiting(Arc<AtomicBool>);

impl Drop for Waiting {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}

impl Job<'_> {
    /// Comes between the steps of long work, and gives it up if its client has left. Searches see to that themselves.
    pub fn go_on(&self) -> Reply<()> {
        match self.abandoned.load(Relaxed) {
            true => Err(Error::new(ErrorKind::Interrupted, "the client has left").into()),
            false => Ok(()),
        }
    }

    /// Comes before listing a position's moves, and gives up the job if they are too many for its lane.
    pub fn admit(&self, position: &Position) -> Reply<()> {
        if self.lane == Lane::Wide {
            return Ok(());
        }
        let _turn = self.entry.counting.lock().unwrap_or_else(PoisonError::into_inner);
        self.go_on()?;
        match self.table.guidance().count_moves(position)? <= limits::MOVES_OF_A_NARROW_POSITION {
            true => Ok(()),
            false => Err(Refusal { kind: TOO_WIDE, ..Refusal::too_large("the position has too many moves") }),
        }
    }
}

/// A table in `GET /tables`.
#[derive(Serialize)]
pub struct TableSummary<'a> {
    name: &'a str,
    #[serde(flatten)]
    description: Description<'a>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Description<'a> {
    Stored(&'a Info),
    /// A theorem answers, with no files.
    Bare {
        game: &'a str,
        distance: bool,
    },
    Unopened(Refusal),
}

impl Entry {
    pub fn table(&self) -> Option<&Table> {
        self.table.as_ref().ok()
    }

    pub fn summary(&self) -> TableSummary<'_> {
        let description = match (&self.table, &self.info) {
            (Ok(_), Some(info)) => Description::Stored(info),
            (Ok(table), None) => Description::Bare { game: table.game(), distance: table.has_distances() },
            (Err(error), _) => Description::Unopened(self.without_path(error.clone().into())),
        };
        TableSummary { name: &self.name, description }
    }

    /// Runs `work` on a thread that may wait for the disk. If it meets a wide position, it starts again in that lane.
    pub async fn ask(
        self: &Arc<Self>,
        lane: Lane,
        work: impl Fn(&Job<'_>) -> Reply + Send + Sync + 'static,
    ) -> Reply<Response> {
        let (work, waiting) = (Arc::new(work), Waiting::default());
        let run = |lane| {
            let (entry, work, abandoned) = (Arc::clone(self), Arc::clone(&work), Arc::clone(&waiting.0));
            self.lanes.run(lane, move || entry.answer(lane, &abandoned, &*work))
        };
        match run(lane).await {
            Err(refusal) if refusal.kind == TOO_WIDE => run(Lane::Wide).await,
            reply => reply,
        }
    }

    fn answer(&self, lane: Lane, abandoned: &Arc<AtomicBool>, work: impl Fn(&Job<'_>) -> Reply) -> Reply {
        let table = self.table.as_ref().map_err(|error| Refusal::from(error.clone()));
        let limit = Limit { each: Some(self.search_time), stop: Some(Arc::clone(abandoned)), ..Limit::default() };
        let table = table.map(|table| table.within(&limit.starting_now()));
        table.and_then(|table| work(&Job { entry: self, table: &table, lane, abandoned })).map_err(|refusal| {
            if refusal.is_fault() {
                self.log_once(&refusal.error);
            }
            self.without_path(refusal)
        })
    }

    fn log_once(&self, fault: &str) {
        let mut last = self.last_fault.lock().unwrap_or_else(PoisonError::into_inner);
        if *last != fault {
            fault.clone_into(&mut last);
            let _ = writeln!(io::stderr(), "error: {}: {fault}", self.name);
        }
    }

    /// Where a table lies is the server's business: a client sees the table's name in place of its folder.
    pub fn without_path(&self, mut refusal: Refusal) -> Refusal {
        let folder = self.folder.components().as_path();
        if refusal.status.is_server_error() && folder.file_name().is_some() {
            refusal.error = refusal.error.replace(&*folder.to_string_lossy(), &self.name);
        }
        refusal
    }
}
