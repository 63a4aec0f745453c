//! How a solve runs.

use hindsolve_storage::Locking;

use crate::{Cluster, Control, Resources};

/// How to run. None of it changes a table's bytes.
#[derive(Clone, Default)]
pub struct Settings {
    /// Threads and memory.
    pub resources: Resources,
    /// Start even if the work does not seem to fit.
    pub force: bool,
    /// Whether to lock the folder.
    pub locking: Locking,
    /// Stopping and progress.
    pub control: Control,
    /// The processes that share the solve.
    pub cluster: Cluster,
}
