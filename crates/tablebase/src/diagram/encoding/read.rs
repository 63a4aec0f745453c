//! Walking the bytes in place, and turning them back into nodes.

use std::hint::select_unpredictable as select;

use super::{ALL_WIDTH_BITS, BLOCK_NODES, FIRST_NODE, MOST_NODES, Shape, target_of};
use crate::bits::{field, take_varint, word_at};
use crate::diagram::{CONSTANTS, Diagram, Instructions, Leaf};

/// An encoded diagram, cut into its parts. `records` runs on into `codes`.
pub struct Encoded<'a> {
    shape: Shape,
    leaves: &'a [u8],
    records: &'a [u8],
    codes: &'a [u8],
}

/// The start of a record.
struct Header {
    /// The width of the code for each tag.
    widths: [u32; 4],
    next: u32,
    offset: usize,
    tags_at: usize,
}

impl<'a> Encoded<'a> {
    /// `None` if the bytes cannot be a diagram.
    #[inline(always)]
    pub fn new(mut bytes: &'a [u8]) -> Option<Self> {
        let nodes = take_varint(&mut bytes)?;
        let (&leaves, rest) = bytes.split_first()?;
        let (leaves, records) = rest.split_at_checked(leaves.into())?;
        let shape = Shape::new(nodes, leaves.len());
        let codes = records.get(shape.all_record_bytes()..).filter(|_| nodes <= MOST_NODES)?;
        Some(Self { shape, leaves, records, codes })
    }

    /// The value where bit `i` of `path` says whether the stone of level `i` is the first player's.
    #[inline(always)]
    pub fn at(&self, mut path: u128) -> Option<Leaf> {
        let mut node = FIRST_NODE;
        while let Some(index) = (node as usize).checked_sub(CONSTANTS.len()) {
            if let Some(leaf) = index.checked_sub(self.shape.nodes) {
                return self.leaves.get(leaf).copied().map(Leaf);
            }
            // Edges lead only onwards, which also ends the walk in a forged diagram.
            node = Some(self.follow(index, path & 1 == 1)).filter(|&target| target < FIRST_NODE || target > node)?;
            path >>= 1;
        }
        Some([Leaf::LOW, Leaf::HIGH][node as usize])
    }

    #[inline(always)]
    fn header(&self, block: usize) -> Header {
        let at = block * self.shape.record_bytes();
        let word = word_at(self.records, at);
        let offset_at = 8 * at + (ALL_WIDTH_BITS + self.shape.node_bits) as usize;
        Header {
            widths: [0, word as u32 & 7, word as u32 >> 3 & 15, word as u32 >> 7 & 31],
            next: (word >> ALL_WIDTH_BITS & ((1 << self.shape.node_bits) - 1)) as u32,
            offset: field(self.records, offset_at, self.shape.offset_bits) as usize,
            tags_at: at + self.shape.header_bytes,
        }
    }

    /// Where one edge of the node with this index leads.
    #[inline(always)]
    fn follow(&self, index: usize, second_edge: bool) -> u32 {
        const LOW_BITS: u128 = u128::MAX / 3;
        let Header { widths, next, offset, tags_at } = self.header(index / BLOCK_NODES);
        let node = index % BLOCK_NODES;
        let half = |at| u128::from(word_at(self.records, at)) | u128::from(word_at(self.records, at + 8)) << 64;
        let before = (1 << (4 * node % 128)) - 1;
        let (early, late) = (half(tags_at), half(tags_at + 16));
        let (early, late) = select(node < BLOCK_NODES / 2, (early & before, 0), (early, late & before));
        let (ones, twos) = (early & LOW_BITS | (late & LOW_BITS) << 1, early >> 1 & LOW_BITS | late & !LOW_BITS);
        let long = (ones & twos).count_ones();
        let (short, middle) = (ones.count_ones() - long, twos.count_ones() - long);
        let mut cursor = Cursor {
            next: next.wrapping_add(2 * node as u32 - short - middle - long),
            offset: offset + (short * widths[1] + middle * widths[2] + long * widths[3]) as usize,
        };
        let [low, high] = cursor.node(self.codes, &widths, field(self.records, 8 * tags_at + 4 * node, 4));
        select(second_edge, high, low)
    }
}

/// How far a reading of the edges has come.
struct Cursor {
    next: u32,
    offset: usize,
}

impl Cursor {
    /// Reads the node whose tags are the low four bits of `tags`.
    #[inline(always)]
    fn node(&mut self, codes: &[u8], widths: &[u32; 4], tags: u64) -> [u32; 2] {
        let (low_tag, high_tag) = (tags as usize & 3, tags as usize >> 2 & 3);
        let both = word_at(codes, self.offset / 8) >> (self.offset % 8);
        self.offset += (widths[low_tag] + widths[high_tag]) as usize;
        let low = self.edge(both & ((1 << widths[low_tag]) - 1), low_tag == 0, 0);
        [low, self.edge(both >> widths[low_tag] & ((1 << widths[high_tag]) - 1), high_tag == 0, low)]
    }

    #[inline(always)]
    fn edge(&mut self, code: u64, is_new: bool, usual: u32) -> u32 {
        let target = select(is_new, self.next, target_of(code as u32, self.next, usual));
        self.next = self.next.wrapping_add(is_new.into());
        target
    }
}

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
        let header = encoded.header(block);
        for (word, nodes) in nodes.chunks_mut(BLOCK_NODES / 4).enumerate() {
            let mut tags = word_at(encoded.records, header.tags_at + 8 * word);
            for node in nodes {
                *node = cursor.node(encoded.codes, &header.widths, tags);
                tags >>= 4;
            }
        }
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
