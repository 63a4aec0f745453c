//! What the games tell people: advice that wins when it is followed to the letter, and marks on the right cells.

use hindsolve_games::checkers::Checkers;
use hindsolve_games::chess::Chess;
use hindsolve_games::connect::Connect;
use hindsolve_games::mnk::{Mnk, TicTacToe};
use hindsolve_games::nim::Nim;
use hindsolve_games::takeaway::Takeaway;
use hindsolve_games::{Cell, Game, Value};

fn game<G: Game>(spec: &str) -> G {
    G::from_spec(&spec.parse().unwrap()).unwrap()
}

fn moves<G: Game>(game: &G, position: &G::Position) -> Vec<G::Move> {
    let mut moves = Vec::new();
    if game.outcome(position).is_none() {
        game.moves(position, &mut moves);
    }
    moves
}

fn pairs(cells: &[Cell]) -> Vec<(usize, usize)> {
    let mut pairs: Vec<_> = cells.iter().map(|cell| (cell.row, cell.column)).collect();
    pairs.sort_unstable();
    pairs
}

fn remark<G: Game>(spec: &str, position: &str) -> Option<(String, Vec<(usize, usize)>)> {
    let game: G = game(spec);
    let remark = game.guide()?.remark(&game.parse_position(position).unwrap())?;
    Some((remark.text, pairs(&remark.cells)))
}

/// The number that follows these words.
fn number_after(text: &str, words: &str) -> Option<u64> {
    text.split_once(words)?.1.split(|letter: char| !letter.is_ascii_digit()).next()?.parse().ok()
}

#[test]
fn take_away_advice_names_a_winning_take_and_a_round_that_keeps_the_win() {
    for takes in [&[1, 2, 3][..], &[1], &[2, 3, 4, 5], &[1, 3, 4], &[2, 4, 7]] {
        for misere in [false, true] {
            let game = Takeaway::new(60, takes, misere).unwrap();
            let mut lost: Vec<bool> = vec![!misere; takes[0] as usize];
            for pile in takes[0]..=60 {
                lost.push(!takes.iter().any(|&take| take <= pile && lost[(pile - take) as usize]));
                let advice = game.guide().unwrap().strategy(&game.parse_position(&pile.to_string()).unwrap()).unwrap();
                let rest = pile - number_after(&advice, "Take ").unwrap_or(0);
                assert!(lost[rest as usize] && (rest == pile || takes.contains(&(pile - rest))), "{advice}");
                if let Some(round) = number_after(&advice, "add up to ") {
                    assert!(lost[(rest - round) as usize] && takes.iter().all(|take| takes.contains(&(round - take))));
                }
                assert!(number_after(&advice, "Those are ").is_none_or(|pile| lost[pile as usize]), "{advice}");
            }
        }
    }
}

#[test]
fn nim_advice_names_a_winning_move_wherever_there_is_one() {
    for spec in ["nim:5+5+5", "nim:5+5+5,misere"] {
        let game: Nim = game(spec);
        for heaps in 1..216 {
            let position = game.parse_position(&format!("{},{},{}", heaps / 36, heaps / 6 % 6, heaps % 6)).unwrap();
            let advice = game.guide().unwrap().strategy(&position).unwrap();
            assert_eq!(advice.contains("Take "), game.known_value(&position) == Some(Value::Win), "{advice}");
            if let Some((taken, heap)) = number_after(&advice, "Take ").zip(number_after(&advice, "from heap ")) {
                let is_named = |&chosen: &_| game.format_move(&position, chosen) == format!("{heap}:{taken}");
                let chosen = moves(&game, &position).into_iter().find(is_named).unwrap();
                assert_eq!(game.known_value(&game.play(&position, chosen)), Some(Value::Loss), "{advice}");
            }
        }
    }
    let game: Nim = game("nim:3+4+5");
    let advice = game.guide().unwrap().strategy(&game.start().unwrap()).unwrap();
    assert!(advice.contains("2+1, 4 and 4+1. All pair up but the 2s. Take 2 from heap 1"), "{advice}");
}

#[test]
fn lines_checks_and_mates_are_pointed_out() {
    let said = |text: &str, cells: &[(usize, usize)]| Some((text.to_owned(), cells.to_vec()));
    let five = [(5, 0), (5, 1), (5, 2), (5, 3), (5, 4)];
    assert_eq!(remark::<Connect>("connect:7x6", "112244553"), said("x has made 4 in a line", &five));
    assert_eq!(remark::<Connect>("connect:7x6", "112244"), None);
    let round = [(3, 0), (3, 1), (3, 3), (3, 4)];
    assert_eq!(remark::<Connect>("connect:5x4,misere,cylinder", "4455112"), said("x has made 4 in a line", &round));
    assert_eq!(remark::<Connect>("connect:2x2", "1122"), said("the board is full", &[]));
    assert_eq!(
        remark::<TicTacToe>("tictactoe", "xxo/xo./o.."),
        said("o has made 3 in a line", &[(0, 2), (1, 1), (2, 0)])
    );
    let chess = |fen| remark::<Chess>("chess:KQvK", fen);
    assert_eq!(chess("k7/1Q6/2K5/8/8/8/8/8 b"), said("checkmate", &[(0, 0)]));
    assert_eq!(chess("k7/1Q6/8/2K5/8/8/8/8 b"), said("check", &[(0, 0)]));
    assert_eq!(chess("k7/2Q5/2K5/8/8/8/8/8 b"), said("stalemate", &[]));
    assert_eq!(remark::<Checkers>("checkers:3", "B:W15,23:B11"), said("black must jump", &[]));
}

#[test]
fn a_jump_lands_on_each_square_that_its_name_has() {
    let game: Checkers = game("checkers:3");
    let position = game.parse_position("B:W15,23:B11").unwrap();
    assert_eq!(pairs(&game.guide().unwrap().hops(&position, moves(&game, &position)[0])), [(4, 3)]);
}

#[test]
fn a_position_that_is_set_up_as_it_is_drawn_is_the_same_position() {
    fn walk<G: Game>(spec: &str, from: &str) {
        let (game, mut random) = (game::<G>(spec), fastrand::Rng::with_seed(1));
        let (guide, root) = (game.guide().unwrap(), game.parse_position(from).unwrap());
        let mut position = root.clone();
        for _ in 0..300 {
            let board = game.board(&position).unwrap();
            assert!(board.rows.concat().iter().all(|&letter| guide.pieces().contains(letter) || ". ".contains(letter)));
            assert!(guide.arrange(&board, game.to_move(&position).unwrap()).unwrap() == position, "{spec}");
            position =
                random.choice(moves(&game, &position)).map_or(root.clone(), |chosen| game.play(&position, chosen));
        }
    }
    walk::<Connect>("connect:5x4", "3");
    walk::<Mnk>("mnk:4x3", "a1");
    walk::<Chess>("chess:KPvKR", "8/2P5/8/8/1k6/8/4K3/7r w");
    walk::<Checkers>("checkers:4", "B:W18,K24:B12,K1");
}
