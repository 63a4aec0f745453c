//! Which transposition table holds a position.
//!
//! A search spends most of its time waiting for a large table. But nearly all its positions are late ones, which are met
//! again soon or never, so those go in a table of its own that stays in the processor's cache.

use std::sync::{Mutex, MutexGuard, PoisonError};

use hindsolve_games::Game;
use hindsolve_games::connect::Connect;
use once_cell::race::OnceBox;

use super::{Bounds, Known, Score};
use crate::glance::bits::Bits;

const NEAR_BYTES: usize = 512 << 10;
/// The first shared table, and the one that takes over once a single search has proved to be long.
const FAR_BYTES: [usize; 2] = [16 << 20, 128 << 20];
const POSITIONS_OF_A_LONG_SEARCH: u64 = 1 << 23;
/// A position is late if it has no more empty cells than this, until one takes more effort than the near table holds.
const LATE_CELLS: Score = 22;
const MOST_LATE_EFFORT: u64 = 1 << 16;

/// All that a game's searches have found.
pub struct Memory<B> {
    key_bits: u32,
    far: [OnceBox<Known<B>>; 2],
    /// The near tables that no search is using.
    idle: Mutex<Vec<Known<B>>>,
}

impl<B: Bits> Memory<B> {
    pub fn new(game: &Connect) -> Self {
        Self { key_bits: game.key_bits(), far: Default::default(), idle: Mutex::default() }
    }

    /// The tables of a new search.
    pub fn tables(&self) -> Tables<'_, B> {
        let near = self.idle().pop().unwrap_or_else(|| Known::new(NEAR_BYTES, self.key_bits));
        Tables { memory: self, near, far: self.far[1].get().unwrap_or_else(|| self.far(0)), late_cells: LATE_CELLS }
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Known<B>>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn far(&self, size: usize) -> &Known<B> {
        self.far[size].get_or_init(|| Known::new(FAR_BYTES[size], self.key_bits).into())
    }
}

/// What one search reads and writes. Positions are told by their numbers of empty cells.
pub struct Tables<'a, B: Bits> {
    memory: &'a Memory<B>,
    near: Known<B>,
    far: &'a Known<B>,
    late_cells: Score,
}

impl<B: Bits> Tables<'_, B> {
    #[inline(always)]
    pub fn is_far(&self, empty: Score) -> bool {
        empty > self.late_cells
    }

    #[inline(always)]
    pub fn of(&self, empty: Score) -> &Known<B> {
        if self.is_far(empty) { self.far } else { &self.near }
    }

    /// `effort` is the number of positions that finding the bounds took.
    #[inline(always)]
    pub fn put(&mut self, empty: Score, key: B, bounds: Bounds, effort: u64) {
        if effort > MOST_LATE_EFFORT {
            self.late_cells = self.late_cells.min(empty - 1);
        }
        self.of(empty).put(key, bounds, effort);
    }

    /// Moves to the largest table once the search has taken very many positions.
    pub fn grow(&mut self, positions: u64) {
        if positions >= POSITIONS_OF_A_LONG_SEARCH {
            self.far = self.memory.far(1);
        }
    }
}

impl<B: Bits> Drop for Tables<'_, B> {
    fn drop(&mut self) {
        self.memory.idle().push(std::mem::take(&mut self.near));
    }
}
