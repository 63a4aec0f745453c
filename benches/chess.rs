//! Chess and checkers: `cargo bench --bench chess -- [release|syzygy|threads|estimate|probe|counts]`.
//!
//! `HINDSOLVE_RELEASE` is the path of version 0.1.0 of the program.
//! `HINDSOLVE_SYZYGY` is the path of Ronald de Man's built generator, `rtbgen`.
//! `HINDSOLVE_CHESS_COUNTS` is a CSV file of `ending,to_move,wins,draws,losses,longest_mate`, whose last field may be
//! left out.

use std::hint::black_box;
use std::path::Path;
use std::process::{Command, ExitCode};

use criterion::Criterion;
use hindsolve_benches::{Solved, Targets, best_of, hindsolve, peer, run, seconds, selected};
use hindsolve_query::Table;
use hindsolve_walk::random_position;
use serde_json::Value;

const ENDING: &str = "KQvKR";

fn main() -> ExitCode {
    let mut targets = Targets::default();
    if selected("release")
        && let Some(release) = peer("HINDSOLVE_RELEASE")
    {
        beside_release(&release, "chess:KQvKR --threads 1", 3, 4.0, &mut targets);
        beside_release(&release, "checkers:5", 1, 2.0, &mut targets);
    }
    if selected("syzygy")
        && let Some(generator) = peer("HINDSOLVE_SYZYGY")
    {
        beside_syzygy(&generator, &mut targets);
    }
    for game in ["chess:KQvKR", "checkers:4"] {
        if selected("threads") {
            let speed_up = solve_seconds(game, 1) / solve_seconds(game, 2);
            targets.at_least(&format!("{game}, two threads against one"), speed_up, 1.8);
        }
        if selected("estimate") {
            estimate(game, &mut targets);
        }
    }
    if selected("probe") {
        probe();
    }
    if selected("counts")
        && let Some(figures) = peer("HINDSOLVE_CHESS_COUNTS")
    {
        counts(&figures, &mut targets);
    }
    targets.exit_code()
}

fn solve_seconds(game: &str, threads: usize) -> f64 {
    best_of(3, || Solved::new(&format!("{game} --threads {threads}")).seconds)
}

fn json(command: &mut Command) -> Value {
    serde_json::from_str(&run(command.args(["--format", "json"]))).expect("the program prints JSON")
}

fn beside_release(release: &Path, solve: &str, rounds: usize, target: f64, targets: &mut Targets) {
    let theirs = best_of(rounds, || {
        let folder = tempfile::tempdir().expect("a temporary folder");
        seconds(|| drop(run(Command::new(release).arg("solve").args(solve.split(' ')).arg("-o").arg(folder.path()))))
    });
    let ours = best_of(rounds, || Solved::new(solve).seconds);
    targets.at_least(&format!("{solve}, speed against version 0.1.0"), theirs / ours, target);
}

/// The generator's time leaves out the endings of three men, and ours includes them.
fn beside_syzygy(generator: &Path, targets: &mut Targets) {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let generator = generator.canonicalize().expect("HINDSOLVE_SYZYGY is a file");
    let generate = |arguments: &[&str]| {
        let mut command = Command::new(&generator);
        command.current_dir(folder.path()).env("RTBWDIR", ".").args(["-t", "1"]).args(arguments);
        seconds(|| drop(run(&mut command)))
    };
    generate(&["KQvK"]);
    generate(&["KRvK"]);
    let (solving, whole) = (best_of(3, || generate(&["-g", ENDING])), best_of(2, || generate(&[ENDING])));
    let ours = solve_seconds(&format!("chess:{ENDING}"), 1);
    println!("{ENDING} on one thread: {ours:.2} s; Syzygy {whole:.2} s, of which solving takes {solving:.2} s");
    targets.at_most(&format!("{ENDING}, time against Syzygy's solve alone"), ours / solving, 1.0);
    targets.at_most(&format!("{ENDING}, time against Syzygy's solve and compression"), ours / whole, 1.0);
}

fn estimate(game: &str, targets: &mut Targets) {
    let (predicted, solved) = (json(&mut hindsolve(&format!("estimate {game}"))), Solved::new(game));
    for (field, measured) in [("seconds", solved.seconds), ("table_bytes", solved.table_bytes())] {
        let ratio = predicted[field].as_f64().expect("an estimate") / measured;
        targets.at_most(&format!("{game}, the estimate's error in {field}"), ratio.max(1.0 / ratio), 2.0);
    }
}

fn probe() {
    let solved = Solved::new(&format!("chess:{ENDING}"));
    let table = Table::open(solved.folder.path()).expect("the table opens");
    let mut random = fastrand::Rng::with_seed(1);
    let positions: Vec<_> =
        (0..1 << 14).filter_map(|_| random_position(&table, &mut random).expect("a position")).collect();
    let mut positions = positions.iter().cycle();
    Criterion::default().bench_function("chess probe", |bencher| {
        bencher.iter(|| black_box(positions.next().map(|position| table.probe(position))));
    });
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
