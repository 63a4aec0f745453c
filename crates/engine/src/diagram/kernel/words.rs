//! The last levels of a diagram as truth tables: one word for each node at the cut.
//!
//! A node's table is its two children's, side by side. A table shorter than a byte has one to itself.

use std::ops::{BitAnd, BitOr};

use hindsolve_tablebase::diagram::{Leaf, Node, Side};

use super::buffer::{Allowance, Buffer, Result};
use super::intern::{Interner, RUN, WORD_BYTES, Word};
use super::memory::{Kernel, States, Words};
use super::operand::Operand;
use super::tuples::Lane;

const WORD_BITS: usize = 8 * WORD_BYTES;

/// Calls a function with the length of a table shorter than a word as its constant parameter.
macro_rules! with_length {
    ($bytes:expr, $function:ident($($argument:expr),*)) => {
        match $bytes {
            1 => $function::<1>($($argument),*),
            2 => $function::<2>($($argument),*),
            4 => $function::<4>($($argument),*),
            8 => $function::<8>($($argument),*),
            16 => $function::<16>($($argument),*),
            _ => $function::<{ WORD_BYTES / 2 }>($($argument),*),
        }
    };
}

/// How many of a leaf's top bits matter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    /// Yes or no.
    Set = 1,
    /// Win, draw or loss.
    Value = 2,
    /// A value with its distance.
    Distance = 8,
}

impl Precision {
    /// How many levels one word stands for.
    pub(super) fn word_levels(self) -> usize {
        (WORD_BITS / self as usize).ilog2() as usize
    }

    fn pack(self, leaf: Leaf) -> u8 {
        leaf.0 >> (8 - self as u32)
    }

    /// The bits that were dropped repeat the lowest that was kept.
    fn unpack(self, entry: u8) -> Leaf {
        let dropped = 8 - self as u32;
        Leaf((entry << dropped) | ((entry & 1) * ((1 << dropped) - 1)))
    }
}

impl Kernel {
    /// Makes the words of an operand with these leaves. A shallow one repeats its table to fill the word.
    pub(super) fn tabulate(
        &mut self,
        lane: usize,
        operand: &Operand,
        leaves: &[Leaf],
        precision: Precision,
    ) -> Result<()> {
        let Words { lanes, spare: [below, above] } = &mut self.words;
        let (mut below, mut above) = (below, above);
        let entries = below.room(leaves.len(), &mut self.allowance)?;
        entries.iter_mut().zip(leaves).for_each(|(entry, &leaf)| *entry = precision.pack(leaf));
        let padding = precision.word_levels().saturating_sub(operand.depth());
        let repeats: Vec<Node> = (0..if padding > 0 { operand.width(0) as u32 } else { 0 }).map(|at| [at; 2]).collect();
        let levels = operand.levels.iter().rev().map(|level| &level[..]).chain(std::iter::repeat(&repeats[..]));
        for (height, nodes) in levels.take(precision.word_levels()).enumerate() {
            let half = (precision as usize) << height;
            let buffer = if 2 * half == WORD_BITS { &mut lanes[lane] } else { &mut *above };
            let tables = buffer.room(nodes.len() * (2 * half).div_ceil(8), &mut self.allowance)?;
            if half < 8 {
                for (table, &[low, high]) in tables.iter_mut().zip(nodes) {
                    *table = below[low as usize] | below[high as usize] << half;
                }
            } else {
                self.instructions.run(
                    #[inline(always)]
                    || with_length!(half / 8, concatenate(nodes, below, tables)),
                );
            }
            (below, above) = (above, below);
        }
        Ok(())
    }

    /// Works out each state's word, and notes its place among the distinct ones. Gives how many those are.
    pub(super) fn combine(
        &mut self,
        states: States,
        lanes: &[Lane],
        chooser: Side,
        precision: Precision,
    ) -> Result<usize> {
        // Short of distances, a better value has all the bits of a worse one.
        match (chooser, precision) {
            (Side::First, Precision::Distance) => self.combine_by(states, lanes, by_bytes(u8::max)),
            (Side::Second, Precision::Distance) => self.combine_by(states, lanes, by_bytes(u8::min)),
            (Side::First, _) => self.combine_by(states, lanes, by_bits(u64::bitor)),
            (Side::Second, _) => self.combine_by(states, lanes, by_bits(u64::bitand)),
        }
    }

