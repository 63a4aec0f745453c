//! The `diagram` method against its targets.
//!
//! | Variable | Names |
//! |---|---|
//! | `HINDSOLVE_CONNECT_BASELINE` | an in-memory solver that is run as `PROGRAM WIDTH HEIGHT wdl THREADS` |
//! | `HINDSOLVE_BOECK` | `solve.out` of Markus Böck's Connect4-Strong-Solver, built with `IN_OP_GC=1 IN_OP_GC_EXCL=1` |
//! | `HINDSOLVE_7X6` | a solved `connect:7x6` table |

use std::fs;
use std::hint::black_box;
use std::path::Path;
use std::process::{Command, ExitCode};

use hindsolve_benches::{Solved, Targets, best_of, hindsolve, peer, run, seconds, selected};
use hindsolve_query::Table;

/// A tenth of the 89.6 GB that Böck published.
const MOST_GIGABYTES_OF_7X6: f64 = 8.96;

type Case = fn(&mut Targets);

fn main() -> ExitCode {
    let mut targets = Targets::default();
    let cases: [(&str, Case); 5] = [
        ("baseline", beside_the_baseline),
        ("boeck", beside_boeck),
        ("threads", from_one_thread_to_two),
        ("probe", probing),
        ("7x6", the_full_board),
    ];
    cases.into_iter().filter(|(name, _)| selected(name)).for_each(|(_, case)| case(&mut targets));
    targets.exit_code()
}

fn solve_seconds(width: u32, height: u32, threads: u32) -> f64 {
    let rounds = if width * height > 30 { 1 } else { 3 };
    best_of(rounds, || Solved::new(&format!("connect:{width}x{height} --threads {threads}")).seconds)
}

fn beside_the_baseline(targets: &mut Targets) {
    let Some(baseline) = peer("HINDSOLVE_CONNECT_BASELINE") else { return };
    for (width, height) in [(6, 5), (6, 6)] {
        let theirs = seconds(|| drop(run(Command::new(&baseline).args(format!("{width} {height} wdl 2").split(' ')))));
        let ours = solve_seconds(width, height, 2);
        targets.at_least(
            &format!("{width}x{height}, the baseline's {theirs:.2} s over {ours:.2} s"),
            theirs / ours,
            1.5,
        );
    }
}

fn beside_boeck(targets: &mut Targets) {
    let Some(solver) = peer("HINDSOLVE_BOECK") else { return };
    let solver = solver.canonicalize().expect("HINDSOLVE_BOECK names a program");
    for (width, height) in [(5, 5), (6, 4)] {
        let folder = tempfile::tempdir().expect("a temporary folder");
        let mut command = Command::new(&solver);
        command.args([24, width, height].map(|number: u32| number.to_string())).current_dir(&folder);
        let (theirs, ours) = (seconds(|| drop(run(&mut command))), solve_seconds(width, height, 2));
        targets.at_least(&format!("{width}x{height}, Böck's {theirs:.1} s over {ours:.3} s"), theirs / ours, 150.0);

        let theirs = win_and_loss_bytes(&folder.path().join(format!("solution_w{width}_h{height}")));
        let ours = Solved::new(&format!("connect:{width}x{height}")).table_bytes();
        targets.at_least(&format!("{width}x{height}, Böck's {theirs} bytes over {ours}"), theirs / ours, 20.0);
    }
}

fn win_and_loss_bytes(solution: &Path) -> f64 {
    let files = fs::read_dir(solution).expect("the solver writes its solution").flatten();
    let needed =
        files.filter(|file| ["_win.", "_loss."].iter().any(|kind| file.file_name().to_string_lossy().contains(kind)));
    needed.map(|file| file.metadata().expect("a file has a length").len() as f64).sum()
}

fn from_one_thread_to_two(targets: &mut Targets) {
    let [one, two] = [1, 2].map(|threads| solve_seconds(6, 6, threads));
    targets.at_least(&format!("6x6, one thread's {one:.2} s over two threads' {two:.2} s"), one / two, 1.8);
}

fn probing(targets: &mut Targets) {
    let [whole, half] = ["", "--keep-every 2"].map(|option| Solved::new(&format!("connect:6x5 {option}")));
    targets.at_most("6x5, megabytes", whole.table_bytes() / 1e6, 64.0);
    targets.at_most("6x5, microseconds for a warm probe", probe_microseconds(whole.folder.path()), 2.0);
    targets.at_most("6x5 --keep-every 2, share of the size", half.table_bytes() / whole.table_bytes(), 0.55);
    targets.at_most("6x5 --keep-every 2, microseconds for a warm probe", probe_microseconds(half.folder.path()), 10.0);
}

fn the_full_board(targets: &mut Targets) {
    let Some(folder) = peer("HINDSOLVE_7X6") else { return };
    let info: serde_json::Value =
        serde_json::from_str(&run(hindsolve("info --format json").arg(&folder))).expect("info prints JSON");
    let gigabytes = info["table_bytes"].as_f64().expect("info prints the table's size") / 1e9;
    targets.at_most("7x6, gigabytes", gigabytes, MOST_GIGABYTES_OF_7X6);
    targets.at_most("7x6, microseconds for a warm probe", probe_microseconds(&folder), 2.0);
    let query = || seconds(|| drop(run(hindsolve("query").arg(&folder).arg("5554224333234511764415115"))));
    targets.at_most("7x6, milliseconds for a whole query process", best_of(5, query) * 1e3, 20.0);
}

/// The mean time for the unfinished positions of random games, in random order, once their pages are in memory.
fn probe_microseconds(folder: &Path) -> f64 {
    const POSITIONS: usize = 200_000;
    let table = Table::open(folder).expect("the table opens");
    let mut random = fastrand::Rng::with_seed(1);
    let start = table.parse("start").expect("Connect has a start");
    let mut positions = Vec::new();
    while positions.len() < POSITIONS {
        let mut position = start.clone();
        while let Some(next) = table.successor(&position, random.u64(..)).expect("the table is sound") {
            positions.push(std::mem::replace(&mut position, next));
        }
    }
    random.shuffle(&mut positions);
    let probe_all = || positions.iter().for_each(|position| _ = black_box(table.probe(position).expect("a value")));
    best_of(3, || seconds(probe_all)) * 1e6 / positions.len() as f64
}
