//! A list of keys that grows a block at a time.
//!
//! Thousands of vectors that double spend a fifth of a solve in copying, and in the system's handing out of fresh pages.
//! Blocks are never moved, and those of one layer serve the next.

use std::sync::Mutex;

use crate::control::lock;

const BLOCK_KEYS: usize = 1 << 9;
/// What a bucket costs besides its keys.
const BUCKET_BYTES: u64 = 160;

/// Empty blocks.
pub(super) struct Spares<K>(Mutex<Vec<Vec<K>>>);

impl<K> Default for Spares<K> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

pub(super) struct Bucket<K> {
    full: Vec<Vec<K>>,
    /// Until a block is full it is only as long as it need be, since most buckets of most games hold a few keys.
    last: Vec<K>,
}

impl<K> Default for Bucket<K> {
    fn default() -> Self {
        Self { full: Vec::new(), last: Vec::new() }
    }
}

impl<K: Copy + Eq> Bucket<K> {
    pub fn len(&self) -> usize {
        self.full.len() * BLOCK_KEYS + self.last.len()
    }

    pub fn bytes(&self) -> u64 {
        let room = self.full.len() * BLOCK_KEYS + self.last.capacity();
        if self.len() == 0 { 0 } else { BUCKET_BYTES + (room * size_of::<K>()) as u64 }
    }

    pub fn extend(&mut self, mut keys: &[K], spares: &Spares<K>) {
        // One key may come again and again, from the positions of a game with very many moves.
        if matches!(keys, [key] if self.last.iter().rev().take(4).any(|last| last == key)) {
            return;
        }
        while let Some((fitting, rest)) = keys.split_at_checked(BLOCK_KEYS - self.last.len()) {
            self.last.reserve_exact(fitting.len());
            self.last.extend_from_slice(fitting);
            let spare = lock(&spares.0).pop().unwrap_or_else(|| Vec::with_capacity(BLOCK_KEYS));
            self.full.push(std::mem::replace(&mut self.last, spare));
            keys = rest;
        }
        self.last.reserve_exact((self.last.len() + keys.len()).next_power_of_two() - self.last.len());
        self.last.extend_from_slice(keys);
    }

    /// Moves about `most` keys, or all that are left, to the end of `keys`.
    pub fn pour(&mut self, most: usize, keys: &mut Vec<K>, spares: &Spares<K>) {
        let mut blocks = self.full.split_off(self.full.len().saturating_sub(most / BLOCK_KEYS + 1));
        blocks.push(std::mem::take(&mut self.last));
        blocks.iter_mut().for_each(|block| keys.append(block));
        // The first block was not a spare, so one is let go, or they would pile up from layer to layer.
        blocks.pop();
        lock(&spares.0).append(&mut blocks);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_key_comes_out_and_blocks_are_used_again() {
        let (mut random, spares, mut next) = (fastrand::Rng::with_seed(1), Spares::default(), 0_u64);
        for _ in 0..20 {
            let (mut bucket, first, mut keys) = (Bucket::default(), next, Vec::new());
            while next - first < 5000 {
                let run: Vec<u64> = (next..next + (random.u64(..1500) >> random.u32(..10))).collect();
                bucket.extend(&run, &spares);
                next += run.len() as u64;
            }
            assert_eq!(bucket.len() as u64, next - first);
            while bucket.len() > 0 {
                bucket.pour(1000, &mut keys, &spares);
            }
            keys.sort_unstable();
            assert!(keys.into_iter().eq(first..next));
        }
        assert!((9..14).contains(&lock(&spares.0).len()));
    }
}
