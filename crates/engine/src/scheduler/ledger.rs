//! Which files are sound, and so which tasks are left. What is on disk is the only checkpoint.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Mutex;

use hindsolve_storage::{Entry, ErrorKind, Folder, Result, SegmentId, Written};
use rayon::prelude::*;

use super::Step;
use crate::Control;
use crate::control::lock;

/// Deleting scratch costs a sync of the folder, so small amounts wait for company.
const SCRATCH_WORTH_DELETING: u64 = 16 << 20;

pub(super) struct Ledger {
    folder: Folder,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// Every file looked at or written in this run, with its entry if it is sound.
    known: BTreeMap<SegmentId, Option<Entry>>,
    /// Scratch that is no longer needed, and its size.
    doomed: HashSet<SegmentId>,
    doomed_bytes: u64,
    damaged: usize,
}

/// What is left to do of one step.
#[derive(Default)]
pub(super) struct Remaining {
    /// The tasks to run, by their place in the step.
    pub tasks: Vec<usize>,
    /// The scratch that nothing reads after this step.
    pub spent: Vec<SegmentId>,
}

impl Ledger {
    pub fn new(folder: Folder) -> Self {
        Self { folder, state: Mutex::default() }
    }

    pub fn folder(&self) -> &Folder {
        &self.folder
    }

    /// Works back from the last step: a missing result needs its task, and a task needs its missing scratch.
    pub fn remaining(&self, steps: &[Step], control: &Control) -> Result<Vec<Remaining>> {
        let mut remaining: Vec<Remaining> = steps.iter().map(|_| Remaining::default()).collect();
        let mut last_reader: HashMap<SegmentId, usize> = HashMap::new();
        for (at, step) in steps.iter().enumerate().rev() {
            let wanted = step.tasks.iter().enumerate();
            let wanted: Vec<_> =
                wanted.filter(|(_, task)| task.is_result() || last_reader.contains_key(&task.output)).collect();
            let outputs: Vec<SegmentId> = wanted.iter().map(|(_, task)| task.output).collect();
            for ((place, task), sound) in wanted.into_iter().zip(self.are_sound(&outputs, control)?) {
                if !sound {
                    remaining[at].tasks.push(place);
                    for &input in &task.scratch_inputs {
                        last_reader.entry(input).or_insert(at);
                    }
                }
            }
            if !remaining[at].tasks.is_empty() {
                for &input in &step.scratch_inputs {
                    last_reader.entry(input).or_insert(at);
                }
            }
            for task in step.tasks.iter().filter(|task| !task.is_result()) {
                remaining[last_reader.get(&task.output).copied().unwrap_or(at)].spent.push(task.output);
            }
        }
        Ok(remaining)
    }

    /// Whether each file is there and whole. A file is read through once in a run.
    pub fn are_sound(&self, files: &[SegmentId], control: &Control) -> Result<Vec<bool>> {
        files.par_iter().map(|&file| self.is_sound(file, control)).collect()
    }

    fn is_sound(&self, file: SegmentId, control: &Control) -> Result<bool> {
        {
            let mut state = lock(&self.state);
            state.doomed.remove(&file);
            if let Some(known) = state.known.get(&file) {
                return Ok(known.is_some());
            }
        }
        let entry = match self.folder.store().verify(&file.file_name()) {
            Ok(entry) => control.check().map(|()| Some(entry))?,
            Err(error) if error.kind() == ErrorKind::Unfinished => None,
            Err(error) if error.kind() == ErrorKind::Damaged => {
                lock(&self.state).damaged += 1;
                None
            }
            Err(error) => return Err(error),
        };
        let sound = entry.is_some();
        lock(&self.state).known.insert(file, entry);
        Ok(sound)
    }

    /// How many damaged files were found since the last call.
    pub fn take_damaged(&self) -> usize {
        std::mem::take(&mut lock(&self.state).damaged)
    }

    pub fn commit(&self, written: &Written) -> Result<()> {
        let entry = self.folder.commit(written)?;
        lock(&self.state).known.insert(written.id, Some(entry));
        Ok(())
    }

    /// Deletes scratch, now or soon, and only after the files made from it are safely named.
    pub fn discard(&self, files: impl IntoIterator<Item = SegmentId>) -> Result<()> {
        let mut state = lock(&self.state);
        for file in files.into_iter().filter(|file| !file.kept) {
            if let Some(bytes) = self.folder.store().file_bytes(&file.file_name()) {
                state.doomed.insert(file);
                state.doomed_bytes += bytes;
            }
        }
        if state.doomed_bytes >= SCRATCH_WORTH_DELETING {
            self.folder.sync()?;
            state.doomed_bytes = 0;
            for file in std::mem::take(&mut state.doomed) {
                state.known.remove(&file);
                self.folder.remove(file)?;
            }
        }
        Ok(())
    }

    /// Writes the manifest.
    pub fn finish(&self) -> Result<()> {
        let state = lock(&self.state);
        let kept = state.known.iter().filter(|(file, _)| file.kept).filter_map(|(_, entry)| entry.clone());
        self.folder.finish(kept.collect())
    }

    pub fn into_folder(self) -> Folder {
        self.folder
    }
}
