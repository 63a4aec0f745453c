//! Walking the bytes in place.

use std::hint::select_unpredictable as select;

use super::{ALL_WIDTH_BITS, BLOCK_NODES, FIRST_NODE, MOST_NODES, Shape, target_of};
use crate::bits::{field, take_varint, word_at};
use crate::diagram::{CONSTANTS, Leaf};

/// An encoded diagram, cut into its parts. `records` runs on into `codes`.
pub struct Encoded<'a> {
    pub(super) shape: Shape,
    pub(super) leaves: &'a [u8],
    pub(super) records: &'a [u8],
    pub(super) codes: &'a [u8],
}

/// The start of a record.
pub(super) struct Header {
    /// The width of the code for each tag.
    pub widths: [u32; 4],
    next: u32,
    offset: usize,
    pub tags_at: usize,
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
    pub(super) fn header(&self, block: usize) -> Header {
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
        let next = next.wrapping_add(2 * node as u32 - short - middle - long);
        let offset = offset + (short * widths[1] + middle * widths[2] + long * widths[3]) as usize;

        let tags = field(self.records, 8 * tags_at + 4 * node, 4) as usize;
        let (low_tag, high_tag) = (tags & 3, tags >> 2 & 3);
        let [low, high] = codes_at(self.codes, offset, [widths[low_tag], widths[high_tag]]);
        let low = select(low_tag == 0, next, target_of(low, next, 0));
        let next = next.wrapping_add((low_tag == 0).into());
        select(second_edge, select(high_tag == 0, next, target_of(high, next, low)), low)
    }
}

/// A node's two codes, which start at this bit.
#[inline(always)]
pub(super) fn codes_at(codes: &[u8], offset: usize, [low, high]: [u32; 2]) -> [u32; 2] {
    let both = word_at(codes, offset / 8) >> (offset % 8);
    [(both & ((1 << low) - 1)) as u32, (both >> low & ((1 << high) - 1)) as u32]
}
