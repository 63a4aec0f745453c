//! What a kernel keeps from one diagram to the next.

use std::ops::Range;

use hindsolve_tablebase::diagram::{Instructions, Node};

use super::buffer::{Allowance, Buffer, Result};
use super::intern::Word;

/// The longest tuple. Operands that do not fit take another pass.
pub(super) const MOST_FIELDS: usize = 8;

/// The states that a descent ended on, which lie at the start of the kernel's first buffer of states.
#[derive(Clone, Copy)]
pub(super) struct States {
    pub(super) count: usize,
    /// The length of each.
    pub(super) fields: usize,
}

/// One thread's working memory, kept from one diagram to the next.
pub struct Kernel {
    pub(super) instructions: Instructions,
    pub(super) allowance: Allowance,
    pub(super) slots: Buffer<u32>,
    /// The states of the level in hand, and of the next.
    pub(super) states: [Buffer<u32>; 2],
    /// For each state that has been passed, its places among the next level's states.
    pub(super) edges: Buffer<Node>,
    /// Where each level that has been passed lies in `edges`.
    pub(super) passed: Vec<Range<usize>>,
    /// For each state of a level, its node in the result; and the same for the level above.
    pub(super) places: [Buffer<u32>; 2],
    /// How many paths reach each state of a level, and of the next.
    pub(super) paths: [Buffer<u64>; 2],
    pub(super) words: Words,
    pub(super) result: Growing,
}

/// The result so far.
#[derive(Default)]
pub(super) struct Growing {
    pub(super) nodes: Buffer<Node>,
    pub(super) used: usize,
    pub(super) levels: Vec<Range<usize>>,
}

impl Growing {
    pub fn restart(&mut self, depth: usize) {
        self.used = 0;
        self.levels.clear();
        self.levels.resize(depth, 0..0);
    }

    /// Room for a level of up to this many nodes.
    pub fn room(&mut self, nodes: usize, allowance: &mut Allowance) -> Result<&mut [Node]> {
        Ok(&mut self.nodes.room(self.used + nodes, allowance)?[self.used..])
    }

    /// Keeps the first `nodes` of the room as this level.
    pub fn keep(&mut self, level: usize, nodes: usize) {
        self.levels[level] = self.used..self.used + nodes;
        self.used += nodes;
    }
}

#[derive(Default)]
pub(super) struct Words {
    /// Each operand's words.
    pub(super) lanes: [Buffer<u8>; 2 * MOST_FIELDS],
    /// The tables of one level, and of the next to be made.
    pub(super) spare: [Buffer<u8>; 2],
}

impl Words {
    pub fn lane(&self, lane: usize) -> &[Word] {
        self.lanes[lane].as_chunks().0
    }
}
