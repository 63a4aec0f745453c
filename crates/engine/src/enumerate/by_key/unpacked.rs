//! A segment as plain arrays.

use std::ops::Range;

use hindsolve_games::Layer;
use hindsolve_storage::{Result, Store};
use hindsolve_tablebase::enumerate::by_key::{Address, Extent, Reader};

use super::chunk::Chunk;
use super::expand::Word;
use crate::enumerate::space::{Buffer, Space};

/// One segment's positions.
pub(super) struct Unpacked<K> {
    keys: Buffer<K>,
    /// Empty until the segment is solved.
    codes: Buffer<u32>,
    /// Where each layer's keys are.
    layers: Vec<(Layer, Range<usize>)>,
}

impl<K: Word> Unpacked<K> {
    /// The keys with these numbers among a group's own.
    pub fn unsolved(chunks: &[Chunk<K>], numbers: Range<u64>, space: &Space) -> Result<Self> {
        let mut keys = space.zeroed((numbers.end - numbers.start) as usize)?;
        let (mut layers, mut unpacked, mut end) = (Vec::new(), Vec::new(), 0);
        for chunk in chunks {
            let start = end;
            end += chunk.count as u64;
            let (from, to) = (start.max(numbers.start), end.min(numbers.end));
            if from < to {
                chunk.unpack(&mut unpacked)?;
                let here = (from - numbers.start) as usize..(to - numbers.start) as usize;
                keys[here.clone()].copy_from_slice(&unpacked[(from - start) as usize..(to - start) as usize]);
                extend(&mut layers, chunk.layer, here);
            }
        }
        Ok(Self { keys, codes: space.zeroed(0)?, layers })
    }

    pub fn solved(store: &Store, extent: &Extent, space: &Space) -> Result<Self> {
        let (reader, count) = (Reader::open(store, extent)?, extent.count() as usize);
        let (mut keys, mut codes, mut layers) = (space.zeroed(count)?, space.zeroed(count)?, Vec::new());
        let (key_slots, code_slots, mut at): (&mut [K], &mut [u32], _) = (&mut keys, &mut codes, 0);
        reader.for_each(|address, code| {
            (key_slots[at], code_slots[at]) = (K::from_key(address.key), code.0);
            extend(&mut layers, address.layer, at..at + 1);
            at += 1;
        })?;
        Ok(Self { keys, codes, layers })
    }

    pub fn len(&self) -> usize {
        self.keys.len()
    }

    pub fn codes(&self) -> &[u32] {
        &self.codes
    }

    /// Each layer, with its keys.
    pub fn layers(&self) -> impl Iterator<Item = (Layer, &[K])> + Clone {
        let keys = &*self.keys;
        self.layers.iter().map(move |(layer, range)| (*layer, &keys[range.clone()]))
    }

    /// Each address, with its own of these items.
    pub fn with<'a, T: Copy>(&'a self, items: &'a [T]) -> impl Iterator<Item = (Address, T)> + Clone {
        self.layers.iter().flat_map(move |&(layer, ref range)| {
            let pairs = self.keys[range.clone()].iter().zip(&items[range.clone()]);
            pairs.map(move |(key, &item)| (Address { layer, key: key.key() }, item))
        })
    }

    pub fn addresses(&self) -> impl Iterator<Item = Address> + Clone {
        self.layers().flat_map(|(layer, keys)| keys.iter().map(move |key| Address { layer, key: key.key() }))
    }
}

#[inline]
fn extend(layers: &mut Vec<(Layer, Range<usize>)>, layer: Layer, more: Range<usize>) {
    match layers.last_mut() {
        Some((last, range)) if *last == layer => range.end = more.end,
        _ => layers.push((layer, more)),
    }
}
