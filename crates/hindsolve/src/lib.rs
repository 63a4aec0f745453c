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
#![forbid(unsafe_code)]

mod cli;
mod commands;
mod failure;
mod locate;
mod options;
mod output;
mod picture;
mod positions;
mod progress;
mod registry;
mod report;
mod signals;
mod solve;

pub use cli::run;
pub use hindsolve_games::{self as games, Game};
pub use hindsolve_query::{self as query, Error, ErrorKind, Result, Table, Value, Verdict};
pub use registry::Registry;
pub use solve::Solve;
