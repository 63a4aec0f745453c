//! The player behind `play` and the explorer never does worse than its table says.

use fastrand::Rng;
use hindsolve::query::Position;
use hindsolve::{Solve, Table, Value};
use hindsolve_walk::random_position;

use crate::support::Desk;

const GAMES: u64 = 1000;
/// A game that goes on this long is taken for a draw. No win in these tables takes as long.
const LONGEST_GAME: u32 = 100;

/// How the rules say that the game ended for the perfect player, and after how many plies. Its opponent plays
/// perfectly with the chance `care`, and else at random.
fn play(table: &Table, mut position: Position, seat: u32, care: f64, random: &mut Rng) -> (Value, u32) {
    for ply in 0..LONGEST_GAME {
        let is_perfects_turn = ply % 2 == seat;
        if let Some(outcome) = table.outcome(&position).unwrap() {
            return (if is_perfects_turn { outcome } else { outcome.opposite() }, ply);
        }
        position = if is_perfects_turn || random.f64() < care {
            table.play(&position, table.best_move(&position).unwrap().unwrap().notation()).unwrap()
        } else {
            table.successor(&position, random.u64(..)).unwrap().unwrap()
        };
    }
    (Value::Draw, LONGEST_GAME)
}

/// A few random plies into the game, so that each side meets wins, draws and losses.
fn root(table: &Table, random: &mut Rng) -> Position {
    let first = table.start().unwrap_or_else(|| random_position(table, random).unwrap().unwrap());
    (0..random.u32(..5)).fold(first, |at, _| table.successor(&at, random.u64(..)).unwrap().unwrap_or(at))
}

fn check(game: &str, distance: bool) {
    let desk = Desk::new();
    let table = Solve::new(game).distance(distance).run(desk.path("table")).unwrap();
    let (mut wins_kept, mut gifts_taken) = (0, 0);
    for seed in 0..GAMES {
        let mut random = Rng::with_seed(seed);
        let (root, seat) = (root(&table, &mut random), random.u32(..2));
        let verdict = table.probe(&root).unwrap();
        let promised = if seat == 0 { verdict.value() } else { verdict.value().opposite() };
        let (result, plies) = play(&table, root, seat, random.f64(), &mut random);
        assert!(result >= promised, "{game}, seed {seed}: a {promised} ended as a {result}");
        if let Some(distance) = verdict.plies_to_end().filter(|_| result == promised) {
            let in_time = if promised == Value::Win { plies <= distance } else { plies >= distance };
            assert!(in_time, "{game}, seed {seed}: a {promised} in {distance} took {plies}");
        }
        wins_kept += u32::from(promised == Value::Win);
        gifts_taken += u32::from(result > promised);
    }
    assert!(wins_kept >= 50 && gifts_taken >= 20, "{game}: {wins_kept} wins kept, {gifts_taken} gifts taken");
}

#[test]
fn in_connect() {
    check("connect:4x4,k=3", false);
    check("connect:5x4", true);
}

#[test]
fn in_chomp() {
    check("chomp:5x7", false);
    check("chomp:4x6", true);
}

#[test]
fn a_lost_bar_is_nibbled_and_not_given_away() {
    let desk = Desk::new();
    let table = Solve::new("chomp:3x4").run(desk.path("table")).unwrap();
    let best = table.best_move(&table.parse("4,2,2").unwrap()).unwrap().unwrap();
    assert_eq!((best.verdict().value(), best.notation()), (Value::Loss, "1:4"));
}

#[test]
fn in_mnk() {
    check("mnk:4x3,k=3", true);
}

#[test]
fn in_games_of_heaps() {
    for game in ["nim:3+4+5", "nim:3+4+5,misere", "takeaway:30,take=1+3+4"] {
        check(game, true);
    }
}

#[test]
fn in_chess() {
    check("chess:KPvK", true);
}

#[test]
fn in_checkers() {
    check("checkers:2", true);
}
