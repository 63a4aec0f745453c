//! What MPI costs: two ranks of one thread against one process of two.
//!
//! `HINDSOLVE_MPI_BINARY` is a release build with `--features mpi`. The job runs in a network namespace that has only
//! loopback, since Open MPI listens on every interface.

use std::os::unix::fs::MetadataExt;
use std::process::{Command, ExitCode};

use hindsolve_benches::{Targets, peer, run, seconds};
use tempfile::TempDir;

const SOLVE: [&str; 3] = ["solve", "connect:6x6", "--quiet"];
const ROUNDS: usize = 3;

fn main() -> ExitCode {
    let Some(program) = peer("HINDSOLVE_MPI_BINARY") else { return ExitCode::SUCCESS };
    let (mut threads, mut ranks) = (f64::INFINITY, f64::INFINITY);
    for _ in 0..ROUNDS {
        threads = threads.min(time(Command::new(&program).args(SOLVE).args(["--threads", "2"])));
        ranks = ranks.min(time(mpirun().arg(&program).args(SOLVE).args(["--threads", "1", "--cluster"])));
    }
    println!("connect:6x6: {threads:.2} s on two threads, {ranks:.2} s on two ranks, start-up included");
    let mut targets = Targets::default();
    targets.at_most("two ranks' time over two threads'", ranks / threads, 1.15);
    targets.exit_code()
}

fn mpirun() -> Command {
    let is_root = std::fs::metadata("/proc/self").is_ok_and(|process| process.uid() == 0);
    let mut command = Command::new("unshare");
    command.args((!is_root).then_some("--map-root-user"));
    command.args(["--net", "sh", "-c", "ip link set lo up && exec mpirun \"$@\"", "sh"]);
    command.args(["--allow-run-as-root", "--oversubscribe", "--bind-to", "none", "-n", "2"]);
    command
}

fn time(solve: &mut Command) -> f64 {
    let folder = TempDir::with_prefix("hindsolve-bench-").expect("a temporary folder");
    seconds(|| drop(run(solve.arg("-o").arg(folder.path()))))
}
