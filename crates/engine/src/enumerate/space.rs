//! Arrays that are in memory while the budget lasts, and in nameless files of the table's folder after that.

use std::fs::File;
use std::io;
use std::ops::{Deref, DerefMut};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bytemuck::Pod;
use fs4::fs_std::FileExt;
use hindsolve_storage::{Error, Result};
use memmap2::MmapMut;

/// A file would cost more than this saves.
const ALWAYS_IN_MEMORY: u64 = 16 << 10;

/// A share of the memory, and the folder for what does not fit it.
pub(super) struct Space {
    folder: PathBuf,
    left: Arc<AtomicU64>,
}

/// An array from a [`Space`].
pub(super) struct Buffer<T>(Backing<T>);

enum Backing<T> {
    Memory { items: Vec<T>, charge: u64, left: Arc<AtomicU64> },
    File(MmapMut),
}

impl Space {
    pub fn new(folder: &Path, bytes: u64) -> Self {
        Self { folder: folder.to_owned(), left: Arc::new(AtomicU64::new(bytes)) }
    }

    /// Takes bytes out of the budget for good, if they are there.
    pub fn reserve(&self, bytes: u64) -> bool {
        self.left.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(bytes)).is_ok()
    }

    pub fn zeroed<T: Pod>(&self, length: usize) -> Result<Buffer<T>> {
        let bytes = (length * size_of::<T>()) as u64;
        let charge = if bytes <= ALWAYS_IN_MEMORY { 0 } else { bytes };
        if self.reserve(charge) {
            return Ok(Buffer(Backing::Memory { items: vec![T::zeroed(); length], charge, left: self.left.clone() }));
        }
        let file = self.file()?;
        // Allocating makes a full disk an error here, and not a signal when a page is first touched.
        let map = file.allocate(bytes).and_then(|()| file.set_len(bytes)).and_then(|()| map(&file));
        Ok(Buffer(Backing::File(map.map_err(|cause| self.failure(&cause))?)))
    }

    /// A file that has no name, and so ends with the process.
    pub fn file(&self) -> Result<File> {
        tempfile::tempfile_in(&self.folder).map_err(|cause| self.failure(&cause))
    }

    pub fn failure(&self, cause: &io::Error) -> Error {
        Error::io("spill into", &self.folder, cause)
    }
}

#[allow(unsafe_code)]
fn map(file: &File) -> io::Result<MmapMut> {
    // SAFETY: the file has no name and its only handle is about to be closed, so nothing else can change it.
    unsafe { MmapMut::map_mut(file) }
}

impl<T> Drop for Backing<T> {
    fn drop(&mut self) {
        if let Self::Memory { charge, left, .. } = self {
            left.fetch_add(*charge, Relaxed);
        }
    }
}

impl<T: Pod> Deref for Buffer<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        match &self.0 {
            Backing::Memory { items, .. } => items,
            Backing::File(map) => bytemuck::cast_slice(map),
        }
    }
}

impl<T: Pod> DerefMut for Buffer<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        match &mut self.0 {
            Backing::Memory { items, .. } => items,
            Backing::File(map) => bytemuck::cast_slice_mut(map),
        }
    }
}
