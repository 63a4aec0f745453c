//! `enumerate` by key: against a memoised minimax, and under a cap on memory.
//!
//! `cargo bench --bench enumerate -- minimax` or `-- memory`.

use std::collections::HashMap;
use std::process::{ExitCode, Stdio};
use std::time::Duration;
use std::{fs, thread};

use hindsolve_benches::{Solved, Targets, hindsolve, seconds, selected};
use hindsolve_games::connect::Connect;
use hindsolve_games::{Game, Value};

const MEBIBYTE: f64 = 1024.0 * 1024.0;

fn main() -> ExitCode {
    let mut targets = Targets::default();
    if selected("minimax") {
        against_minimax(&mut targets);
    }
    for game in ["connect:6x4 --method enumerate", "mnk:5x4,k=4"] {
        if selected(&format!("memory {game}")) {
            let peak = peak_memory(&format!("solve {game} --threads 2 --memory 256M"));
            targets.at_most(&format!("{game} under --memory 256M, peak anonymous MiB"), peak / MEBIBYTE, 256.0);
        }
    }
    for (game, cap) in [("takeaway:20000,take=1-10000", 16), ("takeaway:100000,take=1-50000", 64), ("nim:20000+2", 16)]
    {
        if selected(&format!("memory {game}")) {
            let peak = peak_memory(&format!("solve {game} --threads 2 --memory {cap}M"));
            targets.at_most(&format!("{game} under --memory {cap}M, peak anonymous MiB"), peak / MEBIBYTE, cap.into());
        }
    }
    targets.exit_code()
}

fn against_minimax(targets: &mut Targets) {
    let solved = Solved::new("connect:6x4 --method enumerate --threads 2");
    let game = Connect::new(6, 4, 4).unwrap();
    let mut minimax = Minimax { game: &game, values: HashMap::new(), moves: Vec::new() };
    let baseline = seconds(|| assert_eq!(solved.report["value"], minimax.value(&game.start().unwrap()).as_str()));
    println!("connect:6x4: enumerate {:.2} s, memoised minimax {baseline:.2} s", solved.seconds);
    targets.at_least("connect:6x4, times as fast as a memoised minimax", baseline / solved.seconds, 4.0);
}

/// Values every position, as `enumerate` does, but keeps no distances and writes nothing.
struct Minimax<'a, G: Game> {
    game: &'a G,
    values: HashMap<u64, Value>,
    /// The moves of every position on the path, so that no call allocates.
    moves: Vec<G::Move>,
}

impl<G: Game> Minimax<'_, G> {
    fn value(&mut self, position: &G::Position) -> Value {
        if let Some(value) = self.game.outcome(position) {
            return value;
        }
        let key = self.game.canonical_key(position).0 as u64;
        if let Some(&value) = self.values.get(&key) {
            return value;
        }
        let (first, mut best) = (self.moves.len(), Value::Loss);
        self.game.moves(position, &mut self.moves);
        for at in first..self.moves.len() {
            best = best.max(self.value(&self.game.play(position, self.moves[at])).opposite());
        }
        self.moves.truncate(first);
        self.values.insert(key, best);
        best
    }
}

/// The most anonymous memory that Linux reports for this command, looking every few milliseconds.
fn peak_memory(arguments: &str) -> f64 {
    let folder = tempfile::tempdir().unwrap();
    let mut child = hindsolve(arguments).arg("-o").arg(folder.path()).stdout(Stdio::null()).spawn().unwrap();
    let (status, mut peak) = (format!("/proc/{}/status", child.id()), 0.0);
    let took = seconds(|| {
        while child.try_wait().unwrap().is_none() {
            let text = fs::read_to_string(&status).expect("measuring memory needs /proc");
            let kibibytes = text.lines().find_map(|line| line.strip_prefix("RssAnon:")?.split_whitespace().next());
            peak = kibibytes.map_or(0.0, |figure| 1024.0 * figure.parse::<f64>().unwrap()).max(peak);
            thread::sleep(Duration::from_millis(5));
        }
    });
    assert!(child.wait().unwrap().success() && peak > 0.0, "{arguments} failed");
    println!("{arguments}: {took:.1} s");
    peak
}
