//! Logs what each segment cost, for working out how a solve would scale.

use std::env;
use std::fs::File;
use std::io::Write;
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Instant;

use cpu_time::ProcessTime;
use hindsolve_storage::{Error, Result, SegmentId};

use crate::control::lock;

/// Names a file to which each task appends `step,file,cpu_seconds,wall_seconds,bytes`.
const VARIABLE: &str = "HINDSOLVE_SEGMENT_TIMES";

/// Threads move between the tasks that run at once, so those share the process's CPU time equally.
pub(super) struct Stopwatch {
    path: PathBuf,
    log: File,
    clock: Mutex<Clock>,
}

struct Clock {
    read_at: ProcessTime,
    running: usize,
    /// What a task that had run all along would have been charged.
    seconds: f64,
}

/// A task that is being timed.
pub(super) struct Lap<'a> {
    stopwatch: &'a Stopwatch,
    cpu_start: f64,
    wall_start: Instant,
}

impl Stopwatch {
    pub fn from_environment() -> Result<Option<Self>> {
        let Some(path) = env::var_os(VARIABLE).filter(|path| !path.is_empty()).map(PathBuf::from) else {
            return Ok(None);
        };
        let log = File::options().create(true).append(true).open(&path);
        let log = log.map_err(|cause| Error::io("create", &path, &cause))?;
        Ok(Some(Self { path, log, clock: Mutex::new(Clock { read_at: ProcessTime::now(), running: 0, seconds: 0.0 }) }))
    }

    pub fn start(&self) -> Lap<'_> {
        Lap { stopwatch: self, cpu_start: self.read(1), wall_start: Instant::now() }
    }

    /// Reads the clock, as so many more tasks begin to run.
    fn read(&self, more: isize) -> f64 {
        let (mut clock, now) = (lock(&self.clock), ProcessTime::now());
        clock.seconds += now.duration_since(clock.read_at).as_secs_f64() / clock.running.max(1) as f64;
        clock.read_at = now;
        clock.running = clock.running.saturating_add_signed(more);
        clock.seconds
    }
}

impl Lap<'_> {
    pub fn record(self, step: &str, file: SegmentId, bytes: u64) -> Result<()> {
        let (cpu, wall) = (self.stopwatch.read(-1) - self.cpu_start, self.wall_start.elapsed().as_secs_f64());
        let line = format!("{},{},{cpu:.6},{wall:.6},{bytes}\n", step.replace(',', ""), file.file_name());
        let Stopwatch { path, log, .. } = self.stopwatch;
        (&*log).write_all(line.as_bytes()).map_err(|cause| Error::io("write", path, &cause))
    }
}
