//! A diagram as bytes, which a probe walks in place.
//!
//! Nodes are numbered level by level in the order in which edges first reach them, from 2, after the two constants;
//! the other leaves come last. So an edge that reaches a node first needs no pointer, only a count of such edges before
//! it. Any other edge has a code: see [`code_of`]. Most codes are small, and each block of nodes has three widths.
//!
//! | Part | Holds |
//! |---|---|
//! | head | the number of nodes (LEB128); the number of leaves; the leaves |
//! | a record for each 64 nodes | three widths, the next new node and the offset of its codes; then two bits for each edge, 0 for a first reference or else which width its code has |
//! | codes | the codes, packed |
//!
//! The last record stops after its last node. A constant diagram has no nodes and one leaf.

mod decode;
mod read;
mod write;

use std::hint::select_unpredictable as select;

pub use self::decode::decode;
pub use self::read::Encoded;
pub use self::write::encode;
use super::CONSTANTS;
use crate::bits::width_of;

const BLOCK_NODES: usize = 64;
const BLOCK_EDGES: usize = 2 * BLOCK_NODES;
const TAG_BYTES: usize = BLOCK_EDGES / 4;
const FIRST_NODE: u32 = CONSTANTS.len() as u32;
/// The bits that a record gives to each of its widths.
const WIDTH_BITS: [u32; 3] = [3, 4, 5];
const ALL_WIDTH_BITS: u32 = 12;
/// The most nodes that can be encoded: a node's two codes are read at once, so neither may pass 28 bits.
pub const MOST_NODES: usize = (1 << 28) - 512;

/// An edge's code, given the next new node: 0 for its sibling's target, or for the low constant if it is a node's first
/// edge; 1 for the high constant; otherwise one more than the distance back.
#[inline(always)]
fn code_of(target: u32, next: u32, usual: u32) -> u32 {
    select(target == usual, 0, select(target == 1, 1, (next + 1).wrapping_sub(target)))
}

#[inline(always)]
fn target_of(code: u32, next: u32, usual: u32) -> u32 {
    select(code == 0, usual, select(code == 1, 1, next.wrapping_sub(code).wrapping_add(1)))
}

/// The sizes of a record's fields, which follow from the numbers of nodes and leaves.
#[derive(Clone, Copy)]
struct Shape {
    nodes: usize,
    node_bits: u32,
    offset_bits: u32,
    header_bytes: usize,
}

impl Shape {
    #[inline(always)]
    fn new(nodes: usize, leaves: usize) -> Self {
        let node_bits = width_of((nodes + leaves) as u64 + 3);
        let offset_bits = width_of(2 * nodes as u64 * u64::from(node_bits));
        let header_bytes = (ALL_WIDTH_BITS + node_bits + offset_bits).div_ceil(8) as usize;
        Self { nodes, node_bits, offset_bits, header_bytes }
    }

    #[inline(always)]
    fn record_bytes(self) -> usize {
        self.header_bytes + TAG_BYTES
    }

    #[inline(always)]
    fn all_record_bytes(self) -> usize {
        self.nodes.div_ceil(BLOCK_NODES) * self.header_bytes + self.nodes.div_ceil(2)
    }
}
