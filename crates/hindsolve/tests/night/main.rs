//! `estimate`, `batch`, limits and clusters, through the built program.
#![cfg(unix)]

mod batch;
#[path = "../cli/brake.rs"]
mod brake;
#[cfg(feature = "mpi")]
mod cluster;
mod estimate;
mod memory;
#[allow(dead_code)]
#[path = "../cli/support.rs"]
mod support;
mod system;

use std::process::{Child, Command};
use std::thread::sleep;
use std::time::Duration;

/// Waits until `ready`, and gives `false` if the process ends first.
fn runs_until(child: &mut Child, mut ready: impl FnMut() -> bool) -> bool {
    while child.try_wait().unwrap().is_none() {
        if ready() {
            return true;
        }
        sleep(Duration::from_millis(1));
    }
    false
}

/// Whether the process was still there.
fn send(signal: &str, process: &str) -> bool {
    Command::new("sh").args(["-c", "kill -s \"$0\" \"$1\"", signal, process]).status().unwrap().success()
}

#[cfg(not(feature = "mpi"))]
#[test]
fn a_build_without_mpi_says_how_to_get_one() {
    support::Desk::new().fails("solve connect:4x4 --cluster", 2, "--features mpi");
}
