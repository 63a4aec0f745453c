//! The layout of `sieve` tables.

use std::sync::Arc;

use hindsolve_games::chomp::Chomp;
use hindsolve_storage::{Result, Store};

use crate::Probe;

/// Opens a table for probing. No segment is read yet.
pub fn open(_game: Arc<Chomp>, store: Store) -> Result<Box<dyn Probe<Chomp>>> {
    Err(store.plan().unusable("the method is not built yet"))
}
