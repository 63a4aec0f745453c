//! A segment as a hash table, in which finding a position costs one cache miss.
//!
//! Only positions that discovery found are ever looked for. So a tag of 32 bits stands in for the address, however wide
//! that is, and a table in which two positions could be mistaken for each other is made again with another seed.

use hindsolve_games::Layer;
use hindsolve_storage::{Error, ErrorKind, Result};
use hindsolve_tablebase::enumerate::by_key::Address;
use hindsolve_tablebase::instructions::prefetch;

use super::expand::{Word, mix};
use crate::enumerate::space::{Buffer, Space};

const SLOTS: usize = 8;
/// The positions that a bucket holds on average. About one in sixty overflows into the next.
const LOAD: usize = 5;
/// A seed fails for under one in a hundred of the longest segments.
const SEEDS: u64 = 32;
/// How many positions have their buckets fetched before they are filed.
const AT_ONCE: usize = 64;

/// One cache line: the tags, which are 0 in empty slots, and then the complement of each one's number.
type Bucket = [[u32; SLOTS]; 2];

/// A number below `u32::MAX` for each position of a segment.
pub(super) struct Directory {
    buckets: Buffer<Bucket>,
    seed: u64,
}

/// A [`Directory`], ready for look-ups. The default holds nothing.
#[derive(Clone, Copy, Default)]
pub(super) struct View<'a> {
    buckets: &'a [Bucket],
    seed: u64,
}

/// Where the search for a position starts, and what it looks for.
#[derive(Clone, Copy, Default)]
pub(super) struct Home {
    bucket: u32,
    tag: u32,
}

impl Home {
    #[inline(always)]
    fn of<K: Word>(layer: Layer, key: K, seed: u64, buckets: &[Bucket]) -> Self {
        let hash = key.hashed(mix(layer.0 ^ seed));
        let bucket = ((hash >> 32) * buckets.len() as u64) >> 32;
        buckets.get(bucket as usize).inspect(|[tags, _]| prefetch(&tags[0]));
        Self { bucket: bucket as u32, tag: hash as u32 | 1 }
    }
}

impl Directory {
    /// `list` gives the filer each of `count` positions, and may be called again.
    pub fn new(count: usize, space: &Space, list: impl Fn(&mut Filer<'_>) -> Result<()>) -> Result<Self> {
        for seed in (0..SEEDS).map(mix) {
            let mut buckets = space.zeroed(count / LOAD + 1)?;
            let mut filer = Filer { buckets: &mut buckets, seed, waiting: Vec::with_capacity(AT_ONCE), clashed: false };
            list(&mut filer)?;
            filer.flush();
            if !filer.clashed {
                return Ok(Self { buckets, seed });
            }
        }
        Err(Error::new(ErrorKind::Damaged, "a segment lists a position twice"))
    }

    pub fn view(&self) -> View<'_> {
        View { buckets: &self.buckets, seed: self.seed }
    }
}

/// Fills a [`Directory`].
pub(super) struct Filer<'a> {
    buckets: &'a mut [Bucket],
    seed: u64,
    waiting: Vec<(Home, u32)>,
    clashed: bool,
}

impl Filer<'_> {
    #[inline(always)]
    pub fn add<K: Word>(&mut self, address: Address, number: u32) {
        self.waiting.push((Home::of(address.layer, K::from_key(address.key), self.seed, self.buckets), number));
        if self.waiting.len() == AT_ONCE {
            self.flush();
        }
    }

    #[inline(never)]
    fn flush(&mut self) {
        for (home, number) in self.waiting.drain(..) {
            let mut at = home.bucket as usize;
            loop {
                let [tags, numbers] = &mut self.buckets[at];
                self.clashed |= tags.iter().fold(false, |any, &tag| any | (tag == home.tag));
                let used = tags.iter().map(|tag| tag & 1).sum::<u32>() as usize;
                if used < SLOTS {
                    (tags[used], numbers[used]) = (home.tag, !number);
                    break;
                }
                at = (at + 1) % self.buckets.len();
            }
        }
    }
}

impl View<'_> {
    /// Starts a look-up, which is best finished a little later.
    #[inline(always)]
    pub fn start<K: Word>(self, layer: Layer, key: K) -> Home {
        Home::of(layer, key, self.seed, self.buckets)
    }

    /// The position's number. For a position that is not there it is all but sure to be `None`.
    #[inline(always)]
    pub fn finish(self, home: Home) -> Option<u32> {
        let mut at = home.bucket as usize;
        loop {
            let [tags, numbers] = self.buckets.get(at)?;
            let found =
                (0..SLOTS).fold(0, |all, slot| all | numbers[slot] & u32::from(tags[slot] == home.tag).wrapping_neg());
            if found != 0 {
                return Some(!found);
            }
            if tags[SLOTS - 1] == 0 {
                return None;
            }
            at = (at + 1) % self.buckets.len();
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;

    fn directory<K: Word>(keys: &[K]) -> Result<Directory> {
        Directory::new(keys.len(), &Space::new(&std::env::temp_dir(), 1 << 20), |filer| {
            (0..).zip(keys).for_each(|(at, key)| filer.add::<K>(Address { layer: Layer(3), key: key.key() }, at));
            Ok(())
        })
    }

    fn find<K: Word>(directory: &Directory, layer: u64, key: K) -> Option<u32> {
        directory.view().finish(directory.view().start(Layer(layer), key))
    }

    #[test]
    fn positions_that_share_a_tag_are_told_apart() {
        let (mut tagged, seed) = (HashMap::new(), mix(0));
        let twins = |key: u64| Some([tagged.insert(Home::of(Layer(3), key, seed, &[]).tag, key)?, key]);
        let keys = (0..).find_map(twins).unwrap();
        let directory = directory(&keys).unwrap();
        assert_ne!(directory.seed, seed);
        assert_eq!(keys.map(|key| find(&directory, 3, key)), [Some(0), Some(1)]);
        assert!(self::directory(&[7_u64, 7]).is_err());
    }

    #[test]
    fn what_was_filed_is_found_and_nothing_else() {
        let keys: Vec<u128> = (0..20_000).map(|number| (number / 100) << 90 | (number % 100)).collect();
        let directory = directory(&keys).unwrap();
        for (at, &key) in (0..).zip(&keys) {
            assert_eq!(find(&directory, 3, key), Some(at));
            assert_eq!((find(&directory, 4, key), find(&directory, 3, key + 100)), (None, None));
        }
    }
}
