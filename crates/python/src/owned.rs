//! A table that outlives a fork.

use std::{mem, process};

use hindsolve::locate::Found;

/// A table whose folder, if it was solved on the spot, is deleted only by the process that made it.
pub struct Owned {
    pub table: hindsolve::Table,
    found: Option<Found>,
    process: u32,
}

impl Owned {
    pub fn new(found: Found) -> Self {
        Self { table: found.table.clone(), found: Some(found), process: process::id() }
    }
}

impl Drop for Owned {
    fn drop(&mut self) {
        if self.process != process::id() {
            mem::forget(self.found.take());
        }
    }
}
