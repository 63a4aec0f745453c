//! The built-in book of 7x6, and the search behind it, against their targets.
//!
//! `HINDSOLVE_BITBULLY_PYTHON` names a Python that has Markus Thill's `bitbully` package.

use std::hint::black_box;
use std::process::{Command, ExitCode};

use cpu_time::ProcessTime;
use hindsolve_benches::{Targets, best_of, hindsolve, peer, run, seconds, selected};
use hindsolve_query::{OpenOptions, Table};

const GAME: &str = "connect:7x6";
const PLIES: std::ops::RangeInclusive<usize> = 8..=24;
const POSITIONS_OF_A_PLY: usize = 30;
const PAIRS: usize = 3;

/// Scores every move of the games in its arguments, and prints the processor time and the scores of each.
const BITBULLY: &str = "
import sys, time, bitbully
agent = bitbully.BitBully()
for game in sys.argv[1:]:
    board, start = bitbully.Board(game), time.process_time()
    scores = agent.score_all_moves(board)
    print(time.process_time() - start, *(score for _, score in sorted(scores.items())))
";

/// For each position, the processor time and its moves' scores from left to right.
type Scored = Vec<(f64, Vec<i32>)>;

fn main() -> ExitCode {
    let mut targets = Targets::default();
    if selected("bitbully") {
        beside_bitbully(&mut targets);
    }
    if selected("process") {
        let query = || seconds(|| drop(run(&mut hindsolve(&format!("query {GAME} 4453")))));
        targets.at_most("milliseconds for a whole query process", best_of(9, query) * 1e3, 20.0);
        let bytes = book().info().expect("the book is sound").table_bytes;
        targets.at_most("megabytes of the book", bytes as f64 / 1e6, 8.0);
    }
    if selected("data") {
        let time = |arguments: &str| best_of(3, || seconds(|| drop(run(&mut hindsolve(arguments)))));
        let rate = |options: &str| 300.0 / time(&format!("sample {GAME} -n 300 {options}"));
        targets.at_least("samples a second at skill 0.8", rate("--skill 0.8"), 52.0);
        targets.at_least("puzzles a second", rate("--distance 7 --only-move --unique"), 10.0);
        let folder = tempfile::tempdir().expect("a temporary folder");
        let pack = || seconds(|| drop(run(hindsolve(&format!("pack {GAME} -o")).arg(folder.path().join("book")))));
        targets.at_most("seconds to pack the book", best_of(3, pack), 1.0);
    }
    targets.exit_code()
}

fn book() -> Table {
    OpenOptions::new().columns_from_zero(true).open_built_in(GAME).expect("the program has the book")
}

fn beside_bitbully(targets: &mut Targets) {
    let Some(python) = peer("HINDSOLVE_BITBULLY_PYTHON") else { return };
    let games = random_games();
    let (mut totals, mut slowest) = (Vec::new(), Vec::new());
    for _ in 0..PAIRS {
        let pair = [ours(&games), theirs(Command::new(&python).args(["-c", BITBULLY]).args(&games))];
        for ((game, ours), theirs) in games.iter().zip(&pair[0]).zip(&pair[1]) {
            assert_eq!(ours.1, theirs.1, "the scores after {game}");
        }
        totals.push(pair.each_ref().map(|scored| scored.iter().map(|(time, _)| time).sum()));
        slowest.push(pair.each_ref().map(|scored| scored.iter().map(|(time, _)| *time).fold(0.0, f64::max)));
    }
    for (what, mut pairs, target) in [("all", totals, 1.0 / 3.0), ("the slowest", slowest, 1.0)] {
        pairs.sort_by(|a: &[f64; 2], b| (a[0] / a[1]).total_cmp(&(b[0] / b[1])));
        let [ours, theirs] = pairs[PAIRS / 2];
        let what = format!("{what} of {} positions, {ours:.3} s over BitBully's {theirs:.3} s", games.len());
        targets.at_most(&what, ours / theirs, target);
    }
}

/// Unfinished games of evenly random moves, as many of each length, in random order.
fn random_games() -> Vec<String> {
    let (book, mut random) = (book(), fastrand::Rng::with_seed(1));
    let is_unfinished =
        |game: &String| book.parse(game).is_ok_and(|position| matches!(book.outcome(&position), Ok(None)));
    let mut games = Vec::new();
    for ply in PLIES {
        let tries = std::iter::repeat_with(|| (0..ply).map(|_| random.char('0'..='6')).collect());
        games.extend(tries.filter(is_unfinished).take(POSITIONS_OF_A_PLY));
    }
    random.shuffle(&mut games);
    games
}

fn ours(games: &[String]) -> Scored {
    let book = book();
    let score = |game: &String| {
        let (position, start) = (book.parse(game).expect("the game is legal"), ProcessTime::now());
        let mut moves = black_box(book.moves(&position).expect("the book is sound"));
        let time = start.elapsed().as_secs_f64();
        moves.sort_by(|a, b| a.notation().cmp(b.notation()));
        (time, moves.iter().filter_map(|ranked| book.score(&position, ranked.verdict())).collect())
    };
    games.iter().map(score).collect()
}

fn theirs(bitbully: &mut Command) -> Scored {
    let row = |line: &str| {
        let numbers: Vec<f64> = line.split(' ').map(|number| number.parse().expect("a number")).collect();
        (numbers[0], numbers[1..].iter().map(|&score| score as i32).collect())
    };
    run(bitbully).lines().map(row).collect()
}
