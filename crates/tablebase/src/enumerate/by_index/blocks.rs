//! How a segment's verdicts are packed.
//!
//! Neighbouring ranks are similar positions, so a block has few distinct verdicts. It stores those
//! once, as a palette, and then each rank's choice among them. One verdict is read without decoding any
//! other, which lets the solver read deeper layers straight from their files.
//!
//! A segment is its blocks and then a directory, with eight bytes for each block: the offset (40 bits),
//! the length (12), the palette's length (9) and the bytes in a palette entry (3). A block of one verdict
//! has no bytes, and that verdict in place of the offset.

use hindsolve_storage::{Result, Segment, SegmentWriter};

use super::palette::{BLOCK, Palette};
use super::tiers;
use crate::bits::{BitWriter, field};
use crate::enumerate::Code;

/// A run of packed blocks, whose offsets count from its own start.
#[derive(Default)]
pub struct Packed {
    bytes: Vec<u8>,
    entries: Vec<Entry>,
    palette: Palette,
    choices: BitWriter,
}

#[derive(Clone, Copy)]
struct Entry {
    offset: u64,
    length: usize,
    palette: usize,
    width: usize,
}

impl Entry {
    fn encode(self) -> u64 {
        self.offset | (self.length as u64) << 40 | (self.palette as u64) << 52 | (self.width as u64) << 61
    }

    #[inline]
    fn decode(word: u64) -> Self {
        let field = |shift: u32, bits: u32| word >> shift & ((1 << bits) - 1);
        let [length, palette, width] = [field(40, 12), field(52, 9), field(61, 3)].map(|field| field as usize);
        Self { offset: field(0, 40), length, palette, width }
    }
}

impl Packed {
    /// Packs the next block. `None` is a rank that no position has, and is stored as the commonest verdict.
    pub fn push(&mut self, block: &[Option<Code>; BLOCK]) {
        let mut choices = [0; BLOCK];
        let (palette, counts) = self.palette.choose(block, &mut choices);
        let greatest = palette.iter().map(|code| code.0).max().unwrap_or(0);
        if palette.len() < 2 {
            return self.entries.push(Entry { offset: greatest.into(), length: 0, palette: 0, width: 0 });
        }
        let (start, width) = (self.bytes.len(), greatest.ilog2() as usize / 8 + 1);
        palette.iter().for_each(|code| self.bytes.extend(&code.0.to_le_bytes()[..width]));
        tiers::write(&mut choices, counts, &mut self.choices);
        self.bytes.extend(self.choices.take());
        self.entries.push(Entry {
            offset: start as u64,
            length: self.bytes.len() - start,
            palette: palette.len(),
            width,
        });
    }
}

/// Writes a segment from its runs of blocks, in order.
pub struct SegmentPacker<'a> {
    writer: &'a mut SegmentWriter,
    directory: Vec<u64>,
}

impl<'a> SegmentPacker<'a> {
    /// Starts a segment of so many ranks.
    pub fn new(writer: &'a mut SegmentWriter, ranks: usize) -> Self {
        Self { writer, directory: Vec::with_capacity(ranks.div_ceil(BLOCK)) }
    }

    /// Appends a run.
    pub fn append(&mut self, run: &Packed) -> Result<()> {
        let shift = |entry: &Entry| if entry.palette == 0 { 0 } else { self.writer.offset() };
        self.directory.extend(run.entries.iter().map(|entry| entry.encode() + shift(entry)));
        self.writer.append(&run.bytes)
    }

    /// Appends the directory.
    pub fn finish(self) -> Result<()> {
        self.writer.append_u64s(&self.directory)
    }
}

/// The code at `slot` of a segment of so many ranks.
#[inline]
pub(super) fn read(segment: &Segment, ranks: u64, slot: u64) -> Result<Code> {
    let from_end = 8 * (ranks.div_ceil(BLOCK as u64) - slot / BLOCK as u64);
    let entry = Entry::decode(segment.u64_at(segment.len().wrapping_sub(from_end))?);
    if entry.palette == 0 {
        return Ok(Code(entry.offset as u32));
    }
    let block = segment.bytes(entry.offset..entry.offset + entry.length as u64)?;
    let code = block.get(entry.palette * entry.width..).and_then(|choices| {
        let choice = tiers::read(choices, entry.palette, slot as usize % BLOCK);
        (choice < entry.palette).then(|| Code(field(&block, 8 * choice * entry.width, 8 * entry.width as u32) as u32))
    });
    code.ok_or_else(|| segment.malformed("a verdict lies outside its palette"))
}
