//! Chomp's speed and size targets, and its hot loops.
//!
//! `HINDSOLVE_CHOMP_BASELINE` names a one-thread sieve that stores nothing, and `HINDSOLVE_CHOMP_PUBLIC_SIEVE` the
//! program `chomp_three_openings_fast` from DomTheDeveloper/formal-conjectures. Both take `ROWS COLUMNS`.
//! `HINDSOLVE_INSTRUCTIONS` caps the instructions here as everywhere.

use std::hint::black_box;
use std::process::{Command, ExitCode};
use std::sync::Arc;

use criterion::{Criterion, Throughput};
use hindsolve_benches::{Solved, Targets, best_of, peer, run, seconds, selected};
use hindsolve_engine::sieve::Sieve;
use hindsolve_engine::{Request, Resources, Settings};
use hindsolve_games::chomp::Chomp;
use hindsolve_games::{Game, Key};
use hindsolve_storage::{Access, Store};
use hindsolve_tablebase::instructions::Instructions;
use hindsolve_tablebase::sieve::{self, Losing, elias_fano};

const BASELINE: &str = "HINDSOLVE_CHOMP_BASELINE";
const PUBLIC_SIEVE: &str = "HINDSOLVE_CHOMP_PUBLIC_SIEVE";
const ROUNDS: usize = 3;
const PROBES: usize = 200_000;

struct Case {
    rows: u64,
    columns: u64,
    peer: &'static str,
    times_as_fast: f64,
    /// Thin bars are solved on one thread.
    scales: bool,
}

const CASES: [Case; 6] = [
    Case { rows: 18, columns: 18, peer: BASELINE, times_as_fast: 2.5, scales: true },
    Case { rows: 10, columns: 42, peer: BASELINE, times_as_fast: 2.5, scales: true },
    Case { rows: 12, columns: 30, peer: BASELINE, times_as_fast: 2.5, scales: true },
    Case { rows: 8, columns: 60, peer: BASELINE, times_as_fast: 2.5, scales: true },
    Case { rows: 4, columns: 1000, peer: BASELINE, times_as_fast: 1.0, scales: false },
    Case { rows: 3, columns: 5000, peer: PUBLIC_SIEVE, times_as_fast: 1.0, scales: false },
];

fn main() -> ExitCode {
    let mut targets = Targets::default();
    println!("instructions: {}", Instructions::best().name());
    for case in &CASES {
        let game = Arc::new(Chomp::new(case.rows, case.columns).expect("a bar"));
        if selected(&game.spec()) {
            let table = check_speed(case, &game.spec(), &mut targets);
            check_table(&game, &table, &mut targets);
        }
    }
    hot_loops(&mut Criterion::default().sample_size(10).configure_from_args());
    targets.exit_code()
}

/// Runs ours and the peer by turns, and compares medians.
fn check_speed(case: &Case, name: &str, targets: &mut Targets) -> Solved {
    let (program, size) = (peer(case.peer), [case.rows, case.columns].map(|side| side.to_string()));
    let (mut on_two, mut on_one, mut theirs, mut table) = (Vec::new(), Vec::new(), Vec::new(), None);
    for _ in 0..ROUNDS {
        on_two.push(table.insert(Solved::new(&format!("{name} --threads 2"))).seconds);
        on_one.extend(case.scales.then(|| Solved::new(&format!("{name} --threads 1")).seconds));
        theirs.extend(program.as_ref().map(|program| seconds(|| drop(run(Command::new(program).args(&size))))));
    }
    let median = |what: &str, mut times: Vec<f64>| {
        times.sort_by(f64::total_cmp);
        let middle = *times.get(ROUNDS / 2)?;
        println!("{name}, {what}: {middle:.2} s ({:.2} to {:.2})", times[0], times[ROUNDS - 1]);
        Some(middle)
    };
    let ours = median("two threads", on_two).expect("a round");
    if let Some(alone) = median("one thread", on_one) {
        targets.at_least(&format!("{name}, two threads over one"), alone / ours, 1.8);
    }
    if let Some(theirs) = median("the peer", theirs) {
        targets.at_least(&format!("{name}, speed over the peer's"), theirs / ours, case.times_as_fast);
    }
    table.expect("a round")
}

fn check_table(game: &Arc<Chomp>, table: &Solved, targets: &mut Targets) {
    let (name, total) = (game.spec(), game.ranks().total());
    let store = Store::open(table.folder.path(), Access::Mapped).expect("the table opens");
    let stored = Losing::open(game, &store).expect("a sieve table");
    let count = |unit| stored.list(unit).expect("a sound table").shape().count();
    let losing = (0..stored.layout().units()).map(count).sum::<u64>() as f64;
    let (bits, bound) = (table.table_bytes() * 8.0 / losing, (total as f64 / losing).log2() + 3.0);
    targets.at_most(&format!("{name}, bits for each losing position"), bits, bound);

    let mut random = fastrand::Rng::with_seed(0);
    let positions: Vec<_> = (0..PROBES).map(|_| game.position(Key(random.u64(1..total).into()))).collect();
    let reader = sieve::open(Arc::clone(game), store).expect("a sieve table");
    let probe_all = || positions.iter().for_each(|position| drop(black_box(reader.probe(position))));
    let warm = best_of(3, || seconds(probe_all));
    targets.at_most(&format!("{name}, microseconds for a warm probe"), warm / PROBES as f64 * 1e6, 1.0);
}

fn hot_loops(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("loops");
    let settings = Settings { resources: Resources::new(Some(1), None).expect("one thread"), ..Settings::default() };
    for (name, rows, columns) in [("units", 15, 15), ("thin", 4, 300)] {
        let game = Chomp::new(rows, columns).expect("a bar");
        let solve = || {
            let folder = tempfile::tempdir().expect("a temporary folder");
            hindsolve_engine::solve(&Sieve, &game, &Request::default(), folder.path(), &settings).expect("it solves");
        };
        group
            .throughput(Throughput::Elements(game.ranks().total()))
            .bench_function(name, |bencher| bencher.iter(solve));
    }
    let mut random = fastrand::Rng::with_seed(0);
    let ranks: Vec<u64> = (0..1 << 20).map(|index| index * 200 + random.u64(..200)).collect();
    group.throughput(Throughput::Elements(ranks.len() as u64));
    group.bench_function("encode", |bencher| bencher.iter(|| elias_fano::encode(200 << 20, &ranks)));
}
