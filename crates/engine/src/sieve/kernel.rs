//! Finds the losing positions of one block, given those that a bite in an earlier row wins.
//!
//! It goes through the lengths of the block's first row in order, carrying the set of tails that a bite in that row
//! wins, and recurses on the next row. Whatever nothing has won by the time it is reached is losing. The work is a few
//! passes over whole vectors and a few steps for each losing position, and none for each position.

use hindsolve_games::chomp::Ranks;

use super::bits::{self, first_clear, room, vector_from, vectors, vectors_mut};
use super::lanes::{BITS, BYTES, Lanes};
use super::leaves::{LEAF_VECTORS, Leaf};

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
                rows if block.longest <= self.leaves[rows].longest => self.leaf(block, self.first_vectors(won), |_| ()),
                2 => self.two_rows(block, won, workspace),
                _ => self.many_rows(block, won, workspace),
            },
        );
    }

    /// Moves on to a first row that is one longer: a bite in it now reaches the losing positions from `known` on.
    #[inline(always)]
    pub fn carry(&self, solved: Block, known: usize, by_row: &mut [u8]) {
        for position in &self.losing[known..] {
            bits::insert(by_row, (position - solved.base) as usize);
        }
        bits::grow(self.lanes, self.ranks, by_row, solved.rows, solved.longest);
    }

    #[inline(always)]
    fn many_rows(&mut self, block: Block, won: &[u8], workspace: &mut [u8]) {
        let (lanes, rows) = (self.lanes, block.rows - 1);
        let (by_row, workspace) = workspace.split_at_mut(room(self.ranks.block(rows, block.longest) as usize));
        let (merged, workspace) = workspace.split_at_mut(room(self.ranks.before(rows, block.longest) as usize));
        let done = self.leading_leaf(block, won, by_row);
        for longest in done + 1..=block.longest {
            let offset = self.ranks.before(block.rows, longest) as usize;
            let inner = Block { rows, longest, base: block.base + offset as u64 };
            let count = self.ranks.block(rows, longest) as usize;
            let known = self.losing.len();
            if longest <= self.leaves[rows].longest {
                let mut both = self.first_vectors(by_row);
                for (at, vector) in both.iter_mut().enumerate() {
                    *vector = lanes.or(*vector, vector_from(lanes, won, offset + at * BITS));
                }
                self.leaf(inner, both, |_| ());
            } else if longest == block.longest {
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
            }
            if longest < block.longest {
                self.carry(inner, known, by_row);
            }
        }
    }

    /// Solves at once all the short first rows that fit in a leaf, starts the carried set, and says how far it got.
    #[inline(always)]
    fn leading_leaf(&mut self, block: Block, won: &[u8], by_row: &mut [u8]) -> usize {
        let (lanes, leaf) = (self.lanes, &self.leaves[block.rows]);
        let by_row = vectors_mut(by_row, leaf.beyond_lines * BITS);
        let nothing = lanes.load(&[0; BYTES]);
        for carried in by_row.iter_mut() {
            // Opaque, or the compiler calls `memset` for these few vectors.
            lanes.store(nothing, std::hint::black_box(carried));
        }
        self.leaf(
            Block { longest: leaf.longest, ..block },
            self.first_vectors(won),
            #[inline(always)]
            |found| {
                for (carried, parents) in by_row.iter_mut().zip(&leaf.beyond[found * leaf.beyond_lines..]) {
                    lanes.store(lanes.or(lanes.load(carried), lanes.load(&parents.0)), carried);
                }
            },
        );
        leaf.longest
    }

    /// The first position that nothing wins is losing, and wins its parents.
    #[inline(always)]
    fn leaf(&mut self, block: Block, mut won: [L::Vector; LEAF_VECTORS], mut on_losing: impl FnMut(usize)) {
        let lanes = self.lanes;
        let table = &self.leaves[block.rows].parents[..self.ranks.block(block.rows, block.longest) as usize];
        loop {
            let found = first_clear(lanes, won);
            let Some(parents) = table.get(found) else { return };
            for at in 0..LEAF_VECTORS {
                won[at] = lanes.or(won[at], lanes.load(&parents[at].0));
            }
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
                    found = at * BITS + first_clear(lanes, [both]);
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
                let found = at * BITS + first_clear(lanes, [vector]);
                return self.losing.extend((found <= block.longest).then_some(block.base + found as u64));
            }
        }
    }

    #[inline(always)]
    fn first_vectors(&self, set: &[u8]) -> [L::Vector; LEAF_VECTORS] {
        let bytes = vectors(set, LEAF_VECTORS * BITS);
        let mut first = [self.lanes.load(&bytes[0]); LEAF_VECTORS];
        for at in 1..LEAF_VECTORS {
            first[at] = self.lanes.load(&bytes[at]);
        }
        first
    }
}
