//! Each method against its targets: a second thread, the estimate, the table's size and a warm probe.
//!
//! `cargo bench --bench tables -- chomp` runs the cases of that name. `HINDSOLVE_7X6` names a solved `connect:7x6`.

use std::hint::black_box;
use std::path::Path;
use std::process::ExitCode;

use hindsolve_benches::{Solved, Targets, best_of, hindsolve, json, peer, run, seconds, selected};
use hindsolve_query::Table;
use hindsolve_walk::random_position;

/// The arguments of `solve`, the most megabytes, and the most microseconds for a warm probe.
/// A table may grow to a tenth more than docs/performance.md gives.
const CASES: [(&str, f64, f64); 10] = [
    ("connect:6x5", 35.2, 2.0),
    ("connect:6x5 --keep-every 2", 17.6, 10.0),
    ("connect:6x6", 249.0, 2.0),
    ("chomp:18x18", 49.8, 1.0),
    ("chomp:10x42", 136.0, 1.0),
    ("chomp:8x60", 62.0, 1.0),
    ("chomp:3x5000", 8.5, 1.0),
    ("connect:6x4 --method enumerate", 48.0, 0.8),
    ("chess:KQvKR", 1.9, 1.0),
    ("checkers:4", 3.4, 1.0),
];
/// Thin bars are solved on one thread.
const UNSHARED: &str = "chomp:3x5000";
/// Endings with layers in slices, for which only the second thread is measured.
const SLICED: [&str; 2] = ["checkers:5", "chess:KBBvKN"];

fn main() -> ExitCode {
    let mut targets = Targets::default();
    for (solve, megabytes, microseconds) in CASES.into_iter().filter(|(solve, ..)| selected(solve)) {
        let on = |threads: u32| Solved::new(&format!("{solve} --threads {threads}"));
        let solved = on(2);
        if solve != UNSHARED {
            let speed_up = best_of(3, || on(1).seconds) / best_of(2, || on(2).seconds).min(solved.seconds);
            targets.at_least(&format!("{solve}, two threads over one"), speed_up, 1.8);
        }
        let estimate = json(&mut hindsolve(&format!("estimate {solve} --threads 2")));
        for (field, measured) in [("seconds", solved.seconds), ("table_bytes", solved.table_bytes())] {
            let ratio = estimate[field].as_f64().expect("an estimate") / measured;
            targets.at_most(&format!("{solve}, the estimate's error in {field}"), ratio.max(1.0 / ratio), 2.0);
        }
        check_table(solve, solved.folder.path(), megabytes, microseconds, &mut targets);
    }
    for solve in SLICED.into_iter().filter(|solve| selected(solve)) {
        let on = |threads: u32| Solved::new(&format!("{solve} --threads {threads}")).seconds;
        let mut pairs = [(); 3].map(|()| on(1) / on(2));
        pairs.sort_by(f64::total_cmp);
        targets.at_least(&format!("{solve}, two threads over one"), pairs[1], 1.7);
    }
    if selected("connect:7x6")
        && let Some(folder) = peer("HINDSOLVE_7X6")
    {
        // A tenth of the 89.6 GB that Böck published.
        check_table("connect:7x6", &folder, 8960.0, 2.0, &mut targets);
        let query = || seconds(|| drop(run(hindsolve("query").arg(&folder).arg("5554224333234511764415115"))));
        targets.at_most("connect:7x6, milliseconds for a whole query process", best_of(5, query) * 1e3, 20.0);
    }
    targets.exit_code()
}

fn check_table(name: &str, folder: &Path, megabytes: f64, microseconds: f64, targets: &mut Targets) {
    let table = Table::open(folder).expect("the table opens");
    let bytes = table.info().expect("the table is sound").table_bytes;
    targets.at_most(&format!("{name}, megabytes"), bytes as f64 / 1e6, megabytes);
    targets.at_most(&format!("{name}, microseconds for a warm probe"), warm_probe(&table) * 1e6, microseconds);
}

/// The mean time over unfinished positions in random order, once their pages are in memory. They are drawn evenly
/// from a table that numbers them, and else come from random games.
fn warm_probe(table: &Table) -> f64 {
    const POSITIONS: usize = 200_000;
    let (mut random, mut positions, mut played) = (fastrand::Rng::with_seed(1), Vec::new(), None);
    while positions.len() < POSITIONS {
        let drawn = random_position(table, &mut random).expect("the table is sound");
        let position = drawn.or(played).or_else(|| table.start()).expect("a position");
        played = table.successor(&position, random.u64(..)).expect("the table is sound");
        positions.extend(played.is_some().then_some(position));
    }
    random.shuffle(&mut positions);
    let probe_all = || positions.iter().for_each(|position| _ = black_box(table.probe(position).expect("a value")));
    best_of(3, || seconds(probe_all)) / POSITIONS as f64
}
