//! What the explorer is told of tables and games. It knows no transport, thread or clock, so that `hindsolve serve` and
//! a page with no server run the same code.
//!
//! This crate is internal to hindsolve, and nothing in it is stable.
#![forbid(unsafe_code)]

mod host;
mod name;
mod view;

pub use host::Host;
pub use name::{table_name, without_ending};
pub use view::{Request, view};
