//! Lets tasks start only while there are threads and memory for them.

use std::sync::{Condvar, Mutex, PoisonError};

use crate::control::lock;

pub(super) struct Gate {
    places: usize,
    memory: u64,
    used: Mutex<(usize, u64)>,
    freed: Condvar,
}

/// A running task's share, given back on drop.
pub(super) struct Pass<'a> {
    gate: &'a Gate,
    memory: u64,
}

impl Gate {
    pub fn new(places: usize, memory: u64) -> Self {
        Self { places, memory, used: Mutex::default(), freed: Condvar::new() }
    }

    /// Waits for room. A task that wants more than there is runs alone.
    pub fn enter(&self, memory: u64) -> Pass<'_> {
        let memory = memory.min(self.memory);
        let full = |used: &mut (usize, u64)| used.0 == self.places || memory > self.memory - used.1;
        let mut used = self.freed.wait_while(lock(&self.used), full).unwrap_or_else(PoisonError::into_inner);
        *used = (used.0 + 1, used.1 + memory);
        Pass { gate: self, memory }
    }
}

impl Drop for Pass<'_> {
    fn drop(&mut self) {
        let mut used = lock(&self.gate.used);
        *used = (used.0 - 1, used.1 - self.memory);
        self.gate.freed.notify_all();
    }
}
