//! Timing one solve.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;
use std::thread;
use std::time::{Duration, Instant};

use hindsolve_engine::{Request, machine};
use hindsolve_query::ErrorKind;
use serde::{Deserialize, Serialize};

use super::cases::Case;
use crate::Registry;
use crate::terminal::failure::{CommandResult, Failure, Status};
use crate::terminal::options::RunOptions;
use crate::terminal::signals::SignalGuard;

const MEMORY_SAMPLING: Duration = Duration::from_millis(5);

#[derive(Serialize, Deserialize)]
pub(super) struct Timing {
    pub seconds: f64,
    pub work: u64,
    pub peak_memory_bytes: Option<u64>,
    pub digest: Option<String>,
}

/// Runs [`solve_here`] in a new process of this program.
pub(super) fn solve_apart(
    program: &[OsString],
    case: usize,
    quick: bool,
    threads: usize,
    folder: &Path,
) -> CommandResult<Timing> {
    let signals = SignalGuard::begin();
    let failed =
        |cause: String| Failure::new(Status::WentWrong, ErrorKind::Io.as_str(), format!("a solve failed: {cause}"));
    let mut command = Command::new(&program[0]);
    command.args(&program[1..]).args(["bench", "--case", &case.to_string(), "--threads", &threads.to_string()]);
    let output = command.args(quick.then_some("--quick")).arg("--work-dir").arg(folder).output();
    let output = output.map_err(|cause| failed(cause.to_string()))?;
    RunOptions::default().settings(&signals)?.control.check()?;
    serde_json::from_slice(&output.stdout)
        .map_err(|_| failed(String::from_utf8_lossy(&output.stderr).trim().to_owned()))
}

pub(super) fn solve_here(case: &Case, threads: usize, folder: &Path, registry: &Registry) -> CommandResult<Timing> {
    let problem = registry.pose(&Request { method: Some(case.method.to_owned()), ..Request::new(case.game) }, false)?;
    let signals = SignalGuard::begin();
    let settings = RunOptions { threads: Some(threads), ..RunOptions::default() }.settings(&signals)?;
    let mut peak_memory_bytes = None;
    let (outcome, seconds) = thread::scope(|scope| {
        let solver = scope.spawn(|| {
            let start = Instant::now();
            (problem.solve(folder, &settings), start.elapsed().as_secs_f64())
        });
        while !solver.is_finished() {
            peak_memory_bytes = peak_memory_bytes.max(machine::anonymous_memory());
            thread::sleep(MEMORY_SAMPLING);
        }
        solver.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    });
    let digest = outcome?.store.manifest().map(|manifest| manifest.digest());
    Ok(Timing { seconds, work: settings.control.work_done(), peak_memory_bytes, digest })
}
