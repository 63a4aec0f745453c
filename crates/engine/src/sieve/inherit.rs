//! Works out which positions of a unit a bite in one of its fixed rows wins, from the stored losing positions.
//!
//! No state passes between units but the table itself, which is why they can be solved anywhere and in any order.

use hindsolve_games::chomp::Ranks;
use hindsolve_storage::Result;
use hindsolve_tablebase::bits::word_at;
use hindsolve_tablebase::sieve::Run;
use hindsolve_tablebase::sieve::elias_fano::MAX_LOW_BITS;

use super::bits;
use super::lanes::Lanes;
use super::unit::Unit;

/// Every run is marked in one window of the set before any goes on to the next, so that the window stays in cache.
const WINDOW_BITS: u64 = 1 << 17;
/// The words of high bits decoded at once.
const BATCH_WORDS: usize = 16;
const BATCH: usize = BATCH_WORDS * 64;
const _: () = assert!(BATCH <= 1 << (31 - MAX_LOW_BITS));

/// Fills `won` for a unit. `losing` gives the losing positions of a range of ranks that lies in one earlier unit.
pub(super) fn inherit<'a, L: Lanes>(
    lanes: L,
    ranks: &Ranks,
    unit: &Unit,
    won: &mut [u8],
    losing: impl Fn(std::ops::Range<u64>) -> Result<Run<'a>>,
) -> Result<()> {
    let (head, rows) = (&unit.head, unit.rows(ranks));
    let mut decoder = Decoder { lanes, places: [0; BATCH], numbers: [0; BATCH], masks: [0; BATCH] };
    let mut runs = Vec::new();
    won[0] = 0;
    for longest in 0..=unit.longest {
        // A bite that keeps less than the unit's longest row cuts its tails down too, as `grow` goes on to reflect.
        let keeps = longest as u32..if longest < unit.longest { longest as u32 + 1 } else { u32::MAX };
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
                        decoder.mark(run, window * WINDOW_BITS, won);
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

#[repr(C, align(64))]
struct Decoder<L> {
    places: [u16; BATCH],
    numbers: [u32; BATCH],
    masks: [u8; BATCH],
    lanes: L,
}

impl<L: Lanes> Decoder<L> {
    /// Moves the run's positions into `won`, at least as far as `until`.
    #[inline(always)]
    fn mark(&mut self, run: &mut Run, until: u64, won: &mut [u8]) {
        let (list, width) = (&*run.list, run.list.shape().low_bits());
        let highs = &list[run.list.shape().highs_at() as usize..];
        let last_bucket = (run.origin + until) >> width;
        while run.index < run.end && run.bit - run.index <= last_bucket {
            // The next word may start before the run's next bit, so places count from that bit.
            let (first_bit, first_bucket) = (run.bit, run.bit - run.index);
            let mut count = 0;
            let mut bit = first_bit;
            for _ in 0..BATCH_WORDS {
                let word = word_at(highs, (bit / 64 * 8) as usize) >> (bit % 64);
                let places = self.places[count..].first_chunk_mut().expect("each word has room for 64 places");
                self.lanes.places(word, (bit - first_bit) as u16, places);
                count += word.count_ones() as usize;
                bit = (bit | 63) + 1;
                let index = run.index + count as u64;
                if index >= run.end || bit - index > last_bucket {
                    break;
                }
            }
            let count = count.min((run.end - run.index) as usize);
            let first_low = run.index as usize * width as usize;
            self.lanes.join(&self.places[..count.next_multiple_of(16)], list, first_low, width, &mut self.numbers);
            self.insert(count, (first_bucket << width).wrapping_sub(run.origin) as usize, won);
            run.index += count as u64;
            run.bit = bit;
        }
    }

    /// Inserts the first `count` numbers plus `shift`, which may be negative. Splitting them into bytes and bits in
    /// a loop of its own, which vectorises, leaves the scalar loop nothing to do but the store.
    #[inline(always)]
    fn insert(&mut self, count: usize, shift: usize, won: &mut [u8]) {
        let (first_byte, first_bit) = ((shift as isize >> 3) as usize, shift as u32 % 8);
        let sixteens = self.numbers.as_chunks_mut::<16>().0.iter_mut().zip(self.masks.as_chunks_mut::<16>().0);
        for (numbers, masks) in sixteens.take(count.div_ceil(16)) {
            self.lanes.split(numbers, first_bit, masks);
        }
        let (bytes, masks) = (&self.numbers[..count], &self.masks[..count]);
        let (fours, rest) = bytes.as_chunks::<4>();
        for (bytes, masks) in fours.iter().zip(masks.as_chunks::<4>().0) {
            for at in 0..4 {
                won[first_byte.wrapping_add(bytes[at] as usize)] |= masks[at];
            }
        }
        for (&byte, mask) in rest.iter().zip(&masks[count / 4 * 4..]) {
            won[first_byte.wrapping_add(byte as usize)] |= mask;
        }
    }
}
