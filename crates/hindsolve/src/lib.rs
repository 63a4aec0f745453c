//! Solves a game once, by backward induction, into a table on disk that answers any position at once.
//!
//! ```
//! use hindsolve::{Solve, Value};
//!
//! # let scratch = tempfile::tempdir().unwrap();
//! # let folder = scratch.path().join("connect-4x4.hs");
//! let table = Solve::new("connect:4x4").distance(true).run(&folder)?;
//! assert_eq!(table.probe(&table.parse("start")?)?.value(), Value::Draw);
//! # Ok::<(), hindsolve::Error>(())
//! ```
//!
//! To give a game of your own the whole command line, implement [`Game`] and call [`run`] with
//! `Registry::builtin().with::<MyGame>()`. A program that only probes tables needs `hindsolve-query` alone.
//!
//! The default features are `cli`, which is [`run`]; `serve`, which adds that command to it; and `books`, which puts
//! the books of `connect:7x6`, `connect:7x7`, `connect:8x6` and `hex:6x6` inside the program. `book` is the first alone.
#![forbid(unsafe_code)]

mod export;
mod registry;
mod sample;
mod solve;

// The rest of the library serves the commands and the Python package, and is not promised to anyone else.
#[doc(hidden)]
pub mod balance;
#[doc(hidden)]
pub mod count;
#[doc(hidden)]
pub mod estimate;
#[doc(hidden)]
pub mod locate;
#[doc(hidden)]
pub mod positions;

// Imports run one way: `cli`, `commands`, `terminal`, the library.
#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "cli")]
mod commands;
#[cfg(feature = "cli")]
mod terminal;

#[cfg(feature = "cli")]
pub use cli::run;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::{Limits, run_as, stop_signal};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use commands::batch::check_plan;
pub use export::{Export, Exported};
pub use hindsolve_games::{self as games, Game};
pub use hindsolve_query::{self as query, Error, ErrorKind, Result, Skill, Table, Value, Verdict};
pub use registry::Registry;
pub use sample::{Sample, Sampling};
pub use solve::Solve;
