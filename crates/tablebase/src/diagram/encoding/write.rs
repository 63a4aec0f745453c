//! From nodes to bytes.

use std::hint::select_unpredictable as select;

use super::{BLOCK_EDGES, BLOCK_NODES, FIRST_NODE, Shape, WIDTH_BITS, code_of};
use crate::bits::{BitWriter, push_varint};
use crate::diagram::{CONSTANTS, Diagram, Instructions, Node};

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
    for block in targets.as_chunks().0.chunks(BLOCK_NODES) {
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

/// Writes one record and its codes, and gives the next new node after it. All but the first and the last of its passes
/// work on many edges at once.
#[inline(always)]
fn encode_block(nodes: &[Node], first: u32, shape: Shape, record: &mut BitWriter, out: &mut BitWriter) -> u32 {
    /// The length given to a first reference, which has no code. Edges past the last node count as such.
    const NEW: u8 = 64;
    let (mut nexts, mut usuals) = ([[0; 2]; BLOCK_NODES], [[0; 2]; BLOCK_NODES]);
    let mut next = first;
    for ((nexts, usuals), &[low, high]) in nexts.iter_mut().zip(&mut usuals).zip(nodes) {
        (*nexts, usuals[1]) = ([next, next.max(low + 1)], low);
        next = next.max(low.max(high) + 1);
    }
    let (mut codes, mut lengths) = ([0; BLOCK_EDGES], [NEW; BLOCK_EDGES]);
    for (edge, &target) in nodes.as_flattened().iter().take(BLOCK_EDGES).enumerate() {
        let next = nexts.as_flattened()[edge];
        let code = code_of(target, next, usuals.as_flattened()[edge]);
        codes[edge] = select(target == next, 0, code);
        lengths[edge] = select(target == next, NEW.into(), length_of(code)) as u8;
    }
    let longest = lengths.iter().fold(0, |longest, &length| longest.max(length % NEW));
    let widths = cheapest_widths(&lengths, longest);
    widths.into_iter().zip(WIDTH_BITS).for_each(|(width, bits)| record.push(width.into(), bits));
    record.push(first.into(), shape.node_bits);
    record.push(out.at as u64, shape.offset_bits);
    record.push(0, record.at.wrapping_neg() as u32 % 8);

    let (mut tags, mut bits) = ([0; BLOCK_EDGES], [0; BLOCK_EDGES]);
    for (edge, &length) in lengths.iter().enumerate() {
        let by_length = |[short, middle, long]: [u8; 3]| {
            select(length == NEW, 0, select(length > widths[1], long, select(length > widths[0], middle, short)))
        };
        (tags[edge], bits[edge]) = (by_length([1, 2, 3]), by_length(widths));
    }
    for tags in tags.as_chunks::<8>().0.as_chunks::<2>().0 {
        let packed = |tags: [u8; 8]| {
            let pairs = u64::from_le_bytes(tags);
            ((pairs | pairs >> 6) & 0x000F_000F_000F_000F).wrapping_mul(1 << 48 | 1 << 36 | 1 << 24 | 1 << 12) >> 48
        };
        record.push(packed(tags[0]) | packed(tags[1]) << 16, 32);
    }
    for (&[low, high], bits) in codes.as_chunks().0.iter().zip(bits.as_chunks::<2>().0).take(nodes.len()) {
        out.push(u64::from(low) | u64::from(high) << bits[0], u32::from(bits[0]) + u32::from(bits[1]));
    }
    next
}

/// The bits that a code needs. Vectors cannot count leading zeros, but can convert to floating point.
#[inline(always)]
fn length_of(code: u32) -> u32 {
    // Without two neighbouring bits, rounding cannot reach the next power of two.
    let exponent = ((code & !(code >> 1)) as i32 as f32).to_bits() >> 23;
    exponent.saturating_sub(126)
}

/// The three widths that take the fewest bits for codes of these lengths.
#[inline(always)]
fn cheapest_widths(lengths: &[u8; BLOCK_EDGES], longest: u8) -> [u8; 3] {
    let mut within = [0_i32; 16];
    for (width, within) in (0..=longest).zip(&mut within) {
        *within = lengths.iter().fold(0_u8, |count, &length| count.wrapping_add((length <= width).into())).into();
    }
    // Each choice is its saving above its widths, so that the greatest number is the best choice.
    let (longest, mut best) = (i32::from(longest), 0);
    for (short, &within_short) in (0..3).zip(&within) {
        for (middle, &within_middle) in (0..16).zip(&within) {
            let saving: i32 = within_short * (middle - short) + within_middle * (longest - middle);
            best = best.max(select((short <= middle) & (middle <= longest), saving << 8 | short << 4 | middle, 0));
        }
    }
    [best as u8 >> 4, best as u8 & 15, longest as u8]
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_length_is_exact_on_both_sides_of_each_power_of_two() {
        for code in (0..29).flat_map(|power| [(1_u32 << power) - 1, 1 << power]) {
            assert_eq!(super::length_of(code), u32::BITS - code.leading_zeros());
        }
    }
}
