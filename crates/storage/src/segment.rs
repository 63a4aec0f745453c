//! Reading a segment. No byte reaches a caller before its block's checksum has held.

use std::fs::File;
use std::io;
use std::ops::{Deref, Range};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use memmap2::Mmap;

use crate::trailer::{BLOCK, CHECKSUM_BYTES, Seed, TRAILER_BYTES, Trailer};
use crate::{Entry, Error, Result, mapping};

/// Runs of checked blocks from positioned reads, by file, first block and end.
pub(crate) type BlockCache = quick_cache::sync::Cache<(Seed, u64, u64), Arc<Vec<u8>>, ByLength>;

#[derive(Clone)]
pub(crate) struct ByLength;

impl<K> quick_cache::Weighter<K, Arc<Vec<u8>>> for ByLength {
    fn weight(&self, _: &K, blocks: &Arc<Vec<u8>>) -> u64 {
        blocks.len() as u64 + 128
    }
}

/// One immutable file of a table. It holds no file handle.
pub struct Segment {
    path: PathBuf,
    seed: Seed,
    trailer: Trailer,
    source: Source,
}

enum Source {
    /// `checked` has a bit for each block whose checksum has held.
    Mapped {
        map: Mmap,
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
        file: &File,
        path: PathBuf,
        seed: Seed,
        listed: Option<&Entry>,
        cache: Option<Arc<BlockCache>>,
    ) -> Result<Self> {
        let length = file.metadata().map_err(|cause| read_error(&path, &cause))?.len();
        let wrong_length = |expected| Error::damaged(&path, format!("has {length} bytes where {expected} belong"));
        if let Some(entry) = listed.filter(|entry| entry.bytes != length) {
            return Err(wrong_length(entry.bytes));
        }
        let mut tail = [0; TRAILER_BYTES];
        mapping::read_at(file, length.saturating_sub(TRAILER_BYTES as u64), &mut tail)
            .map_err(|cause| read_error(&path, &cause))?;
        let trailer = Trailer::decode(&tail, seed).map_err(|cause| Error::damaged(&path, cause))?;
        if trailer.file_bytes() != length {
            return Err(wrong_length(trailer.file_bytes()));
        }
        if listed.is_some_and(|entry| entry.checksum != trailer.checksum) {
            return Err(Error::damaged(&path, "is not the file that the manifest lists"));
        }
        let source = match cache {
            Some(cache) => Source::Positioned(cache),
            None => Source::Mapped {
                map: mapping::map(file).map_err(|cause| Error::io("map", &path, &cause))?,
                checked: (0..trailer.blocks().div_ceil(64)).map(|_| AtomicU64::new(0)).collect(),
            },
        };
        Ok(Self { path, seed, trailer, source })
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
        match &self.source {
            Source::Mapped { map, checked } => {
                if !all_set(checked, &blocks) {
                    self.check_mapped(map, checked, blocks)?;
                }
                Ok(Bytes(Held::Mapped(&map[range.start as usize..range.end as usize])))
            }
            Source::Positioned(cache) => {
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
        Error::damaged(&self.path, format!("is malformed: {cause}"))
    }

    /// Reads and checks every byte, without the map, and gives the file's line for the manifest.
    pub(crate) fn verify(&self, name: &str) -> Result<Entry> {
        const BLOCKS_AT_ONCE: u64 = 64;
        let file = self.reopen()?;
        let blocks = self.trailer.blocks();
        for first in (0..blocks).step_by(BLOCKS_AT_ONCE as usize) {
            self.read_blocks(&file, first..blocks.min(first + BLOCKS_AT_ONCE))?;
        }
        if self.seed.checksum(&self.read(&file, self.checksums_of(&(0..blocks)))?) != self.trailer.checksum {
            return Err(Error::damaged(&self.path, "fails its checksum"));
        }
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
        let copy = Arc::new(self.read_blocks(&self.reopen()?, blocks)?);
        cache.insert(key, Arc::clone(&copy));
        Ok(copy)
    }

    fn read_blocks(&self, file: &File, blocks: Range<u64>) -> Result<Vec<u8>> {
        let payload = self.read(file, self.payload_of(&blocks))?;
        let checksums = self.read(file, self.checksums_of(&blocks))?;
        for (block, (bytes, checksum)) in blocks.zip(payload.chunks(BLOCK as usize).zip(checksums.chunks(8))) {
            self.check_block(block, bytes, checksum)?;
        }
        Ok(payload)
    }

    fn check_block(&self, block: u64, bytes: &[u8], checksum: &[u8]) -> Result<()> {
        if self.seed.block_checksum(block, bytes) == checksum {
            return Ok(());
        }
        Err(Error::damaged(&self.path, format!("fails its checksum in the block at byte {}", block * BLOCK)))
    }

    fn payload_of(&self, blocks: &Range<u64>) -> Range<u64> {
        blocks.start * BLOCK..self.len().min(blocks.end * BLOCK)
    }

    fn checksums_of(&self, blocks: &Range<u64>) -> Range<u64> {
        self.len() + blocks.start * CHECKSUM_BYTES..self.len() + blocks.end * CHECKSUM_BYTES
    }

    fn reopen(&self) -> Result<File> {
        File::open(&self.path).map_err(|cause| read_error(&self.path, &cause))
    }

    fn read(&self, file: &File, range: Range<u64>) -> Result<Vec<u8>> {
        let mut bytes = vec![0; (range.end - range.start) as usize];
        mapping::read_at(file, range.start, &mut bytes).map_err(|cause| read_error(&self.path, &cause))?;
        Ok(bytes)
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

pub(crate) fn read_error(path: &Path, cause: &io::Error) -> Error {
    match cause.kind() {
        io::ErrorKind::NotFound => Error::damaged(path, "is missing"),
        io::ErrorKind::UnexpectedEof => Error::damaged(path, "is cut short"),
        _ => Error::io("read", path, cause),
    }
}
