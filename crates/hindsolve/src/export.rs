//! Listing a table's positions.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::vec;

use hindsolve_engine::Resources;
use hindsolve_query::{Error, ErrorKind, Position, Result, Table, Value};
use hindsolve_walk::Contents;
use rayon::prelude::*;

/// The most positions that are probed together. The first rounds are smaller, since a probe may be a search.
const LARGEST_ROUND: usize = 4096;

/// What `hindsolve export` lists, as a builder: a table's positions, with finished ones and mirror images.
///
/// ```
/// use hindsolve::{Export, Solve, Value};
///
/// # let scratch = tempfile::tempdir().unwrap();
/// let table = Solve::new("chomp:2x3").run(scratch.path())?;
/// let lost = Export::new().value(Value::Loss).run(&table)?.map(|position| table.format(&position?));
/// assert_eq!(lost.collect::<Result<Vec<_>, _>>()?, ["1", "2,1", "3,2"]);
/// # Ok::<(), hindsolve::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use = "nothing is listed until `run`"]
pub struct Export {
    value: Option<Value>,
    ply: Option<u32>,
    memory: Option<u64>,
    stop: Arc<AtomicBool>,
}

/// The positions of an [`Export`], read as they are asked for. Stop at the first error.
pub struct Exported {
    table: Table,
    export: Export,
    contents: Contents,
    round: usize,
    ready: vec::IntoIter<Position>,
}

impl Export {
    /// Every position.
    pub fn new() -> Self {
        Self::default()
    }

    /// Only the positions with this value for the side to move.
    pub fn value(self, value: impl Into<Option<Value>>) -> Self {
        Self { value: value.into(), ..self }
    }

    /// Only the positions that exactly this many moves lead to from [`Table::start`].
    pub fn ply(self, ply: impl Into<Option<u32>>) -> Self {
        Self { ply: ply.into(), ..self }
    }

    /// Caps the memory at this many bytes, and not at half of what is available. Only positions that must be found by
    /// play need any, and past the cap the list ends with [`ErrorKind::WillNotFit`].
    pub fn memory(self, bytes: impl Into<Option<u64>>) -> Self {
        Self { memory: bytes.into(), ..self }
    }

    /// Stops with [`ErrorKind::Interrupted`] soon after this flag is set.
    pub fn stop_flag(self, stop: Arc<AtomicBool>) -> Self {
        Self { stop, ..self }
    }

    /// Begins to list a finished table.
    pub fn run(&self, table: &Table) -> Result<Exported> {
        let contents =
            hindsolve_walk::contents(table, self.ply, self.value, Resources::new(None, self.memory)?.task_memory())?;
        Ok(Exported { table: table.clone(), export: self.clone(), contents, round: 1, ready: Vec::new().into_iter() })
    }
}

impl Exported {
    /// About how many positions there are to go through, where that is known.
    #[doc(hidden)]
    pub fn size(&self) -> Option<f64> {
        self.contents.size
    }

    /// Refills `ready`. Gives `false` at the end.
    fn read_round(&mut self) -> Result<bool> {
        if self.export.stop.load(Relaxed) {
            return Err(Error::new(ErrorKind::Interrupted, "the export was stopped"));
        }
        let steps = self.contents.positions.by_ref().take(self.round).collect::<Result<Vec<_>>>()?;
        let (table, goes_on) = (&self.table, !steps.is_empty());
        self.round = LARGEST_ROUND.min(2 * self.round);
        let kept: Vec<bool> = match self.export.value.filter(|_| !self.contents.is_filtered) {
            None => vec![true; steps.len()],
            Some(value) => {
                let has_value = |position| table.probe(position).map(|verdict| verdict.value() == value);
                steps.par_iter().map(|step| step.as_ref().map_or(Ok(false), has_value)).collect::<Result<_>>()?
            }
        };
        let ready: Vec<Position> =
            steps.into_iter().zip(kept).filter_map(|(step, kept)| step.filter(|_| kept)).collect();
        self.ready = ready.into_iter();
        Ok(goes_on)
    }
}

impl Iterator for Exported {
    type Item = Result<Position>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.as_slice().is_empty() {
            match self.read_round() {
                Ok(true) => {}
                Ok(false) => return None,
                Err(error) => return Some(Err(error)),
            }
        }
        self.ready.next().map(Ok)
    }
}
