//! Game files: `enumerate` beside Connect's own code, and `saturate` beside a baseline.
//!
//! `HINDSOLVE_RELEASE` names the program of commit 19a3b11. `HINDSOLVE_SATURATE_BASELINE` names a one-thread saturation
//! that stores nothing, and takes `GAME COLUMNS ROWS bits=N`. `HINDSOLVE_ROUNDS` sets how often each is run.

use std::hint::black_box;
use std::process::{Command, ExitCode};

use hindsolve_benches::{Solved, Targets, best_of, peer, run, seconds, selected};
use hindsolve_query::Table;

const GRAVITY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../datasets/games/gravity.yaml:6x4");
const PROBES: usize = 200_000;

fn main() -> ExitCode {
    let mut targets = Targets::default();
    let rounds = std::env::var("HINDSOLVE_ROUNDS").map_or(3, |rounds| rounds.parse().expect("a number of rounds"));
    if selected("gravity") {
        gravity(rounds, &mut targets);
    }
    for (game, baseline, megabytes) in
        [("hex:6x6", "hex 6 6 bits=24", 10.0), ("breakthrough:6x5", "breakthrough 6 5 bits=26", 40.0)]
    {
        if selected(game) {
            let table = saturate(game, baseline, rounds, &mut targets);
            targets.at_most(&format!("{game}, MB of table"), table.table_bytes() / 1e6, megabytes);
            targets.at_most(&format!("{game}, microseconds for a warm probe"), probe(&table) * 1e6, 1.0);
        }
    }
    targets.exit_code()
}

fn median(what: &str, mut times: Vec<f64>) -> Option<f64> {
    times.sort_by(f64::total_cmp);
    times.get(times.len() / 2).copied().inspect(|middle| println!("{what}: {middle:.2} s"))
}

fn gravity(rounds: usize, targets: &mut Targets) {
    let (release, mut ours, mut theirs) = (peer("HINDSOLVE_RELEASE"), Vec::new(), Vec::new());
    for _ in 0..rounds {
        ours.push(Solved::new(&format!("{GRAVITY} --method enumerate")).seconds);
        theirs.extend(release.as_ref().map(|release| {
            let (folder, mut solve) = (tempfile::tempdir().expect("a temporary folder"), Command::new(release));
            seconds(|| {
                drop(run(solve.args(["solve", "connect:6x4", "--method", "enumerate", "-o"]).arg(folder.path())))
            })
        }));
    }
    if let Some((ours, theirs)) = median("gravity.yaml:6x4", ours).zip(median("connect:6x4", theirs)) {
        targets.at_most("a file's time over Connect's own", ours / theirs, 2.0);
    }
}

fn saturate(game: &str, baseline: &str, rounds: usize, targets: &mut Targets) -> Solved {
    let (program, mut on_two, mut on_one, mut theirs, mut table) =
        (peer("HINDSOLVE_SATURATE_BASELINE"), vec![], vec![], vec![], None);
    for _ in 0..rounds {
        on_two.push(table.insert(Solved::new(&format!("{game} --threads 2"))).seconds);
        on_one.push(Solved::new(&format!("{game} --threads 1")).seconds);
        theirs.extend(
            program.as_ref().map(|program| seconds(|| drop(run(Command::new(program).args(baseline.split(' ')))))),
        );
    }
    let ours = median(&format!("{game}, two threads"), on_two).expect("a round");
    for (other, times, target) in [("one thread", on_one, 1.6), ("the baseline", theirs, 3.0)] {
        if let Some(time) = median(&format!("{game}, {other}"), times) {
            targets.at_least(&format!("{game}, speed over {other}"), time / ours, target);
        }
    }
    table.expect("a round")
}

/// The seconds for a probe of an unfinished position from random play.
fn probe(solved: &Solved) -> f64 {
    let (table, mut random, mut positions) =
        (Table::open(solved.folder.path()).expect("a table"), fastrand::Rng::with_seed(0), vec![]);
    while positions.len() < PROBES {
        let game =
            std::iter::successors(table.start(), |position| table.successor(position, random.u64(..)).expect("a move"));
        positions.extend(game.filter(|position| matches!(table.outcome(position), Ok(None))));
    }
    random.shuffle(&mut positions);
    best_of(3, || seconds(|| positions.iter().for_each(|position| drop(black_box(table.probe(position))))))
        / positions.len() as f64
}