    fn combine_by(&mut self, states: States, lanes: &[Lane], better: impl Fn(Word, Word) -> Word) -> Result<usize> {
        let Words { lanes: words, spare } = &mut self.words;
        let lanes: Vec<(Lane, &[Word])> =
            lanes.iter().zip(words).map(|(&lane, words)| (lane, words.as_chunks().0)).collect();
        let room = spare[0].room((states.count + 2) * WORD_BYTES, &mut self.allowance)?;
        let interner = Interner::<Word>::new(&mut self.slots, room.as_chunks_mut().0, &mut self.allowance)?;
        let places = self.places[0].room(states.count, &mut self.allowance)?;
        let tuples = &self.states[0][..states.count * states.fields];
        Ok(self.instructions.run(
            #[inline(always)]
            move || {
                let mut distinct = interner;
                for constant in [Leaf::LOW, Leaf::HIGH] {
                    distinct.place(&[constant.0; WORD_BYTES]);
                }
                let mut run = [[0; WORD_BYTES]; RUN];
                for (tuples, places) in tuples.chunks(RUN * states.fields).zip(places.chunks_mut(RUN)) {
                    // A lane at a time, so that many words are on their way from memory at once.
                    let tuples = tuples.chunks_exact(states.fields);
                    let (first, words) = lanes[0];
                    for (best, tuple) in run.iter_mut().zip(tuples.clone()) {
                        *best = words[first.node(tuple)];
                    }
                    for &(lane, words) in &lanes[1..] {
                        for (best, tuple) in run.iter_mut().zip(tuples.clone()) {
                            *best = better(*best, words[lane.node(tuple)]);
                        }
                    }
                    distinct.place_run(&run, places);
                }
                distinct.len()
            },
        ))
    }

    /// Turns the distinct words into the result's last levels, by halving them again and again. Gives its leaves.
    pub(super) fn split(&mut self, mut count: usize, precision: Precision) -> Result<Vec<Leaf>> {
        let [tables, halves] = &mut self.words.spare;
        let (mut tables, mut halves) = (tables, halves);
        for height in (0..precision.word_levels()).rev() {
            let half = (precision as usize) << height;
            let length = half.div_ceil(8);
            let whole = tables.room(2 * count * length, &mut self.allowance)?;
            if half < 8 {
                for at in (0..count).rev() {
                    (whole[2 * at], whole[2 * at + 1]) = (whole[at] & ((1 << half) - 1), whole[at] >> half);
                }
            }
            let edges = self.result.room(count, &mut self.allowance)?.as_flattened_mut();
            let distinct = halves.room(whole.len(), &mut self.allowance)?;
            let (slots, allowance) = (&mut self.slots, &mut self.allowance);
            let next_count = self.instructions.run(
                #[inline(always)]
                || with_length!(length, number_tables(whole, distinct, edges, slots, allowance)),
            )?;
            // Above a shallow diagram both halves are the same, so the numbering passes through unchanged.
            if let Some(level) = self.result.levels.len().checked_sub(height + 1) {
                self.result.keep(level, count);
            }
            count = next_count;
            (tables, halves) = (halves, tables);
        }
        Ok(tables[..count].iter().map(|&entry| precision.unpack(entry)).collect())
    }
}

fn by_bytes(better: impl Fn(u8, u8) -> u8) -> impl Fn(Word, Word) -> Word {
    #[inline(always)]
    move |mut ours, theirs| {
        for (ours, &theirs) in ours.iter_mut().zip(&theirs) {
            *ours = better(*ours, theirs);
        }
        ours
    }
}

fn by_bits(better: impl Fn(u64, u64) -> u64) -> impl Fn(Word, Word) -> Word {
    #[inline(always)]
    move |mut ours, theirs| {
        for (ours, &theirs) in ours.as_chunks_mut().0.iter_mut().zip(theirs.as_chunks().0) {
            *ours = better(u64::from_ne_bytes(*ours), u64::from_ne_bytes(theirs)).to_ne_bytes();
        }
        ours
    }
}

#[inline(always)]
fn concatenate<const HALF: usize>(nodes: &[Node], below: &[u8], tables: &mut [u8]) {
    let below = below.as_chunks::<HALF>().0;
    for (table, &[low, high]) in tables.as_chunks_mut().0.as_chunks_mut().0.iter_mut().zip(nodes) {
        *table = [below[low as usize], below[high as usize]];
    }
}

/// Lists the distinct tables, and gives each table's place in that list. Returns the list's length.
#[inline(always)]
fn number_tables<const BYTES: usize>(
    tables: &[u8],
    distinct: &mut [u8],
    places: &mut [u32],
    slots: &mut Buffer<u32>,
    allowance: &mut Allowance,
) -> Result<usize> {
    let mut distinct = Interner::<[u8; BYTES]>::new(slots, distinct.as_chunks_mut().0, allowance)?;
    for (tables, places) in tables.as_chunks().0.chunks(RUN).zip(places.chunks_mut(RUN)) {
        distinct.place_run(tables, places);
    }
    Ok(distinct.len())
}
