//! States that are one node of each operand, packed into 128 bits.

use std::hint::select_unpredictable as select;

use hindsolve_tablebase::diagram::{CONSTANTS, Leaf, Node};

use super::Operand;

/// The operands side by side. Lanes beyond them rest on a constant.
pub(super) struct Tuples<'a, const LANES: usize> {
    operands: &'a [Operand<'a>],
    shortcut: Shortcut<LANES>,
}

/// How tuples are packed, for code that need not be compiled once for each number of lanes.
#[derive(Clone, Copy)]
pub(super) struct Packing {
    pub operands: usize,
    bits: u32,
}

impl Packing {
    /// The node that a tuple has in a lane.
    #[inline(always)]
    pub fn lane(self, halves: &[u64; 2], lane: usize) -> usize {
        let bit = lane * self.bits as usize;
        (halves[bit / 64 % 2] >> (bit % 64) & ((1 << self.bits) - 1)) as usize
    }
}

/// Once one operand has the decisive value the others no longer matter, so all such tuples become one.
#[derive(Clone, Copy)]
struct Shortcut<const LANES: usize> {
    /// In each lane, the place of that value, or all ones.
    decisive: u128,
    decided: u128,
}

impl<const LANES: usize> Shortcut<LANES> {
    #[inline(always)]
    fn apply(self, tuple: u128) -> u128 {
        let bits = Tuples::<LANES>::BITS;
        let ones = u64::MAX / (u64::MAX >> (64 - bits));
        let zero_lanes = |half: u64| half.wrapping_sub(ones) & !half;
        let differences = tuple ^ self.decisive;
        let hits = (zero_lanes(differences as u64) | zero_lanes((differences >> 64) as u64)) & ones << (bits - 1);
        select(hits == 0, tuple, self.decided)
    }
}

impl<'a, const LANES: usize> Tuples<'a, LANES> {
    const BITS: usize = if LANES > 4 { 16 } else { 32 };
    const MASK: u128 = (1 << Self::BITS) - 1;

    pub fn new(operands: &'a [Operand<'a>], decisive: Leaf) -> Self {
        let mut shortcut = Shortcut { decisive: u128::MAX, decided: 0 };
        for (lane, operand) in operands.iter().enumerate() {
            if let Some(place) = operand.constant(decisive) {
                shortcut.decided = u128::from(place) << (lane * Self::BITS);
                shortcut.decisive = shortcut.decisive & !(Self::MASK << (lane * Self::BITS)) | shortcut.decided;
            }
        }
        Self { operands, shortcut }
    }

    /// The node that a tuple has in a lane.
    #[inline(always)]
    pub fn lane(tuple: u128, lane: usize) -> usize {
        (tuple >> (lane * Self::BITS) & Self::MASK) as usize
    }

    pub fn packing(&self) -> Packing {
        Packing { operands: self.operands.len(), bits: Self::BITS as u32 }
    }

    pub fn root(&self) -> u128 {
        let roots = self.operands.iter().enumerate();
        self.shortcut.apply(roots.map(|(lane, operand)| u128::from(operand.root) << (lane * Self::BITS)).sum())
    }

    /// The function from a tuple of this level to its two in the next.
    pub fn expander(&self, level: usize) -> impl Fn(u128) -> [u128; 2] {
        let shortcut = self.shortcut;
        let nodes: [&[Node]; LANES] =
            std::array::from_fn(|lane| self.operands.get(lane).map_or(&CONSTANTS[..], |one| &one.levels[level]));
        #[inline(always)]
        move |tuple| {
            // Each word has the same quarter of both children.
            let mut quarters = [0; 4];
            for (lane, nodes) in nodes.iter().enumerate() {
                let (node, bit) = (&nodes[Self::lane(tuple, lane)], lane * Self::BITS);
                quarters[bit / 32] |= bytemuck::cast::<Node, u64>(*node) << (bit % 32);
            }
            let (mut low, mut high) = (0, 0);
            for (at, quarter) in quarters.into_iter().enumerate() {
                let halves: Node = bytemuck::cast(quarter);
                low |= u128::from(halves[0]) << (32 * at);
                high |= u128::from(halves[1]) << (32 * at);
            }
            [shortcut.apply(low), shortcut.apply(high)]
        }
    }
}
