//! Published values. The maps of Hex up to 5x5 and of Y are also those of an independent program.

use hindsolve_engine::{Counts, Stats};
use hindsolve_games::file::FileGame;
use hindsolve_games::file::grid::members;
use hindsolve_games::{Game, Value};
use hindsolve_storage::{Access, Store};
use hindsolve_tablebase::Probe;

use crate::{Solved, built_in, open};

/// The value of each first stone, in rows from the top.
fn map_of(game: &FileGame, table: &dyn Probe<FileGame>) -> String {
    let (grid, firsts) = (game.layout().grid, crate::children(game, &game.start().unwrap()));
    let mut rows = vec![String::new(); grid.height];
    for (cell, first) in members(grid.cells).zip(&firsts) {
        rows[grid.place(cell).1 as usize].push(if table.probe(first).unwrap().value() == Value::Loss {
            'W'
        } else {
            'L'
        });
    }
    rows.join("/")
}

fn map(name: &str) -> String {
    let solved = Solved::new(&built_in(name), false);
    map_of(&solved.game, &*solved.table)
}

fn start(name: &str, distance: bool) -> String {
    let solved = Solved::new(&built_in(name), distance);
    solved.verdict(&solved.game.start().unwrap()).to_string()
}

/// The wins and the losses among the unfinished boards.
fn unfinished(stats: &Stats) -> (u64, u64) {
    let finished: Counts = stats.layers.iter().filter_map(|row| row.finished).sum();
    (stats.total().wins - finished.wins, stats.total().losses - finished.losses)
}

#[test]
fn the_first_stones_of_hex_are_as_published() {
    assert_eq!(map("hex:3x3"), "LLW/WWW/WLL");
    assert_eq!(map("hex:4x4"), "LLLW/LLWL/LWLL/WLLL");
    assert_eq!(map("hex:5x5"), "LLLLW/LWWWW/LWWWL/WWWWL/WLLLL");
}

/// The map is that of Benzene's tests.
#[test]
fn the_shipped_table_of_hex_has_the_published_first_stones() {
    let (game, path) = (built_in("hex:6x6"), concat!(env!("CARGO_MANIFEST_DIR"), "/../book-hex-6x6/hex-6x6.hspack"));
    let store = Store::open(path.as_ref(), Access::Mapped).unwrap();
    assert_eq!(map_of(&game, &*open(&game, &store)), "LLLLLW/LWWWWW/WWWWWW/WWWWWW/WWWWWL/WLLLLL");
    assert_eq!(store.manifest().unwrap().digest(), "d4e72fada1dc1dbebf9868bcc159f30a");
}

/// From jh85/smallgames and jconsidi/dfa-games.
#[test]
fn breakthrough_starts_as_published() {
    assert_eq!([start("breakthrough:4x4", true), start("breakthrough:3x7", false)], ["loss in 14 plies", "loss"]);
}

#[test]
fn hex_has_the_expected_unfinished_boards() {
    let stats = Solved::new(&built_in("hex:4x4"), false).stats();
    assert_eq!(unfinished(&stats), (5_896_679, 2_292_026));
    assert_eq!(stats.layers.iter().take(3).map(|row| row.counts.positions()).collect::<Vec<_>>(), [1, 16, 240]);
}

/// The count of Y is Brian Liou's, and Domineering's value that of Breuker, Uiterwijk and van den Herik.
#[test]
#[ignore = "takes half a minute"]
fn larger_boards_are_as_published() {
    let y = Solved::new(&built_in("y:6"), false);
    assert_eq!((&*map_of(&y.game, &*y.table), unfinished(&y.stats()).0), ("LLLLLL/LLWLL/LWWL/LLL/LL/L", 1_352_692_412));
    assert_eq!(start("breakthrough:4x5", true), "loss in 22 plies");
    assert_eq!(["hex:6x5", "hex:5x6", "domineering:5x5"].map(|name| start(name, false)), ["win", "loss", "loss"]);
}
