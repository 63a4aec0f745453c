//! The threads and the memory of a solve.

use hindsolve_storage::{Error, ErrorKind, Result};

use crate::machine;

/// What a solve may use. It never changes the table's bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Resources {
    /// Threads that compute.
    pub threads: usize,
    /// The cap on the process's anonymous memory, in bytes.
    pub memory: u64,
}

impl Resources {
    /// What the program itself needs before any task runs.
    pub const OVERHEAD: u64 = 12 << 20;
    /// The smallest cap that is accepted.
    pub const LEAST_MEMORY: u64 = 16 << 20;
    /// The most threads that are accepted.
    pub const MOST_THREADS: usize = 1024;

    /// These limits, with all cores and half the available memory for those left out.
    pub fn new(threads: Option<usize>, memory: Option<u64>) -> Result<Self> {
        let threads = threads.unwrap_or_else(|| machine::cores().min(Self::MOST_THREADS));
        let memory = memory.unwrap_or_else(|| (machine::available_memory() / 2).max(Self::LEAST_MEMORY));
        if !(1..=Self::MOST_THREADS).contains(&threads) {
            let message = format!("--threads must be from 1 to {}, not {threads}", Self::MOST_THREADS);
            return Err(Error::new(ErrorKind::BadRequest, message));
        }
        if memory < Self::LEAST_MEMORY {
            let [given, least] = [memory, Self::LEAST_MEMORY].map(crate::units::bytes);
            let message = format!("no solve fits in --memory {given}: the least is {least}");
            return Err(Error::new(ErrorKind::WillNotFit, message));
        }
        Ok(Self { threads, memory })
    }

    /// The memory that tasks may share.
    pub fn task_memory(self) -> u64 {
        self.memory.saturating_sub(Self::OVERHEAD)
    }
}

impl Default for Resources {
    fn default() -> Self {
        Self { threads: machine::cores(), memory: (machine::available_memory() / 2).max(Self::LEAST_MEMORY) }
    }
}
