//! Each method's segment layout: its index, its encoding and its probe. Nothing here writes a table.
//!
//! **Internal to hindsolve.** Nothing here is stable.

mod probe;

pub mod bits;
pub mod diagram;
pub mod enumerate;
pub mod instructions;
pub mod search;
pub mod sieve;

pub use probe::{MethodName, Probe, open_enumerated, root};
