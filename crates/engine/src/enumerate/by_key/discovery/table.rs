//! The transposition table that the threads share.
//!
//! A table with an entry for each key takes a lock and a cache miss for each move. Keys bound for a deeper layer are
//! not needed until that layer's turn, so they are filed a run at a time under their leading bits, and their
//! repeats are dropped on the way out.

use std::collections::BTreeSet;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use dashmap::DashMap;
use hindsolve_games::Layer;
use hindsolve_storage::Result;
use rustc_hash::FxBuildHasher;

use super::bucket::{Bucket, Spares};
use super::sort::Sorter;
use super::waiting::Waiting;
use crate::control::lock;
use crate::enumerate::by_key::chunk::{CHUNK, Chunk, Packer};
use crate::enumerate::by_key::expand::Word;

const PREFIX_BITS: u32 = 12;
/// Neighbouring buckets leave together, to make whole chunks.
const SLAB_KEYS: usize = 4 * CHUNK;

/// A layer, and the leading bits of a key.
type Label = (Layer, u32);

/// The keys that moves have led to, by layer.
pub(super) struct Transpositions<'a, K> {
    buckets: DashMap<Label, Bucket<K>, FxBuildHasher>,
    spares: &'a Spares<K>,
    /// How many keys one thread may sort at once.
    most_sorted: usize,
    /// The buckets that no thread has yet set out to drain.
    order: Mutex<BTreeSet<Label>>,
    drained: Mutex<Waiting<K>>,
    shift: u32,
    bytes: AtomicU64,
    limit: u64,
    spilling: AtomicBool,
}

impl<'a, K: Word> Transpositions<'a, K> {
    /// A quarter of the bytes is for the `lanes` threads to sort in.
    pub fn new(key_bits: u32, bytes: u64, lanes: usize, spares: &'a Spares<K>) -> Self {
        Self {
            buckets: DashMap::default(),
            spares,
            most_sorted: bytes as usize / 4 / lanes / size_of::<K>(),
            order: Mutex::default(),
            drained: Mutex::new(Waiting::new()),
            shift: key_bits.saturating_sub(PREFIX_BITS),
            bytes: AtomicU64::new(0),
            limit: bytes - bytes / 4,
            spilling: AtomicBool::new(false),
        }
    }

    pub fn insert(&self, layer: Layer, keys: &mut [K], sorter: &mut Sorter<K>) {
        let prefix = |key: &K| (key.key().0 >> self.shift) as u32;
        if keys.len() < 1 << (PREFIX_BITS - 3) {
            keys.sort_unstable();
        } else {
            sorter.group(keys, 1 << PREFIX_BITS, |_, key| prefix(&key) as usize);
        }
        let (mut keys, mut grown) = (&*keys, 0);
        while let Some(leading) = keys.first().map(prefix) {
            let (run, rest) = keys.split_at(keys.partition_point(|key| prefix(key) == leading));
            let mut bucket = self.buckets.entry((layer, leading)).or_default();
            let before = bucket.bytes();
            bucket.extend(run, self.spares);
            grown += bucket.bytes() - before;
            drop(bucket);
            if before == 0 {
                lock(&self.order).insert((layer, leading));
            }
            keys = rest;
        }
        // Another thread may have drained these already, so the count can dip below zero for a moment.
        self.bytes.fetch_add(grown, Relaxed);
    }

    /// Once the table is full, every thread that comes by helps to empty it, so that the runs are long.
    pub fn spill_if_full(&self, packer: &Packer) -> Result<()> {
        if self.bytes() > self.limit || self.spilling.load(Relaxed) {
            self.spilling.store(true, Relaxed);
            self.drain(Layer(u64::MAX), packer)?;
            self.spilling.store(false, Relaxed);
        }
        Ok(())
    }

    /// Turns the buckets of `last` and of shallower layers into chunks. Several threads may share the work.
    pub fn drain(&self, last: Layer, packer: &Packer) -> Result<()> {
        let (mut sorter, mut keys) = (Sorter::default(), Vec::new());
        while let Some((layer, slab)) = self.next_slab(last) {
            for mut bucket in slab {
                let freed = bucket.bytes();
                while bucket.len() > 0 {
                    let sorted = keys.len();
                    bucket.pour(self.most_sorted, &mut keys, self.spares);
                    let distinct = sorter.sort_distinct(&mut keys[sorted..]);
                    keys.truncate(sorted + distinct);
                    if bucket.len() > 0 {
                        self.file(layer, &mut keys, packer)?;
                    }
                }
                self.bytes.fetch_sub(freed, Relaxed);
            }
            self.file(layer, &mut keys, packer)?;
        }
        Ok(())
    }

    /// Takes these keys, which ascend, as drained.
    fn file(&self, layer: Layer, keys: &mut Vec<K>, packer: &Packer) -> Result<()> {
        if Waiting::<K>::are_few(keys.len()) {
            lock(&self.drained).add_keys(layer, keys, packer)?;
        } else {
            let mut chunks = Vec::new();
            packer.pack(layer, keys, &mut chunks)?;
            lock(&self.drained).add(chunks, packer)?;
        }
        keys.clear();
        Ok(())
    }

    /// Removes the first few buckets, all of one layer. A large one goes alone.
    fn next_slab(&self, last: Layer) -> Option<(Layer, Vec<Bucket<K>>)> {
        let mut order = lock(&self.order);
        let layer = order.first().map(|bucket| bucket.0).filter(|&layer| layer <= last)?;
        let (mut slab, mut keys) = (Vec::new(), 0);
        while let Some(bucket) = order.first().copied().filter(|bucket| bucket.0 == layer) {
            keys += self.buckets.get(&bucket).map_or(0, |bucket| bucket.len());
            if keys > SLAB_KEYS && !slab.is_empty() {
                break;
            }
            order.pop_first();
            slab.extend(self.buckets.remove(&bucket).map(|(_, keys)| keys));
        }
        Some((layer, slab))
    }

    /// The chunks drained from `last` and shallower layers, in order of layer.
    pub fn take_drained(&self, last: Layer, packer: &Packer) -> Result<Vec<Chunk<K>>> {
        lock(&self.drained).take_through(last, packer)
    }

    pub fn first_layer(&self) -> Option<Layer> {
        let held = lock(&self.order).first().map(|bucket| bucket.0);
        held.into_iter().chain(lock(&self.drained).first_layer(Layer(0))).min()
    }

    /// Whether a second thread would be no help in draining.
    pub fn is_small(&self) -> bool {
        self.bytes() < (SLAB_KEYS * size_of::<K>()) as u64
    }

    fn bytes(&self) -> u64 {
        self.bytes.load(Relaxed).cast_signed().max(0).cast_unsigned()
    }
}
