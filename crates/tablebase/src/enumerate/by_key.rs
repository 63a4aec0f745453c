//! The layout of `enumerate` tables that are stored by key.
//!
//! The table is one list of positions in order of [`Address`], each with its [`Code`]. The list is cut into segments,
//! and the [`Contents`] say where.

mod contents;
mod huffman;
mod reader;
mod segment;

use std::sync::Arc;

use hindsolve_games::{Game, Key, Layer, Verdict};
use hindsolve_storage::{Error, ErrorKind, Plan, Result, Store};
use once_cell::race::OnceBox;

pub use contents::{CONTENTS, Contents, Extent};
pub use reader::Reader;
pub use segment::write_segment;

use super::Code;
use crate::Probe;

/// The version of this layout that new tables have. The second added a palette for points, and the third has shorter
/// blocks.
pub const ENCODING_VERSION: u32 = 3;

/// Where a position sorts in the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Address {
    /// Its layer.
    pub layer: Layer,
    /// Its canonical key.
    pub key: Key,
}

impl Address {
    /// The address of a position and of its symmetric images.
    #[inline(always)]
    pub fn of<G: Game>(game: &G, position: &G::Position) -> Self {
        Self { layer: game.layer(position), key: game.canonical_key(position) }
    }
}

/// Refuses a key that was read from a table and is too wide for its game, which need not be able to unpack it.
pub fn require_stored_key(key: Key, key_bits: u32, store: &Store) -> Result<()> {
    if key.0.checked_shr(key_bits).unwrap_or(0) == 0 {
        return Ok(());
    }
    let message = format!("{} is malformed: it holds a key too wide for {}", store.path().display(), store.plan().game);
    Err(Error::new(ErrorKind::Damaged, message))
}

/// Opens a table for probing. No segment is read yet.
pub fn open<G: Game>(game: Arc<G>, store: Store) -> Result<Box<dyn Probe<G>>> {
    store.plan().require_known(1..=ENCODING_VERSION, &[])?;
    Ok(Box::new(Keyed { game, table: Values::new(store) }))
}

struct Keyed<G> {
    game: Arc<G>,
    table: Values,
}

impl<G: Game> Probe<G> for Keyed<G> {
    fn probe(&self, position: &G::Position) -> Result<Verdict> {
        Ok(self.code(position)?.verdict_at(&*self.game, position))
    }

    fn code(&self, position: &G::Position) -> Result<Code> {
        self.table.get(&*self.game, position)
    }

    fn segments_total(&self) -> Option<u64> {
        self.table.opened().ok().map(|opened| opened.readers.len() as u64 + 1)
    }

    fn holds_every_image(&self) -> bool {
        reaches_every_image(&*self.game, self.table.store.plan())
    }

    fn numbers(&self) -> Option<u64> {
        self.table.opened().ok().map(|opened| opened.contents.positions())
    }

    fn numbered(&self, number: u64) -> Result<Option<G::Position>> {
        let Some(Address { key, .. }) = self.table.numbered(number)? else { return Ok(None) };
        require_stored_key(key, self.game.key_bits(), &self.table.store)?;
        Ok(Some(self.game.position(key)))
    }
}

/// A table's values. Failures are not remembered, so files that a running solve adds are picked up.
pub struct Values {
    store: Store,
    opened: OnceBox<Opened>,
}

struct Opened {
    contents: Contents,
    readers: Vec<OnceBox<Reader>>,
}

impl Values {
    /// No segment is read yet.
    pub fn new(store: Store) -> Self {
        Self { store, opened: OnceBox::new() }
    }

    /// What is stored for a position.
    #[inline]
    pub fn get<G: Game>(&self, game: &G, position: &G::Position) -> Result<Code> {
        self.find(Address::of(game, position))?.ok_or_else(|| {
            let (plan, position) = (self.store.plan(), game.format_position(position));
            let root = plan.from.as_deref().unwrap_or("the start");
            let message = format!("{position} is not in this table of {}: no play from {root} reaches it", plan.game);
            Error::new(ErrorKind::OutsideTable, message)
        })
    }

    fn opened(&self) -> Result<&Opened> {
        self.opened.get_or_try_init(|| {
            let contents = Contents::read(&self.store)?;
            Ok(Opened { readers: contents.extents().iter().map(|_| OnceBox::new()).collect(), contents }.into())
        })
    }

    fn reader(&self, segment: usize) -> Result<&Reader> {
        let opened = self.opened()?;
        let open = || Reader::open(&self.store, &opened.contents.extents()[segment]).map(Box::new);
        opened.readers[segment].get_or_try_init(open)
    }

    fn find(&self, address: Address) -> Result<Option<Code>> {
        let after = self.opened()?.contents.extents().partition_point(|extent| extent.first <= address);
        after.checked_sub(1).map_or(Ok(None), |segment| self.reader(segment)?.find(address))
    }

    fn numbered(&self, number: u64) -> Result<Option<Address>> {
        let extents = self.opened()?.contents.extents();
        let segment = extents.partition_point(|extent| extent.numbers.end <= number);
        extents.get(segment).map_or(Ok(None), |extent| self.reader(segment)?.nth(number - extent.numbers.start))
    }
}

/// Whether the root of this table reaches every symmetric image of each position that it reaches.
pub fn reaches_every_image<G: Game>(game: &G, plan: &Plan) -> bool {
    let (Some(start), None, mut images) = (game.start(), &plan.from, Vec::new()) else { return false };
    game.symmetric_images(&start, &mut images);
    images.iter().all(|image| game.key(image) == game.key(&start))
}
