//! The layouts of `enumerate` tables, and the value that both store.

pub mod by_index;
pub mod by_key;
mod clocked;

use std::sync::Arc;

use hindsolve_games::Game;
use hindsolve_storage::{Result, Store};

pub use self::clocked::{Obeying, clock_limit, clock_of, clocked};
pub use crate::code::Code;
use crate::{Probe, Reading};

/// The method's name.
pub const NAME: &str = "enumerate";

/// The choice whose presence in a plan marks a game with points.
pub const POINTS: &str = "points";

pub(crate) struct Tables;

impl<G: Game> Reading<G> for Tables {
    fn name(&self) -> &'static str {
        NAME
    }

    fn open(&self, game: Arc<G>, store: Store) -> Result<Box<dyn Probe<G>>> {
        open(game, store)
    }
}

/// Opens a table, which is stored by index or by key as its plan says.
pub fn open<G: Game>(game: Arc<G>, store: Store) -> Result<Box<dyn Probe<G>>> {
    if store.plan().choice(POINTS).is_ok() != game.has_points() {
        return Err(store.plan().unusable("the game has gained or lost its points since; solve it again"));
    }
    if store.plan().choice(by_index::INDEXED).is_ok() { by_index::open(game, store) } else { by_key::open(game, store) }
}
