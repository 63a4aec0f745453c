//! One process of a solve, as its leader and its workers see it.

use hindsolve_storage::{Result, SegmentWriter, Store};

use super::job::Job;
use super::stopwatch::Stopwatch;
use crate::{Cluster, Control, Resources};

/// A method's way to do one task: read files that exist, and append the new one's payload.
pub(super) type Work<'a> = dyn Fn(&Job<'_>, &mut SegmentWriter) -> Result<()> + Sync + 'a;

pub(super) struct Rank {
    pub store: Store,
    pub cluster: Cluster,
    /// Tells this process's temporary files from those of other ranks, and of a dead job's stragglers.
    pub writer: u32,
    pub pool: rayon::ThreadPool,
    pub resources: Resources,
    pub force: bool,
    pub control: Control,
    pub stopwatch: Option<Stopwatch>,
}
