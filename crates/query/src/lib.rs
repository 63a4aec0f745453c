//! Open a table that `hindsolve solve` wrote, and ask it about any position. This crate links no solver.
//!
//! ```
//! use hindsolve_query::{Table, Value};
//!
//! # let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/connect-4x3-k3-distance.hs");
//! let table = Table::open(folder)?; // from `hindsolve solve connect:4x3,k=3 --distance`
//! let position = table.parse("223")?;
//! assert_eq!(table.probe(&position)?.value(), Value::Loss);
//! for ranked in table.moves(&position)? {
//!     println!("{}: {}", ranked.notation(), ranked.verdict());
//! }
//! # Ok::<(), hindsolve_query::Error>(())
//! ```
//!
//! Every value is for the side to move in the position asked about. A [`Table`] is cheap to clone, and threads may
//! share one.
#![forbid(unsafe_code)]

mod answer;
mod book;
mod decision;
mod info;
mod line;
mod lookup;
mod open;
mod position;
mod review;
mod rules;
mod skill;
mod table;

pub use answer::{Answer, RankedMove};
#[doc(hidden)]
pub use decision::Decision;
pub use hindsolve_games::{Board, Cell, Route, Style, Value, Verdict};
pub use hindsolve_storage::{Error, ErrorKind, Result};
#[doc(hidden)]
pub use hindsolve_tablebase::Limit;
pub use info::Info;
pub use line::Line;
#[doc(hidden)]
pub use lookup::Lookup;
pub use open::OpenOptions;
pub use position::Position;
pub use review::{Accuracy, Review, ReviewedMove};
#[doc(hidden)]
pub use rules::{Derived, Rules, guide::Guidance, guide::Step, hooks::Hooks, judge::Judge};
#[doc(hidden)]
pub use skill::Choice;
pub use skill::Skill;
pub use table::Table;
