//! Solving on the spot, into a folder that lasts as long as its table is held.

use std::process;
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use std::time::Duration;

use hindsolve_engine::{Control, Problem, Settings};
use hindsolve_query::{Error, ErrorKind, OpenOptions, Result, Table};
use tempfile::TempDir;

use crate::Registry;

/// A solve whose work was foreseen as quick is given up at this many times what was allowed.
const OVERRUN: f64 = 2.0;

/// A solve on the spot.
pub type QuickSolve<'a> = Box<dyn FnOnce(&Control) -> Result<Option<Found>> + Send + 'a>;

/// The program that looks for tables.
pub trait Host: Send + Sync {
    /// The games that it knows.
    fn registry(&self) -> &Registry;
    /// What its user types to run the command line.
    fn program(&self) -> &str;
    /// Runs `solve`, showing its progress and letting the user stop it.
    fn watch(&self, title: &str, solve: QuickSolve<'_>) -> Result<Option<Found>>;
    /// A copy, for a table to keep.
    fn boxed(&self) -> Box<dyn Host>;
}

/// An open table. If it was solved on the spot, its folder lasts as long as this does.
pub struct Found {
    pub table: Table,
    /// With the process that made it, since a fork's child must leave it to the parent.
    folder: Option<(TempDir, u32)>,
}

impl Found {
    pub fn lasting(table: Table) -> Self {
        Self { table, folder: None }
    }
}

impl Drop for Found {
    fn drop(&mut self) {
        if let Some((folder, maker)) = &mut self.folder {
            folder.disable_cleanup(*maker != process::id());
        }
    }
}

/// Solves the problem if it is no more than this much [`Problem::work`], and fits the machine.
pub(super) fn solve(
    host: &dyn Host,
    problem: &dyn Problem,
    allowed: f64,
    options: &OpenOptions,
) -> Result<Option<Found>> {
    let solve = |control: &Control| {
        if problem.work()?.is_some_and(|work| work > allowed) {
            return Ok(None);
        }
        control.allow(OVERRUN * allowed);
        let folder = TempDir::with_prefix("hindsolve-");
        let folder = folder.map_err(|cause| Error::io("create a folder in", &std::env::temp_dir(), &cause))?;
        problem.solve(folder.path(), &Settings { control: control.clone(), ..Settings::default() })?;
        Ok(Some(Found { table: options.open(folder.path())?, folder: Some((folder, process::id())) }))
    };
    match host.watch(&problem.request().game.name, Box::new(solve)) {
        Err(error) if matches!(error.kind(), ErrorKind::TimeLimit | ErrorKind::WillNotFit) => Ok(None),
        solved => solved,
    }
}

/// A solve takes every core, so threads that want one take turns. This holds the process whose turn it is, and is no
/// mutex because a fork's child would wait for ever on one.
#[derive(Default)]
pub(super) struct Turns(AtomicU32);

impl Turns {
    pub fn take<T>(&self, work: impl FnOnce() -> T) -> T {
        struct Turn<'a>(&'a AtomicU32);
        impl Drop for Turn<'_> {
            fn drop(&mut self) {
                self.0.store(0, SeqCst);
            }
        }
        while self.0.swap(process::id(), SeqCst) == process::id() {
            std::thread::sleep(Duration::from_millis(1));
        }
        let _turn = Turn(&self.0);
        work()
    }
}
