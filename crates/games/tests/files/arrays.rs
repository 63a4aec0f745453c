//! Boards as arrays, and the columns of moves.

use std::collections::HashSet;

use hindsolve_games::Game;
use hindsolve_games::file::FileGame;

use crate::random::File;
use crate::{built_in, example, moves};

/// A board's numbers, from its text alone.
fn numbers(text: &str, pieces: &[String; 2]) -> Vec<i8> {
    let number = |sign: char| match pieces.each_ref().map(|own| own.find(sign)) {
        [Some(at), _] => at as i8 + 1,
        [_, Some(at)] => -(at as i8) - 1,
        _ => 99 * i8::from(sign == '%'),
    };
    text.split(' ').next().unwrap().chars().filter(|&sign| sign != '/').map(number).collect()
}

#[test]
fn in_random_files_arrays_are_their_positions_and_every_move_has_a_column() {
    let examples = ["amazons-4x4", "popout", "jumps", "peg-solitaire", "y-4", "othello-4x4", "dao"].map(example);
    let random_files = (0..400).map(|seed| FileGame::new(&File::random(seed, false).text()).unwrap());
    let (mut random, mut shared_cells) = (fastrand::Rng::with_seed(1), 0);
    for game in examples.into_iter().chain(random_files) {
        let (arrays, start) = (game.arrays().unwrap(), game.start().unwrap());
        let (listed, pieces) = (arrays.move_columns(), game.board(&start).unwrap().pieces);
        let columns = HashSet::<&String>::from_iter(&listed);
        assert_eq!(columns.len(), listed.len());
        let mut position = start;
        for _ in 0..150 {
            let (text, legal) = (game.format_position(&position), moves(&game, &position));
            if !text.contains(" +") {
                let read = arrays.parse_array(&numbers(&text, &pieces), Some(position.side() as usize));
                assert_eq!(read.unwrap(), position, "{text}");
            }
            for name in legal.iter().map(|&chosen| game.format_move(&position, chosen)) {
                assert!(columns.contains(&name), "{name} at {text} in {:?}", game.definition());
                shared_cells += usize::from(name.contains(['=', ':']));
            }
            position = random.choice(legal).map_or(start, |chosen| game.play(&position, chosen));
        }
    }
    assert!(shared_cells > 100);
}

#[test]
fn a_game_of_placing_has_a_column_for_each_cell_and_no_other() {
    let columns = |game: FileGame| game.arrays().unwrap().move_columns().join(" ");
    assert_eq!(columns(example("noughts")), "a3 b3 c3 a2 b2 c2 a1 b1 c1");
    assert_eq!(columns(built_in("hex:2x2")), "a1 b1 a2 b2");
    assert!(columns(built_in("othello:4x4")).ends_with("c1 d1 pass"));
}

#[test]
fn the_first_board_tells_the_side_to_move_only_where_every_board_does() {
    for (name, tells) in [("noughts", true), ("peg-solitaire", true), ("rook-duel", false)] {
        let game = example(name);
        let start = game.start().unwrap();
        let cells = numbers(&game.format_position(&start), &game.board(&start).unwrap().pieces);
        match game.arrays().unwrap().parse_array(&cells, None) {
            Ok(read) => assert!(tells && read == start, "{name}"),
            Err(error) => assert!(!tells && error.to_string().contains("give to_move"), "{name}: {error}"),
        }
    }
}
