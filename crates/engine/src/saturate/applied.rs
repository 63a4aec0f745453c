//! The results of operations on two diagrams. They may be forgotten.
//!
//! There are several for each node made, and one that is lost is worked out again from those below it. So in all but
//! small stores each level has a table of its own: the upper ones, whose results are few and dear, keep them all, and
//! only the crowded ones forget.
//!
//! As in [`cache`](super::cache), a key is stored mixed with its result, and the operation is told by the place.

use std::hint::select_unpredictable as select;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicU64};

use hindsolve_tablebase::instructions::prefetch;
use rayon::prelude::*;

use super::cache::{mix, scaled};
use super::words::{Word, Words};

const WAYS: usize = 5;
/// A factor that scrambles a key, and the one that undoes that.
const SCRAMBLE: [u64; 2] = [0xbf58_476d_1ce4_e5b9, 0x96de_1b17_3f11_9089];
/// Levels share one table until each would have so many buckets for each operation.
const LEAST_TO_PART: usize = 8;

/// No level asks for more than one part in so many.
const LEAST_PARTS: usize = 8;
/// The buckets that are copied at a time.
const POURED: usize = 256;

/// A line of memory. The oldest result makes way.
#[repr(C, align(64))]
struct Bucket {
    checks: [AtomicU64; WAYS],
    results: [AtomicU32; WAYS],
    oldest: AtomicU32,
}

impl Word for Bucket {}

struct Table {
    all: Words<Bucket>,
    /// Those that a hash may lead to. Each operation moves it on by one.
    homes: usize,
}

pub(super) struct Applied {
    tables: Vec<Table>,
    operations: usize,
}

impl Applied {
    pub fn new(operations: usize) -> Option<Self> {
        Some(Self { tables: vec![Table::new(1, operations)?], operations })
    }

    /// The level only says where to look: a result is right at any.
    pub fn results(&self, level: usize) -> Results<'_> {
        self.tables[level.min(self.tables.len() - 1)].results()
    }

    /// Shares out about so many bytes, by the results that each level has worked out. `renamed` gives each id's new one,
    /// if it has one. If the system refuses the memory, every result is forgotten.
    pub fn resize(
        &mut self,
        bytes: usize,
        worked: &[u64],
        renamed: &(impl Fn(u32) -> Option<u32> + Sync),
        in_parallel: bool,
    ) -> Option<()> {
        let buckets = bytes / size_of::<Bucket>();
        let wants = Vec::from_iter(worked.iter().map(|&count| (2 * count as usize / WAYS).min(buckets / LEAST_PARTS)));
        let margins = worked.len() * self.operations;
        let sizes = if buckets < LEAST_TO_PART * margins { vec![buckets] } else { shares(buckets - margins, &wants) };
        // A table is there twice while it is copied, which only a small part of the whole may be.
        let mut tables = std::mem::replace(self, Self::new(self.operations)?).tables;
        if sizes.len().min(tables.len()) == 1 {
            drop(tables);
            self.tables = sizes.iter().map(|&homes| Table::new(homes, self.operations)).collect::<Option<_>>()?;
            return Some(());
        }
        // Those that shrink go first, so that the memory in use never rises above both the old and the new.
        let mut turns: Vec<(&mut Table, usize)> = tables.iter_mut().zip(sizes).collect();
        turns.sort_by_key(|(table, homes)| *homes > table.homes);
        for (table, homes) in turns {
            let old = std::mem::replace(table, Table::new(homes, self.operations)?);
            let refill = |first: usize| old.pour(first, table.results(), renamed);
            match in_parallel {
                true => (0..old.all.len()).into_par_iter().step_by(POURED).for_each(refill),
                false => (0..old.all.len()).step_by(POURED).for_each(refill),
            }
        }
        self.tables = tables;
        Some(())
    }
}

/// Each gets what it wants, or else as much as any other. What is left goes to all alike, for work of a new kind.
fn shares(mut all: usize, wants: &[usize]) -> Vec<usize> {
    let (mut levels, mut shares) = (Vec::from_iter(0..wants.len()), vec![0; wants.len()]);
    levels.sort_by_key(|&level| wants[level]);
    for (served, level) in levels.into_iter().enumerate() {
        shares[level] = wants[level].min(all / (wants.len() - served));
        all -= shares[level];
    }
    shares.iter().map(|share| share + all / wants.len()).collect()
}

impl Table {
    fn new(homes: usize, operations: usize) -> Option<Self> {
        Some(Self { all: Words::new(homes.max(1) + operations)?, homes: homes.max(1) })
    }

    fn results(&self) -> Results<'_> {
        Results { all: &self.all, homes: self.homes }
    }

    /// Copies the results of some buckets, the oldest first.
    fn pour(&self, first: usize, other: Results<'_>, renamed: impl Fn(u32) -> Option<u32>) {
        let entry = |place: usize, way: usize| {
            let (check, result) = self.all[place].read(way);
            let key = Some(check.wrapping_mul(SCRAMBLE[1])).filter(|&key| key != 0)?;
            let operation = place.checked_sub(scaled(mix(!key), self.homes))?;
            (operation < self.all.len() - self.homes).then_some(())?;
            let [one, another] = [!key >> 32, !key].map(|id| renamed(id as u32));
            let (one, another, result) = (one?, another?, renamed(result)?);
            Some((other.slot(operation as u32, one, another), result))
        };
        let mut entries = Vec::with_capacity(POURED * WAYS);
        for place in first..self.all.len().min(first + POURED) {
            let oldest = self.all[place].oldest.load(Relaxed) as usize;
            entries.extend((oldest..oldest + WAYS).filter_map(|way| entry(place, way % WAYS)));
        }
        entries.into_iter().for_each(|(slot, result)| other.put(slot, result));
    }
}

