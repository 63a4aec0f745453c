//! Reading a unit's losing positions in order.

use std::convert::Infallible;
use std::ops::{Deref, Range};

use hindsolve_storage::Bytes;

use super::elias_fano::{Cursor, Shape};
use crate::bits::word_at;

/// The losing positions of one unit.
pub struct List<'a> {
    first_rank: u64,
    shape: Shape,
    held: Held<'a>,
}

enum Held<'a> {
    Stored(Bytes<'a>),
    Fresh(&'a [u8]),
}

/// The losing positions within a range of ranks. As an iterator it counts them from the range's start.
pub struct Run<'a> {
    /// The list that they are part of.
    pub list: List<'a>,
    /// The range's start, as the list counts.
    pub origin: u64,
    /// The index in the list of the next one.
    pub index: u64,
    /// The bit of the list's high bits at or after which the next one lies.
    pub bit: u64,
    /// The index after that of the last one.
    pub end: u64,
}

impl<'a> List<'a> {
    pub(super) fn stored(first_rank: u64, shape: Shape, bytes: Bytes<'a>) -> Self {
        Self { first_rank, shape, held: Held::Stored(bytes) }
    }

    /// A list that is not in a finished segment yet.
    pub fn fresh(first_rank: u64, shape: Shape, bytes: &'a [u8]) -> Self {
        Self { first_rank, shape, held: Held::Fresh(bytes) }
    }

    /// Its dimensions.
    #[inline]
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// Those of its positions whose ranks are in a range, which must lie inside the unit.
    pub fn run(self, ranks: Range<u64>) -> Run<'a> {
        let origin = ranks.start - self.first_rank;
        let Cursor { index, bit, .. } = self.seek(origin);
        let end = self.seek(ranks.end - self.first_rank).index.min(self.shape.count());
        Run { list: self, origin, index, bit, end }
    }

    fn seek(&self, number: u64) -> Cursor {
        let read = |range: Range<u64>| self.get(range.start as usize..range.end as usize).unwrap_or_default();
        let Ok(cursor) = self.shape.seek(number, |range| Ok::<_, Infallible>(read(range)));
        cursor
    }
}

impl Deref for List<'_> {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        match &self.held {
            Held::Stored(bytes) => bytes,
            Held::Fresh(bytes) => bytes,
        }
    }
}

impl Iterator for Run<'_> {
    type Item = u64;

    #[inline]
    fn next(&mut self) -> Option<u64> {
        if self.index >= self.end {
            return None;
        }
        let (shape, bytes) = (self.list.shape, &*self.list);
        loop {
            let word = bytes.get((shape.highs_at() + self.bit / 64 * 8) as usize..)?;
            let rest = word_at(word, 0) >> (self.bit % 64);
            if rest != 0 {
                self.bit += u64::from(rest.trailing_zeros());
                break;
            }
            self.bit = (self.bit | 63) + 1;
        }
        let at = self.index * u64::from(shape.low_bits());
        let low = word_at(bytes, (at / 8) as usize) >> (at % 8) & ((1 << shape.low_bits()) - 1);
        let number = (self.bit - self.index) << shape.low_bits() | low;
        self.index += 1;
        self.bit += 1;
        number.checked_sub(self.origin)
    }
}
