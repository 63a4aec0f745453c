//! The list of a table's segments, which is known only once every position has been discovered.
//!
//! Each has four words: its first layer, the low and high halves of its first key, and how many positions it holds.

use std::ops::Range;

use hindsolve_games::{Key, Layer};
use hindsolve_storage::{Result, SegmentId, SegmentWriter, Store};

use super::Address;
use crate::bits::little_endian;

/// The file of the [`Contents`].
pub const CONTENTS: SegmentId = SegmentId { stem: "catalog", layer: 0, index: 0, kept: true };

/// What one segment holds.
#[derive(Clone, Debug)]
pub struct Extent {
    /// Its file.
    pub id: SegmentId,
    /// Its first position.
    pub first: Address,
    /// The numbers of its positions, counted through the whole table.
    pub numbers: Range<u64>,
}

impl Extent {
    /// How many positions it holds.
    pub fn count(&self) -> u64 {
        self.numbers.end - self.numbers.start
    }
}

/// Every segment, in order.
#[derive(Default)]
pub struct Contents(Vec<Extent>);

impl Contents {
    /// Reads a table's list.
    pub fn read(store: &Store) -> Result<Self> {
        let (file, mut contents) = (store.segment(CONTENTS)?, Self::default());
        for record in file.all()?.as_chunks::<32>().0 {
            let [layer, key, count] = [&record[..8], &record[8..24], &record[24..]].map(little_endian);
            if count > u32::MAX.into() {
                return Err(file.malformed("it lists a segment that is too long"));
            }
            contents.push(Address { layer: Layer(layer as u64), key: Key(key) }, count as u64);
        }
        Ok(contents)
    }

    /// Writes the file.
    pub fn write(&self, out: &mut SegmentWriter) -> Result<()> {
        self.0.iter().try_for_each(|extent| {
            let Address { layer: Layer(layer), key: Key(key) } = extent.first;
            out.append_u64s(&[layer, key as u64, (key >> 64) as u64, extent.count()])
        })
    }

    /// Adds a segment of `count` positions after the others.
    pub fn push(&mut self, first: Address, count: u64) {
        let sibling = self.0.last().filter(|last| last.first.layer == first.layer);
        let id = SegmentId::kept("values", first.layer.0, sibling.map_or(0, |last| last.id.index + 1));
        self.0.push(Extent { id, first, numbers: self.positions()..self.positions() + count });
    }

    /// The segments.
    pub fn extents(&self) -> &[Extent] {
        &self.0
    }

    /// How many positions the table stores.
    pub fn positions(&self) -> u64 {
        self.0.last().map_or(0, |last| last.numbers.end)
    }
}
