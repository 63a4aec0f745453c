//! The moves that stay inside a group: as they are filed, and turned round.

use hindsolve_storage::{Error, ErrorKind, Result, Segment, SegmentWriter};
use hindsolve_tablebase::enumerate::Code;
use hindsolve_tablebase::instructions::prefetch;
use rayon::prelude::*;

use crate::enumerate::space::{Buffer, Space};
use crate::{Job, Resources};

const NO_EXIT: u32 = u32::MAX;
const WORDS_AT_ONCE: usize = 1 << 14;
/// Each window reads all the links, so their number is limited.
const MOST_WINDOWS: u64 = 64;
/// More parents than this go into a file, half as many at a time. Each round reads them in order.
const MOST_HELD_BYTES: u64 = 1 << 30;
/// The positions that count their parents from one base.
const BLOCK: usize = 256;
/// The links whose cache misses overlap.
const LINKS_AT_ONCE: usize = 256;

/// The bit of a link that says that its move keeps the turn, if a group's numbers leave one free.
pub(super) fn kept_bit(positions: u64) -> u32 {
    u32::from(positions <= 1 << 31) << 31
}

/// Writes 32-bit words for each position: its exit, how many of its moves stay inside, and where they lead.
pub(super) struct LinkWriter<'a> {
    out: &'a mut SegmentWriter,
    words: Vec<[u8; 4]>,
    kept: u32,
}

impl<'a> LinkWriter<'a> {
    pub fn new(positions: u64, out: &'a mut SegmentWriter) -> Self {
        Self { out, words: Vec::new(), kept: kept_bit(positions) }
    }

    /// Each child comes with whether the move to it keeps the turn.
    pub fn push(&mut self, exit: Option<Code>, children: impl Iterator<Item = (u32, bool)>) -> Result<()> {
        self.words.extend([exit.map_or(NO_EXIT, |code| code.0).to_le_bytes(), [0; 4]]);
        let start = self.words.len();
        for (child, keeps_turn) in children {
            if keeps_turn && self.kept == 0 {
                let message = "a layer has over 2^31 positions, and moves inside it that keep the turn; split it";
                return Err(Error::new(ErrorKind::WillNotFit, message));
            }
            self.words.push((child | if keeps_turn { self.kept } else { 0 }).to_le_bytes());
        }
        self.words[start - 1] = ((self.words.len() - start) as u32).to_le_bytes();
        if self.words.len() < WORDS_AT_ONCE { Ok(()) } else { self.flush() }
    }

    pub fn flush(&mut self) -> Result<()> {
        self.out.append(self.words.as_flattened())?;
        self.words.clear();
        Ok(())
    }
}

/// Visits every position of the group: its number, its exit and its children.
#[inline]
pub(super) fn for_each_link(
    files: &[Segment],
    job: &Job<'_>,
    mut visit: impl FnMut(u32, Option<Code>, &[[u8; 4]]),
) -> Result<()> {
    let mut number = 0;
    for file in files {
        job.check()?;
        let bytes = file.all()?;
        let mut words = bytes.as_chunks::<4>().0;
        while let [exit, count, rest @ ..] = words {
            let children;
            (children, words) = rest.split_at(u32::from_le_bytes(*count) as usize);
            visit(number, Some(u32::from_le_bytes(*exit)).filter(|&exit| exit != NO_EXIT).map(Code), children);
            number += 1;
        }
    }
    Ok(())
}

/// Visits, some at a time, the links to `width` positions from `first` on: each child less `first`, and its parent
/// with the move's [`kept_bit`].
#[inline]
fn for_each_link_into(
    files: &[Segment],
    (first, width, kept): (usize, usize, u32),
    job: &Job<'_>,
    mut visit: impl FnMut(&[(u32, u32)]),
) -> Result<()> {
    let (mut held, mut count) = ([(0, 0); LINKS_AT_ONCE], 0);
    for_each_link(files, job, |parent, _, children| {
        for link in children.iter().copied().map(u32::from_le_bytes) {
            let child = ((link & !kept) as usize).wrapping_sub(first);
            held[count] = (child as u32, parent | link & kept);
            count += usize::from(child < width);
            if count == held.len() {
                visit(&held[..std::mem::take(&mut count)]);
            }
        }
    })?;
    visit(&held[..count]);
    Ok(())
}

