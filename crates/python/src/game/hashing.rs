//! A hash of any position, which is the same in every process and for values that Python holds equal.
//!
//! Tables hold these hashes, so the way that they are made must not change.

use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyFrozenSet, PyInt, PyString, PyTuple};
use xxhash_rust::xxh3::xxh3_128;

const DEEPEST: usize = 100;

/// A position's bytes.
#[derive(Default)]
pub struct Encoding {
    bytes: Vec<u8>,
    /// How many values it is built of.
    pub parts: usize,
    /// Whether one is of a subclass, such as a named tuple, which its text does not bring back.
    pub has_subclass: bool,
}

impl Encoding {
    /// `None` for what is not built of numbers, strings, bytes, None, tuples and frozensets.
    pub fn of(position: &Bound<'_, PyAny>) -> Option<Self> {
        let mut encoding = Self { bytes: Vec::with_capacity(256), ..Self::default() };
        encoding.add(position, DEEPEST).map(|()| encoding)
    }

    pub fn hash(&self) -> u128 {
        xxh3_128(&self.bytes)
    }

    pub fn len(&self) -> usize {
        self.bytes.len()
    }

    fn add(&mut self, value: &Bound<'_, PyAny>, room: usize) -> Option<()> {
        let room = room.checked_sub(1)?;
        self.parts += 1;
        if let Some(Ok(number)) = value.is_exact_instance_of::<PyInt>().then(|| value.extract()) {
            self.put(b'i', number);
        } else if let Ok(text) = value.cast::<PyString>() {
            self.has_subclass |= !value.is_exact_instance_of::<PyString>();
            self.put_bytes(b's', text.to_str().ok()?.as_bytes());
        } else if let Ok(items) = value.cast::<PyTuple>() {
            self.has_subclass |= !value.is_exact_instance_of::<PyTuple>();
            self.put(b't', items.len() as i64);
            items.iter_borrowed().try_for_each(|item| self.add(&item, room))?;
        } else if value.is_none() {
            self.put(b'n', 0);
        } else if let Ok(bytes) = value.cast::<PyBytes>() {
            self.put_bytes(b'b', bytes.as_bytes());
        } else if let Ok(members) = value.cast::<PyFrozenSet>() {
            // A sum does not depend on the order, which differs between processes.
            let (begin, mut sum) = (self.bytes.len(), 0_u128);
            for member in members {
                self.add(&member, room)?;
                sum = sum.wrapping_add(xxh3_128(&self.bytes[begin..]));
                self.bytes.truncate(begin);
            }
            self.put_bytes(b'f', &sum.to_le_bytes());
        } else if let Some(Ok(number)) = value.is_instance_of::<PyInt>().then(|| value.extract()) {
            self.has_subclass |= !value.is_instance_of::<pyo3::types::PyBool>();
            self.put(b'i', number);
        } else {
            let exact = value.py().import("hindsolve._positions").ok()?.call_method1("exact", (value,)).ok()?;
            match exact.extract() {
                Ok(number) => self.put(b'i', number),
                Err(_) => self.put_bytes(b'r', exact.extract::<&str>().ok()?.as_bytes()),
            }
        }
        Some(())
    }

    fn put(&mut self, tag: u8, number: i64) {
        match i8::try_from(number) {
            Ok(small) => self.bytes.extend([tag, small.cast_unsigned()]),
            Err(_) => self.bytes.extend([tag.to_ascii_uppercase()].into_iter().chain(number.to_le_bytes())),
        }
    }

    fn put_bytes(&mut self, tag: u8, bytes: &[u8]) {
        self.put(tag, bytes.len() as i64);
        self.bytes.extend_from_slice(bytes);
    }
}
