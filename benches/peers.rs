//! Solves beside other programs, and chess beside published counts. Each runs if its variable is set.
//!
//! | `HINDSOLVE_…` | Names |
//! |---|---|
//! | `CONNECT_BASELINE` | an in-memory solver that is run as `PROGRAM WIDTH HEIGHT wdl THREADS` |
//! | `CHOMP_BASELINE` | a one-thread sieve that stores nothing, run as `PROGRAM ROWS COLUMNS` |
//! | `CHOMP_PUBLIC_SIEVE` | `chomp_three_openings_fast` of DomTheDeveloper/formal-conjectures |
//! | `BOECK` | `solve.out` of Markus Böck's Connect4-Strong-Solver, built with `IN_OP_GC=1 IN_OP_GC_EXCL=1` |
//! | `SYZYGY` | `rtbgen`, Ronald de Man's generator |
//! | `CHESS_COUNTS` | a CSV file of `ending,to_move,wins,draws,losses`, and optionally `longest_mate` |

use std::fs;
use std::path::{self, Path};
use std::process::{Command, ExitCode};

use hindsolve_benches::{Solved, Targets, hindsolve, json, peer, run, seconds, selected};
use serde_json::Value;

/// The peer, its arguments, those of our `solve`, and how many times as fast that must be.
const RACES: [(&str, &str, &str, f64); 12] = [
    ("CONNECT_BASELINE", "6 5 wdl 2", "connect:6x5 --threads 2", 1.5),
    ("CONNECT_BASELINE", "6 6 wdl 2", "connect:6x6 --threads 2", 1.5),
    ("BOECK", "24 5 5", "connect:5x5 --threads 2", 150.0),
    ("BOECK", "24 6 4", "connect:6x4 --threads 2", 150.0),
    ("CHOMP_BASELINE", "18 18", "chomp:18x18 --threads 2", 2.5),
    ("CHOMP_BASELINE", "10 42", "chomp:10x42 --threads 2", 2.5),
    ("CHOMP_BASELINE", "12 30", "chomp:12x30 --threads 2", 2.5),
    ("CHOMP_BASELINE", "8 60", "chomp:8x60 --threads 2", 2.5),
    ("CHOMP_BASELINE", "4 1000", "chomp:4x1000 --threads 2", 1.0),
    ("CHOMP_PUBLIC_SIEVE", "3 5000", "chomp:3x5000 --threads 2", 1.0),
    // With `-g` it solves and does not compress. Its time leaves out the endings of three men, and ours includes them.
    ("SYZYGY", "-t 1 -g KQvKR", "chess:KQvKR --threads 1", 1.0),
    ("SYZYGY", "-t 1 KQvKR", "chess:KQvKR --threads 1", 1.0),
];

fn main() -> ExitCode {
    let mut targets = Targets::default();
    for (name, arguments, solve, target) in RACES.into_iter().filter(|(_, _, solve, _)| selected(solve)) {
        let Some(program) = peer(&format!("HINDSOLVE_{name}")) else { continue };
        let program = path::absolute(program).expect("a path");
        let mut pairs = [(); 3].map(|()| race(name, &program, arguments, solve));
        pairs.sort_by(|a, b| (a.0 / a.1.seconds).total_cmp(&(b.0 / b.1.seconds)));
        let [_, (theirs, ours, their_bytes), _] = pairs;
        let what = format!("{solve}, {name} {arguments}");
        targets.at_least(&format!("{what}: {theirs:.2} s over {:.3} s", ours.seconds), theirs / ours.seconds, target);
        if name == "BOECK" {
            targets.at_least(&format!("{what}: {their_bytes} bytes over ours"), their_bytes / ours.table_bytes(), 20.0);
        }
    }
    if selected("counts")
        && let Some(figures) = peer("HINDSOLVE_CHESS_COUNTS")
    {
        counts(&figures, &mut targets);
    }
    targets.exit_code()
}

/// The peer's time, our solve, and the size of the files of wins and losses that the peer wrote.
fn race(name: &str, program: &Path, arguments: &str, solve: &str) -> (f64, Solved, f64) {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let time = |arguments: &str| {
        let mut command = Command::new(program);
        seconds(|| drop(run(command.current_dir(&folder).env("RTBWDIR", ".").args(arguments.split(' ')))))
    };
    if name == "SYZYGY" {
        time("KQvK");
        time("KRvK");
    }
    let theirs = time(arguments);
    let list = |folder: &Path| fs::read_dir(folder).into_iter().flatten().flatten();
    let files = list(folder.path()).flat_map(|solution| list(&solution.path()));
    let needed =
        files.filter(|file| ["_win.", "_loss."].iter().any(|kind| file.file_name().to_string_lossy().contains(kind)));
    (theirs, Solved::new(solve), needed.map(|file| file.metadata().expect("a file has a length").len() as f64).sum())
}

/// Solves every ending of the file, and compares its rows with those of `stats --up-to-symmetry`.
fn counts(figures: &Path, targets: &mut Targets) {
    let figures = std::fs::read_to_string(figures).expect("HINDSOLVE_CHESS_COUNTS is a text file");
    let rows: Vec<Vec<&str>> =
        figures.lines().filter(|row| row.starts_with('K')).map(|row| row.split(',').collect()).collect();
    for ending in rows.chunk_by(|a, b| a[0] == b[0]) {
        let solved = Solved::new(&format!("chess:{} --memory 256M", ending[0][0]));
        let stats = json(hindsolve("stats --up-to-symmetry").arg(solved.folder.path()));
        let agrees = |expected: &[&str], row: &Value| {
            let mate = Value::from(row["longest_win"].as_u64().unwrap_or(0).div_ceil(2));
            let found = [&row["wins"], &row["draws"], &row["losses"], &mate].map(Value::to_string);
            row["to_move"] == expected[1]
                && expected.len() >= 5
                && found.iter().zip(&expected[2..]).all(|(found, expected)| found == expected)
        };
        let ours = stats["layers"].as_array().expect("stats prints rows");
        let wrong = ending.iter().filter(|expected| !ours.iter().any(|row| agrees(expected, row))).count();
        let what =
            format!("{} ({:.1} s, {} bytes), rows that differ", ending[0][0], solved.seconds, solved.table_bytes());
        targets.at_most(&what, wrong as f64, 0.0);
    }
}
