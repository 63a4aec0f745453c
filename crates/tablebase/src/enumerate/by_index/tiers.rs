//! A code for a short list of choices from a palette, in which any one is read without decoding the others.
//!
//! The palette is sorted by how often its entries are chosen, and cut into tiers of `2^width` entries. A tier
//! stores its width, a flag for each choice not placed in an earlier tier, and `width` bits for each choice that
//! it flags. The last tier needs no flags. Counting flags finds a choice's place in each tier.

use super::blocks::BLOCK;
use crate::bits::{BitWriter, WIDEST, field};

const WIDTH_BITS: usize = 4;

/// Appends the choices. `counts` says how often each entry of the palette is chosen, and never rises.
pub(super) fn write(choices: &[u8], counts: &[usize], out: &mut BitWriter) {
    let widths = cheapest_widths(counts);
    let mut push = |value: usize, width: usize| out.push(value as u64, width as u32);
    let mut first = 0;
    while first < counts.len() {
        let (width, end) = (widths[first], first + (1 << widths[first]));
        let unplaced = || choices.iter().map(|&choice| usize::from(choice)).filter(|&choice| choice >= first);
        push(width, WIDTH_BITS);
        if end < counts.len() {
            unplaced().for_each(|choice| push(usize::from(choice < end), 1));
        }
        unplaced().filter(|&choice| choice < end).for_each(|choice| push(choice - first, width));
        first = end;
    }
}

/// For each entry of the palette, the best width for a tier that starts there.
fn cheapest_widths(counts: &[usize]) -> [usize; BLOCK] {
    let (mut widths, mut costs, mut unplaced) = ([0; BLOCK], [0; BLOCK + 1], [0; BLOCK + 1]);
    for first in (0..counts.len()).rev() {
        unplaced[first] = unplaced[first + 1] + counts[first];
        let option = |width: usize| {
            let end = counts.len().min(first + (1 << width));
            let flags = if end < counts.len() { unplaced[first] } else { 0 };
            (WIDTH_BITS + flags + width * (unplaced[first] - unplaced[end]) + costs[end], width)
        };
        (costs[first], widths[first]) = (0..=BLOCK.ilog2() as usize).map(option).min().unwrap_or_default();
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
