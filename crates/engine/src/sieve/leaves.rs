//! Blocks small enough to sieve in registers, with the parents of each of their positions worked out beforehand.

use std::hint::select_unpredictable;

use hindsolve_games::chomp::Ranks;
use rayon::prelude::*;

use super::bits;
use super::bits::LEAF_VECTORS;
use super::lanes::{BITS, BYTES};

const LEAF_BYTES: usize = LEAF_VECTORS * BYTES;

/// A set over a leaf, on cache lines of its own.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Set(pub [u8; LEAF_BYTES]);

/// Every set of one member is a window on one of these.
static SINGLES: [[u8; 2 * LEAF_BYTES]; 8] = {
    let (mut singles, mut bit) = ([[0; 2 * LEAF_BYTES]; 8], 0);
    while bit < 8 {
        singles[bit][LEAF_BYTES] = 1 << bit;
        bit += 1;
    }
    singles
};

/// The largest leaf with a given number of rows. Smaller ones are prefixes of it.
#[derive(Default)]
pub(super) struct Leaf {
    /// The longest that its rows may be.
    pub longest: usize,
    /// For each position: itself, and those in the leaf that can bite to it.
    pub parents: Vec<Set>,
    /// For each position: itself, and those in the leaf that give it when cut back to its first row's length.
    cut_back: Vec<Set>,
    /// For each position: the rank of its other rows, and whether the first of those is as long as its own first.
    pub tails: Vec<(u16, bool)>,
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
        let mut parents = vec![Set([0; LEAF_BYTES]); inside];
        let (mut cut_back, mut tails) = (parents.clone(), Vec::new());
        let mut lengths = vec![0; rows];
        for parent in 0..inside {
            ranks.unrank(parent as u64, &mut lengths);
            for (sets, bitten_rows) in [(&mut parents, rows), (&mut cut_back, 1)] {
                let mut insert = |child: usize| bits::insert(&mut sets[child].0, parent);
                insert(parent);
                for_each_child(ranks, &lengths, parent, bitten_rows, insert);
            }
            tails.push((ranks.rank(rows - 1, lengths[1..].iter().copied()) as u16, lengths[1] == lengths[0]));
        }
        Self { longest, parents, cut_back, tails }
    }

    /// The positions that turn into `tail` when the row before them is bitten to some length. They are more than `tail`
    /// itself only if its first row is `flush` with that length.
    #[inline(always)]
    pub fn bitten_to(&self, tail: usize, flush: bool) -> &[u8; LEAF_BYTES] {
        let single =
            SINGLES[tail % 8][LEAF_BYTES - tail / 8 % LEAF_BYTES..].first_chunk().expect("it is twice as long");
        select_unpredictable(flush, &self.cut_back[tail].0, single)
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
