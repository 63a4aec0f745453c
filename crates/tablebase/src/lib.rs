//! Each method's segment layout: its index, its encoding and its probe. Nothing here solves.
//!
//! **Internal to hindsolve.** Nothing here is stable.

mod probe;

pub mod dense;
pub mod diagram;
pub mod sieve;
pub mod sparse;

pub use probe::{MethodName, Probe, open_enumerated, root};
