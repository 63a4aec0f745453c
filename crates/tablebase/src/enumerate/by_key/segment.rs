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
use std::ops::ControlFlow;

use hindsolve_games::{Key, Layer};
use hindsolve_storage::{Result, Segment, SegmentWriter, Store};

use super::huffman::{Decoder, Frequencies};
use super::{Address, Extent};
use crate::bits::{BitReader, BitWriter, little_endian};
use crate::enumerate::Code;

/// Positions in a block. A probe decodes half a block on average.
const BLOCK: u64 = 128;
const TAIL_WORDS: usize = 6;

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
    has_points: bool,
    out: &mut SegmentWriter,
) -> Result<()> {
    if !has_points {
        return write_blocks(positions, out);
    }
    let mut numbers = BTreeMap::<u32, u32>::default();
    positions.clone().for_each(|(_, code)| *numbers.entry(code.0).or_default() += 1);
    let mut palette: Vec<u32> = numbers.keys().copied().collect();
    palette.sort_unstable_by_key(|code| (Reverse(numbers[code]), *code));
    numbers.extend(palette.iter().copied().zip(0..));
    palette.iter().try_for_each(|code| out.append(&code.to_le_bytes()))?;
    write_blocks(positions.map(|(address, code)| (address, Code(numbers[&code.0]))), out)
}

fn write_blocks(positions: impl Iterator<Item = (Address, Code)> + Clone, out: &mut SegmentWriter) -> Result<()> {
    let (mut step_counts, mut code_counts) = (Frequencies::new(), Frequencies::new());
    let mut previous = Address { layer: Layer(0), key: Key(0) };
    for ((address, code), number) in positions.clone().zip(0..) {
        if number % BLOCK != 0 {
            steps(previous, address, |step| step_counts.add(step));
        }
        code_counts.add(code.0.into());
        previous = address;
    }
    let (step_encoder, code_encoder) = (step_counts.into_encoder(), code_counts.into_encoder());

    let (mut bits, mut directory) = (BitWriter::default(), Vec::new());
    let mut first_layer = None;
    for ((address, code), number) in positions.zip(0..) {
        if number % BLOCK != 0 {
            steps(previous, address, |step| step_encoder.put(step, &mut bits));
        } else {
            out.append(bits.take())?;
            let depth = address.layer.0 - *first_layer.get_or_insert(address.layer.0);
            directory.push([depth.into(), address.key.0, out.offset().into()]);
        }
        code_encoder.put(code.0.into(), &mut bits);
        previous = address;
    }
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

/// An open segment.
pub struct Reader {
    file: Segment,
    first_layer: Layer,
    count: u64,
    /// Of a directory entry's three fields.
    widths: [usize; 3],
    directory_at: u64,
    steps: Decoder,
    codes: Decoder,
    palette: Vec<u32>,
}

impl Reader {
    /// Reads the segment's tail and codes.
    pub fn open(store: &Store, extent: &Extent) -> Result<Self> {
        let file = store.segment(extent.id)?;
        let tail_at = file.len().saturating_sub(8 * TAIL_WORDS as u64);
        let mut tail = [0; TAIL_WORDS];
        for (word, offset) in tail.iter_mut().zip((tail_at..).step_by(8)) {
            *word = file.u64_at(offset)?;
        }
        let [layer_width, key_width, offset_width, directory_at, steps_at, codes_at] = tail;
        if layer_width > 8 || key_width > 16 || offset_width > 8 || directory_at > tail_at {
            return Err(file.malformed("its tail describes no directory"));
        }
        let decoder = |range| Decoder::new(&file.bytes(range)?).ok_or_else(|| file.malformed("a code is incomplete"));
        let (steps, codes) = (decoder(steps_at..codes_at)?, decoder(codes_at..tail_at)?);
        let widths = [layer_width, key_width, offset_width].map(|width| width as usize);
        let (first_layer, count) = (extent.first.layer, extent.count());
        let reader = Self { file, first_layer, count, widths, directory_at, steps, codes, palette: Vec::new() };
        let palette =
            reader.file.bytes(0..reader.entry(0)?.1)?.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
        Ok(Self { palette, ..reader })
    }

    /// The code of the position at this address, if the segment has one.
    pub fn find(&self, wanted: Address) -> Result<Option<Code>> {
        let (mut block, mut end) = (0, self.count.div_ceil(BLOCK));
        while end - block > 1 {
            let middle = block.midpoint(end);
            if self.entry(middle)?.0 <= wanted { block = middle } else { end = middle }
        }
        let found = self.scan(block, |address, code| match address < wanted {
            true => ControlFlow::Continue(()),
            false => ControlFlow::Break((address == wanted).then_some(code)),
        })?;
        Ok(found.flatten())
    }

    /// The position with this number within the segment.
    pub(super) fn nth(&self, number: u64) -> Result<Option<Address>> {
        let mut to_skip = 0..number % BLOCK;
        self.scan(number / BLOCK, |address, _| {
            to_skip.next().map_or(ControlFlow::Break(address), |_| ControlFlow::Continue(()))
        })
    }

    /// Visits every position, in order.
    #[inline]
    pub fn for_each(&self, mut visit: impl FnMut(Address, Code)) -> Result<()> {
        for block in 0..self.count.div_ceil(BLOCK) {
            self.scan::<()>(block, |address, code| {
                visit(address, code);
                ControlFlow::Continue(())
            })?;
        }
        Ok(())
    }

    /// A block's first position, and its offset.
    fn entry(&self, block: u64) -> Result<(Address, u64)> {
        let length = self.widths.iter().sum::<usize>() as u64;
        let start = self.directory_at + block * length;
        let entry = self.file.bytes(start..start + length)?;
        let (depth, rest) = entry.split_at(self.widths[0]);
        let (key, offset) = rest.split_at(self.widths[1]);
        let layer = Layer(self.first_layer.0.wrapping_add(little_endian(depth) as u64));
        Ok((Address { layer, key: Key(little_endian(key)) }, little_endian(offset) as u64))
    }

    #[inline]
    fn scan<T>(&self, block: u64, mut visit: impl FnMut(Address, Code) -> ControlFlow<T>) -> Result<Option<T>> {
        let (mut address, start) = self.entry(block)?;
        let left = self.count - block * BLOCK;
        let end = if left > BLOCK { self.entry(block + 1)?.1 } else { self.directory_at };
        // A word more than the block lets its last bits be read a word at a time too. The tail is always there.
        let bytes = self.file.bytes(start..end.saturating_add(8))?;
        let mut bits = BitReader::new(&bytes);
        for number in 0..left.min(BLOCK) {
            if number > 0 {
                match self.steps.take(&mut bits) {
                    0 => address = self.next_layer(address.layer, &mut bits),
                    gap => address.key.0 = address.key.0.wrapping_add(gap),
                }
            }
            let number = self.codes.take(&mut bits) as u32;
            let code = Code(self.palette.get(number as usize).copied().unwrap_or(number));
            if let ControlFlow::Break(found) = visit(address, code) {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    #[inline(always)]
    fn next_layer(&self, layer: Layer, bits: &mut BitReader<'_>) -> Address {
        Address { layer: Layer(layer.0.wrapping_add(self.steps.take(bits) as u64)), key: Key(self.steps.take(bits)) }
    }
}
