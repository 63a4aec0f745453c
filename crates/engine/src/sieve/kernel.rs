//! Finds the losing positions of one block, given those that a bite in an earlier row wins.
//!
//! It goes through the lengths of the block's first row in order, carrying the set of tails that a bite in that row
//! wins, and recurses on the next row. Whatever nothing has won by the time it is reached is losing. The work is a few
//! passes over whole vectors and a few steps for each losing position, and none for each position.

use hindsolve_games::chomp::Ranks;

use super::bits::{self, LEAF_VECTORS, first_vectors, room, unite, vector_from, vectors, vectors_mut};
use super::lanes::{BITS, BYTES, Lanes};
use super::leaves::Leaf;

/// The positions of some last rows, under first rows that are fixed.
#[derive(Clone, Copy, Debug)]
pub(super) struct Block {
    pub rows: usize,
    pub longest: usize,
    /// What is added to a rank in the block when it is reported.
    pub base: u64,
}

/// The bytes that [`Kernel::sieve`] needs to work in.
pub(super) fn workspace_bytes(ranks: &Ranks, rows: usize, longest: usize) -> usize {
    (1..rows).map(|left| room(ranks.block(left, longest) as usize) + room(ranks.before(left, longest) as usize)).sum()
}

pub(super) struct Kernel<'a, L> {
    pub lanes: L,
    pub ranks: &'a Ranks,
    pub leaves: &'a [Leaf],
    /// The losing positions found so far, in order.
    pub losing: Vec<u64>,
}