impl Bucket {
    #[inline(always)]
    fn read(&self, way: usize) -> (u64, u32) {
        let result = self.results[way].load(Acquire);
        (self.checks[way].load(Relaxed) ^ u64::from(result), result)
    }
}

/// A table, in a form that a loop can keep in registers.
#[derive(Clone, Copy)]
pub(super) struct Results<'a> {
    all: &'a [Bucket],
    homes: usize,
}

/// Where one result is, or would be.
#[derive(Clone, Copy, Default)]
pub(super) struct Slot {
    bucket: usize,
    /// Never 0, which is what an empty way has.
    check: u64,
}

impl Results<'_> {
    /// It starts to fetch the slot too.
    #[inline(always)]
    pub fn slot(self, operation: u32, one: u32, other: u32) -> Slot {
        let key = u64::from(one) << 32 | u64::from(other);
        let bucket = scaled(mix(key), self.homes) + operation as usize;
        prefetch(&self.all[bucket]);
        Slot { bucket, check: (!key).wrapping_mul(SCRAMBLE[0]) }
    }

    /// The result, and whether it is there.
    #[inline(always)]
    pub fn get(self, slot: Slot) -> (u32, bool) {
        let bucket = &self.all[slot.bucket];
        let ways = (0..WAYS).map(|way| bucket.read(way));
        let found = ways.fold(u32::MAX, |found, (check, result)| select(check == slot.check, result, found));
        (found, found != u32::MAX)
    }

    #[inline(always)]
    pub fn put(self, slot: Slot, result: u32) {
        let bucket = &self.all[slot.bucket];
        let way = (bucket.oldest.load(Relaxed) as usize).min(WAYS - 1);
        bucket.oldest.store(select(way + 1 == WAYS, 0, way as u32 + 1), Relaxed);
        bucket.checks[way].store(slot.check ^ u64::from(result), Relaxed);
        bucket.results[way].store(result, Release);
    }
}

impl Slot {
    /// The same for the same operation on the same diagrams, and else not.
    #[inline(always)]
    pub fn is(self, other: Self) -> bool {
        (self.bucket == other.bucket) & (self.check == other.check)
    }

    /// Some well-mixed bits.
    #[inline(always)]
    pub fn hash(self) -> usize {
        self.bucket + (self.check >> 40) as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const OPERATIONS: u32 = 3;

    #[test]
    fn results_are_right_and_outlast_growth_and_renaming() {
        let mut random = fastrand::Rng::with_seed(0);
        let mut draw = |bits: u32| random.u32(..(1 << bits) - 2) & !1;
        let entries: Vec<[u32; 4]> =
            (0..3000).map(|number| [number % OPERATIONS, draw(31), draw(31), draw(1 + number % 30 + 1)]).collect();
        let found = |applied: &Applied, level: usize, added: u32| {
            let results = applied.results(level);
            let known = entries.iter().filter_map(|&[operation, one, other, result]| {
                let get = |operation: u32| results.get(results.slot(operation, one + added, other + added));
                assert!(!get((operation + 1) % OPERATIONS).1);
                Some(get(operation)).filter(|it| it.1).inspect(|it| assert_eq!(it.0, result + added))
            });
            known.count()
        };
        let (mut applied, mut worked) = (Applied::new(OPERATIONS as usize).unwrap(), [1 << 20; 10]);
        worked[6] = 100;
        applied.resize(4 << 20, &worked, &Some, false).unwrap();
        for results in [applied.results(5), applied.results(6)] {
            entries
                .iter()
                .for_each(|&[operation, one, other, result]| results.put(results.slot(operation, one, other), result));
        }
        let [roomy, crowded] = [5, 6].map(|level| found(&applied, level, 0));
        assert!(roomy > 2990 && (100..300).contains(&crowded), "{roomy} and {crowded}");

        worked[6] = 1 << 20;
        applied.resize(8 << 20, &worked, &|id| Some(id + 1), true).unwrap();
        assert!(found(&applied, 5, 1) > 2980);
        assert_eq!([found(&applied, 6, 1), found(&applied, 5, 0)], [crowded, 0]);
        applied.resize(8 << 20, &worked, &|_| None, true).unwrap();
        assert_eq!(found(&applied, 5, 1), 0);
    }

    #[test]
    fn a_table_works_after_its_memory_was_refused() {
        let (mut applied, worked) = (Applied::new(OPERATIONS as usize).unwrap(), [1 << 20; 10]);
        for bytes in [1 << 62, 1 << 20, 1 << 62, 1 << 10] {
            assert_eq!(applied.resize(bytes, &worked, &Some, false).is_some(), bytes < 1 << 62);
            let results = applied.results(5);
            let slot = results.slot(1, 20, 30);
            assert!(!results.get(slot).1);
            results.put(slot, 40);
            assert_eq!(results.get(slot), (40, true));
        }
    }

    #[test]
    fn only_crowded_levels_go_short() {
        assert_eq!(shares(710, &[900, 10, 500, 100, 0]), [300, 10, 300, 100, 0]);
        assert_eq!(shares(100, &[40, 0, 0]), [60, 20, 20]);
    }
}
