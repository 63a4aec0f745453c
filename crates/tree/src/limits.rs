//! Every limit on input and work. docs/trees.md states the same figures.

use crate::error::Error;
use crate::prose::thousands;

pub const EFG_BYTES: usize = 256 << 20;
pub const YAML_BYTES: usize = 16 << 20;
pub const NODES: usize = 10_000_000;
pub const BRANCHES: usize = 20_000_000;
/// Nodes times players.
pub const PAYOFFS: usize = 60_000_000;
/// Entries read again because an alias, a name or a range leads back to them.
pub const EXPANSION: usize = 1_000_000;
/// Actions that one `for` stands for.
pub const RANGE: usize = 100_000;
pub const VOTERS: usize = 12;
pub const DIGITS: usize = 100_000;
pub const BITS: usize = DIGITS * 3322 / 1000;
/// Distinct equilibrium payoffs of one subgame.
pub const TIED_PAYOFFS: usize = 10_000;
/// Actions of either player in a stage that needs mixing.
pub const MIXED_ACTIONS: usize = 30;
pub const NORMAL_FORM_CELLS: usize = 4096;

/// An allowance of steps, so that a search that explodes is stopped within moments.
pub struct Budget(usize);

impl Budget {
    pub fn new(steps: usize) -> Self {
        Self(steps)
    }

    pub fn allows(&self, steps: usize) -> bool {
        steps <= self.0
    }

    /// Takes `steps` from the allowance, or gives `None` if they are not there.
    pub fn spend(&mut self, steps: usize) -> Option<()> {
        self.0 = self.0.checked_sub(steps)?;
        Some(())
    }
}

pub fn too_many(what: &str, limit: usize) -> Error {
    Error::limit(format!("the game has more than {} {what}, which is the limit", thousands(limit)))
}
