//! Published values. The maps of Hex up to 5x5 and of Y are also those of an independent program.

use hindsolve_games::file::grid::members;
use hindsolve_games::{Game, Value};

use crate::{Solved, built_in};

/// The value of each first stone, in rows from the top.
fn map(name: &str) -> String {
    let solved = Solved::new(&built_in(name), false);
    let (grid, firsts) = (solved.game.layout().grid, crate::children(&solved.game, &solved.game.start().unwrap()));
    let mut rows = vec![String::new(); grid.height];
    for (cell, first) in members(grid.cells).zip(&firsts) {
        rows[grid.place(cell).1 as usize].push(if solved.verdict(first).value() == Value::Loss { 'W' } else { 'L' });
    }
    rows.join("/")
}

#[test]
fn the_first_stones_of_hex_are_as_published() {
    assert_eq!(map("hex:3x3"), "LLW/WWW/WLL");
    assert_eq!(map("hex:4x4"), "LLLW/LLWL/LWLL/WLLL");
    assert_eq!(map("hex:5x5"), "LLLLW/LWWWW/LWWWL/WWWWL/WLLLL");
}

/// From jh85/smallgames, jconsidi/dfa-games, and Breuker, Uiterwijk and van den Herik.
#[test]
fn starts_are_as_published() {
    for (name, distance, verdict) in [
        ("breakthrough:4x4", true, "loss in 14 plies"),
        ("breakthrough:3x7", false, "loss"),
        ("domineering:4x4", true, "win in 7 plies"),
    ] {
        let solved = Solved::new(&built_in(name), distance);
        assert_eq!(solved.verdict(&solved.game.start().unwrap()).to_string(), verdict, "{name}");
    }
}

#[test]
fn hex_has_the_expected_unfinished_boards() {
    let stats = Solved::new(&built_in("hex:4x4"), false).stats();
    let finished: hindsolve_engine::Counts = stats.layers.iter().filter_map(|row| row.finished).sum();
    assert_eq!((stats.total().wins - finished.wins, stats.total().losses - finished.losses), (5_896_679, 2_292_026));
    assert_eq!(stats.layers.iter().take(3).map(|row| row.counts.positions()).collect::<Vec<_>>(), [1, 16, 240]);
}
