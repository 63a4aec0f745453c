//! The layout of `diagram` tables.
//!
//! A [`Profile`] says how tall each column is. Within one, the value depends only on who owns each stone, and a
//! [`Diagram`] holds that function. It is right for every unfinished position, and arbitrary for other colourings.
//!
//! Encoding 1 has a diagram for each profile of each kept ply. Encoding 2 may stop at some ply, past which a probe
//! searches, and may hold its shallow plies as a [`list`].

mod boards;
mod colouring;
mod encoding;
mod keep;
mod layout;
pub mod list;
mod nodes;
mod order;
mod ply;
mod profile;
mod reader;
mod segment;

use std::sync::Arc;

use hindsolve_games::connect::Connect;
use hindsolve_storage::{Result, Store};

pub use self::encoding::{MOST_NODES, decode, encode};
pub use self::keep::Keep;
pub use self::layout::Layout;
pub use self::nodes::{CONSTANTS, Diagram, Leaf, Node, Side};
pub use self::ply::Ply;
pub use self::profile::{Levels, Profile, Profiles, Square};
pub use self::segment::{directory, encoded, end_of_diagrams};
pub use crate::instructions::Instructions;
use crate::search::Search;
use crate::{Probe, Reading};

/// The method's name.
pub const NAME: &str = "diagram";

pub(crate) struct Tables;

impl Reading<Connect> for Tables {
    fn name(&self) -> &'static str {
        NAME
    }

    fn open(&self, game: Arc<Connect>, store: Store) -> Result<Box<dyn Probe<Connect>>> {
        open(game, store)
    }

    fn search(&self, game: &Connect) -> Option<Box<dyn Probe<Connect>>> {
        Some(Box::new(Search::new(game, true)))
    }
}

/// Opens a table for probing. No segment is read yet.
pub fn open(game: Arc<Connect>, store: Store) -> Result<Box<dyn Probe<Connect>>> {
    Ok(Box::new(reader::Reader::new(Layout::read(&game, store.plan())?, &store)))
}
