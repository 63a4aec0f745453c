//! How a segment's verdicts are packed.
//!
//! Neighbouring ranks are similar positions, so a block has few distinct verdicts. It stores those
//! once, as a palette, and then a few bits for each rank. One verdict is read without decoding any
//! other, which lets the solver read deeper layers straight from their files.
//!
//! A segment is its blocks and then a directory, with eight bytes for each block: the offset (40 bits),
//! the palette's length (16) and the bytes in a palette entry (8). A block of one verdict has no bytes,
//! an empty palette, and its verdict in place of the offset.

use hindsolve_games::{Value, Verdict};
use hindsolve_storage::{Result, Segment, SegmentWriter};

/// The ranks in a block.
pub const BLOCK: usize = 256;

/// A verdict as a number: 0 for a draw, then a loss and a win for each distance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Code(pub u32);

impl Code {
    /// The code of a verdict that has its distance.
    #[inline]
    pub fn of(verdict: Verdict) -> Self {
        Self(verdict.plies_to_end().map_or(0, |plies| 2 * plies + 1 + u32::from(verdict.value() == Value::Win)))
    }

    /// The verdict.
    #[inline]
    pub fn verdict(self) -> Verdict {
        match self.0.checked_sub(1) {
            None => Verdict::new(Value::Draw, None),
            Some(code) => Verdict::new(if code % 2 == 1 { Value::Win } else { Value::Loss }, Some(code / 2)),
        }
    }
}

/// A run of packed blocks, whose offsets count from its own start.
#[derive(Default)]
pub struct Packed {
    bytes: Vec<u8>,
    entries: Vec<Entry>,
}

#[derive(Clone, Copy)]
struct Entry {
    offset: u64,
    palette: usize,
    width: usize,
}

impl Entry {
    fn encode(self) -> u64 {
        self.offset | (self.palette as u64) << 40 | (self.width as u64) << 56
    }

    #[inline]
    fn decode(word: u64) -> Self {
        Self { offset: word & ((1 << 40) - 1), palette: usize::from((word >> 40) as u16), width: (word >> 56) as usize }
    }

    #[inline]
    fn bits(self) -> usize {
        self.palette.next_power_of_two().trailing_zeros() as usize
    }
}

impl Packed {
    /// Packs the next block. `None` is a rank that no position has, and is stored as whatever costs nothing.
    pub fn push(&mut self, block: &[Option<Code>]) {
        let mut palette: Vec<Code> = Vec::new();
        let mut choices = [0; BLOCK];
        for (choice, code) in choices.iter_mut().zip(block) {
            let Some(code) = code else { continue };
            *choice = palette.iter().position(|known| known == code).unwrap_or_else(|| {
                palette.push(*code);
                palette.len() - 1
            });
        }
        let greatest = palette.iter().max().map_or(0, |code| code.0);
        if palette.len() < 2 {
            return self.entries.push(Entry { offset: greatest.into(), palette: 0, width: 0 });
        }
        let width = greatest.ilog2() as usize / 8 + 1;
        let entry = Entry { offset: self.bytes.len() as u64, palette: palette.len(), width };
        self.entries.push(entry);
        palette.iter().for_each(|code| self.bytes.extend(&code.0.to_le_bytes()[..width]));
        for eight in choices.chunks(8) {
            let word = eight.iter().rev().fold(0, |word, &choice| word << entry.bits() | choice as u64);
            self.bytes.extend(&word.to_le_bytes()[..entry.bits()]);
        }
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
    let (bits, palette_bytes) = (entry.bits(), entry.palette * entry.width);
    let block = segment.bytes(entry.offset..entry.offset + (palette_bytes + BLOCK / 8 * bits) as u64)?;
    let (palette, choices) = block.split_at(palette_bytes);
    let bit = slot as usize % BLOCK * bits;
    let choice = (little_endian(&choices[bit / 8..(bit + bits).div_ceil(8)]) >> (bit % 8)) as usize & ((1 << bits) - 1);
    let code = palette.get(choice * entry.width..(choice + 1) * entry.width);
    code.map(|code| Code(little_endian(code))).ok_or_else(|| segment.malformed("a verdict lies outside its palette"))
}

#[inline]
fn little_endian(bytes: &[u8]) -> u32 {
    bytes.iter().rev().fold(0, |number, &byte| number << 8 | u32::from(byte))
}
