//! How a method describes its work.

use hindsolve_storage::SegmentId;

/// Tasks that do not depend on one another. They may read what any earlier step wrote.
#[derive(Clone, Debug)]
pub struct Step {
    /// What the progress bar calls it, such as `ply 30`.
    pub label: String,
    /// The tasks, which start in this order.
    pub tasks: Vec<Task>,
    /// The scratch that any of its tasks may read.
    pub(super) scratch_inputs: Vec<SegmentId>,
}

impl Step {
    /// A step of these tasks.
    pub fn new(label: impl Into<String>, tasks: impl IntoIterator<Item = Task>) -> Self {
        Self { label: label.into(), tasks: tasks.into_iter().collect(), scratch_inputs: Vec::new() }
    }

    /// [`Task::reading`], for all its tasks at once.
    pub fn reading(mut self, inputs: impl IntoIterator<Item = SegmentId>) -> Self {
        self.scratch_inputs.extend(inputs.into_iter().filter(|input| !input.kept));
        self
    }
}

/// The making of one file.
#[derive(Clone, Debug)]
pub struct Task {
    pub(super) output: SegmentId,
    pub(super) scratch_inputs: Vec<SegmentId>,
    pub(super) cost: f64,
    pub(super) memory: u64,
    pub(super) held: bool,
    pub(super) synced: bool,
}

impl Task {
    /// A task that writes `output`. `cost` is its share of the time, in any unit that the whole solve keeps to.
    ///
    /// A kept file is built whenever it is missing or bad. Scratch is built only if a task that is to run reads it,
    /// and is deleted once those have run.
    pub fn new(output: SegmentId, cost: f64) -> Self {
        Self { output, scratch_inputs: Vec::new(), cost, memory: 0, held: false, synced: true }
    }

    /// Names the scratch that the task reads. Kept files of earlier steps are always there, and need no naming.
    pub fn reading(mut self, inputs: impl IntoIterator<Item = SegmentId>) -> Self {
        self.scratch_inputs.extend(inputs.into_iter().filter(|input| !input.kept));
        self
    }

    /// The anonymous memory that the task needs. Fewer tasks run at once if they do not all fit.
    pub fn needing(mut self, memory: u64) -> Self {
        self.memory = memory;
        self
    }

    /// Marks scratch that is wanted after these steps: it is always built, and stays until it is discarded.
    pub fn held(mut self) -> Self {
        self.held = true;
        self
    }

    /// Marks scratch that need not wait for the disk, as nothing is deleted on the strength of it. If a power cut tears
    /// it, its checksums tell, and it is made again.
    pub fn unsynced(mut self) -> Self {
        self.synced = self.output.kept;
        self
    }

    /// The file that it writes.
    pub fn output(&self) -> SegmentId {
        self.output
    }

    pub(super) fn is_result(&self) -> bool {
        self.output.kept || self.held
    }
}

/// What ranks must agree on for a ticket to mean the same task to all of them.
pub(super) fn subject(steps: &[Step]) -> Vec<Vec<SegmentId>> {
    steps.iter().map(|step| step.tasks.iter().map(Task::output).collect()).collect()
}
