//! Each method's segment layout: its index, its encoding and its probe. Nothing here writes a table.
//!
//! **Internal to hindsolve.** Nothing here is stable.

mod agreement;
mod code;
mod limit;
mod methods;
mod probe;

pub mod bits;
pub mod diagram;
pub mod enumerate;
pub mod glance;
pub mod instructions;
pub mod saturate;
pub mod search;
pub mod sieve;

pub use agreement::require_agreement;
pub use limit::Limit;
pub use methods::readings;
pub use probe::{Listed, Probe, Reading, game_of, root};
