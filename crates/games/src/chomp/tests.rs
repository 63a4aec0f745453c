use super::*;

fn after(game: &Chomp, from: &str, name: &str) -> (String, Cell) {
    let (position, mut bites) = (game.parse_position(from).unwrap(), Vec::new());
    game.moves(&position, &mut bites);
    let bite = bites.into_iter().find(|&bite| game.format_move(&position, bite) == name).unwrap();
    (game.format_position(&game.play(&position, bite)), game.route(&position, bite).unwrap().to)
}

#[test]
fn a_bite_means_the_same_in_either_orientation() {
    for game in [Chomp::new(4, 6).unwrap(), Chomp::new(7, 5).unwrap()] {
        assert_eq!(after(&game, "5,5,3", "2:3"), ("5,2,2".to_owned(), Cell { row: game.rows() - 2, column: 2 }));
        assert_eq!(after(&game, " 5 5 3 0 0 0 0 0", "3:1").0, "5,5");
        assert_eq!(after(&game, "5, 5, 3", "1:1").0, "0");
        assert_eq!(game.outcome(&game.parse_position("0").unwrap()), Some(Value::Win));
    }
}

#[test]
fn keys_number_the_positions_in_order() {
    let game = Chomp::new(4, 6).unwrap();
    let positions: Vec<Position> = (0..210).map(|key| game.position(Key(key))).collect();
    assert!(positions.is_sorted_by(|a, b| a.strips < b.strips));
    assert_eq!((positions.last().copied(), game.key_bits()), (game.start(), 8));
    for (key, position) in (0..).zip(&positions) {
        assert_eq!(game.key(position), Key(key));
        assert_eq!(game.parse_position(&game.format_position(position)).as_ref(), Ok(position));
    }
}

#[test]
fn the_poison_is_drawn_bottom_left() {
    let game = Chomp::new(3, 2).unwrap();
    let board = game.board(&game.parse_position("2,1").unwrap()).unwrap();
    assert_eq!(board.rows, [['.', '.'], ['#', '.'], ['P', '#']]);
    assert_eq!(board.row_labels, ["3", "2", "1"]);
}

#[test]
fn mistakes_are_named() {
    let game = Chomp::new(3, 5).unwrap();
    let cases = [
        (game.parse_position("3,4").unwrap_err(), "row 2 of \"3,4\" is longer than row 1"),
        (game.parse_position("3,0,1").unwrap_err(), "never grow"),
        (game.parse_position("6").unwrap_err(), "needs a bar of 1x6"),
        (game.parse_position("4294967297").unwrap_err(), "does not fit"),
        (game.parse_position("1,1,1,1").unwrap_err(), "needs a bar of 4x1"),
        (game.parse_position("3,,1").unwrap_err(), "whole number"),
        (game.parse_position(" ").unwrap_err(), "blank"),
        (Chomp::new(0, 4).unwrap_err(), "no squares"),
        (Chomp::new(33, 33).unwrap_err(), "overflow"),
        (Chomp::new(1_000_000, 1_000_000).unwrap_err(), "overflow"),
        (Chomp::new(1, u64::MAX).unwrap_err(), "at most 1000000"),
    ];
    for (error, cause) in cases {
        assert!(error.to_string().contains(cause), "{error}");
    }
    assert!(Chomp::new(33, 32).is_ok());
}

#[test]
fn the_rules_conform() {
    for (rows, columns) in [(1, 1), (5, 5), (3, 40), (40, 3), (9, 12)] {
        crate::conformance::check(&Chomp::new(rows, columns).unwrap()).unwrap();
    }
}

#[test]
fn reachable_positions_are_those_inside_the_root() {
    let game = Chomp::new(4, 6).unwrap();
    assert_eq!(game.reachable(&game.start().unwrap()), Some(210.0));
    assert_eq!(game.reachable(&game.parse_position("3,1").unwrap()), Some(7.0));
}

#[test]
fn ranks_run_on_in_order_past_the_lengths_that_are_tabulated() {
    let mut random = fastrand::Rng::with_seed(1);
    for (rows, columns) in [(1, 1_000_000), (2, 1_000_000), (3, 1_000_000), (4, 100_000)] {
        let ranks = Ranks::new(rows, columns).unwrap();
        let mut sum = 0;
        for length in 0..=columns.min(60_000) {
            assert_eq!(ranks.before(rows, length), sum);
            sum += ranks.block(rows - 1, length);
        }
        for _ in 0..500 {
            let most = columns as u32 >> random.u32(..8);
            let mut lengths: Vec<u32> = (0..rows).map(|_| random.u32(..=most)).collect();
            lengths.sort_by(|a, b| b.cmp(a));
            let mut back = vec![0; rows];
            ranks.unrank(ranks.rank(rows, lengths.iter().copied()), &mut back);
            assert_eq!(back, lengths);
        }
    }
}
