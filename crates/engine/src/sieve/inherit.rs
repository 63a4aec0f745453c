//! Works out which positions of a unit a bite in one of its fixed rows wins, from the stored losing positions.
//!
//! A unit needs nothing but the table itself, which is why it can be solved anywhere.

use std::ops::Range;

use hindsolve_games::chomp::Ranks;
use hindsolve_storage::Result;
use hindsolve_tablebase::bits::word_at;
use hindsolve_tablebase::sieve::Run;
use hindsolve_tablebase::sieve::elias_fano::MAX_LOW_BITS;

use super::bits;
use super::lanes::{BATCH, Batch, Lanes, Scratch};
use super::unit::Unit;

/// Every run is marked in one window of the set before any goes on to the next, so that the window stays in cache.
const WINDOW_BITS: u64 = 1 << 17;
const _: () = assert!(BATCH <= 1 << (31 - MAX_LOW_BITS));

/// Adds to `won` what the bites win that leave their row with a length in `kept`. It holds what those that leave less
/// win already. `losing` gives the losing positions of a range of ranks that lies in one earlier unit.
pub(super) fn inherit<'a, L: Lanes>(
    lanes: L,
    ranks: &Ranks,
    unit: &Unit,
    kept: Range<u32>,
    won: &mut [u8],
    losing: &dyn Fn(Range<u64>) -> Result<Run<'a>>,
) -> Result<()> {
    let (head, rows) = (&unit.head, unit.rows(ranks));
    let mut scratch = Scratch::default();
    let mut runs = Vec::new();
    if kept.start == 0 {
        won[0] = 0;
    }
    for longest in unit.longest.min(kept.start as usize)..=unit.longest {
        // A bite that keeps less than the unit's longest row cuts its tails down too, as `grow` goes on to reflect.
        let keeps = kept.start.max(longest as u32)..if longest < unit.longest { longest as u32 + 1 } else { kept.end };
        let count = ranks.block(rows, longest);
        for (row, &length) in head.iter().enumerate() {
            for keep in keeps.start..keeps.end.min(length) {
                let bitten = head.iter().enumerate().map(|(at, &old)| if at < row { old } else { old.min(keep) });
                let first = ranks.rank(ranks.rows(), bitten);
                runs.push(losing(first..first + count)?);
            }
        }
        lanes.run(
            #[inline(always)]
            || {
                for window in 1..=count.div_ceil(WINDOW_BITS) {
                    for run in &mut runs {
                        mark(lanes, run, window * WINDOW_BITS, &mut scratch, won);
                    }
                }
                if longest < unit.longest {
                    bits::grow(lanes, ranks, won, rows, longest);
                }
            },
        );
        runs.clear();
    }
    Ok(())
}

/// Moves the run's positions into `won`, at least as far as `until`.
#[inline(always)]
pub(super) fn mark<L: Lanes>(lanes: L, run: &mut Run, until: u64, scratch: &mut Scratch, won: &mut [u8]) {
    let (list, width) = (&*run.list, run.list.shape().low_bits());
    let highs = &list[run.list.shape().highs_at() as usize..];
    let last_bucket = (run.origin + until) >> width;
    while run.index < run.end && run.bit - run.index <= last_bucket {
        // The next word may start before the run's next bit, so places count from that bit.
        let (first_bit, first_bucket) = (run.bit, run.bit - run.index);
        let mut count = 0;
        let mut bit = first_bit;
        for _ in 0..BATCH / 64 {
            let word = word_at(highs, (bit / 64 * 8) as usize) >> (bit % 64);
            let places = scratch.places[count..].first_chunk_mut().expect("each word has room for 64 places");
            lanes.places(word, (bit - first_bit) as u16, places);
            count += word.count_ones() as usize;
            bit = (bit | 63) + 1;
            let index = run.index + count as u64;
            if index >= run.end || bit - index > last_bucket {
                break;
            }
        }
        let count = count.min((run.end - run.index) as usize);
        let (first_low, shift) =
            (run.index as usize * width as usize, (first_bucket << width).wrapping_sub(run.origin));
        lanes.insert(Batch { count, lows: list, first_low, width, shift: shift as isize }, scratch, won);
        run.index += count as u64;
        run.bit = bit;
    }
}
