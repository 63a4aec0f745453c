//! From bytes to nodes.

use std::array::from_fn;
use std::hint::select_unpredictable as select;

use super::read::{Encoded, codes_at};
use super::{BLOCK_EDGES, BLOCK_NODES, FIRST_NODE, TAG_BYTES, target_of};
use crate::bits::word_at;
use crate::diagram::{CONSTANTS, Diagram, Instructions, Leaf, Node};

/// The four tags of each byte, with a byte for each.
static SPREAD: [u32; 256] = {
    let (mut spread, mut tags) = ([0; 256], 0);
    while tags < 256 {
        spread[tags as usize] = (tags | tags << 6 | tags << 12 | tags << 18) & 0x0303_0303;
        tags += 1;
    }
    spread
};

/// Decodes a diagram of `depth` levels. `None` if the bytes are no such thing.
pub fn decode(bytes: &[u8], depth: usize, instructions: Instructions) -> Option<Diagram> {
    instructions.run(
        #[inline(always)]
        || read(bytes, depth),
    )
}

#[inline(always)]
fn read(bytes: &[u8], depth: usize) -> Option<Diagram> {
    let encoded = Encoded::new(bytes)?;
    let count = encoded.shape.nodes;
    if count == 0 {
        return Some(Diagram::constant(depth, Leaf(*encoded.leaves.first()?)));
    }
    // The nodes are read into the end, and move forward as each level is given its constants.
    let spare = depth * CONSTANTS.len();
    let mut nodes = vec![[0; 2]; spare + count];
    let mut cursor = Cursor { next: FIRST_NODE + 1, offset: 0 };
    for (block, nodes) in nodes[spare..].chunks_mut(BLOCK_NODES).enumerate() {
        cursor.read_block(&encoded, block, nodes);
    }
    let (mut levels, mut done, mut width) = (Vec::with_capacity(depth), 0, 1);
    for level in 0..depth {
        let start = done + level * CONSTANTS.len();
        let (from, to) = (spare + done, start + CONSTANTS.len());
        done = Some(done + width).filter(|&done| done <= count)?;
        nodes.copy_within(from..from + width, to);
        nodes[start..to].copy_from_slice(&CONSTANTS);
        levels.push(start..to + width);
        width = localise(nodes[to..to + width].as_flattened_mut(), done as u32);
    }
    let leaves = [Leaf::LOW, Leaf::HIGH].into_iter().chain(encoded.leaves.iter().copied().map(Leaf)).collect();
    (done == count && width == encoded.leaves.len()).then_some(Diagram { nodes, levels, leaves, root: FIRST_NODE })
}

/// How far a reading of the edges has come.
struct Cursor {
    next: u32,
    offset: usize,
}

impl Cursor {
    /// Each pass but the one that cuts the codes apart works on eight edges at once.
    #[inline(always)]
    fn read_block(&mut self, encoded: &Encoded, block: usize, nodes: &mut [Node]) {
        const ONES: u64 = u64::MAX / 255;
        /// Stands for the usual target until an edge's sibling is known.
        const USUAL: u32 = u32::MAX;
        let header = encoded.header(block);
        let [_, short, middle, long] = header.widths.map(u64::from);
        let tags: [_; TAG_BYTES / 8] =
            from_fn(|word| word_at(encoded.records, header.tags_at + 8 * word).to_le_bytes());

        // For each edge: its code's width, and twice the new edges before it in the block, plus one if it is new itself.
        let (mut widths, mut counts) = ([[0; 8]; BLOCK_EDGES / 8], [[0; 8]; BLOCK_EDGES / 8]);
        let mut new_so_far = 0;
        for (eight, tags) in tags.as_flattened().as_chunks::<2>().0.iter().enumerate() {
            let tags = u64::from(SPREAD[usize::from(tags[0])]) | u64::from(SPREAD[usize::from(tags[1])]) << 32;
            let (ones, twos) = (tags & ONES, tags >> 1 & ONES);
            widths[eight] = ((ones & !twos) * short + (twos & !ones) * middle + (ones & twos) * long).to_le_bytes();
            let new = (ones | twos) ^ ONES;
            let through = (new + new_so_far).wrapping_mul(ONES);
            counts[eight] = (2 * (through - new) + new).to_le_bytes();
            new_so_far = through >> 56;
        }
        for (node, widths) in nodes.iter_mut().zip(widths.as_flattened().as_chunks::<2>().0) {
            let [low, high] = [u32::from(widths[0]), u32::from(widths[1])];
            *node = codes_at(encoded.codes, self.offset, [low, high]);
            self.offset += (low + high) as usize;
        }
        for (edge, &count) in nodes.as_flattened_mut().iter_mut().zip(counts.as_flattened()) {
            let next = self.next + u32::from(count / 2);
            *edge = select(count % 2 == 1, next, target_of(*edge, next, USUAL));
        }
        for node in nodes {
            let low = select(node[0] == USUAL, 0, node[0]);
            *node = [low, select(node[1] == USUAL, low, node[1])];
        }
        self.next += new_so_far as u32;
    }
}

/// Turns targets into places in the next level, given the nodes above that. Gives that level's width, constants aside.
#[inline(always)]
fn localise(targets: &mut [u32], above: u32) -> usize {
    let mut furthest = FIRST_NODE - 1;
    for target in targets {
        *target = select(*target < FIRST_NODE, *target, target.wrapping_sub(above));
        furthest = furthest.max(*target);
    }
    (furthest - (FIRST_NODE - 1)) as usize
}
