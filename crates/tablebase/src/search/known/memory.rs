//! Which transposition table holds a position.
//!
//! A search spends most of its time waiting for a large table. But nearly all its positions are late ones, which are met
//! again soon or never, so those go in a table of its own that stays in the processor's cache.

use std::sync::{Mutex, MutexGuard, TryLockError};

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
    near: OnceBox<Near<B>>,
}

/// A list of near tables. A search takes the first that is free and never waits, since the thread that holds one may have
/// been left behind by a fork.
struct Near<B> {
    table: Mutex<Known<B>>,
    next: OnceBox<Self>,
}

impl<B: Bits> Memory<B> {
    pub fn new(game: &Connect) -> Self {
        Self { key_bits: game.key_bits(), far: Default::default(), near: OnceBox::new() }
    }

    /// The tables of a new search.
    pub fn tables(&self) -> Tables<'_, B> {
        let far = self.far[1].get().unwrap_or_else(|| self.far(0));
        Tables { memory: self, near: self.near(&self.near), far, late_cells: LATE_CELLS }
    }

    fn near<'a>(&self, list: &'a OnceBox<Near<B>>) -> MutexGuard<'a, Known<B>> {
        let new = || Near { table: Known::new(NEAR_BYTES, self.key_bits).into(), next: OnceBox::new() }.into();
        let near = list.get_or_init(new);
        near.table.try_lock().unwrap_or_else(|refusal| match refusal {
            TryLockError::Poisoned(free) => free.into_inner(),
            TryLockError::WouldBlock => self.near(&near.next),
        })
    }

    fn far(&self, size: usize) -> &Known<B> {
        self.far[size].get_or_init(|| Known::new(FAR_BYTES[size], self.key_bits).into())
    }
}

/// What one search reads and writes. Positions are told by their numbers of empty cells.
pub struct Tables<'a, B: Bits> {
    memory: &'a Memory<B>,
    near: MutexGuard<'a, Known<B>>,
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_search_passes_by_a_table_that_is_never_given_back_and_uses_a_free_one_again() {
        let memory = Memory::<u64>::new(&Connect::new(5, 4, 4).unwrap());
        let place = |tables: &Tables<'_, u64>| std::ptr::from_ref(tables.of(0));
        let stranded = memory.tables();
        let [second, third] = [(); 2].map(|()| place(&memory.tables()));
        assert_ne!(second, place(&stranded));
        assert_eq!(second, third);
    }
}
