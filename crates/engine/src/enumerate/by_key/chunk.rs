//! Chunks: short sorted runs of one layer's keys, stored as gaps. Discovery keeps every set of keys as a list of them.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, Mutex};

use hindsolve_games::{Key, Layer};
use hindsolve_storage::{Result, Segment};

use super::expand::Word;
use crate::control::lock;
use crate::enumerate::space::Space;

/// The most keys in a chunk.
pub(super) const CHUNK: usize = 1 << 13;
/// The bytes of a gap of 128 bits.
const LONGEST_GAP: usize = 19;

#[derive(Clone)]
pub(super) struct Chunk<K> {
    pub layer: Layer,
    pub first: K,
    pub last: K,
    pub count: usize,
    pub gaps: Gaps,
}

/// Where a chunk's bytes are: the gap before each key but the first, seven bits to a byte.
#[derive(Clone)]
pub(super) enum Gaps {
    /// A chunk of one key has none.
    None,
    Held(Arc<[u8]>),
    Spilled(Arc<Spill>, Range<u64>),
    Filed(Arc<Segment>, Range<u64>),
}

impl Gaps {
    pub fn with_bytes<T>(&self, read: impl FnOnce(&[u8]) -> T) -> Result<T> {
        Ok(match self {
            Self::None => read(&[]),
            Self::Held(bytes) => read(bytes),
            Self::Spilled(spill, range) => read(&spill.read(range)?),
            Self::Filed(file, range) => read(&file.bytes(range.clone())?),
        })
    }
}

impl<K: Word> Chunk<K> {
    /// Replaces `keys` with the chunk's.
    pub fn unpack(&self, keys: &mut Vec<K>) -> Result<()> {
        keys.clear();
        // Each byte stores the key so far, and only a gap's last byte moves on, so no branch depends on its length.
        keys.resize(self.count + 1, self.first);
        self.gaps.with_bytes(|bytes| {
            let (mut key, mut shift, mut at) = (self.first.key().0, 0, 1);
            for &byte in bytes {
                key += K::shifted(byte & 127, shift).key().0;
                keys[at] = K::from_key(Key(key));
                at += usize::from(byte < 128);
                shift = std::hint::select_unpredictable(byte < 128, 0, shift + 7);
            }
        })?;
        keys.truncate(self.count);
        Ok(())
    }
}

pub(super) fn total<K>(chunks: &[Chunk<K>]) -> u64 {
    chunks.iter().map(|chunk| chunk.count as u64).sum()
}

/// Makes chunks, in memory until its share is spent and then in a file.
pub(super) struct Packer(Arc<Spill>);

pub(super) struct Spill {
    space: Space,
    file: Mutex<Option<File>>,
}

impl Packer {
    pub fn new(folder: &Path, memory: u64) -> Self {
        Self(Arc::new(Spill { space: Space::new(folder, memory), file: Mutex::new(None) }))
    }

    /// Appends the chunks of these keys, which strictly ascend.
    pub fn pack<K: Word>(&self, layer: Layer, keys: &[K], chunks: &mut Vec<Chunk<K>>) -> Result<()> {
        let mut bytes = Vec::new();
        for run in keys.chunks(CHUNK) {
            let mut length = 0;
            for pair in run.windows(2) {
                if bytes.len() < length + LONGEST_GAP {
                    bytes.resize(2 * length + LONGEST_GAP, 0);
                }
                length += put_gap(pair[1].key().0 - pair[0].key().0, &mut bytes[length..][..LONGEST_GAP]);
            }
            let bytes = &bytes[..length];
            let gaps = match bytes.len() as u64 {
                0 => Gaps::None,
                length if self.0.space.reserve(length) => Gaps::Held(bytes.into()),
                _ => Gaps::Spilled(self.0.clone(), self.0.append(bytes)?),
            };
            chunks.push(Chunk { layer, first: run[0], last: run[run.len() - 1], count: run.len(), gaps });
        }
        Ok(())
    }
}

/// Writes a gap at the start of `out`, and counts its bytes. Up to eight are made at once, with no branch on how many.
#[inline(always)]
fn put_gap(mut gap: u128, out: &mut [u8]) -> usize {
    let mut long = 0;
    while gap >> 56 != 0 {
        (out[long], gap, long) = (gap as u8 | 128, gap >> 7, long + 1);
    }
    let word = gap as u64;
    let more = (word | 1).ilog2() / 7;
    let word = word & 0x0fff_ffff | word >> 28 << 32;
    let word = word & 0x0000_3fff_0000_3fff | word << 2 & 0x3fff_0000_3fff_0000;
    let word = word & 0x007f_007f_007f_007f | word << 1 & 0x7f00_7f00_7f00_7f00;
    out[long..long + 8].copy_from_slice(&(word | 0x8080_8080_8080_8080 & ((1 << (8 * more)) - 1)).to_le_bytes());
    long + more as usize + 1
}

impl Spill {
    fn with_file<T>(&self, act: impl FnOnce(&mut File) -> std::io::Result<T>) -> Result<T> {
        let mut slot = lock(&self.file);
        let file = match &mut *slot {
            Some(file) => file,
            empty => empty.insert(self.space.file()?),
        };
        act(file).map_err(|cause| self.space.failure(&cause))
    }

    fn append(&self, bytes: &[u8]) -> Result<Range<u64>> {
        self.with_file(|file| {
            let start = file.seek(SeekFrom::End(0))?;
            file.write_all(bytes).map(|()| start..start + bytes.len() as u64)
        })
    }

    fn read(&self, range: &Range<u64>) -> Result<Vec<u8>> {
        let mut bytes = vec![0; (range.end - range.start) as usize];
        self.with_file(|file| file.seek(SeekFrom::Start(range.start)).and_then(|_| file.read_exact(&mut bytes)))?;
        Ok(bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gaps_of_every_width_come_back() {
        let (packer, mut random) = (Packer::new(&std::env::temp_dir(), 1 << 20), fastrand::Rng::with_seed(4));
        for gap in (0..128).flat_map(|bit| [1 << bit, u128::MAX >> bit, random.u128(..) >> bit | 1]) {
            let (mut chunks, mut keys) = (Vec::new(), Vec::new());
            packer.pack(Layer(0), &[0, gap], &mut chunks).unwrap();
            chunks[0].unpack(&mut keys).unwrap();
            assert_eq!(keys, [0, gap]);
        }
    }
}
