//! The scheduler, and each method's solving half.
//!
//! **Internal to hindsolve.** Nothing here is stable.
//!
//! A [`Method`] describes a solve as [`Step`]s of independent [`Task`]s. Threads, memory, progress,
//! stopping, resuming and repair are the [`Scheduler`]'s business alone.

mod catalogue;
mod cluster;
mod control;
mod estimate;
mod method;
mod pack;
mod request;
mod resources;
mod run;
mod scheduler;
mod settings;
mod stats;

pub mod diagram;
pub mod enumerate;
pub mod machine;
pub mod methods;
pub mod saturate;
pub mod sieve;
pub mod units;

pub use catalogue::{Catalogue, Poser, Problem};
pub use cluster::Cluster;
pub use control::{Control, Progress};
pub use estimate::{Basis, Estimate};
pub use method::{About, Distances, Method, MethodOption};
pub use pack::pack;
pub use request::{Options, Request};
pub use resources::Resources;
pub use run::{Outcome, count, solve};
pub use scheduler::{Job, Scheduler, Step, Task};
pub use settings::Settings;
pub use stats::{Bar, Counts, LayerCounts, Stats, StatsOptions};
