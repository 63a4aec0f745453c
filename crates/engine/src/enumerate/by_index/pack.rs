//! Writes a segment from its verdicts.

use hindsolve_storage::{Result, SegmentWriter};
use hindsolve_tablebase::enumerate::Code;
use hindsolve_tablebase::enumerate::by_index::{BLOCK, Packed, SegmentPacker, Span};

use super::passes::Budget;
use crate::Job;

/// The ranks that a thread takes at a time.
const PIECE: u64 = 1 << 15;

/// Sets the verdicts from this slot of the segment on, and leaves `None` where no position has the rank.
type Fill<'a> = dyn Fn(u64, &mut [Option<Code>]) + Sync + 'a;

pub(super) fn pack(
    span: &Span,
    fill: &Fill<'_>,
    budget: &Budget,
    job: &Job<'_>,
    out: &mut SegmentWriter,
) -> Result<()> {
    let pack_piece = |piece: u64| {
        job.check()?;
        let length = PIECE.min(span.ranks() - piece * PIECE) as usize;
        let (mut codes, mut packed) = (vec![None; length.next_multiple_of(BLOCK)], Packed::default());
        fill(piece * PIECE, &mut codes[..length]);
        codes.as_chunks().0.iter().for_each(|block| packed.push(block));
        job.count_work(codes.iter().flatten().count() as u64);
        Ok(packed)
    };
    let mut packer = SegmentPacker::new(out, span.ranks() as usize);
    budget.in_order(0..span.ranks().div_ceil(PIECE), pack_piece, |packed| packer.append(&packed))?;
    packer.finish()
}
