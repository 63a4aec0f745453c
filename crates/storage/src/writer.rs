//! Writing a segment under a temporary name, from which it is renamed once it is whole.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use crate::trailer::{BLOCK, Seed, Trailer};
use crate::{Entry, Error, Result, SegmentId, Store, id};

/// Appends to one segment. Dropped unfinished, it leaves nothing behind.
pub struct SegmentWriter {
    id: SegmentId,
    partial: Partial,
    file: BufWriter<File>,
    seed: Seed,
    /// The bytes of the block that is not yet full.
    block: Vec<u8>,
    checksums: Vec<[u8; 8]>,
    payload_bytes: u64,
}

/// A segment that is whole, still under its temporary name.
#[derive(Clone, Debug)]
pub struct Written {
    /// Which segment it is.
    pub id: SegmentId,
    /// The number that was given to [`SegmentWriter::create`].
    pub writer: u32,
    /// The length of the whole file.
    pub bytes: u64,
    /// The file's checksum.
    pub checksum: u64,
}

impl Written {
    pub(crate) fn entry(&self) -> Entry {
        Entry { name: self.id.file_name(), bytes: self.bytes, checksum: self.checksum }
    }
}

/// A temporary file, removed on drop unless it was finished.
pub(crate) struct Partial {
    path: PathBuf,
    writer: u32,
    finished: bool,
}

impl Partial {
    /// The temporary name under which this writer makes a file.
    pub fn beside(file: &Path, writer: u32) -> Self {
        let mut path = file.as_os_str().to_owned();
        path.push(format!(".{writer}{}", id::PARTIAL));
        Self { path: path.into(), writer, finished: false }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for Partial {
    fn drop(&mut self) {
        if !self.finished {
            // The next solve sweeps up whatever cannot be removed now.
            let _ = fs::remove_file(&self.path);
        }
    }
}

impl SegmentWriter {
    /// Starts a segment. Each process that writes into one folder has its own `writer` number.
    pub fn create(store: &Store, id: SegmentId, writer: u32) -> Result<Self> {
        let name = id.file_name();
        let partial = Partial::beside(&store.path().join(&name), writer);
        let file = File::create(&partial.path).map_err(|cause| Error::io("create", &partial.path, &cause))?;
        Ok(Self {
            id,
            partial,
            file: BufWriter::with_capacity(1 << 17, file),
            seed: store.seed(&name),
            block: Vec::with_capacity(BLOCK as usize),
            checksums: Vec::new(),
            payload_bytes: 0,
        })
    }

    /// How many bytes have been appended: the offset of the next.
    pub fn offset(&self) -> u64 {
        self.payload_bytes
    }

    /// Appends to the payload.
    pub fn append(&mut self, mut bytes: &[u8]) -> Result<()> {
        self.write(bytes)?;
        self.payload_bytes += bytes.len() as u64;
        while !bytes.is_empty() {
            let (now, later) = bytes.split_at(bytes.len().min(BLOCK as usize - self.block.len()));
            self.block.extend_from_slice(now);
            if self.block.len() == BLOCK as usize {
                self.close_block();
            }
            bytes = later;
        }
        Ok(())
    }

    /// Appends little-endian numbers.
    pub fn append_u64s(&mut self, numbers: &[u64]) -> Result<()> {
        let mut buffer = [[0; 8]; 512];
        numbers.chunks(buffer.len()).try_for_each(|run| {
            buffer.iter_mut().zip(run).for_each(|(bytes, number)| *bytes = number.to_le_bytes());
            self.append(buffer[..run.len()].as_flattened())
        })
    }

    /// Writes the checksums and syncs the file.
    pub fn finish(self) -> Result<Written> {
        self.finish_with(File::sync_data)
    }

    /// Writes the checksums, and leaves it to the system when the file reaches the disk.
    pub fn finish_unsynced(self) -> Result<Written> {
        self.finish_with(|_| Ok(()))
    }

    fn finish_with(mut self, sync: fn(&File) -> io::Result<()>) -> Result<Written> {
        if !self.block.is_empty() {
            self.close_block();
        }
        let checksums = self.checksums.concat();
        let trailer = Trailer { payload_bytes: self.payload_bytes, checksum: self.seed.checksum(&checksums) };
        self.write(&checksums)?;
        self.write(&trailer.encode(self.seed))?;
        let synced = self.file.flush().and_then(|()| sync(self.file.get_ref()));
        synced.map_err(|cause| Error::io("write", &self.partial.path, &cause))?;
        self.partial.finished = true;
        Ok(Written {
            id: self.id,
            writer: self.partial.writer,
            bytes: trailer.file_bytes(),
            checksum: trailer.checksum,
        })
    }

    fn close_block(&mut self) {
        self.checksums.push(self.seed.block_checksum(self.checksums.len() as u64, &self.block));
        self.block.clear();
    }

    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.file.write_all(bytes).map_err(|cause| Error::io("write", &self.partial.path, &cause))
    }
}
