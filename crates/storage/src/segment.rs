//! Reading a segment. No byte reaches a caller before its block's checksum has held.

use std::ops::{Deref, Range};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use quick_cache::sync::DefaultLifecycle;
use quick_cache::{DefaultHashBuilder, OptionsBuilder, Weighter};

use crate::source::{Handle, Source, View};
use crate::trailer::{BLOCK, CHECKSUM_BYTES, Seed, TRAILER_BYTES, Trailer};
use crate::{Entry, Error, Result};

/// Runs of checked blocks from positioned reads, by file, first block and end.
pub(crate) type BlockCache = quick_cache::sync::Cache<(Seed, u64, u64), Arc<Vec<u8>>, ByLength>;

#[derive(Clone)]
pub(crate) struct ByLength;

impl<K> Weighter<K, Arc<Vec<u8>>> for ByLength {
    fn weight(&self, _: &K, blocks: &Arc<Vec<u8>>) -> u64 {
        blocks.len() as u64 + 128
    }
}

/// A cache that holds this many bytes, in items of about `item_bytes`.
///
/// No item may be larger than one shard of it, so the shards are few and large however many cores there are.
pub fn cache_of<K: Eq + std::hash::Hash, V: Clone, W: Weighter<K, V> + Clone>(
    bytes: u64,
    item_bytes: u64,
    weighter: W,
) -> quick_cache::sync::Cache<K, V, W> {
    const LEAST_SHARD_BYTES: u64 = 32 << 20;
    let mut options = OptionsBuilder::new();
    options.shards(1 << (bytes / LEAST_SHARD_BYTES).clamp(1, 4).ilog2());
    options.estimated_items_capacity((bytes / item_bytes) as usize).weight_capacity(bytes);
    let options = options.build().expect("both capacities are given");
    quick_cache::sync::Cache::with_options(
        options,
        weighter,
        DefaultHashBuilder::default(),
        DefaultLifecycle::default(),
    )
}

/// One immutable file of a table. It holds no file handle.
pub struct Segment {
    source: Source,
    seed: Seed,
    trailer: Trailer,
    reading: Reading,
}

enum Reading {
    /// `checked` has a bit for each block whose checksum has held.
    Mapped {
        map: View,
        checked: Box<[AtomicU64]>,
    },
    Positioned(Arc<BlockCache>),
}

/// Checked bytes of a [`Segment`]. They have no particular alignment.
pub struct Bytes<'a>(Held<'a>);

enum Held<'a> {
    Mapped(&'a [u8]),
    Copied(Arc<Vec<u8>>, Range<usize>),
}

impl Deref for Bytes<'_> {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        match &self.0 {
            Held::Mapped(bytes) => bytes,
            Held::Copied(blocks, range) => &blocks[range.clone()],
        }
    }
}

impl Segment {
    /// Checks the file's length and trailer, which costs the same for any size.
    pub(crate) fn open(
        source: Source,
        seed: Seed,
        listed: Option<&Entry>,
        cache: Option<Arc<BlockCache>>,
    ) -> Result<Self> {
        let file = source.open()?;
        let length = file.len();
        let wrong_length = |expected| source.damaged(format!("has {length} bytes where {expected} belong"));
        if let Some(entry) = listed.filter(|entry| entry.bytes != length) {
            return Err(wrong_length(entry.bytes));
        }
        let tail = file.read(length.saturating_sub(TRAILER_BYTES as u64)..length)?;
        let tail = tail.try_into().map_err(|_| source.damaged("is cut short"))?;
        let trailer = Trailer::decode(&tail, seed).map_err(|cause| source.damaged(cause))?;
        if trailer.file_bytes() != length {
            return Err(wrong_length(trailer.file_bytes()));
        }
        if listed.is_some_and(|entry| entry.checksum != trailer.checksum) {
            return Err(source.damaged("is not the file that the manifest lists"));
        }
        let reading = match cache {
            Some(cache) => Reading::Positioned(cache),
            None => Reading::Mapped {
                map: file.view()?,
                checked: (0..trailer.blocks().div_ceil(64)).map(|_| AtomicU64::new(0)).collect(),
            },
        };
        Ok(Self { source, seed, trailer, reading })
    }

    /// The length of the payload.
    #[inline]
    pub fn len(&self) -> u64 {
        self.trailer.payload_bytes
    }

