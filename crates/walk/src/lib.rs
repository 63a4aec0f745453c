//! Going through a table's positions: to check them, to list them, or to draw some.
#![forbid(unsafe_code)]

mod audit;
mod contents;
mod random;

pub use audit::{Audit, AuditOptions, Mismatch, audit};
pub use contents::{Contents, contents};
pub use random::{first_position, random_position};
