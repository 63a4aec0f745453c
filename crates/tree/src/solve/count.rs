//! Numbers of equilibria, which can be far too large to write down.

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use crate::limits;
use crate::number::Number;

/// `None` stands for any number past the limit on digits, or on the work of multiplying.
#[derive(Clone)]
pub struct Count(Option<UBig>);

impl Count {
    pub const ZERO: Self = Self(Some(UBig::ZERO));
    pub const ONE: Self = Self(Some(UBig::ONE));

    fn combine(&self, other: &Self, operation: impl Fn(&UBig, &UBig) -> UBig) -> Self {
        let both = self.0.as_ref().zip(other.0.as_ref());
        Self(both.map(|(a, b)| operation(a, b)).filter(|count| count.bit_len() <= limits::BITS))
    }

    pub fn plus(&self, other: &Self) -> Self {
        self.combine(other, |a, b| a + b)
    }

    pub fn times(&self, other: &Self) -> Self {
        if self.is_zero() || other.is_zero() { Self::ZERO } else { self.combine(other, |a, b| a * b) }
    }

    pub fn sum<'c>(counts: impl Iterator<Item = &'c Self>) -> Self {
        counts.fold(Self::ZERO, |sum, count| sum.plus(count))
    }

    pub fn product<'c>(counts: impl Iterator<Item = &'c Self>) -> Self {
        counts.fold(Self::ONE, |product, count| product.times(count))
    }

    pub fn is_zero(&self) -> bool {
        self.0.as_ref().is_some_and(UBig::is_zero)
    }

    pub fn is_one(&self) -> bool {
        self.0.as_ref().is_some_and(UBig::is_one)
    }

    /// Its length in machine words.
    pub fn words(&self) -> usize {
        self.0.as_ref().map_or(0, |count| count.bit_len() / 64)
    }

    /// Forgets a long number, keeping only that it is not 0.
    pub fn blur(&mut self) {
        self.0.take_if(|count| count.bit_len() > 64);
    }

    pub fn to_number(&self) -> Option<Number> {
        self.0.clone().map(|count| Number::from_ratio(count.into()))
    }
}
