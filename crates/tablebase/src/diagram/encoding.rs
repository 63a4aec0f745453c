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

use std::hint::select_unpredictable as select;

use super::bits::{BitWriter, field, width_of, word_at};
use super::{CONSTANTS, Diagram, Leaf};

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
    select(target == usual, 0, select(target == 1, 1, next + 1 - target))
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

/// Encodes a diagram whose levels are in the order of first reference and hold nothing unreachable.
#[inline(always)]
pub fn encode(diagram: &Diagram) -> Vec<u8> {
    if diagram.root < FIRST_NODE || diagram.levels.is_empty() {
        return vec![0, 1, diagram.leaves[diagram.root as usize].0];
    }
    let leaves = &diagram.leaves[CONSTANTS.len()..];
    let targets = numbered_targets(diagram);
    let shape = Shape::new(targets.len() / 2, leaves.len());
    let mut bytes = Vec::new();
    push_varint(&mut bytes, shape.nodes);
    bytes.push(leaves.len() as u8);
    bytes.extend(leaves.iter().map(|leaf| leaf.0));

    let mut records = vec![0; shape.all_record_bytes() + shape.record_bytes() + 8];
    let mut codes = vec![0; (targets.len() * shape.node_bits as usize).div_ceil(8) + 8];
    let (mut record_writer, mut code_writer) = (BitWriter::new(&mut records), BitWriter::new(&mut codes));
    let mut next = FIRST_NODE + 1;
    for block in targets.chunks(BLOCK_EDGES) {
        next = encode_block(block, next, shape, &mut record_writer, &mut code_writer);
    }
    let code_bytes = code_writer.at.div_ceil(8);
    [&bytes, &records[..shape.all_record_bytes()], &codes[..code_bytes]].concat()
}

/// Every edge's target, in the numbering that runs through the whole diagram.
#[inline(always)]
fn numbered_targets(diagram: &Diagram) -> Vec<u32> {
    let mut targets = Vec::with_capacity(2 * diagram.nodes.len());
    for level in 0..diagram.levels.len() {
        let edges = diagram.level(level)[CONSTANTS.len()..].as_flattened();
        let above = ((targets.len() + edges.len()) / 2) as u32;
        targets.extend(edges.iter().map(|&place| select(place < FIRST_NODE, place, place + above)));
    }
    targets
}

/// Writes one record and its codes, and gives the next new node after it.
#[inline(always)]
fn encode_block(targets: &[u32], first: u32, shape: Shape, record: &mut BitWriter, out: &mut BitWriter) -> u32 {
    /// The length given to a first reference, which has no code.
    const NEW: u8 = 63;
    let (mut codes, mut lengths) = ([0; BLOCK_EDGES], [NEW; BLOCK_EDGES]);
    let mut tallies = [[0_u8; 64]; 2];
    let mut next = first;
    for (node, &[low, high]) in targets.as_chunks().0.iter().take(BLOCK_NODES).enumerate() {
        for (side, target, usual) in [(0, low, 0), (1, high, low)] {
            let (code, is_new) = (code_of(target, next, usual), target == next);
            let length = select(is_new, NEW, width_of(code.into()) as u8);
            (codes[2 * node + side], lengths[2 * node + side]) = (select(is_new, 0, code), length);
            tallies[side][usize::from(length & 63)] += 1;
            next += u32::from(is_new);
        }
    }
    let widths = cheapest_widths(std::array::from_fn(|length| u16::from(tallies[0][length] + tallies[1][length])));
    widths.into_iter().zip(WIDTH_BITS).for_each(|(width, bits)| record.push(width.into(), bits));
    record.push(first.into(), shape.node_bits);
    record.push(out.at as u64, shape.offset_bits);
    record.push(0, record.at.wrapping_neg() as u32 % 8);

    let tags =
        lengths.map(|length| select(length == NEW, 0, 1 + u8::from(length > widths[0]) + u8::from(length > widths[1])));
    for tags in tags.as_chunks::<8>().0 {
        let pairs = u64::from_le_bytes(*tags);
        let fours = (pairs | pairs >> 6) & 0x000F_000F_000F_000F;
        record.push(fours.wrapping_mul(1 << 48 | 1 << 36 | 1 << 24 | 1 << 12) >> 48, 16);
    }
    let widths = [0, widths[0], widths[1], widths[2]].map(u32::from);
    for (&[low, high], tags) in codes[..targets.len()].as_chunks().0.iter().zip(tags.as_chunks::<2>().0) {
        let (low_width, high_width) = (widths[usize::from(tags[0] & 3)], widths[usize::from(tags[1] & 3)]);
        out.push(u64::from(low) | u64::from(high) << low_width, low_width + high_width);
    }
    next
}

/// The three widths that take the fewest bits, given how many codes have each length.
#[inline(always)]
fn cheapest_widths(mut tallies: [u16; 32]) -> [u8; 3] {
    let longest = tallies.iter().rposition(|&tally| tally > 0).unwrap_or(0);
    for length in 1..16 {
        tallies[length] += tallies[length - 1];
    }
    // Each choice is its saving above its widths, so that the greatest number is the best choice.
    let mut best = 0;
    for middle in 0..=longest.min(15) {
        for short in 0..=middle.min(2) {
            let saving =
                usize::from(tallies[short]) * (middle - short) + usize::from(tallies[middle]) * (longest - middle);
            best = best.max(saving << 8 | short << 4 | middle);
        }
    }
    [best as u8 >> 4, best as u8 & 15, longest as u8]
}

fn push_varint(bytes: &mut Vec<u8>, mut number: usize) {
    while number >= 128 {
        bytes.push(number as u8 | 128);
        number >>= 7;
    }
    bytes.push(number as u8);
}

/// An encoded diagram, cut into its parts. `records` runs on into `codes`.
pub(super) struct Encoded<'a> {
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
    pub fn new(bytes: &'a [u8]) -> Option<Self> {
        let (digits, rest) = bytes.split_at(bytes.iter().take(5).position(|&byte| byte < 128)? + 1);
        let nodes = digits.iter().rev().fold(0, |nodes, &digit| nodes << 7 | usize::from(digit & 127));
        let (&leaves, rest) = rest.split_first()?;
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
#[inline(always)]
pub fn decode(bytes: &[u8], depth: usize) -> Option<Diagram> {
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
