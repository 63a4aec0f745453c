//! A segment: a run of encoded diagrams, then a directory of where each starts.
//!
//! The directory has an offset for each profile and one for the end, each as wide as the last needs, and
//! then that width and the number of profiles. A profile that is read from its mirror image takes no bytes.

use hindsolve_storage::{Bytes, Result, Segment};

use crate::bits::{field, width_of};

const FOOTER_BYTES: u64 = 8;

/// What follows the diagrams, given where each ends.
pub fn directory(ends: &[u64]) -> Vec<u8> {
    let width = width_of(ends.last().copied().unwrap_or(0)).div_ceil(8) as usize;
    let offsets = [0].iter().chain(ends).flat_map(|offset| offset.to_le_bytes().into_iter().take(width));
    offsets.chain(((ends.len() as u64) << 8 | width as u64).to_le_bytes()).collect()
}

/// The diagram in this slot, and a few bytes more, so that reading whole words never runs off the end.
#[inline]
pub fn encoded(segment: &Segment, slot: u64) -> Result<Bytes<'_>> {
    let directory = Directory::of(segment)?;
    let [start, end] = directory.offsets(segment, slot)?;
    if slot >= directory.slots || start >= end {
        return Err(segment.malformed("it lacks a diagram"));
    }
    segment.bytes(start..end + FOOTER_BYTES)
}

/// Where the last diagram ends. A writer may put more between there and the directory.
pub fn end_of_diagrams(segment: &Segment) -> Result<u64> {
    let directory = Directory::of(segment)?;
    Ok(directory.offsets(segment, directory.slots)?[0])
}

struct Directory {
    start: u64,
    slots: u64,
    width: u64,
}

impl Directory {
    #[inline]
    fn of(segment: &Segment) -> Result<Self> {
        let footer_at = segment.len().wrapping_sub(FOOTER_BYTES);
        let footer = segment.u64_at(footer_at)?;
        let (slots, width) = (footer >> 8, footer & 7);
        Ok(Self { start: footer_at.wrapping_sub((slots + 1) * width), slots, width })
    }

    /// The offset of a slot, and the one after it.
    #[inline]
    fn offsets(&self, segment: &Segment, slot: u64) -> Result<[u64; 2]> {
        let at = self.start.wrapping_add(slot * self.width);
        let bytes = segment.bytes(at..at.wrapping_add(self.width + FOOTER_BYTES))?;
        let bits = 8 * self.width as u32;
        Ok([field(&bytes, 0, bits), field(&bytes, bits as usize, bits)])
    }
}
