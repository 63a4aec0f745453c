//! Loads and solves a million-node .efg file: against OpenSpiel, and against itself at a quarter of the size.
//!
//! `HINDSOLVE_OPENSPIEL_PYTHON` is the path of a Python that has the `open_spiel` package. Peak memory is read
//! from GNU `time`.

use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::process::{Command, ExitCode};

use hindsolve_benches::{Measured, Targets, binary, peer};
use tempfile::TempDir;

const ROUNDS: usize = 3;
const MOST_MEGABYTES: f64 = 294.0;

/// OpenSpiel's quickest way to the value: it prunes, and gives no strategy below the root.
const OPENSPIEL: &str = "
import sys, pyspiel
from open_spiel.python.algorithms import minimax
game: pyspiel.Game = pyspiel.load_efg_game(open(sys.argv[1]).read())
print(round(minimax.alpha_beta_search(game, maximizing_player_id=0)[0]))
";

const HEADER: &str = "EFG 2 R \"bench\" { \"A\" \"B\" }\n\"\"\n";

fn decision(text: &mut String, level: usize, set: usize) {
    writeln!(text, "p \"\" {} {set} \"\" {{ \"l\" \"r\" }} 0", level % 2 + 1).unwrap();
}

fn leaf(text: &mut String, outcome: usize, rng: &mut fastrand::Rng) {
    let payoff = rng.i32(-100..=100);
    writeln!(text, "t \"\" {outcome} \"\" {{ {payoff} {} }}", -payoff).unwrap();
}

/// A full binary tree, zero-sum so that OpenSpiel can solve it.
fn bushy(depth: usize) -> String {
    let (mut text, mut rng, mut waiting) = (HEADER.to_owned(), fastrand::Rng::with_seed(1), vec![0]);
    let (mut sets, mut outcomes) = ([0, 0], 0);
    while let Some(level) = waiting.pop() {
        if level == depth {
            outcomes += 1;
            leaf(&mut text, outcomes, &mut rng);
        } else {
            sets[level % 2] += 1;
            decision(&mut text, level, sets[level % 2]);
            waiting.extend([level + 1; 2]);
        }
    }
    text
}

/// As many nodes as `bushy`, in one chain.
fn deep(depth: usize) -> String {
    let (mut text, mut rng, moves) = (HEADER.to_owned(), fastrand::Rng::with_seed(1), (1 << depth) - 1);
    for level in 0..moves {
        decision(&mut text, level, level / 2 + 1);
        leaf(&mut text, level + 1, &mut rng);
    }
    leaf(&mut text, moves + 1, &mut rng);
    text
}

/// The quickest of a few runs of a program on a file.
fn measure(program: &Path, arguments: &[&str], file: &Path) -> Measured {
    let once = |_| Measured::of(Command::new(program).args(arguments).arg(file));
    (0..ROUNDS).map(once).min_by(|a, b| a.seconds.total_cmp(&b.seconds)).unwrap()
}

fn main() -> ExitCode {
    let (folder, mut targets) = (TempDir::new().unwrap(), Targets::default());
    let file = folder.path().join("game.efg");
    let mut solve = |shape: &str, write: fn(usize) -> String| {
        let [small, large] = [17, 19].map(|depth| {
            fs::write(&file, write(depth)).unwrap();
            measure(binary(), &["tree"], &file)
        });
        println!("{shape} tree of 1,048,575 nodes: {:.3} s, {:.0} MB", large.seconds, large.megabytes);
        targets.at_most(&format!("{shape}: time for 4 times the nodes"), large.seconds / small.seconds, 6.0);
        targets.at_most(&format!("{shape}: peak memory, MB"), large.megabytes, MOST_MEGABYTES);
        large
    };
    solve("deep", deep);
    let ours = solve("bushy", bushy);
    let json = measure(binary(), &["tree", "--format", "json"], &file);
    println!("bushy tree with its whole strategy as JSON: {:.3} s, {:.0} MB", json.seconds, json.megabytes);

    if let Some(python) = peer("HINDSOLVE_OPENSPIEL_PYTHON") {
        let theirs = measure(&python, &["-c", OPENSPIEL], &file);
        println!("OpenSpiel on the bushy tree: {:.3} s, {:.0} MB", theirs.seconds, theirs.megabytes);
        assert!(ours.printed.contains(&format!("A gets {} and", theirs.printed.trim())), "the values differ");
        targets.at_least("times as fast as OpenSpiel", theirs.seconds / ours.seconds, 3.0);
        targets.at_most("share of OpenSpiel's memory", ours.megabytes / theirs.megabytes, 0.5);
    }
    targets.exit_code()
}
