//! What the commands share: options, output, progress, signals and exit statuses.

pub mod failure;
mod harmless;
pub mod options;
pub mod output;
mod picture;
pub mod progress;
pub mod report;
pub(crate) mod rows;
pub mod signals;

use std::ffi::OsString;
use std::path::Path;

use hindsolve_engine::Control;
use hindsolve_query::{OpenOptions, Result};

use self::signals::SignalGuard;
use crate::Registry;
use crate::locate::{Found, Host, Located, QuickSolve};

/// What every command is given.
#[derive(Clone)]
pub(crate) struct Context {
    pub registry: Registry,
    pub quiet: bool,
    /// What the user types to run this program.
    pub program: String,
    /// The command that runs it in another process.
    pub relaunch: Vec<OsString>,
}

impl Context {
    /// Looks up a TABLE argument.
    pub fn locate(&self, name: &Path, open_options: OpenOptions) -> Result<Located<'_>> {
        Located::find(self, name, open_options)
    }
}

impl Host for Context {
    fn registry(&self) -> &Registry {
        &self.registry
    }

    fn program(&self) -> &str {
        &self.program
    }

    fn boxed(&self) -> Box<dyn Host> {
        Box::new(self.clone())
    }

    fn watch(&self, title: &str, solve: QuickSolve<'_>) -> Result<Option<Found>> {
        let signals = SignalGuard::begin();
        let control = Control::new(signals.flag(), None);
        progress::watch(title, &control, self.quiet, || solve(&control))
    }
}
