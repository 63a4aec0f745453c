use hindsolve_games::Game;
use hindsolve_games::connect::Connect;
use hindsolve_games::mnk::Mnk;

use crate::{assert_refused, game, read};

/// Every way of writing this position's board.
fn spellings<G: Game>(game: &G, position: &G::Position) -> Vec<String> {
    let board = game.board(position).unwrap();
    let rows = |[empty, x, o]: [&str; 3], between: &str| -> Vec<String> {
        let sign = |cell: &char| [empty, x, o][".xo".find(*cell).unwrap()];
        board.rows.iter().map(|row| row.iter().map(sign).collect::<Vec<_>>().join(between)).collect()
    };
    let (letters, numbers) = ([".", "x", "o"], ["0", "1", "2"]);
    let label = |at: usize| board.row_labels.get(at).map_or("", String::as_str);
    let picture = rows(letters, " ").into_iter().enumerate().map(|(at, row)| format!("  {:>2} {row}\n", label(at)));
    let picture = format!("{}     {}\n", picture.collect::<String>(), board.column_labels.join(" "));
    vec![
        rows(letters, "").join("\n"),
        rows(letters, "").join("\r\n") + "\r\n",
        rows(letters, "").concat(),
        rows(["_", "X", "O"], "").join("/"),
        rows(["-", "X", "O"], " ").join("\n"),
        rows(numbers, "").join("/"),
        format!("[{}]", rows(numbers, ",").join(", ")),
        format!("[{}]", rows(numbers, ", ").join(",\n ")),
        format!("[[{}]]", rows(["0", "1", "-1"], ", ").join("], [")),
        format!("[[{}]]", rows([" 0.", " 1.", "-1."], " ").join("]\n [")),
        format!("array([[{}]], dtype=int8)", rows(numbers, ", ").join("],\n       [")),
        format!("[[{}]]", rows(["' '", "'X'", "'O'"], ", ").join("], [")),
        format!("|{}|\n+---+", rows([" ", "x", "o"], "|").join("|\n|")),
        picture.replace('\n', " "),
        picture,
    ]
}

fn check_random_games<G: Game>(game: &G) {
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..10 {
        let mut position = game.start().unwrap();
        loop {
            for text in spellings(game, &position) {
                assert_eq!(read(game, &text), game.format_position(&position), "{}:\n{text}", game.spec());
            }
            let mut moves = Vec::new();
            if game.outcome(&position).is_some() {
                break;
            }
            game.moves(&position, &mut moves);
            position = game.play(&position, random.choice(moves).unwrap());
        }
    }
}

#[test]
fn a_board_reads_the_same_however_it_is_written() {
    for size in ["7x6", "4x4,k=3", "13x2,k=3", "5x11"] {
        let game: Connect = game(&format!("connect:{size}"));
        check_random_games(&game);
        check_random_games(&game.counting_columns_from(0));
    }
    for size in ["3x3", "4x3", "26x2", "2x12,k=4", "5x1"] {
        check_random_games(&game::<Mnk>(&format!("mnk:{size}")));
    }
}

#[test]
fn moves_may_come_in_brackets() {
    let connect = game::<Connect>("connect:4x4,k=3").counting_columns_from(0);
    for text in ["[0, 1, 0, 1]", "(0,1,0,1,)", "[0 1 0 1]", "['0', '1', '0', '1']", "array([0, 1, 0, 1])"] {
        assert_eq!(read(&connect, text), "..../..../xo../xo..", "{text}");
    }
    assert_eq!(read(&connect, "[]"), "..../..../..../....");
    assert_eq!(read(&game::<Mnk>("mnk:3x3"), "['b2', 'a1']"), ".../.x./o..");
}

#[test]
fn ten_columns_counted_from_zero_have_a_digit_each() {
    let from_zero = |size: &str| game::<Connect>(&format!("connect:{size},k=3")).counting_columns_from(0);
    for text in ["04", "0 4", "0,4"] {
        assert_eq!(read(&from_zero("10x2"), text), "........../x...o.....");
    }
    assert_eq!(read(&game::<Connect>("connect:10x1"), "10"), ".........x");
    assert_eq!(read(&from_zero("11x1"), "10"), "..........x");
    assert_refused(&from_zero("11x2"), &[("04", "one move or several"), ("45", "put commas")]);
}

#[test]
fn what_could_be_misread_is_refused() {
    assert_refused(
        &game::<Connect>("connect:4x2"),
        &[
            ("..../x0..", "both 'x' and '0'"),
            ("0000/12..", "both '0' and '.'"),
            ("[[0,0,0,0],[1,2,1,-1]]", "both '2' and \"-1\""),
            ("[0,0,0,0,1,2,0]", "7 cells on one line"),
            ("[[0,0],[0,0],[0,0],[1,2]]", "has 4 rows"),
            ("[1,2,0,0,0,0,0,0]", "floating"),
            ("....\n....\nxo..", "has 3 rows"),
            ("1,002", "names column 002"),
            ("[1, 12]", "names column 12"),
        ],
    );
    let narrow = game::<Connect>("connect:3x2").counting_columns_from(0);
    assert_refused(&narrow, &[("[2,0,0,1,2,1]", "both as moves and as a board")]);
    assert_eq!(read(&narrow, "2,0,0,1,2,1"), read(&narrow, "200121"));
    assert_refused(&game::<Mnk>("mnk:3x3"), &[("[4, 0]", "not a cell"), ("1 x . .\n2 . . .\n3 . . .", "'3' in row 3")]);
}
