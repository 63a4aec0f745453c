//! The layout of `diagram` tables.

use std::sync::Arc;

use hindsolve_games::connect::Connect;
use hindsolve_storage::{Result, Store};

use crate::Probe;

/// Opens a table for probing. No segment is read yet.
pub fn open(_game: Arc<Connect>, store: Store) -> Result<Box<dyn Probe<Connect>>> {
    Err(store.plan().unusable("the method is not built yet"))
}
