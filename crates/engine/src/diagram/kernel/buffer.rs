//! Working memory that is counted against a limit.

use std::ops::Deref;

use hindsolve_tablebase::diagram::{MOST_NODES, Node};

/// No buffer passes the size of the largest diagram that can be encoded.
const MOST_BYTES_AT_ONCE: usize = MOST_NODES * size_of::<Node>();
const LINE_BYTES: usize = 64;

/// The work needs more memory than it may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outgrown {
    /// More memory might do.
    Budget,
    /// No amount would.
    Encoding,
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

/// A vector that only grows, so that reusing it costs nothing. It starts on a cache line, so no word lies across one.
#[derive(Default)]
pub(super) struct Buffer<T> {
    items: Vec<T>,
    start: usize,
}

impl<T: Copy + Default> Buffer<T> {
    /// The first `length` items, which keep whatever they held.
    #[inline]
    pub fn room(&mut self, length: usize, allowance: &mut Allowance) -> Result<&mut [T]> {
        if length > self.len() {
            self.grow(length + length / 4, allowance)?;
        }
        Ok(&mut self.items[self.start..][..length])
    }

    #[cold]
    fn grow(&mut self, length: usize, allowance: &mut Allowance) -> Result<()> {
        if length > MOST_BYTES_AT_ONCE / size_of::<T>() {
            return Err(Outgrown::Encoding);
        }
        let (held, slack) = (self.start..self.items.len(), LINE_BYTES / size_of::<T>());
        let more = length + self.start + slack - self.items.len();
        allowance.in_buffers += (more * size_of::<T>()) as u64;
        allowance.check()?;
        self.items.reserve_exact(more);
        self.items.resize(held.end + more, T::default());
        self.start = self.items.as_ptr().align_offset(LINE_BYTES).min(slack);
        self.items.copy_within(held, self.start);
        Ok(())
    }
}

impl<T> Deref for Buffer<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.items[self.start..]
    }
}
