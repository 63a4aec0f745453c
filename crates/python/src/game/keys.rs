//! Between a position in Python and its key.
//!
//! Whole numbers that fit are packed. Any other position is hashed, and kept here, since a hash cannot be undone. The
//! hash has 88 bits: two of a billion positions share one in fewer than one game in 600 million.

use std::collections::hash_map::Entry;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};

use hindsolve_engine::units;
use pyo3::prelude::*;
use rustc_hash::FxHashMap;

use super::hashing::Encoding;
use super::packing::Packing;
use crate::errors::{abandon, exception, lock};

const HASH_BITS: u32 = 88;
/// The high bits of a key that is a hash. A position that would be packed into such a key is hashed instead.
const HASHED: u128 = 0xd3_5a9c_61e7;
/// About what a kept position takes with its moves, and what each value in it adds.
const BYTES_FOR_A_POSITION: usize = 400;
const BYTES_FOR_A_PART: usize = 12;

/// How a game's positions get their keys.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Scheme {
    /// `None` if the start is not whole numbers.
    packing: Option<Packing>,
    /// Whether the game promises that every position fits.
    is_bounded: bool,
    /// Gives unpacked numbers the start's types, if those are not plain.
    restore: Option<Py<PyAny>>,
    /// Gives the value that stands for a position, if that is not the position itself.
    identity: Option<Py<PyAny>>,
}

pub struct Keys {
    scheme: Scheme,
    /// Only a thread that is attached locks it, so no fork finds it locked.
    kept: Mutex<FxHashMap<u128, Py<PyAny>>>,
    count: AtomicUsize,
    bytes: AtomicU64,
    most_bytes: u64,
    has_subclass: AtomicBool,
}

/// A position's key, and what keeping the position would take.
#[derive(Clone, Copy)]
pub struct Keyed {
    pub key: u128,
    bytes: Option<usize>,
}

impl Keys {
    pub fn new(scheme: Scheme, most_bytes: u64) -> Self {
        let (kept, count, bytes, has_subclass) = Default::default();
        Self { scheme, kept, count, bytes, most_bytes, has_subclass }
    }

    pub fn bits(&self) -> u32 {
        self.scheme.packing.as_ref().filter(|_| self.scheme.is_bounded).map_or(u128::BITS, Packing::bits)
    }

    pub fn is_hash(&self, key: u128) -> bool {
        !self.scheme.is_bounded && key >> HASH_BITS == HASHED
    }

    /// How many positions are kept.
    pub fn count(&self) -> usize {
        self.count.load(Relaxed)
    }

    /// Whether some position has held a subclass, such as a named tuple.
    pub fn has_subclass(&self) -> bool {
        self.has_subclass.load(Relaxed)
    }

    /// `None` for anything that is not a position.
    pub fn of(&self, position: &Bound<'_, PyAny>) -> PyResult<Option<Keyed>> {
        let packed = self.scheme.packing.as_ref().and_then(|packing| packing.pack(position));
        if self.scheme.is_bounded || packed.is_some_and(|key| !self.is_hash(key)) {
            return Ok(packed.map(|key| Keyed { key, bytes: None }));
        }
        let identity = self.scheme.identity.as_ref().map(|identity| identity.bind(position.py()).call1((position,)));
        let Some(encoding) = Encoding::of(identity.transpose()?.as_ref().unwrap_or(position)) else { return Ok(None) };
        if encoding.has_subclass {
            self.has_subclass.store(true, Relaxed);
        }
        let own = BYTES_FOR_A_PART * encoding.parts + encoding.len();
        let bytes = (BYTES_FOR_A_POSITION + own) * (1 + usize::from(self.scheme.identity.is_some()));
        Ok(Some(Keyed { key: HASHED << HASH_BITS | encoding.hash() >> (u128::BITS - HASH_BITS), bytes: Some(bytes) }))
    }

    /// Makes sure that [`Keys::position`] can give this position back, or one that equals it.
    pub fn keep(&self, position: &Bound<'_, PyAny>, keyed: Keyed) -> u128 {
        let Some(bytes) = keyed.bytes else { return keyed.key };
        match lock(&self.kept).entry(keyed.key) {
            Entry::Occupied(_) => return keyed.key,
            Entry::Vacant(place) => place.insert(position.clone().unbind()),
        };
        self.count.fetch_add(1, Relaxed);
        if self.bytes.fetch_add(bytes as u64, Relaxed) > self.most_bytes {
            let message = format!(
                "the game's first {} positions fill {} of memory; allow more, or make them whole numbers, which are \
                 not kept",
                self.count(),
                units::bytes(self.most_bytes)
            );
            abandon(position.py(), exception(position.py(), "will_not_fit", message, None));
        }
        keyed.key
    }

    /// `None` for the hash of a position that this process has not met.
    pub fn position<'py>(&self, py: Python<'py>, key: u128) -> PyResult<Option<Bound<'py, PyAny>>> {
        let Some(packing) = self.scheme.packing.as_ref().filter(|_| !self.is_hash(key)) else {
            return Ok(lock(&self.kept).get(&key).map(|position| position.bind(py).clone()));
        };
        let numbers = packing.unpack(py, key)?;
        match &self.scheme.restore {
            Some(restore) => restore.bind(py).call1((numbers,)).map(Some),
            None => Ok(Some(numbers)),
        }
    }

    /// What a position must be, for an error.
    pub fn describe(&self, only_packed: bool) -> String {
        match self.scheme.packing.as_ref().filter(|_| only_packed || self.scheme.is_bounded) {
            Some(packing) => packing.describe(),
            None => "built of numbers, strings, bytes, None, tuples and frozensets".to_owned(),
        }
    }
}
