//! The layout of a segment's file: the payload, a checksum for each block of it, and a trailer.
//!
//! The payload comes first so that its blocks line up with the kernel's pages.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::FORMAT_VERSION;

pub(crate) const BLOCK: u64 = 4096;
pub(crate) const CHECKSUM_BYTES: u64 = 8;
pub(crate) const TRAILER_BYTES: usize = 40;
const MAGIC: u64 = u64::from_le_bytes(*b"HINDSEGM");

/// Ties checksums to one file of one table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Seed(u64);

impl Seed {
    pub fn new(plan_hash: u64, file_name: &str) -> Self {
        Self(xxh3_64_with_seed(file_name.as_bytes(), plan_hash))
    }

    pub fn block_checksum(self, block: u64, bytes: &[u8]) -> [u8; 8] {
        xxh3_64_with_seed(bytes, self.0.wrapping_add(block).wrapping_add(1)).to_le_bytes()
    }

    pub fn checksum(self, bytes: &[u8]) -> u64 {
        xxh3_64_with_seed(bytes, self.0)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Trailer {
    pub payload_bytes: u64,
    /// The checksum of the blocks' checksums.
    pub checksum: u64,
}

impl Trailer {
    pub fn blocks(self) -> u64 {
        self.payload_bytes.div_ceil(BLOCK)
    }

    pub fn file_bytes(self) -> u64 {
        self.payload_bytes.saturating_add(self.blocks() * CHECKSUM_BYTES + TRAILER_BYTES as u64)
    }

    pub fn encode(self, seed: Seed) -> Vec<u8> {
        let words = [MAGIC, u64::from(FORMAT_VERSION), self.payload_bytes, self.checksum];
        let mut bytes = words.map(u64::to_le_bytes).concat();
        bytes.extend(seed.checksum(&bytes).to_le_bytes());
        bytes
    }

    /// The trailer, or the end of a sentence that says what is wrong with the file.
    pub fn decode(bytes: &[u8; TRAILER_BYTES], seed: Seed) -> Result<Self, String> {
        let word = |at: usize| u64::from_le_bytes(bytes.as_chunks::<8>().0[at]);
        if word(0) != MAGIC {
            Err("is cut short or overwritten".to_owned())
        } else if word(1) > u64::from(FORMAT_VERSION) {
            Err(format!("claims format version {}, newer than its table's", word(1)))
        } else if word(4) != seed.checksum(&bytes[..TRAILER_BYTES - 8]) {
            Err("fails its checksum, or belongs to another table or under another name".to_owned())
        } else {
            Ok(Self { payload_bytes: word(2), checksum: word(3) })
        }
    }
}
