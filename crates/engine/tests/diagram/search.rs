//! The search against plain minimax, and against the diagrams where minimax cannot go.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use hindsolve_engine::Request;
use hindsolve_games::connect::{Connect, Position};
use hindsolve_games::{Game, Verdict};
use hindsolve_storage::ErrorKind;
use hindsolve_tablebase::search::Search;
use hindsolve_tablebase::{Limit, Probe};
use rayon::prelude::*;

use crate::{Table, game, minimax};

fn check(game: &Connect, expected: &[(Position, Verdict)]) {
    for distance in [false, true] {
        let search = Search::new(game, distance);
        expected.par_iter().filter(|(position, _)| game.outcome(position).is_none()).for_each(|(position, verdict)| {
            let verdict = Verdict::new(verdict.value(), verdict.plies_to_end().filter(|_| distance));
            assert_eq!(
                search.probe(position).unwrap(),
                verdict,
                "{} at {}",
                game.spec(),
                game.format_position(position)
            );
        });
    }
}

#[test]
fn every_position_of_small_boards_agrees_with_minimax() {
    for (size, from) in minimax::CASES {
        let game = game(size);
        check(&game, &Vec::from_iter(minimax::solve(&game, game.parse_position(from).unwrap())));
    }
}

#[test]
fn random_games_on_larger_boards_agree_with_diagrams() {
    let mut random = fastrand::Rng::with_seed(1);
    let sizes = [
        "5x5",
        "4x6",
        "6x4",
        "7x6",
        "8x7",
        "9x7",
        "8x8,k=5",
        "13x7,k=6",
        "5x4,misere",
        "8x8,misere",
        "5x5,cylinder",
        "9x7,k=5,cylinder",
    ];
    for game in sizes.map(game) {
        let root = minimax::late_position(&game, 22, &mut random);
        let table = Table::solve(
            &game,
            &Request { distance: true, from: Some(game.format_position(&root)), ..Request::default() },
        );
        let mut expected = Vec::new();
        for _ in 0..300 {
            let (mut position, mut moves) = (root, Vec::new());
            while game.outcome(&position).is_none() {
                expected.push((position, table.probe.probe(&position).unwrap()));
                game.moves(&position, &mut moves);
                position = game.play(&position, random.choice(moves.drain(..)).unwrap());
            }
        }
        check(&game, &expected);
    }
}

#[test]
fn a_limit_stops_a_hopeless_search_and_spoils_no_later_answer() {
    let game = game("9x9");
    let search = Search::new(&game, true);
    let soon = Limit { each: Some(Duration::ZERO), ..Limit::default() };
    let stopped = Limit { stop: Some(Arc::new(AtomicBool::new(true))), ..Limit::default() };
    for (limit, kind) in [(soon, ErrorKind::TimeLimit), (stopped, ErrorKind::Interrupted)] {
        assert_eq!(search.within(limit).probe(&Position::default()).unwrap_err().kind(), kind);
    }
    assert_eq!(search.probe(&game.parse_position("4455").unwrap()).unwrap().to_string(), "win in 3 plies");
}

/// A child has none of its parent's other threads, so it must never wait for one.
#[test]
#[cfg(unix)]
#[allow(unsafe_code)]
fn a_child_that_is_forked_as_a_search_begins_can_search() {
    let game = game("7x6");
    let position = game.parse_position("2252576253462244111563365343671351441").unwrap();
    for delay in 0..40 {
        let search = Search::new(&game, true);
        std::thread::scope(|scope| {
            scope.spawn(|| search.probe(&position).unwrap());
            (0..delay * 2000).for_each(|turn| _ = std::hint::black_box(turn));
            let mut status = -1;
            // SAFETY: the child only searches, and leaves without unwinding. The alarm ends one that hangs.
            unsafe {
                let child = libc::fork();
                if child == 0 {
                    libc::alarm(120);
                    libc::_exit(search.probe(&position).is_err().into());
                }
                libc::waitpid(child, &mut status, 0);
            }
            assert_eq!(status, 0);
        });
    }
}
