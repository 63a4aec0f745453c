//! Sets of positions, one bit for each rank of a block.
//!
//! Every set has [`room`] to spare, and what lies past its end is garbage. That lets each loop move whole vectors.

use hindsolve_games::chomp::Ranks;
use hindsolve_tablebase::bits::word_at;

use super::lanes::{BITS, BYTES, Lanes};

/// The size of a leaf, in vectors. Larger leaves mean fewer of them, but tables that outgrow the cache.
pub(super) const LEAF_VECTORS: usize = 2;
/// The most bits that one word holds, wherever in a byte they start.
const SHORT: usize = 56;

/// The bytes to set aside for `count` bits.
#[inline(always)]
pub(super) fn room(count: usize) -> usize {
    (count / BITS + LEAF_VECTORS + 2) * BYTES
}

#[inline(always)]
pub(super) fn insert(set: &mut [u8], bit: usize) {
    set[bit / 8] |= 1 << (bit % 8);
}

/// The vector of bits from `bit` on.
#[inline(always)]
pub(super) fn vector_from<L: Lanes>(lanes: L, set: &[u8], bit: usize) -> L::Vector {
    let at = bit / 8;
    lanes.load_shifted(set[at..at + BYTES + 1].try_into().expect("the range has this length"), bit % 8)
}

/// The vectors that hold the first `count` bits.
#[inline(always)]
pub(super) fn vectors(set: &[u8], count: usize) -> &[[u8; BYTES]] {
    &set.as_chunks().0[..count.div_ceil(BITS)]
}

#[inline(always)]
pub(super) fn vectors_mut(set: &mut [u8], count: usize) -> &mut [[u8; BYTES]] {
    &mut set.as_chunks_mut().0[..count.div_ceil(BITS)]
}

#[inline(always)]
pub(super) fn first_vectors<L: Lanes, const N: usize>(lanes: L, set: &[u8]) -> [L::Vector; N] {
    let mut first = [lanes.load(&[0; BYTES]); N];
    unite(lanes, &mut first, set);
    first
}

/// Adds to these vectors the first ones of a set.
#[inline(always)]
pub(super) fn unite<L: Lanes, const N: usize>(lanes: L, held: &mut [L::Vector; N], set: &[u8]) {
    let more = vectors(set, N * BITS);
    for at in 0..N {
        held[at] = lanes.or(held[at], lanes.load(&more[at]));
    }
}

/// Extends a set over the block of `rows` rows no longer than `longest` to the block for `longest + 1`.
///
/// A new position joins if cutting it back to `longest` gives a member. Those with one long row cut back to the last
/// block of `rows - 1` rows, those with two to the last block of `rows - 2`, and so on: each is a tail of the old set.
#[inline(always)]
pub(super) fn grow<L: Lanes>(lanes: L, ranks: &Ranks, set: &mut [u8], rows: usize, longest: usize) {
    let old = ranks.block(rows, longest) as usize;
    let tail_bits = old.min(SHORT);
    let tail = word_at(set, (old - tail_bits) / 8) >> ((old - tail_bits) % 8) & ((1 << tail_bits) - 1);
    // The bits of the last, unfinished byte.
    let mut open = tail >> (tail_bits - old % 8);
    let mut end = old;
    for shorter in (0..rows).rev() {
        let (count, used) = (ranks.block(shorter, longest) as usize, end % 8);
        if count <= SHORT {
            let word = open | tail >> (tail_bits - count) << used;
            set[end / 8..end / 8 + 8].copy_from_slice(&word.to_le_bytes());
            open = word >> ((used + count) / 8 * 8);
        } else {
            let from = old - count;
            set[end / 8] = (open | word_at(set, from / 8) >> (from % 8) << used) as u8;
            copy(lanes, set, from + 8 - used, end / 8 + 1, count - (8 - used));
            open = tail >> (SHORT - (end + count) % 8);
        }
        end += count;
    }
}

#[inline(always)]
fn copy<L: Lanes>(lanes: L, set: &mut [u8], from_bit: usize, to_byte: usize, count: usize) {
    for vector in 0..count.div_ceil(BITS) {
        let bits = vector_from(lanes, set, from_bit + vector * BITS);
        let at = to_byte + vector * BYTES;
        lanes.store(bits, (&mut set[at..at + BYTES]).try_into().expect("the range has this length"));
    }
}
