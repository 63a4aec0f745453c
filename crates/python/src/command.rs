//! The command line, run inside Python.

use std::ffi::OsString;
use std::sync::OnceLock;
use std::time::{Duration, Instant};
use std::{process, thread};

use hindsolve::{ErrorKind, Limits};
use pyo3::prelude::*;

use crate::overseer::{PATIENCE, longest_call, stop_stuck_calls};
use crate::running::{TICK, detached};
use crate::{REGISTRY, errors, game};

/// A plan's own time limits are not known here, and nobody watches it: there any call may take this long.
const LONGEST_CALL_IN_A_PLAN: Duration = Duration::from_secs(60);
/// A call that takes no exception for this long is in compiled code, and only the end of the process stops it.
const LAST_CHANCE: Duration = Duration::from_secs(2);
const STATUS_UNFINISHED: u8 = 3;

static LIMITS: OnceLock<Limits> = OnceLock::new();

/// Runs the command line with the games in these files of `rules`, and gives its exit status.
#[pyfunction]
pub fn main(
    py: Python<'_>,
    arguments: Vec<OsString>,
    rules: Vec<String>,
    program: String,
    relaunch: Vec<OsString>,
) -> PyResult<u8> {
    errors::show_faults();
    let _ = LIMITS.set(Limits::of(&arguments));
    detached(py, || {
        rules.iter().for_each(|file| drop(load(file)));
        Ok(hindsolve::run_as(REGISTRY.clone(), &arguments, program, relaunch))
    })
}

/// The number of the signal that has stopped the command.
#[pyfunction]
pub fn stop_signal() -> Option<u8> {
    hindsolve::stop_signal()
}

/// The name of the game in a Python file, or `None` if the user has named something else.
pub fn load_file(name: &str) -> Option<String> {
    let is_file = |py: Python<'_>| py.import("hindsolve._loading")?.call_method1("is_file", (name,))?.is_truthy();
    Python::attach(|py| is_file(py).unwrap_or_else(|fault| errors::abandon(py, fault))).then(|| load(name))
}

fn load(file: &str) -> String {
    static OVERSEER: std::sync::Once = std::sync::Once::new();
    if let Some(&limits) = LIMITS.get() {
        OVERSEER.call_once(|| drop(thread::spawn(move || oversee(limits))));
    }
    game::load(file, LIMITS.get().and_then(|limits| limits.memory))
}

fn oversee(limits: Limits) {
    let begun = Instant::now();
    loop {
        thread::sleep(TICK);
        let (cause, patience, status) = match hindsolve::stop_signal() {
            Some(signal) => (ErrorKind::Interrupted, PATIENCE, 128 + signal),
            None if limits.time.is_some_and(|limit| begun.elapsed() > limit) => {
                (ErrorKind::TimeLimit, PATIENCE, STATUS_UNFINISHED)
            }
            None if limits.is_plan => (ErrorKind::TimeLimit, LONGEST_CALL_IN_A_PLAN, STATUS_UNFINISHED),
            None => continue,
        };
        let longest = longest_call();
        if longest > patience + LAST_CHANCE {
            eprintln!("unfinished: a rule did not return, and took no exception; Python's threads were here:");
            // The dump needs no lock, as it runs in a signal's handler. `__main__` has set that up.
            #[cfg(unix)]
            let _ = signal_hook::low_level::raise(signal_hook::consts::SIGUSR2);
            process::exit(status.into());
        }
        if longest >= patience {
            // The call may never let go of the interpreter's lock.
            thread::spawn(move || Python::try_attach(|py| stop_stuck_calls(py, cause, patience)));
        }
    }
}
