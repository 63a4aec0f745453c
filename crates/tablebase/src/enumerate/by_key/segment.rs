//! One segment: blocks, a directory of them, two Huffman codes, and a tail of six words that locates the rest.
//!
//! A block gives each position's step from the one before, and then its code. A step is the gap between two keys of
//! one layer, or else 0, the gap between the layers and the whole key. A block's first position has no step: the
//! directory holds its layer (past the segment's first), its key and the block's offset, each as narrow as can be.
//!
//! The codes of a game with points are large numbers. So a palette of them, 32 bits each and commonest first, comes
//! before the first block, and blocks give places in it.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use hindsolve_games::{Key, Layer};
use hindsolve_storage::{Plan, Result, SegmentWriter};

use super::Address;
use super::huffman::Frequencies;
use crate::bits::BitWriter;
use crate::enumerate::{Code, POINTS};

pub(super) const TAIL_WORDS: usize = 6;

/// Positions in a block, which is a power of two. A probe decodes half a block on average.
pub(super) fn block_length(plan: &Plan) -> u64 {
    if plan.encoding_version < 3 { 128 } else { 64 }
}

#[inline(always)]
fn steps(from: Address, to: Address, mut put: impl FnMut(u128)) {
    if from.layer == to.layer {
        put(to.key.0 - from.key.0);
    } else {
        [0, (to.layer.0 - from.layer.0).into(), to.key.0].into_iter().for_each(put);
    }
}

/// Writes a segment of these positions, which ascend.
pub fn write_segment(
    positions: impl Iterator<Item = (Address, Code)> + Clone,
    plan: &Plan,
    out: &mut SegmentWriter,
) -> Result<()> {
    let block = block_length(plan);
    if plan.choice(POINTS).is_err() {
        return write_blocks(positions, block, out);
    }
    let mut numbers = BTreeMap::<u32, u32>::default();
    positions.clone().for_each(|(_, code)| *numbers.entry(code.0).or_default() += 1);
    let mut palette: Vec<u32> = numbers.keys().copied().collect();
    palette.sort_unstable_by_key(|code| (Reverse(numbers[code]), *code));
    numbers.extend(palette.iter().copied().zip(0..));
    palette.iter().try_for_each(|code| out.append(&code.to_le_bytes()))?;
    write_blocks(positions.map(|(address, code)| (address, Code(numbers[&code.0]))), block, out)
}

fn write_blocks(
    positions: impl Iterator<Item = (Address, Code)> + Clone,
    block: u64,
    out: &mut SegmentWriter,
) -> Result<()> {
    let (mut step_counts, mut code_counts) = (Frequencies::new(), Frequencies::new());
    let mut previous = Address { layer: Layer(0), key: Key(0) };
    positions.clone().enumerate().for_each(|(number, (address, code))| {
        if number as u64 & (block - 1) != 0 {
            steps(previous, address, |step| step_counts.add(step));
        }
        code_counts.add(code.0.into());
        previous = address;
    });
    let (step_encoder, code_encoder) = (step_counts.into_encoder(), code_counts.into_encoder());

    let (mut bits, mut directory) = (BitWriter::default(), Vec::new());
    let mut first_layer = None;
    positions.enumerate().try_for_each(|(number, (address, code))| -> Result<()> {
        if number as u64 & (block - 1) != 0 {
            steps(
                previous,
                address,
                #[inline(always)]
                |step| step_encoder.put(step, &mut bits),
            );
        } else {
            out.append(bits.take())?;
            let depth = address.layer.0 - *first_layer.get_or_insert(address.layer.0);
            directory.push([depth.into(), address.key.0, out.offset().into()]);
        }
        code_encoder.put(code.0.into(), &mut bits);
        previous = address;
        Ok(())
    })?;
    out.append(bits.take())?;

    let widest = |field: usize| directory.iter().fold(0, |all, entry| all | entry[field]);
    let widths = [0, 1, 2].map(|field| u64::from(u128::BITS - widest(field).leading_zeros()).div_ceil(8));
    let directory_at = out.offset();
    for (number, &width) in directory.iter().flat_map(|entry| entry.iter().zip(&widths)) {
        out.append(&number.to_le_bytes()[..width as usize])?;
    }
    let steps_at = out.offset();
    out.append(&step_encoder.description())?;
    let codes_at = out.offset();
    out.append(&code_encoder.description())?;
    out.append_u64s(&[widths[0], widths[1], widths[2], directory_at, steps_at, codes_at])
}
