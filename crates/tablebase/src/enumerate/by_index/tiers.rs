//! A code for a short list of choices from a palette, in which any one is read without decoding the others.
//!
//! The palette is sorted by how often its entries are chosen, and cut into tiers of `2^width` entries. A tier
//! stores its width, a flag for each choice not placed in an earlier tier, and `width` bits for each choice that
//! it flags. The last tier needs no flags. Counting flags finds a choice's place in each tier.

use super::palette::BLOCK;
use crate::bits::{BitWriter, WIDEST, field};

const WIDTH_BITS: usize = 4;

/// Appends the choices, and overwrites them. `counts` says how often each entry of the palette is chosen, and never rises.
pub(super) fn write(choices: &mut [u8; BLOCK], counts: &[u16], out: &mut BitWriter) {
    let widths = cheapest_widths(counts);
    let (mut first, mut unplaced, mut placed) = (0, BLOCK, [0; BLOCK]);
    loop {
        let width = u32::from(widths[first]);
        let end = first + (1 << width);
        out.push(width.into(), WIDTH_BITS as u32);
        if end >= counts.len() {
            return write_offsets(&choices[..unplaced], first, width, out);
        }
        // Each choice is copied to both lists, and only one list grows, so that no branch depends on it.
        let (mut here, mut later) = (0, 0);
        for start in (0..unplaced).step_by(WIDEST as usize) {
            let (length, mut flags) = ((unplaced - start).min(WIDEST as usize), 0);
            for at in 0..length {
                let choice = choices[(start + at) % BLOCK];
                let flag = usize::from(usize::from(choice) < end);
                (placed[here % BLOCK], choices[later % BLOCK]) = (choice, choice);
                (here, later, flags) = (here + flag, later + 1 - flag, flags | (flag as u64) << at);
            }
            out.push(flags, length as u32);
        }
        write_offsets(&placed[..here], first, width, out);
        (first, unplaced) = (end, later);
    }
}

fn write_offsets(choices: &[u8], first: usize, width: u32, out: &mut BitWriter) {
    let Some(in_word) = WIDEST.checked_div(width) else { return };
    for run in choices.chunks(in_word as usize) {
        let word = run.iter().rev().fold(0, |word, &choice| word << width | (u64::from(choice) - first as u64));
        out.push(word, width * run.len() as u32);
    }
}

/// For each entry of the palette, the best width for a tier that starts there.
fn cheapest_widths(counts: &[u16]) -> [u8; BLOCK] {
    let (mut widths, mut costs, mut unplaced) = ([0; BLOCK], [0_u32; BLOCK + 1], [0_u32; BLOCK + 1]);
    for first in (0..counts.len()).rev() {
        unplaced[first] = unplaced[first + 1] + u32::from(counts[first]);
        // The cost lies above the width, so the least is the narrowest of the cheapest.
        let option = |width: u32| {
            let end = counts.len().min(first + (1 << width));
            let flags = if end < counts.len() { unplaced[first] } else { 0 };
            (WIDTH_BITS as u32 + flags + width * (unplaced[first] - unplaced[end]) + costs[end]) << 8 | width
        };
        let widest = (counts.len() - first).next_power_of_two().ilog2();
        let best = (0..widest + 1).map(option).min().unwrap_or_default();
        (costs[first], widths[first]) = (best >> 8, best as u8);
    }
    widths
}

/// The choice at `slot` of a block, from a palette of this length.
#[inline]
pub(super) fn read(bytes: &[u8], palette: usize, mut slot: usize) -> usize {
    let (mut at, mut first, mut unplaced) = (0, 0, BLOCK);
    loop {
        let width = bits(bytes, at, WIDTH_BITS) as usize;
        let (flags, end) = (at + WIDTH_BITS, first + (1 << width));
        if end >= palette {
            return first + bits(bytes, flags + slot * width, width) as usize;
        }
        let before = ones(bytes, flags, slot);
        if bits(bytes, flags + slot, 1) == 1 {
            return first + bits(bytes, flags + unplaced + before * width, width) as usize;
        }
        let placed = before + ones(bytes, flags + slot, unplaced - slot);
        at = flags + unplaced + placed * width;
        (first, unplaced, slot) = (end, unplaced - placed, slot - before);
    }
}

#[inline]
fn bits(bytes: &[u8], at: usize, length: usize) -> u64 {
    field(bytes, at, length as u32)
}

#[inline]
fn ones(bytes: &[u8], mut at: usize, length: usize) -> usize {
    let (end, mut ones) = (at + length, 0);
    while at < end {
        ones += bits(bytes, at, (end - at).min(WIDEST as usize)).count_ones() as usize;
        at += WIDEST as usize;
    }
    ones
}
