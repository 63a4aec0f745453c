//! Numbers the positions of a bar in lexicographic order.
//!
//! Positions that share their first rows are then contiguous: a *block*. The block of `k` rows no longer than `t` is
//! the block for `t - 1` followed by the positions whose first row is exactly `t`.

use std::sync::Arc;

/// The most sizes that are kept. Only bars of up to four rows are long enough to have more.
const TABULATED: usize = 96 << 10;

/// The sizes of all blocks inside one bar.
#[derive(Clone, Debug)]
pub struct Ranks {
    rows: usize,
    columns: usize,
    /// For each number of rows and each length below `stride`: how many positions have a shorter first row.
    shorter: Arc<[u64]>,
    stride: usize,
}

impl Ranks {
    /// The most positions that a bar may have. It leaves room to add two ranks, and keeps the short side within 32.
    pub const LIMIT: u64 = 1 << 62;

    /// The numbering of a bar, or `None` if it has more than [`Ranks::LIMIT`] positions.
    pub fn new(rows: usize, columns: usize) -> Option<Self> {
        binomial(rows, columns + 1)?;
        let stride = (columns + 2).min(TABULATED / (rows + 1));
        let mut shorter = vec![1; stride];
        shorter[0] = 0;
        for above in 0..rows {
            let mut sum = 0;
            for length in 0..stride {
                sum += shorter[above * stride + length];
                shorter.push(sum);
            }
        }
        Some(Self { rows, columns, shorter: shorter.into(), stride })
    }

    /// The bar's rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The bar's columns.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// How many positions fit in the bar, the empty one included.
    pub fn total(&self) -> u64 {
        self.block(self.rows, self.columns)
    }

    /// How many positions have `rows` rows, none longer than `longest`.
    #[inline(always)]
    pub fn block(&self, rows: usize, longest: usize) -> u64 {
        self.before(rows, longest + 1)
    }

    /// How many positions of `rows` rows have a first row shorter than `length`.
    #[inline(always)]
    pub fn before(&self, rows: usize, length: usize) -> u64 {
        #[cold]
        fn untabulated(rows: usize, length: usize) -> u64 {
            binomial(rows, length).expect("the block lies inside the bar")
        }
        if length < self.stride { self.shorter[rows * self.stride + length] } else { untabulated(rows, length) }
    }

    /// The rank, among positions of `rows` rows, of the one that starts with these lengths and has nothing after them.
    #[inline]
    pub fn rank(&self, rows: usize, lengths: impl IntoIterator<Item = u32>) -> u64 {
        (1..=rows).rev().zip(lengths).map(|(left, length)| self.before(left, length as usize)).sum()
    }

    /// Fills `lengths` with the position of that many rows that has this rank.
    pub fn unrank(&self, mut rank: u64, lengths: &mut [u32]) {
        let mut longest = self.columns;
        for (left, length) in (1..=lengths.len()).rev().zip(lengths) {
            let tabulated = longest.min(self.stride - 1);
            let mut found = self.shorter[left * self.stride..][1..=tabulated].partition_point(|&first| first <= rank);
            while (tabulated..longest).contains(&found) {
                let middle = (found + longest).div_ceil(2);
                (found, longest) =
                    if self.before(left, middle) <= rank { (middle, longest) } else { (found, middle - 1) };
            }
            longest = found;
            rank -= self.before(left, longest);
            *length = longest as u32;
        }
    }
}

/// [`Ranks::before`] for a length of at least 1, unless it is past the limit.
#[cold]
fn binomial(rows: usize, length: usize) -> Option<u64> {
    (1..=rows as u128).try_fold(1, |count: u64, row| {
        u64::try_from(u128::from(count) * (length as u128 + row - 1) / row).ok().filter(|&count| count <= Ranks::LIMIT)
    })
}
