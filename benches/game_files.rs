//! Game files: `enumerate` beside Connect's own code, and `saturate` beside a baseline.
//!
//! `HINDSOLVE_RELEASE` names the program of commit 19a3b11. `HINDSOLVE_SATURATE_BASELINE` names a one-thread saturation
//! that stores nothing, and takes `GAME COLUMNS ROWS bits=N`. `HINDSOLVE_ROUNDS` sets how often each is run.
//! Peak memory is read by GNU `time`.

use std::hint::black_box;
use std::path::Path;
use std::process::{Command, ExitCode};

use hindsolve_benches::{Measured, Solved, Targets, best_of, hindsolve, peer, run, seconds, selected};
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
            saturate(game, baseline, megabytes, rounds, &mut targets);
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

fn saturate(game: &str, baseline: &str, most_megabytes: f64, rounds: usize, targets: &mut Targets) {
    let (program, mut on_two, mut on_one, mut theirs) = (peer("HINDSOLVE_SATURATE_BASELINE"), vec![], vec![], vec![]);
    let solve = |threads: usize, runs: &mut Vec<Measured>| {
        let (folder, arguments) = (tempfile::tempdir().expect("a folder"), format!("solve {game} --threads {threads}"));
        runs.push(Measured::of(hindsolve(&arguments).args(["--format", "json", "-o"]).arg(folder.path())));
        folder
    };
    let round = |_| {
        theirs.extend(program.as_ref().map(|program| Measured::of(Command::new(program).args(baseline.split(' ')))));
        solve(1, &mut on_one);
        solve(2, &mut on_two)
    };
    let folder = (0..rounds).map(round).reduce(|_, later| later).expect("a round");
    let time =
        |who: &str, runs: &[Measured]| median(&format!("{game}, {who}"), runs.iter().map(|it| it.seconds).collect());
    let ours = time("two threads", &on_two).expect("a round");
    for (other, runs, target) in [("one thread", &on_one, 1.6), ("the baseline", &theirs, 3.0)] {
        if let Some(time) = time(other, runs) {
            targets.at_least(&format!("{game}, speed over {other}"), time / ours, target);
        }
    }
    let peak = |runs: &[Measured]| runs.iter().map(|it| it.megabytes).reduce(f64::max);
    if let Some((ours, theirs)) = peak(&on_two).zip(peak(&theirs)) {
        targets.at_most(&format!("{game}, MiB of memory"), ours, theirs / 2.0);
    }
    let report: serde_json::Value = serde_json::from_str(&on_two[0].printed).expect("solve prints JSON");
    let bytes = report["table_bytes"].as_f64().expect("solve prints the table's size");
    targets.at_most(&format!("{game}, MB of table"), bytes / 1e6, most_megabytes);
    targets.at_most(&format!("{game}, microseconds for a warm probe"), probe(folder.path()) * 1e6, 1.0);
}

/// The seconds for a probe of an unfinished position from random play.
fn probe(folder: &Path) -> f64 {
    let (table, mut random, mut positions) =
        (Table::open(folder).expect("a table"), fastrand::Rng::with_seed(0), vec![]);
    while positions.len() < PROBES {
        let game =
            std::iter::successors(table.start(), |position| table.successor(position, random.u64(..)).expect("a move"));
        positions.extend(game.filter(|position| matches!(table.outcome(position), Ok(None))));
    }
    random.shuffle(&mut positions);
    best_of(3, || seconds(|| positions.iter().for_each(|position| drop(black_box(table.probe(position))))))
        / positions.len() as f64
}
