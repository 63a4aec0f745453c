//! Keys that wait for their layer's turn.

use std::collections::{BTreeMap, BTreeSet};

use hindsolve_games::Layer;
use hindsolve_storage::Result;

use crate::enumerate::by_key::chunk::{Chunk, Packer};
use crate::enumerate::by_key::expand::Word;

/// Fewer keys than this are not worth a chunk.
const FEW: usize = 32;

/// A game with very many moves leads again and again to a few keys in each of very many layers. A chunk for each time
/// would outgrow any memory, so those keys are kept loose, and once.
pub(super) struct Waiting<K> {
    chunks: BTreeMap<Layer, Vec<Chunk<K>>>,
    loose: BTreeSet<(Layer, K)>,
}

impl<K: Word> Waiting<K> {
    pub fn new() -> Self {
        Self { chunks: BTreeMap::new(), loose: BTreeSet::new() }
    }

    /// Whether so many keys go to [`Waiting::add_keys`] rather than into a chunk.
    pub fn are_few(count: usize) -> bool {
        count < FEW
    }

    pub fn add_keys(&mut self, layer: Layer, keys: &[K], packer: &Packer) -> Result<()> {
        let before = self.loose.len();
        self.loose.extend(keys.iter().map(|&key| (layer, key)));
        if self.loose.len() > before && self.loose_in(layer).nth(4 * FEW).is_some() {
            let keys: Vec<K> = self.loose_in(layer).collect();
            keys.iter().for_each(|&key| _ = self.loose.remove(&(layer, key)));
            packer.pack(layer, &keys, self.chunks.entry(layer).or_default())?;
        }
        Ok(())
    }

    pub fn add(&mut self, chunks: impl IntoIterator<Item = Chunk<K>>, packer: &Packer) -> Result<()> {
        let mut keys = Vec::new();
        for chunk in chunks {
            if Self::are_few(chunk.count) {
                chunk.unpack(&mut keys)?;
                self.add_keys(chunk.layer, &keys, packer)?;
            } else {
                self.chunks.entry(chunk.layer).or_default().push(chunk);
            }
        }
        Ok(())
    }

    /// The first layer that has keys, from `from` on.
    pub fn first_layer(&self, from: Layer) -> Option<Layer> {
        let loose = self.loose.range((from, K::zeroed())..).next().map(|entry| entry.0);
        loose.into_iter().chain(self.chunks.range(from..).next().map(|entry| *entry.0)).min()
    }

    /// Appends a layer's chunks.
    pub fn copy(&self, layer: Layer, packer: &Packer, chunks: &mut Vec<Chunk<K>>) -> Result<()> {
        chunks.extend(self.chunks.get(&layer).into_iter().flatten().cloned());
        packer.pack(layer, &self.loose_in(layer).collect::<Vec<K>>(), chunks)
    }

    /// Forgets this layer and all shallower ones.
    pub fn drop_through(&mut self, last: Layer) {
        while self.chunks.first_entry().filter(|entry| *entry.key() <= last).map(|entry| entry.remove()).is_some() {}
        while self.loose.first().is_some_and(|entry| entry.0 <= last) {
            self.loose.pop_first();
        }
    }

    /// Removes this layer and all shallower ones, and gives their chunks in order of layer.
    pub fn take_through(&mut self, last: Layer, packer: &Packer) -> Result<Vec<Chunk<K>>> {
        let mut chunks = Vec::new();
        while let Some(layer) = self.first_layer(Layer(0)).filter(|&layer| layer <= last) {
            self.copy(layer, packer, &mut chunks)?;
            self.drop_through(layer);
        }
        Ok(chunks)
    }

    fn loose_in(&self, layer: Layer) -> impl Iterator<Item = K> {
        self.loose.range((layer, K::zeroed())..=(layer, K::MAX)).map(|entry| entry.1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_few_keys_that_come_again_and_again_are_kept_once() {
        let (mut waiting, packer) = (Waiting::<u64>::new(), Packer::new(&std::env::temp_dir(), 1 << 20));
        for round in 0..300 {
            let mut chunks = Vec::new();
            (1..50).for_each(|layer| packer.pack(Layer(layer), &[round % 3], &mut chunks).unwrap());
            packer.pack(Layer(0), &[round], &mut chunks).unwrap();
            waiting.add(chunks, &packer).unwrap();
        }
        let counts: Vec<_> =
            waiting.take_through(Layer(48), &packer).unwrap().iter().map(|chunk| chunk.count).collect();
        assert_eq!(counts, [vec![129, 129, 42], vec![3; 48]].concat());
        assert_eq!(waiting.first_layer(Layer(0)), Some(Layer(49)));
    }
}