/// The links turned round. Two moves to one child are two links, as they are when moves are counted.
pub(super) struct Parents {
    /// Where the parents of each [`BLOCK`] of positions start.
    bases: Vec<usize>,
    /// Where each position's parents end, from its block's base. They start where those of the one before end.
    ends: Buffer<u32>,
    links: Buffer<u32>,
}

impl Parents {
    /// A counting sort, done a window of children at a time so that threads, and arrays on disk, keep to a small part.
    pub fn new(
        files: &[Segment],
        positions: usize,
        space: &Space,
        resources: Resources,
        job: &Job<'_>,
    ) -> Result<Self> {
        let (bytes, kept): (u64, _) = (files.iter().map(Segment::len).sum(), kept_bit(positions as u64));
        let width = |rounds: u64| {
            let windows = (rounds * resources.threads as u64).min(MOST_WINDOWS).min(bytes >> 20).max(1);
            positions.div_ceil(windows as usize).next_multiple_of(BLOCK)
        };

        let (mut ends, wide) =
            (space.zeroed::<u32>(positions)?, width((4 * positions as u64).div_ceil(resources.memory)));
        ends.par_chunks_mut(wide).enumerate().try_for_each(|(window, counts)| {
            for_each_link_into(files, (window * wide, wide, kept), job, |links| {
                links.iter().for_each(|&(child, _)| counts[child as usize] += 1);
            })
        })?;
        let (mut bases, mut total) = (Vec::new(), 0);
        for block in ends.chunks_mut(BLOCK) {
            let sum =
                block.iter_mut().try_fold(0, |start: u32, count| start.checked_add(std::mem::replace(count, start)));
            let too_many =
                || Error::new(ErrorKind::WillNotFit, "over 2^32 moves lead to a few positions; split the layer");
            bases.push(total);
            total += sum.ok_or_else(too_many)? as usize;
        }

        let (mut links, room) = match 4 * total as u64 {
            ..=MOST_HELD_BYTES => (space.zeroed::<u32>(total)?, resources.memory),
            _ => (space.zeroed_on_disk(total)?, resources.memory.min(MOST_HELD_BYTES / 2)),
        };
        let wide = width((4 * (total + positions) as u64).div_ceil(room));
        let (mut shares, mut rest) = (Vec::new(), &mut links[..]);
        for (cursors, bases) in ends.chunks_mut(wide).zip(bases.chunks(wide / BLOCK)).rev() {
            let share;
            (rest, share) = rest.split_at_mut(bases[0]);
            shares.push((cursors, bases, share));
        }
        shares.into_par_iter().rev().enumerate().try_for_each(|(window, (cursors, bases, share))| {
            let mut places = [0; LINKS_AT_ONCE];
            for_each_link_into(files, (window * wide, wide, kept), job, |links| {
                links.iter().for_each(|&(child, _)| prefetch(&cursors[child as usize]));
                for (&(child, _), place) in links.iter().zip(&mut places) {
                    let cursor = &mut cursors[child as usize];
                    *place = bases[child as usize / BLOCK] - bases[0] + *cursor as usize;
                    *cursor += 1;
                    prefetch(&share[*place]);
                }
                links.iter().zip(&places).for_each(|(&(_, parent), &place)| share[place] = parent);
            })
        })?;
        Ok(Self { bases, ends, links })
    }

    /// Starts to fetch what [`Parents::of`] reads.
    #[inline]
    pub fn prefetch(&self, child: usize) {
        prefetch(&self.ends[child]);
    }

    /// Each parent of a position, with its move's [`kept_bit`].
    #[inline]
    pub fn of(&self, child: usize) -> &[u32] {
        let (base, ends) = (self.bases[child / BLOCK], &*self.ends);
        let start = if child.is_multiple_of(BLOCK) { 0 } else { ends[child - 1] };
        &self.links[base + start as usize..base + ends[child] as usize]
    }
}
