//! What the benchmarks share: the built program, timing of whole processes, and targets.
//!
//! A benchmark stops at the first thing that goes wrong, so these functions panic.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};
use std::sync::LazyLock;
use std::time::Instant;

use tempfile::{NamedTempFile, TempDir};

/// The program under test: `HINDSOLVE_BINARY`, or else this workspace's release build.
pub fn binary() -> &'static Path {
    static BINARY: LazyLock<PathBuf> =
        LazyLock::new(|| env::var_os("HINDSOLVE_BINARY").map_or_else(build, PathBuf::from));
    &BINARY
}

fn build() -> PathBuf {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--release", "--package", "hindsolve", "--message-format", "json-render-diagnostics"]);
    let artifact =
        |line: &str| Some(serde_json::from_str::<serde_json::Value>(line).ok()?["executable"].as_str()?.into());
    run(&mut cargo).lines().find_map(artifact).expect("cargo builds the program")
}

/// `hindsolve` with these arguments, which are separated by spaces.
pub fn hindsolve(arguments: &str) -> Command {
    let mut command = Command::new(binary());
    command.args(arguments.split_whitespace()).arg("--quiet");
    command
}

/// The path in this environment variable. Without it, says that the comparison is skipped.
pub fn peer(variable: &str) -> Option<PathBuf> {
    let path = env::var_os(variable).map(PathBuf::from);
    if path.is_none() {
        println!("skipped: {variable} is not set");
    }
    path
}

/// Whether the case with this name is to run: `cargo bench --bench NAME -- 'FILTER|FILTER'`.
pub fn selected(name: &str) -> bool {
    let filters: Vec<String> = env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    filters.is_empty() || filters.iter().flat_map(|filter| filter.split('|')).any(|part| name.contains(part))
}

/// Runs a command, which must succeed, and gives its standard output.
pub fn run(command: &mut Command) -> String {
    let output = command.stdin(Stdio::null()).output().unwrap_or_else(|cause| panic!("{command:?}: {cause}"));
    assert!(output.status.success(), "{command:?} failed: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into_owned()
}

/// Runs `hindsolve`, and gives its answer as JSON.
pub fn json(command: &mut Command) -> serde_json::Value {
    serde_json::from_str(&run(command.args(["--format", "json"]))).expect("the program prints JSON")
}

/// The wall time of `work`, in seconds.
pub fn seconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

/// The least of several timings.
pub fn best_of(rounds: usize, mut timing: impl FnMut() -> f64) -> f64 {
    (0..rounds).map(|_| timing()).fold(f64::INFINITY, f64::min)
}

/// One run of a program.
pub struct Measured {
    /// Its wall time.
    pub seconds: f64,
    /// Its peak memory, in MiB.
    pub megabytes: f64,
    /// Its standard output.
    pub printed: String,
}

impl Measured {
    /// Runs a command under GNU `time`.
    pub fn of(command: &Command) -> Self {
        let (peak, mut timed) = (NamedTempFile::new().expect("a temporary file"), Command::new("time"));
        timed.args(["--format", "%M", "--output"]).arg(peak.path()).arg(command.get_program()).args(command.get_args());
        let mut printed = String::new();
        let seconds = seconds(|| printed = run(&mut timed));
        let kibibytes = std::fs::read_to_string(peak).ok().and_then(|text| text.trim().parse::<f64>().ok());
        Self { seconds, megabytes: kibibytes.expect("time gives the peak memory") / 1024.0, printed }
    }
}

/// A table that the program has just solved. It is deleted on drop.
pub struct Solved {
    /// The table's folder.
    pub folder: TempDir,
    /// The wall time of the whole process.
    pub seconds: f64,
    /// What `solve --format json` printed.
    pub report: serde_json::Value,
}

impl Solved {
    /// Runs `hindsolve solve` with these arguments, into a new folder.
    pub fn new(arguments: &str) -> Self {
        let folder = TempDir::with_prefix("hindsolve-bench-").expect("a temporary folder");
        let mut command = hindsolve(&format!("solve {arguments} --format json"));
        let mut printed = String::new();
        let seconds = seconds(|| printed = run(command.arg("-o").arg(folder.path())));
        Self { folder, seconds, report: serde_json::from_str(&printed).expect("solve prints JSON") }
    }

    /// The size of the table.
    pub fn table_bytes(&self) -> f64 {
        self.report["table_bytes"].as_f64().expect("solve prints the table's size")
    }
}

/// Prints figures beside their targets, and remembers whether any was missed.
#[derive(Default)]
pub struct Targets {
    missed: bool,
}

impl Targets {
    /// A figure that should be no less than `target`.
    pub fn at_least(&mut self, what: &str, figure: f64, target: f64) {
        self.record(what, figure, "at least", target, figure >= target);
    }

    /// A figure that should be no more than `target`.
    pub fn at_most(&mut self, what: &str, figure: f64, target: f64) {
        self.record(what, figure, "at most", target, figure <= target);
    }

    fn record(&mut self, what: &str, figure: f64, bound: &str, target: f64, met: bool) {
        println!("{:6} {what}: {figure:.3} (target: {bound} {target:.3})", if met { "met" } else { "MISSED" });
        self.missed |= !met;
    }

    /// Failure if any target was missed.
    pub fn exit_code(self) -> ExitCode {
        if self.missed { ExitCode::FAILURE } else { ExitCode::SUCCESS }
    }
}
