//! Arrays that are in memory while the budget lasts, and in nameless files of the table's folder after that.

use std::fs::File;
use std::io::{self, Read};
use std::ops::{Deref, DerefMut};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bytemuck::Pod;
use fs4::fs_std::FileExt;
use hindsolve_storage::{Error, Result};
use memmap2::MmapMut;

use crate::machine;

/// A file would cost more than this saves.
const ALWAYS_IN_MEMORY: u64 = 16 << 10;

/// Larger arrays have pages of their own.
const MOST_ALLOCATED: usize = 256 << 10;

/// A share of the memory, and the folder for what does not fit it.
pub(super) struct Space {
    folder: PathBuf,
    left: Arc<AtomicU64>,
}

/// An array from a [`Space`].
pub(super) struct Buffer<T> {
    backing: Backing<T>,
    _charge: Option<Charge>,
}

enum Backing<T> {
    Allocated(Vec<T>),
    /// Pages, and how many items they hold.
    Mapped(MmapMut, usize),
}

/// Bytes that go back into the budget on drop.
struct Charge {
    bytes: u64,
    left: Arc<AtomicU64>,
}

impl Space {
    pub fn new(folder: &Path, bytes: u64) -> Self {
        Self { folder: folder.to_owned(), left: Arc::new(AtomicU64::new(bytes)) }
    }

    /// Takes bytes out of the budget for good, if they are there.
    pub fn reserve(&self, bytes: u64) -> bool {
        self.left.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(bytes)).is_ok()
    }

    /// An array that takes memory only as it is written.
    pub fn zeroed<T: Pod>(&self, length: usize) -> Result<Buffer<T>> {
        let bytes = (length * size_of::<T>()) as u64;
        if bytes <= ALWAYS_IN_MEMORY {
            return Ok(Buffer { backing: Backing::Allocated(vec![T::zeroed(); length]), _charge: None });
        }
        self.zeroed_in_memory(length).map_or_else(|| self.zeroed_on_disk(length), Ok)
    }

    /// An array in memory, if the budget and the system have room for it.
    pub fn zeroed_in_memory<T: Pod>(&self, length: usize) -> Option<Buffer<T>> {
        let charge = |bytes: usize| {
            let bytes = bytes as u64;
            self.reserve(bytes).then(|| Charge { bytes, left: self.left.clone() })
        };
        let bytes = length * size_of::<T>();
        if bytes <= MOST_ALLOCATED {
            let _charge = Some(charge(bytes)?);
            return Some(Buffer { backing: Backing::Allocated(vec![T::zeroed(); length]), _charge });
        }
        let bytes = machine::whole_pages(bytes, self.left.load(Relaxed));
        let _charge = Some(charge(bytes)?);
        Some(Buffer { backing: Backing::Mapped(machine::pages(bytes).ok()?, length), _charge })
    }

    /// An array in a file, however much memory is left.
    pub fn zeroed_on_disk<T: Pod>(&self, length: usize) -> Result<Buffer<T>> {
        let (file, bytes) = (self.file()?, (length * size_of::<T>()) as u64);
        let map = claim_disk(&file, bytes, file.allocate(bytes)).and_then(|()| map(&file));
        Ok(Buffer { backing: Backing::Mapped(map.map_err(|cause| self.failure(&cause))?, length), _charge: None })
    }

    /// A file that has no name, and so ends with the process.
    pub fn file(&self) -> Result<File> {
        tempfile::tempfile_in(&self.folder).map_err(|cause| self.failure(&cause))
    }

    pub fn failure(&self, cause: &io::Error) -> Error {
        Error::io("spill into", &self.folder, cause)
    }
}

/// Taking the blocks now makes a full disk an error, and not a signal when a page is first touched. Where they cannot
/// be `allocated`, as on NFS before 4.2, they are written.
fn claim_disk(mut file: &File, bytes: u64, allocated: io::Result<()>) -> io::Result<()> {
    match allocated {
        Ok(()) => file.set_len(bytes),
        Err(cause) if cause.kind() == io::ErrorKind::StorageFull => Err(cause),
        Err(_) => io::copy(&mut io::repeat(0).take(bytes), &mut file).map(drop),
    }
}

#[allow(unsafe_code)]
fn map(file: &File) -> io::Result<MmapMut> {
    // SAFETY: the file has no name and its only handle is about to be closed, so nothing else can change it.
    unsafe { MmapMut::map_mut(file) }
}

impl Drop for Charge {
    fn drop(&mut self) {
        self.left.fetch_add(self.bytes, Relaxed);
    }
}

impl<T: Pod> Deref for Buffer<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        match &self.backing {
            Backing::Allocated(items) => items,
            Backing::Mapped(map, length) => bytemuck::cast_slice(&map[..length * size_of::<T>()]),
        }
    }
}

impl<T: Pod> DerefMut for Buffer<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        match &mut self.backing {
            Backing::Allocated(items) => items,
            Backing::Mapped(map, length) => bytemuck::cast_slice_mut(&mut map[..*length * size_of::<T>()]),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_system_that_cannot_allocate_still_takes_a_spill() {
        let file = tempfile::tempfile().unwrap();
        claim_disk(&file, 100_000, Err(io::ErrorKind::Unsupported.into())).unwrap();
        assert_eq!(*map(&file).unwrap(), [0; 100_000]);
        assert!(claim_disk(&file, 1, Err(io::ErrorKind::StorageFull.into())).is_err());
    }
}
