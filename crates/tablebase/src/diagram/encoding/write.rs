//! From nodes to bytes.

use std::hint::select_unpredictable as select;

use super::{BLOCK_EDGES, BLOCK_NODES, FIRST_NODE, Shape, WIDTH_BITS, code_of};
use crate::bits::{BitWriter, push_varint, width_of};
use crate::diagram::{CONSTANTS, Diagram, Instructions};

/// Encodes a diagram whose levels are in the order of first reference and hold nothing unreachable.
pub fn encode(diagram: &Diagram, instructions: Instructions) -> Vec<u8> {
    instructions.run(
        #[inline(always)]
        || write(diagram),
    )
}

#[inline(always)]
fn write(diagram: &Diagram) -> Vec<u8> {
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

    let mut records = BitWriter::with_room(shape.all_record_bytes() + shape.record_bytes());
    let mut codes = BitWriter::with_room((targets.len() * shape.node_bits as usize).div_ceil(8));
    let mut next = FIRST_NODE + 1;
    for block in targets.chunks(BLOCK_EDGES) {
        next = encode_block(block, next, shape, &mut records, &mut codes);
    }
    [&bytes, &records.take()[..shape.all_record_bytes()], codes.take()].concat()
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
