//! Colourings with a given number of the first player's stones, numbered in increasing order.

/// The most stones outside the root that a listed ply has.
pub(super) const MOST_DEPTH: usize = 16;

const BINOMIALS: [[u16; MOST_DEPTH + 1]; MOST_DEPTH + 1] = {
    let (mut table, mut cell) = ([[0; MOST_DEPTH + 1]; MOST_DEPTH + 1], 0);
    while cell < (MOST_DEPTH + 1) * (MOST_DEPTH + 1) {
        let (all, chosen) = (cell / (MOST_DEPTH + 1), cell % (MOST_DEPTH + 1));
        table[all][chosen] = match (all, chosen) {
            (_, 0) => 1,
            (0, _) => 0,
            _ => table[all - 1][chosen - 1] + table[all - 1][chosen],
        };
        cell += 1;
    }
    table
};

#[inline]
pub(super) fn choose(all: usize, chosen: usize) -> usize {
    BINOMIALS[all][chosen].into()
}

/// A bit for each stone, set if it is the first player's. Bit 0 is a diagram's last level, the stone that matters least.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Colouring(u32);

impl Colouring {
    pub fn of(bits: impl DoubleEndedIterator<Item = bool>) -> Self {
        Self(bits.rev().fold(0, |all, bit| all << 1 | u32::from(bit)))
    }

    pub fn unrank(ones: usize, mut rank: usize) -> Self {
        let bit = |nth| {
            let bit = (0..MOST_DEPTH).rfind(|&bit| choose(bit, nth) <= rank).unwrap_or(0);
            rank -= choose(bit, nth);
            1 << bit
        };
        Self((1..=ones).rev().map(bit).sum())
    }

    pub fn rank(self) -> usize {
        self.bits().zip(1..).map(|(bit, nth)| choose(bit, nth)).sum()
    }

    /// Its place in a truth table, whose first level is the highest bit.
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// As a diagram of this depth takes it.
    #[inline]
    pub fn path(self, depth: usize) -> u128 {
        (u64::from(self.0.reverse_bits()) >> (32 - depth)).into()
    }

    /// The colouring of the next rank, and the bits in which it differs.
    #[inline]
    pub fn next(self) -> (Self, Self) {
        let carried = self.0 + (self.0 & self.0.wrapping_neg());
        let next = carried | (self.0 ^ carried) >> 2 >> (self.0.trailing_zeros() % 32);
        (Self(next), Self(next ^ self.0))
    }

    /// The bits that are set, lowest first.
    #[inline]
    pub fn bits(mut self) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            let bit = (self.0 != 0).then_some(self.0.trailing_zeros() as usize);
            self.0 &= self.0.wrapping_sub(1);
            bit
        })
    }

    /// How many ranks back each colouring lies that has one set bit moved down a place, the lowest first.
    #[inline]
    pub fn neighbours(self) -> impl Iterator<Item = usize> {
        Self(self.0 >> 1 & !self.0)
            .bits()
            .map(move |gap| choose(gap, (self.0 & ((1 << gap) - 1)).count_ones() as usize))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_successors_and_neighbours_agree_with_a_plain_list() {
        for (depth, ones) in [(0, 0), (1, 0), (1, 1), (7, 3), (MOST_DEPTH, MOST_DEPTH / 2)] {
            let all: Vec<_> =
                (0_u32..1 << depth).filter(|bits| bits.count_ones() == ones as u32).map(Colouring).collect();
            assert_eq!(all.len(), choose(depth, ones));
            for (rank, &colouring) in all.iter().enumerate() {
                assert_eq!((colouring.rank(), Colouring::unrank(ones, rank)), (rank, colouring));
                assert!(all.get(rank + 1).is_none_or(|&next| colouring.next().0 == next));
                let gaps = (0..depth).filter(|gap| colouring.0 >> gap & 3 == 2);
                assert!(
                    colouring.neighbours().map(|back| all[rank - back].0).eq(gaps.map(|gap| colouring.0 ^ 3 << gap))
                );
            }
        }
    }
}
