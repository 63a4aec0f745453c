//! The rows of a sample or an export, made as Python asks for them.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use hindsolve::positions::Row;
use hindsolve::{Export, Result, Sampling};
use pyo3::prelude::*;
use serde_json::json;

use crate::owned::Owned;
use crate::running::{parallel, stoppable};

/// A round ends at whichever of these comes first.
const MOST_ROWS: usize = 2048;
const LONGEST_ROUND: Duration = Duration::from_millis(50);

#[pyclass(frozen, module = "hindsolve._native")]
pub struct Rows {
    rows: Mutex<Box<dyn Iterator<Item = Result<String>> + Send>>,
    threads: usize,
    stop: Arc<AtomicBool>,
    _owned: Arc<Owned>,
}

impl Rows {
    pub fn of_samples(owned: Arc<Owned>, threads: usize, sampling: Sampling) -> Result<Self> {
        let stop = Arc::default();
        let table = stoppable(&owned.table, &stop);
        let rows = sampling.stop_flag(Arc::clone(&stop)).answered(&table)?.map(|row| Ok(json!(row?).to_string()));
        Ok(Self { rows: Mutex::new(Box::new(rows)), threads, stop, _owned: owned })
    }

    pub fn of_export(owned: Arc<Owned>, threads: usize, export: Export, with_moves: bool) -> Result<Self> {
        let stop = Arc::default();
        let table = stoppable(&owned.table, &stop);
        let rows = export.stop_flag(Arc::clone(&stop)).run(&table)?.map(move |position| {
            let position = position?;
            let (text, found) = (table.format(&position)?, table.look_up(&position, with_moves)?);
            Ok(json!(Row::new(table.game(), &text, &found)).to_string())
        });
        Ok(Self { rows: Mutex::new(Box::new(rows)), threads, stop, _owned: owned })
    }
}

#[pymethods]
impl Rows {
    /// Some of the next `most` rows, as JSON. There are none at the end.
    ///
    /// One generator calls it, which Python never enters twice, in a fork's child either. So nobody waits for the lock.
    fn take(&self, py: Python<'_>, most: usize) -> PyResult<Vec<String>> {
        parallel(py, self.threads, &self.stop, || {
            let (mut rows, begun) = (self.rows.lock().unwrap_or_else(PoisonError::into_inner), Instant::now());
            let mut round = Vec::new();
            while round.len() < most.min(MOST_ROWS) && (round.is_empty() || begun.elapsed() < LONGEST_ROUND) {
                let Some(row) = rows.next() else { break };
                round.push(row?);
            }
            Ok(round)
        })
    }
}