impl<L: Lanes> Kernel<'_, L> {
    /// Appends the block's losing positions. `won` holds those that a bite in a fixed row wins.
    #[inline(always)]
    pub fn sieve(&mut self, block: Block, won: &[u8], workspace: &mut [u8]) {
        self.lanes.run(
            #[inline(always)]
            || match block.rows {
                1 => self.one_row(block, won),
                rows if block.longest <= self.leaves[rows].longest => {
                    self.leaf::<LEAF_VECTORS>(block, first_vectors(self.lanes, won), |_| ());
                }
                2 => self.two_rows(block, won, workspace),
                _ => self.many_rows(block, won, workspace),
            },
        );
    }

    /// Moves on to a first row that is one longer: a bite in it now reaches the losing positions from `known` on.
    #[inline(always)]
    pub fn carry(&self, solved: Block, known: usize, by_row: &mut [u8]) {
        self.remember(solved, known, by_row);
        bits::grow(self.lanes, self.ranks, by_row, solved.rows, solved.longest);
    }

    #[inline(always)]
    fn remember(&self, solved: Block, known: usize, by_row: &mut [u8]) {
        for position in &self.losing[known..] {
            bits::insert(by_row, (position - solved.base) as usize);
        }
    }

    #[inline(always)]
    fn many_rows(&mut self, block: Block, won: &[u8], workspace: &mut [u8]) {
        let (lanes, rows) = (self.lanes, block.rows - 1);
        let (by_row, workspace) = workspace.split_at_mut(room(self.ranks.block(rows, block.longest) as usize));
        let (merged, workspace) = workspace.split_at_mut(room(self.ranks.before(rows, block.longest) as usize));
        let done = self.leaves[rows].longest.min(block.longest);
        if self.ranks.block(rows, done) as usize <= BITS {
            self.short_rows::<1>(block, done, won, by_row);
        } else {
            self.short_rows::<LEAF_VECTORS>(block, done, won, by_row);
        }
        for longest in done + 1..=block.longest {
            bits::grow(lanes, self.ranks, by_row, rows, longest - 1);
            let offset = self.ranks.before(block.rows, longest) as usize;
            let inner = Block { rows, longest, base: block.base + offset as u64 };
            let count = self.ranks.block(rows, longest) as usize;
            let known = self.losing.len();
            if longest == block.longest {
                // The carried set has had its last use.
                for (at, carried) in vectors_mut(by_row, count).iter_mut().enumerate() {
                    lanes.store(lanes.or(lanes.load(carried), vector_from(lanes, won, offset + at * BITS)), carried);
                }
                self.sieve(inner, by_row, workspace);
            } else {
                for (at, (both, carried)) in
                    vectors_mut(merged, count).iter_mut().zip(vectors(by_row, count)).enumerate()
                {
                    lanes.store(lanes.or(lanes.load(carried), vector_from(lanes, won, offset + at * BITS)), both);
                }
                self.sieve(inner, merged, workspace);
                self.remember(inner, known, by_row);
            }
        }
    }

    /// Solves the first rows up to `last`, whose other rows are a leaf of `N` vectors, and starts the carried set.
    /// That set stays in registers meanwhile, and covers the longest of these leaves from the start.
    #[inline(always)]
    fn short_rows<const N: usize>(&mut self, block: Block, last: usize, won: &[u8], by_row: &mut [u8]) {
        let (lanes, rows) = (self.lanes, block.rows - 1);
        let (outer, inner) = (&self.leaves[block.rows], &self.leaves[rows]);
        let mut carried = [lanes.load(&[0; BYTES]); N];
        // The shortest are all one leaf.
        self.leaf::<LEAF_VECTORS>(
            Block { longest: outer.longest, ..block },
            first_vectors(lanes, won),
            #[inline(always)]
            |found| {
                let (tail, flush) = outer.tails[found];
                unite(lanes, &mut carried, inner.bitten_to(tail.into(), flush));
            },
        );
        for longest in outer.longest + 1..=last {
            let offset = self.ranks.before(block.rows, longest) as usize;
            let first_flush = self.ranks.before(rows, longest) as usize;
            let mut both = carried;
            for (at, vector) in both.iter_mut().enumerate() {
                *vector = lanes.or(*vector, vector_from(lanes, won, offset + at * BITS));
            }
            self.leaf(
                Block { rows, longest, base: block.base + offset as u64 },
                both,
                #[inline(always)]
                |found| unite(lanes, &mut carried, inner.bitten_to(found, found >= first_flush)),
            );
        }
        for (bytes, vector) in vectors_mut(by_row, N * BITS).iter_mut().zip(carried) {
            lanes.store(vector, bytes);
        }
    }

    /// The first position that nothing wins is losing, and wins its parents.
    #[inline(always)]
    fn leaf<const N: usize>(&mut self, block: Block, mut won: [L::Vector; N], mut on_losing: impl FnMut(usize)) {
        let lanes = self.lanes;
        let table = &self.leaves[block.rows].parents[..self.ranks.block(block.rows, block.longest) as usize];
        loop {
            let found = lanes.first_clear(won);
            let Some(parents) = table.get(found) else { return };
            unite(lanes, &mut won, &parents.0);
            self.losing.push(block.base + found as u64);
            on_losing(found);
        }
    }

    /// A last row has at most one losing length, so a long pair of rows is one search for each length of the first.
    #[inline(always)]
    fn two_rows(&mut self, block: Block, won: &[u8], by_row: &mut [u8]) {
        let lanes = self.lanes;
        let by_row = &mut by_row[..room(block.longest + 1)];
        by_row.fill(0);
        // Outside these lengths of the last row, a bite in the first row wins.
        let mut open = 0..block.longest + 1;
        let mut offset = 0;
        for longest in 0..=block.longest {
            let end = open.end.min(longest + 1);
            let mut found = end;
            for (at, carried) in vectors(by_row, end).iter().enumerate().skip(open.start / BITS) {
                let both = lanes.or(lanes.load(carried), vector_from(lanes, won, offset + at * BITS));
                if lanes.open_words(both) != 0 {
                    found = at * BITS + lanes.first_clear([both]);
                    break;
                }
            }
            if found < end {
                self.losing.push(block.base + (offset + found) as u64);
                bits::insert(by_row, found);
                if found == longest {
                    // Two equal rows lose, and any pair at least as long can be bitten down to them.
                    open.end = found;
                }
                while by_row[open.start / 8] == u8::MAX {
                    open.start += 8;
                }
            }
            offset += longest + 1;
        }
    }

    #[inline(always)]
    fn one_row(&mut self, block: Block, won: &[u8]) {
        let lanes = self.lanes;
        for (at, vector) in vectors(won, block.longest + 1).iter().enumerate() {
            let vector = lanes.load(vector);
            if lanes.open_words(vector) != 0 {
                let found = at * BITS + lanes.first_clear([vector]);
                return self.losing.extend((found <= block.longest).then_some(block.base + found as u64));
            }
        }
    }
}
