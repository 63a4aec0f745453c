//! What exact numbers cost in memory and time.

use crate::error::{Error, Result};
use crate::number::Number;

const TOTAL_BITS: usize = 8 * (256 << 20);

/// Counts the memory that exact numbers take, since they can grow with every move.
#[derive(Default)]
pub struct DigitMeter(usize);

impl DigitMeter {
    pub fn add(&mut self, numbers: &[Number]) -> Result<()> {
        for number in numbers {
            self.0 += number.within_limit()?.heap_bits();
        }
        if self.0 > TOTAL_BITS {
            return Err(Error::limit(
                "the exact numbers of this game pass the limit of 256 MB in all; shorten the game",
            ));
        }
        Ok(())
    }
}

/// Fractions and long numbers are slower to add and compare.
pub fn steps_to_hold(value: &[Number]) -> usize {
    1 + value.len() / 4 + value.iter().map(|payoff| payoff.heap_bits().div_ceil(256)).sum::<usize>()
}
