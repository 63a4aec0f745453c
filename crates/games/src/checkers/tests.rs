use super::*;
use crate::index::check_index;

fn checkers(pieces: usize) -> Checkers {
    Checkers::from_spec(&format!("checkers:{pieces}").parse().unwrap()).unwrap()
}

fn moves(position: &Position) -> Vec<Move> {
    let mut moves = Vec::new();
    position.moves(&mut moves);
    moves
}

fn perft(position: &Position, depth: u32) -> u64 {
    match depth {
        1 => moves(position).len() as u64,
        _ => moves(position).into_iter().map(|chosen| perft(&position.play(chosen), depth - 1)).sum(),
    }
}

/// The figures are the perft counts that draughts programs share, credited to Aart Bik.
#[test]
fn the_published_counts_of_games_from_the_opening_position_come_out() {
    let start = fen::parse("B:W21-32:B1-12").unwrap();
    let counts: Vec<u64> = (1..=10).map(|depth| perft(&start, depth)).collect();
    assert_eq!(counts, [7, 49, 302, 1469, 7361, 36768, 179740, 845931, 3963680, 18391564]);
}

#[test]
fn jumps_are_forced_run_to_their_end_and_are_written_in_full() {
    let game = checkers(6);
    for (fen, expected) in [
        ("B:W32:B11", vec!["11-15", "11-16"]),
        ("W:WK18:B1", vec!["18-14", "18-15", "18-22", "18-23"]),
        ("B:W15,23:B1,11", vec!["11x18x27"]),
        ("B:W7:B11", vec!["11-15", "11-16"]),
        ("B:W26,27:B22", vec!["22x31"]),
        ("B:W26,27:BK22", vec!["22x31x24"]),
        ("B:W6,7,14,15:B2", vec!["2x11x18", "2x9x18"]),
        ("B:W6,7,14,15:BK2", vec!["2x11x18x9x2", "2x9x18x11x2"]),
    ] {
        let position = game.parse_position(fen).unwrap();
        let mut written: Vec<String> = moves(&position).into_iter().map(|m| game.format_move(&position, m)).collect();
        written.sort();
        assert_eq!(written, expected, "{fen}");
    }
    for (before, after) in [("B:W26,27:B22", "W:W27:BK31"), ("B:W6,7,14,15:BK2", "W:W:BK2")] {
        let position = game.parse_position(before).unwrap();
        assert_eq!(game.format_position(&position.play(moves(&position)[0])), after);
    }
}

#[test]
fn the_index_keys_and_notation_agree_with_the_moves() {
    let game = checkers(MOST_PIECES);
    for position in check_index(&game, 30_000, 1).unwrap().into_iter().flat_map(|stored| [stored, stored.turned()]) {
        assert_eq!(game.parse_position(&game.format_position(&position)), Ok(position));
        assert_eq!(game.position(game.key(&position)), position);
        assert_eq!(game.key(&position).0 >> game.key_bits(), 0);
    }
}

#[test]
fn the_board_is_drawn_as_in_the_books() {
    let game = checkers(4);
    let board = game.board(&game.parse_position("[FEN \"w:bK1,5:wk29, 32.\"]").unwrap()).unwrap();
    let rows: Vec<String> = board.rows.iter().map(String::from_iter).collect();
    assert_eq!([&rows[0], &rows[1], &rows[7]], [" B . . .", "b . . . ", "W . . w "]);
}

#[test]
fn mistakes_are_named() {
    for (name, cause) in [("checkers", "most pieces"), ("checkers:7", "2 to 6"), ("checkers:8x8", "whole number")] {
        let error = Checkers::from_spec(&name.parse().unwrap()).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
    for (fen, cause) in [
        ("11-15", "start with B: or W:"),
        ("B:W18", "no list of black's"),
        ("B:W18:W19", "twice"),
        ("B:W18:é1", "where W or B"),
        ("B:W18:B33", "from 1 to 32"),
        ("B:W0:B3", "from 1 to 32"),
        ("B:W18:BK18", "two pieces on square 18"),
        ("B:W2:B9", "write K2"),
        ("B:W21-23:B1,2", "has 5 pieces"),
        ("B:W:B", "has 0 pieces"),
    ] {
        let error = checkers(4).parse_position(fen).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}
