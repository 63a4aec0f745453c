//! Positions and moves as people type them.

use hindsolve_games::Game;
use hindsolve_games::file::FileGame;

use crate::{built_in, example, moves};

fn read(game: &FileGame, text: &str) -> String {
    game.parse_position(text).map_or_else(|error| error.to_string(), |position| game.format_position(&position))
}

#[test]
fn every_way_to_write_a_position_gives_the_same() {
    let hexapawn = [
        "ppp/.P./P.P 2",
        "ppp/.P./P.P second",
        "b1-b2",
        "1. B1-B2",
        "b1b2",
        "b2",
        "['b1-b2']",
        "p p p\r\n. P .\r\nP . P\r\n2",
        "  3 p p p\n  2 . P .\n  1 P . P\n    a b c\nSecond to move.",
        "3 p p p 2 . P . 1 P . P a b c second to move",
        "ppp.P.P.P 2",
    ];
    let y = [
        "x.../.o._/..__/.___ 1",
        "x.../.o./../. x",
        "a1,b2",
        "X.../.O./../.",
        "  a b c d\n1 x . . .\n 2 . o .\n  3 . .\n   4 .",
    ];
    for (game, texts) in [(example("hexapawn"), &hexapawn[..]), (built_in("y:4"), &y)] {
        texts.iter().for_each(|text| assert_eq!(read(&game, text), texts[0], "{text}"));
    }
    assert_eq!(read(&built_in("domineering:2x2"), "a1-a2"), read(&built_in("domineering:2x2"), "a2-a1"));
    assert_eq!(read(&example("amazons-4x4"), "b1-b3"), "..q./.Q../..../.... 1 +1 b3");
    assert_eq!(read(&example("amazons-4x4"), "b1-b3 d3"), "..q./.Q.%/..../.... 2");
}

#[test]
fn mistakes_in_a_position_are_named() {
    for (name, text, cause) in [
        ("hexapawn", "ppp/.P./P.P", "who is to move"),
        ("hexapawn", "?", "has 1 row"),
        ("hexapawn", "ppp/.P. 2", "has 2 rows"),
        ("hexapawn", "ppp/.P./P.PP 2", "4 cells in row 3"),
        ("hexapawn", "ppp/.Q./P.P 2", "'Q' at b2"),
        ("hexapawn", "b1-b2 b3-b2", "move 2"),
        ("noughts", "xx./.../...", "who is to move"),
        ("rook-duel", "r.n/.../%../N.R 1", "lacks the block at c3"),
        ("breakthrough-4x4", "b2-b3", "not legal"),
        ("breakthrough-4x4", "b3", "could be"),
        ("amazons-4x4", "..q./.Q../..../.... 1 +1 a1", "cannot go on"),
    ] {
        assert!(read(&example(name), text).contains(cause), "{}", read(&example(name), text));
    }
}

#[test]
fn moves_to_one_cell_are_told_apart() {
    let game = FileGame::new("{start: '.', moves: [do: . -> A, do: . -> B]}").unwrap();
    let start = game.start().unwrap();
    assert_eq!(
        moves(&game, &start).into_iter().map(|it| game.format_move(&start, it)).collect::<Vec<_>>(),
        ["a1=A", "a1=B"]
    );
    assert!(read(&game, "a1").contains("could be a1=A or a1=B"));
}

#[test]
fn a_row_that_spells_the_labels_stays() {
    let game = FileGame::new("{start: abc/.../ABC, moves: {do: A. -> .A}}").unwrap();
    assert_eq!(read(&game, "3 a b c\n2 . . .\n1 A B C\n  a b c"), "abc/.../ABC 1");
}
