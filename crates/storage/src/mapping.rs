//! The operating system's two ways to read a file in place.
#![allow(unsafe_code)]

use std::fs::File;
use std::io::{self, Read, Seek};

use memmap2::{Mmap, MmapOptions};

pub(crate) fn map(file: &File, offset: u64, length: usize) -> io::Result<Mmap> {
    // SAFETY: a finished segment is never changed: a repair renames a new file over it. If someone else cuts it,
    // reading raises SIGBUS; callers who cannot afford that use positioned reads.
    unsafe { MmapOptions::new().offset(offset).len(length).map(file) }
}

/// It moves the file's cursor, so threads do not share a file.
pub(crate) fn read_at(mut file: &File, offset: u64, length: usize) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; length];
    file.seek(io::SeekFrom::Start(offset))?;
    file.read_exact(&mut bytes).map(|()| bytes)
}
