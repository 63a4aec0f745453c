//! Working memory that is counted against a limit.

use std::marker::PhantomData;
use std::ops::Deref;

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use hindsolve_tablebase::diagram::{MOST_NODES, Node};
use memmap2::MmapMut;

use crate::machine;

/// No buffer passes the size of the largest diagram that can be encoded.
const MOST_BYTES_AT_ONCE: usize = MOST_NODES * size_of::<Node>();

/// The work needs more memory than it may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outgrown {
    /// More memory might do.
    Budget,
    /// No amount would.
    Encoding,
    /// The system refuses what the budget allows.
    System,
}

/// The result of work that may run out of memory.
pub type Result<T> = std::result::Result<T, Outgrown>;

pub(super) struct Allowance {
    limit: u64,
    in_buffers: u64,
    held: u64,
}

impl Allowance {
    pub fn new(limit: u64) -> Self {
        Self { limit, in_buffers: 0, held: 0 }
    }

    pub fn hold(&mut self, bytes: usize) -> Result<()> {
        self.held += bytes as u64;
        self.check()
    }

    pub fn release(&mut self) {
        self.held = 0;
    }

    fn check(&self) -> Result<()> {
        if self.in_buffers + self.held <= self.limit { Ok(()) } else { Err(Outgrown::Budget) }
    }
}

/// A vector that only grows, so that reusing it costs nothing. It has pages of its own, so no word lies across a cache
/// line, and a large one has huge pages.
#[derive(Default)]
pub(super) struct Buffer<T> {
    pages: Option<MmapMut>,
    items: PhantomData<T>,
}

impl<T: Pod> Buffer<T> {
    /// The first `length` items, which keep whatever they held.
    #[inline]
    pub fn room(&mut self, length: usize, allowance: &mut Allowance) -> Result<&mut [T]> {
        if length > self.len() {
            self.grow(length + length / 4, allowance)?;
        }
        Ok(self.pages.as_mut().map_or(&mut [], |pages| &mut cast_slice_mut(pages)[..length]))
    }

    #[cold]
    fn grow(&mut self, length: usize, allowance: &mut Allowance) -> Result<()> {
        if length > MOST_BYTES_AT_ONCE / size_of::<T>() {
            return Err(Outgrown::Encoding);
        }
        let bytes = machine::whole_pages(length * size_of::<T>(), allowance.limit).min(MOST_BYTES_AT_ONCE);
        let old: &[u8] = cast_slice(self);
        // Both are held while the old is copied.
        allowance.in_buffers += bytes as u64;
        allowance.check()?;
        let mut pages = machine::pages(bytes).map_err(|_| Outgrown::System)?;
        pages[..old.len()].copy_from_slice(old);
        allowance.in_buffers -= old.len() as u64;
        self.pages = Some(pages);
        Ok(())
    }
}

impl<T: Pod> Deref for Buffer<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        self.pages.as_deref().map_or(&[], cast_slice)
    }
}
