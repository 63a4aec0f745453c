//! The layout of `enumerate` tables that are stored by key.

use std::sync::Arc;

use hindsolve_games::Game;
use hindsolve_storage::{Result, Store};

use crate::Probe;

/// Opens a table for probing. No segment is read yet.
pub fn open<G: Game>(_game: Arc<G>, store: Store) -> Result<Box<dyn Probe<G>>> {
    Err(store.plan().unusable("the method is not built yet"))
}
