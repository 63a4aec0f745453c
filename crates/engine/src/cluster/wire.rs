//! What joins the ranks.

use std::time::Duration;

/// How long a rank sleeps between looks at the wire. MPI's own waiting would spin on a core.
pub(crate) const POLL: Duration = Duration::from_millis(1);

/// Carries messages between ranks. Those from one rank to another arrive in order.
pub(crate) trait Wire: Send + Sync {
    fn send(&self, to: usize, message: &[u8]);
    /// The next message and its sender, if one has come.
    fn poll(&self) -> Option<(usize, Vec<u8>)>;
}
