//! Large arrays that threads share.

use std::marker::PhantomData;
use std::ops::Deref;
use std::sync::atomic::{AtomicU32, AtomicU64};

use memmap2::MmapMut;

use crate::machine;

/// Atomic numbers, for which any bits are valid.
pub(super) trait Word: Sync {}
impl Word for AtomicU32 {}
impl Word for AtomicU64 {}

/// Zeroed words on huge pages, which take memory only as they are written.
pub(super) struct Words<T> {
    pages: MmapMut,
    words: PhantomData<T>,
}

impl<T: Word> Words<T> {
    /// `None` if the system refuses them.
    pub fn new(length: usize) -> Option<Self> {
        Some(Self { pages: machine::pages(length.checked_mul(size_of::<T>())?).ok()?, words: PhantomData })
    }
}

impl<T: Word> Deref for Words<T> {
    type Target = [T];

    #[inline(always)]
    #[allow(unsafe_code)]
    fn deref(&self) -> &[T] {
        // SAFETY: the pages are aligned, zeroed at first and owned by `self`, and nothing but atomics touches them.
        unsafe { std::slice::from_raw_parts(self.pages.as_ptr().cast(), self.pages.len() / size_of::<T>()) }
    }
}
