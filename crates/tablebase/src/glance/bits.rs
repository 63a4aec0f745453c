//! Sets of cells, in 64 bits where the board fits and in 128 otherwise.

use std::ops::{Add, BitAnd, BitOr, BitXor, Not, Shl, Shr, Sub};

pub(crate) trait Bits:
    Copy
    + Default
    + Eq
    + Ord
    + Send
    + Sync
    + Into<u128>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Not<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
    + 'static
{
    const NONE: Self;
    const IS_WIDE: bool;

    /// The low bits of a set as the game writes it.
    fn narrow(cells: u128) -> Self;
    fn count(self) -> i32;
    /// The bit of the lowest cell.
    fn first(self) -> u32;
    /// The lowest cell alone.
    fn lowest(self) -> Self;

    #[inline(always)]
    fn any(self) -> bool {
        self != Self::NONE
    }

    #[inline(always)]
    fn several(self) -> bool {
        self != self.lowest()
    }

    /// Each cell alone.
    #[inline(always)]
    fn each(mut self) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let cell = self.lowest();
            self = self ^ cell;
            cell.any().then_some(cell)
        })
    }
}

macro_rules! bits {
    ($($type:ty),*) => {$(
        impl Bits for $type {
            const NONE: Self = 0;
            const IS_WIDE: bool = Self::BITS > u64::BITS;

            #[inline(always)]
            fn narrow(cells: u128) -> Self {
                cells as Self
            }

            #[inline(always)]
            fn count(self) -> i32 {
                self.count_ones() as i32
            }

            #[inline(always)]
            fn first(self) -> u32 {
                self.trailing_zeros()
            }

            #[inline(always)]
            fn lowest(self) -> Self {
                self & self.wrapping_neg()
            }
        }
    )*};
}

bits!(u64, u128);
