//! Blocks small enough to sieve in registers, with the parents of each of their positions worked out beforehand.

use hindsolve_games::chomp::Ranks;
use rayon::prelude::*;

use super::bits;
use super::lanes::{BITS, BYTES};

/// The size of a leaf, in vectors. Larger leaves mean fewer of them, but tables that outgrow the cache.
pub(super) const LEAF_VECTORS: usize = 2;

/// A vector's worth of bits, on a cache line of its own.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Line(pub [u8; BYTES]);

/// The largest leaf with a given number of rows. Smaller ones are prefixes of it.
#[derive(Default)]
pub(super) struct Leaf {
    /// The longest that its rows may be.
    pub longest: usize,
    /// For each position: itself, and those in the leaf that can bite to it.
    pub parents: Vec<[Line; LEAF_VECTORS]>,
    /// For each position, `beyond_lines` lines: those that can bite to it and whose first row is `longest + 1`.
    pub beyond: Vec<Line>,
    pub beyond_lines: usize,
}

/// The leaf for each number of rows. Fewer than two rows need no table.
pub(super) fn tabulate(ranks: &Ranks) -> Vec<Leaf> {
    let leaf = |rows| if rows < 2 { Leaf::default() } else { Leaf::new(ranks, rows) };
    (0..=ranks.rows()).into_par_iter().map(leaf).collect()
}

impl Leaf {
    fn new(ranks: &Ranks, rows: usize) -> Self {
        let fits = |&longest: &usize| ranks.block(rows, longest) as usize <= LEAF_VECTORS * BITS;
        let longest = (0..=ranks.columns()).take_while(fits).last().unwrap_or(0);
        let inside = ranks.block(rows, longest) as usize;
        let through = ranks.block(rows, ranks.columns().min(longest + 1)) as usize;
        let beyond_lines = (through - inside).div_ceil(BITS);
        let empty = Line([0; BYTES]);
        let mut parents = vec![[empty; LEAF_VECTORS]; inside];
        let mut beyond = vec![empty; inside * beyond_lines];
        let insert = |lines: &mut [Line], bit: usize| bits::insert(&mut lines[bit / BITS].0, bit % BITS);

        let mut lengths = vec![0; rows];
        for parent in 0..through {
            ranks.unrank(parent as u64, &mut lengths);
            if parent < inside {
                insert(&mut parents[parent], parent);
                for_each_child(ranks, &lengths, parent, rows, |child| insert(&mut parents[child], parent));
            } else {
                // Only a bite in the first row leads back into the leaf.
                let mark = |child: usize| insert(&mut beyond[child * beyond_lines..], parent - inside);
                for_each_child(ranks, &lengths, parent, 1, mark);
            }
        }
        Self { longest, parents, beyond, beyond_lines }
    }
}

/// Visits the rank of each position that a bite in one of the first `bitten_rows` rows leaves.
fn for_each_child(ranks: &Ranks, lengths: &[u32], rank: usize, bitten_rows: usize, mut visit: impl FnMut(usize)) {
    for keep in 0..lengths[0] as usize {
        let mut child = rank;
        for (row, &length) in lengths.iter().enumerate().rev().filter(|&(_, &length)| length as usize > keep) {
            let left = lengths.len() - row;
            child -= (ranks.before(left, length as usize) - ranks.before(left, keep)) as usize;
            if row < bitten_rows {
                visit(child);
            }
        }
    }
}
