//! Reads one [segment](super::segment).

use std::hint::select_unpredictable;
use std::ops::{ControlFlow, Range};

use hindsolve_games::{Key, Layer};
use hindsolve_storage::{Bytes, Result, Segment, Store};
use once_cell::race::OnceBox;

use super::huffman::Decoder;
use super::segment::{TAIL_WORDS, block_length};
use super::{Address, Extent};
use crate::bits::{BitReader, word_at};
use crate::enumerate::Code;
use crate::instructions::{Instructions, prefetch};

/// The blocks between two signposts.
const STRIDE: u64 = 64;

/// An open segment.
pub struct Reader {
    file: Segment,
    first_layer: Layer,
    count: u64,
    block_length: u64,
    blocks: u64,
    /// Of a directory entry's three fields.
    widths: [usize; 3],
    directory_at: u64,
    steps: Decoder<512>,
    codes: Decoder<128>,
    palette: Vec<u32>,
    /// The first position of every [`STRIDE`]th block, once a probe has come here.
    signposts: OnceBox<Vec<Address>>,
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
        let block_length = block_length(store.plan());
        let blocks = extent.count().div_ceil(block_length);
        if blocks * (layer_width + key_width + offset_width).max(1) > file.len() {
            return Err(file.malformed("it is too short for the positions that are listed for it"));
        }
        let decoders =
            Decoder::new(&file.bytes(steps_at..codes_at)?).zip(Decoder::new(&file.bytes(codes_at..tail_at)?));
        let (steps, codes) = decoders.ok_or_else(|| file.malformed("a code is incomplete"))?;
        let widths = [layer_width, key_width, offset_width].map(|width| width as usize);
        let (first_layer, count) = (extent.first.layer, extent.count());
        let reader = Self {
            file,
            first_layer,
            count,
            block_length,
            blocks,
            widths,
            directory_at,
            steps,
            codes,
            palette: Vec::new(),
            signposts: OnceBox::new(),
        };
        let palette = reader
            .file
            .bytes(0..reader.entry(&reader.entries(0..1)?, 0).1)?
            .as_chunks()
            .0
            .iter()
            .copied()
            .map(u32::from_le_bytes)
            .collect();
        Ok(Self { palette, ..reader })
    }

    /// The code of the position at this address, if the segment has one.
    pub fn find(&self, wanted: Address) -> Result<Option<Code>> {
        Instructions::best().run(
            #[inline(always)]
            || self.search(wanted),
        )
    }

    #[inline(always)]
    fn search(&self, wanted: Address) -> Result<Option<Code>> {
        let signposts = self.signposts.get_or_try_init(|| {
            (0..self.blocks)
                .step_by(STRIDE as usize)
                .map(|block| Ok(self.entry(&self.entries(block..block + 1)?, 0).0))
                .collect::<Result<_>>()
                .map(Box::new)
        })?;
        // A probe's time is mostly cache misses, so as many as can be are under way together.
        signposts.iter().step_by(signposts.len() / 32 + 2).for_each(prefetch);
        let is_before = |at: Address| (at.layer < wanted.layer) | (at.layer == wanted.layer) & (at.key <= wanted.key);
        let first = signposts.partition_point(|&post| is_before(post)).saturating_sub(1) as u64 * STRIDE;
        let entries = self.entries(first..first + STRIDE + 1)?;
        prefetch_all(&entries);
        self.steps.prefetch();
        self.codes.prefetch();
        let (mut at, mut length) = (0, STRIDE.min(self.blocks - first) as usize);
        while length > 1 {
            let half = length / 2;
            at = select_unpredictable(is_before(self.entry(&entries, at + half).0), at + half, at);
            length -= half;
        }
        let found = self.scan(first + at as u64, &entries[at * self.entry_bytes()..], |address, number| {
            match address < wanted {
                true => ControlFlow::Continue(()),
                false => ControlFlow::Break((address == wanted).then_some(number)),
            }
        })?;
        Ok(found.flatten().map(|number| self.code(number)))
    }

    /// The position with this number within the segment.
    pub(super) fn nth(&self, number: u64) -> Result<Option<Address>> {
        let (block, mut to_skip) = (number / self.block_length, 0..number % self.block_length);
        self.scan(block, &self.entries(block..block + 2)?, |address, _| {
            to_skip.next().map_or(ControlFlow::Break(address), |_| ControlFlow::Continue(()))
        })
    }

    /// Visits every position, in order.
    #[inline]
    pub fn for_each(&self, mut visit: impl FnMut(Address, Code)) -> Result<()> {
        Instructions::best().run(
            #[inline(always)]
            || {
                for block in 0..self.blocks {
                    self.scan::<()>(
                        block,
                        &self.entries(block..block + 2)?,
                        #[inline(always)]
                        |address, number| {
                            visit(address, self.code(number));
                            ControlFlow::Continue(())
                        },
                    )?;
                }
                Ok(())
            },
        )
    }

    #[inline]
    fn entry_bytes(&self) -> usize {
        self.widths.iter().sum()
    }

    /// The directory's entries for those of these blocks that there are. The bytes after them let every field be read
    /// a word at a time: the tail is always there.
    #[inline]
    fn entries(&self, blocks: Range<u64>) -> Result<Bytes<'_>> {
        let offset = |block: u64| self.directory_at + block.min(self.blocks) * self.entry_bytes() as u64;
        self.file.bytes(offset(blocks.start)..offset(blocks.end) + 16)
    }

    /// A block's first position, and its offset.
    #[inline(always)]
    fn entry(&self, entries: &[u8], number: usize) -> (Address, u64) {
        let ([depth_width, key_width, offset_width], start) = (self.widths, number * self.entry_bytes());
        let field = |at: usize, width: usize| word_at(entries, start + at) & ((1u128 << (8 * width)) - 1) as u64;
        let high = if key_width > 8 { field(depth_width + 8, key_width - 8) } else { 0 };
        let key = Key(u128::from(high) << 64 | u128::from(field(depth_width, key_width.min(8))));
        let layer = Layer(self.first_layer.0.wrapping_add(field(0, depth_width)));
        (Address { layer, key }, field(depth_width + key_width, offset_width))
    }

    #[inline]
    fn code(&self, number: u32) -> Code {
        Code(self.palette.get(number as usize).copied().unwrap_or(number))
    }

    /// Visits a block's positions, each with the number that stands for its code. `entries` begin with the block's.
    #[inline(always)]
    fn scan<T>(
        &self,
        block: u64,
        entries: &[u8],
        mut visit: impl FnMut(Address, u32) -> ControlFlow<T>,
    ) -> Result<Option<T>> {
        let (mut address, start) = self.entry(entries, 0);
        let left = self.count - block * self.block_length;
        let end = if left > self.block_length { self.entry(entries, 1).1 } else { self.directory_at };
        let bytes = self.file.bytes(start..end.saturating_add(8))?;
        prefetch_all(&bytes);
        let mut bits = BitReader::new(&bytes);
        let mut number;
        (number, bits) = self.first_slowly(bits);
        let mut word = bits.peek();
        for more in (0..left.min(self.block_length)).rev() {
            if let ControlFlow::Break(found) = visit(address, number) {
                return Ok(Some(found));
            }
            // Nearly always a gap and a code are short enough to share one word.
            // The next pair's first table can be read from what is left of it, so no load of a word is waited for.
            let fresh = bits.peek();
            if let Some((gap @ 1.., first)) = self.steps.peek(word, fresh, 36)
                && let Some((code, second)) = self.codes.peek(fresh >> first, fresh >> first, 44 - first)
            {
                bits.skip((first + second).into());
                word = fresh >> first >> second;
                (address.key.0, number) = (address.key.0.wrapping_add(gap.into()), code as u32);
            } else if more > 0 {
                (address, number, bits) = self.next_slowly(address, bits);
                word = bits.peek();
            }
        }
        Ok(None)
    }

    /// The slow paths take the reader by value, so that the fast one can keep it in registers.
    #[inline(never)]
    fn first_slowly<'a>(&self, mut bits: BitReader<'a>) -> (u32, BitReader<'a>) {
        (self.codes.take(&mut bits) as u32, bits)
    }

    #[inline(never)]
    fn next_slowly<'a>(&self, from: Address, mut bits: BitReader<'a>) -> (Address, u32, BitReader<'a>) {
        let address = match self.steps.take(&mut bits) {
            0 => {
                let layer = Layer(from.layer.0.wrapping_add(self.steps.take(&mut bits) as u64));
                Address { layer, key: Key(self.steps.take(&mut bits)) }
            }
            gap => Address { key: Key(from.key.0.wrapping_add(gap)), ..from },
        };
        (address, self.codes.take(&mut bits) as u32, bits)
    }
}

#[inline(always)]
fn prefetch_all(bytes: &[u8]) {
    bytes.iter().step_by(64).chain(bytes.last()).for_each(prefetch);
}
