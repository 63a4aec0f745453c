//! What a solve is expected to cost.

mod fit;

/// How far an [`Estimate`] can be trusted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Basis {
    /// A model fitted to solves of about this size: expect a factor of two.
    Fitted,
    /// A sample of this game: expect a factor of two.
    Sampled,
    /// A model stretched past the solves that it was fitted to, or a sample that did not settle.
    #[default]
    Extrapolated,
}

/// What a solve is expected to cost. `None` is unknown. Sizes are in bytes, and may pass 2^64.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Estimate {
    /// Wall time with a core like this machine's for each thread; see [`crate::machine::slowness`].
    pub seconds: Option<f64>,
    /// Peak anonymous memory under the given cap.
    pub memory_bytes: Option<f64>,
    /// The smallest cap under which the solve can finish.
    pub least_memory_bytes: Option<f64>,
    /// How much of that is a margin for the model's error. A solve that lacks only the margin is still tried.
    pub margin_bytes: f64,
    /// Peak disk, scratch included.
    pub peak_disk_bytes: Option<f64>,
    /// The finished table.
    pub table_bytes: Option<f64>,
    /// The positions that the table answers.
    pub positions: Option<f64>,
    /// Where the figures come from.
    pub basis: Basis,
    /// A sentence on how sure they are, if there is more to say than the basis.
    pub note: Option<String>,
    /// Ways to need less. Those that give up least come first.
    pub leaner: Vec<Leaner>,
}

/// Other options for the same solve, and what it would need with them.
#[derive(Clone, Debug, PartialEq)]
pub struct Leaner {
    /// As in "with --keep-every 2".
    pub change: String,
    /// The smallest cap on memory.
    pub least_memory_bytes: f64,
    /// Peak disk, scratch included.
    pub peak_disk_bytes: f64,
}
