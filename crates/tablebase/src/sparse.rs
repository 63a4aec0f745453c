//! The layout of `enumerate` tables that are stored by key.
//!
//! The table is one list of positions in order of [`Place`], each with its [`Code`]. The list is cut into segments,
//! and the [`Catalog`] says where.

mod bits;
mod catalog;
mod huffman;
mod segment;

use std::sync::{Arc, OnceLock};

use hindsolve_games::{Game, Key, Layer, Value, Verdict};
use hindsolve_storage::{Error, ErrorKind, Result, Store};

pub use catalog::{CATALOG, Catalog, Listing};
pub use segment::{Reader, write_segment};

use crate::Probe;

/// The version of this layout.
pub const ENCODING_VERSION: u32 = 1;

/// Where a position sorts in the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    /// Its layer.
    pub layer: Layer,
    /// Its canonical key.
    pub key: Key,
}

impl Place {
    /// The place of a position and of its symmetric images.
    pub fn of<G: Game>(game: &G, position: &G::Position) -> Self {
        Self { layer: game.layer(position), key: game.canonical_key(position) }
    }
}

/// A verdict as it is stored: 0 is a draw, `1 + 2d` a loss in `d` plies and `2 + 2d` a win.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Code(pub u32);

impl Code {
    /// A draw.
    pub const DRAW: Self = Self(0);
    /// The longest distance that a code holds.
    pub const MOST_PLIES: u32 = (1 << 30) - 2;

    /// `plies` is at most [`Code::MOST_PLIES`], and means nothing for a draw.
    #[inline]
    pub fn new(value: Value, plies: u32) -> Self {
        match value {
            Value::Draw => Self::DRAW,
            Value::Loss => Self(1 + 2 * plies),
            Value::Win => Self(2 + 2 * plies),
        }
    }

    /// The value for the side to move.
    #[inline]
    pub fn value(self) -> Value {
        match self.0 {
            0 => Value::Draw,
            code if code % 2 == 1 => Value::Loss,
            _ => Value::Win,
        }
    }

    /// The distance, which is 0 for a draw.
    #[inline]
    pub fn plies(self) -> u32 {
        self.0.saturating_sub(1) / 2
    }

    /// The verdict that it stands for.
    pub fn verdict(self) -> Verdict {
        Verdict::new(self.value(), Some(self.plies()))
    }
}

/// Opens a table for probing. No segment is read yet.
pub fn open<G: Game>(game: Arc<G>, store: Store) -> Result<Box<dyn Probe<G>>> {
    store.plan().require_encoding(ENCODING_VERSION)?;
    Ok(Box::new(Keyed { game, table: Table { store, opened: OnceLock::new() } }))
}

struct Keyed<G> {
    game: Arc<G>,
    table: Table,
}

impl<G: Game> Probe<G> for Keyed<G> {
    fn probe(&self, position: &G::Position) -> Result<Verdict> {
        self.table.find(Place::of(&*self.game, position))?.map(Code::verdict).ok_or_else(|| {
            let (plan, position) = (self.table.store.plan(), self.game.format_position(position));
            let root = plan.from.as_deref().unwrap_or("the start");
            let message = format!("{position} is not in this table of {}: no play from {root} reaches it", plan.game);
            Error::new(ErrorKind::OutsideTable, message)
        })
    }

    fn segments_total(&self) -> Option<u64> {
        self.table.opened().ok().map(|opened| opened.readers.len() as u64 + 1)
    }

    fn numbers(&self) -> Option<u64> {
        self.table.opened().ok().map(|opened| opened.catalog.positions())
    }

    fn numbered(&self, number: u64) -> Result<Option<G::Position>> {
        Ok(self.table.numbered(number)?.map(|place| self.game.position(place.key)))
    }
}

/// Failures are not remembered, so files that a running solve adds are picked up.
struct Table {
    store: Store,
    opened: OnceLock<Opened>,
}

struct Opened {
    catalog: Catalog,
    readers: Vec<OnceLock<Reader>>,
}

impl Table {
    fn opened(&self) -> Result<&Opened> {
        get_or_try(&self.opened, || {
            let catalog = Catalog::read(&self.store)?;
            Ok(Opened { readers: catalog.listings().iter().map(|_| OnceLock::new()).collect(), catalog })
        })
    }

    fn reader(&self, segment: usize) -> Result<&Reader> {
        let opened = self.opened()?;
        get_or_try(&opened.readers[segment], || Reader::open(&self.store, &opened.catalog.listings()[segment]))
    }

    fn find(&self, place: Place) -> Result<Option<Code>> {
        let after = self.opened()?.catalog.listings().partition_point(|listing| listing.first <= place);
        after.checked_sub(1).map_or(Ok(None), |segment| self.reader(segment)?.find(place))
    }

    fn numbered(&self, number: u64) -> Result<Option<Place>> {
        let listings = self.opened()?.catalog.listings();
        let segment = listings.partition_point(|listing| listing.numbers.end <= number);
        listings.get(segment).map_or(Ok(None), |listing| self.reader(segment)?.nth(number - listing.numbers.start))
    }
}

#[inline]
fn get_or_try<T>(cell: &OnceLock<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    match cell.get() {
        Some(value) => Ok(value),
        None => make().map(|value| cell.get_or_init(|| value)),
    }
}