    /// Whether the payload is empty.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Part of the payload. Ask for no more than is needed: every block in the range is read and checked once.
    #[inline]
    pub fn bytes(&self, range: Range<u64>) -> Result<Bytes<'_>> {
        if range.start > range.end || range.end > self.len() {
            return Err(self.malformed("an offset points outside it"));
        }
        let blocks = range.start / BLOCK..range.end.div_ceil(BLOCK);
        match &self.reading {
            Reading::Mapped { map, checked } => {
                if !all_set(checked, &blocks) {
                    self.check_mapped(map, checked, blocks)?;
                }
                Ok(Bytes(Held::Mapped(&map[range.start as usize..range.end as usize])))
            }
            Reading::Positioned(cache) => {
                let start = blocks.start * BLOCK;
                let copy = self.cached_blocks(cache, blocks)?;
                Ok(Bytes(Held::Copied(copy, (range.start - start) as usize..(range.end - start) as usize)))
            }
        }
    }

    /// The whole payload.
    pub fn all(&self) -> Result<Bytes<'_>> {
        self.bytes(0..self.len())
    }

    /// The little-endian number at this offset.
    #[inline]
    pub fn u64_at(&self, offset: u64) -> Result<u64> {
        let mut word = [0; 8];
        word.copy_from_slice(&self.bytes(offset..offset.wrapping_add(8))?);
        Ok(u64::from_le_bytes(word))
    }

    /// The error for a payload whose checksums hold but which makes no sense.
    #[cold]
    pub fn malformed(&self, cause: &str) -> Error {
        self.source.damaged(format!("is malformed: {cause}"))
    }

    /// Reads and checks every byte, without the map, and gives the file's line for the manifest. The whole file passes
    /// through `copy`, in order.
    pub(crate) fn verify(&self, name: &str, copy: &mut dyn FnMut(&[u8]) -> Result<()>) -> Result<Entry> {
        const BLOCKS_AT_ONCE: u64 = 64;
        let (file, blocks) = (self.source.open()?, self.trailer.blocks());
        for first in (0..blocks).step_by(BLOCKS_AT_ONCE as usize) {
            copy(&self.read_blocks(&file, first..blocks.min(first + BLOCKS_AT_ONCE))?)?;
        }
        let checksums = file.read(self.checksums_of(&(0..blocks)))?;
        if self.seed.checksum(&checksums) != self.trailer.checksum {
            return Err(self.source.damaged("fails its checksum"));
        }
        copy(&checksums)?;
        copy(&self.trailer.encode(self.seed))?;
        Ok(Entry { name: name.to_owned(), bytes: self.trailer.file_bytes(), checksum: self.trailer.checksum })
    }

    #[cold]
    fn check_mapped(&self, map: &[u8], checked: &[AtomicU64], blocks: Range<u64>) -> Result<()> {
        let slice = |range: Range<u64>| &map[range.start as usize..range.end as usize];
        for block in blocks {
            let one = block..block + 1;
            if !all_set(checked, &one) {
                self.check_block(block, slice(self.payload_of(&one)), slice(self.checksums_of(&one)))?;
                checked[(block / 64) as usize].fetch_or(1 << (block % 64), Relaxed);
            }
        }
        Ok(())
    }

    fn cached_blocks(&self, cache: &BlockCache, blocks: Range<u64>) -> Result<Arc<Vec<u8>>> {
        let key = (self.seed, blocks.start, blocks.end);
        if let Some(copy) = cache.get(&key) {
            return Ok(copy);
        }
        let copy = Arc::new(self.read_blocks(&self.source.open()?, blocks)?);
        cache.insert(key, Arc::clone(&copy));
        Ok(copy)
    }

    fn read_blocks(&self, file: &Handle, blocks: Range<u64>) -> Result<Vec<u8>> {
        // Both are asked for before either can fail, so that a medium that lacks them fetches them together.
        let (payload, checksums) = (file.read(self.payload_of(&blocks)), file.read(self.checksums_of(&blocks)));
        let (payload, checksums) = (payload?, checksums?);
        for (block, (bytes, checksum)) in blocks.zip(payload.chunks(BLOCK as usize).zip(checksums.chunks(8))) {
            self.check_block(block, bytes, checksum)?;
        }
        Ok(payload)
    }

    fn check_block(&self, block: u64, bytes: &[u8], checksum: &[u8]) -> Result<()> {
        if self.seed.block_checksum(block, bytes) == checksum {
            return Ok(());
        }
        Err(self.source.damaged(format!("fails its checksum in the block at byte {}", block * BLOCK)))
    }

    fn payload_of(&self, blocks: &Range<u64>) -> Range<u64> {
        blocks.start * BLOCK..self.len().min(blocks.end * BLOCK)
    }

    fn checksums_of(&self, blocks: &Range<u64>) -> Range<u64> {
        self.len() + blocks.start * CHECKSUM_BYTES..self.len() + blocks.end * CHECKSUM_BYTES
    }
}

#[inline]
fn all_set(bits: &[AtomicU64], range: &Range<u64>) -> bool {
    let mut at = range.start;
    while at < range.end {
        let wanted = (range.end - at).min(64 - at % 64);
        if u64::from((bits[(at / 64) as usize].load(Relaxed) >> (at % 64)).trailing_ones()) < wanted {
            return false;
        }
        at += wanted;
    }
    true
}
