use super::*;

fn game(name: &str) -> Connect {
    Connect::from_spec(&name.parse().unwrap()).unwrap()
}

/// Looks for a line cell by cell, with no bit tricks.
fn shows_line(game: &Connect, position: &Position) -> bool {
    let rows = game.board(position).unwrap().rows;
    let at = |x: i32, y: i32| rows.get(y as usize).and_then(|row| row.get(x as usize)).filter(|&&cell| cell != '.');
    let starts_line = |x, y, (dx, dy): (i32, i32)| {
        at(x, y).is_some() && (1..game.line.into()).all(|i: i32| at(x + i * dx, y + i * dy) == at(x, y))
    };
    (0..13).any(|x| (0..13).any(|y| [(1, 0), (0, 1), (1, 1), (1, -1)].into_iter().any(|way| starts_line(x, y, way))))
}

#[test]
fn random_games_agree_with_their_keys_notation_and_pictures() {
    let mut random = fastrand::Rng::with_seed(1);
    for size in ["7x6", "8x7", "9x7", "13x7,k=5", "7x13,k=6", "10x10", "1x13,k=2", "13x1,k=3", "1x1", "4x4,k=3"] {
        let game = game(&format!("connect:{size}"));
        for _ in 0..20 {
            let (mut position, mut played) = (Position::EMPTY, Vec::new());
            while game.outcome(&position).is_none() {
                let mut moves = Vec::new();
                game.moves(&position, &mut moves);
                let chosen = random.choice(moves).unwrap();
                played.push(game.format_move(&position, chosen));
                position = game.play(&position, chosen);
                assert_eq!(game.outcome(&position) == Some(Value::Loss), shows_line(&game, &position));
                assert_eq!(game.position(game.key(&position)), position);
                assert_eq!(game.canonical_key(&game.mirrored(&position)), game.canonical_key(&position));
                assert_eq!(game.parse_position(&game.format_position(&position)), Ok(position));
                assert_eq!(game.parse_position(&played.join(", ")), Ok(position));
                if game.width <= 9 {
                    assert_eq!(game.parse_position(&played.concat()), Ok(position));
                }
            }
        }
    }
}

#[test]
fn a_win_at_once_is_told_from_the_threats() {
    let mut random = fastrand::Rng::with_seed(2);
    for size in ["7x6", "8x7", "9x7", "13x7", "4x13", "13x1", "1x13", "8x2", "7x6,misere", "7x6,k=5", "7x6,cylinder"] {
        let game = game(&format!("connect:{size}"));
        let mut position = Position::EMPTY;
        for _ in 0..3000 {
            let mut moves = Vec::new();
            game.moves(&position, &mut moves);
            let children: Vec<Position> = moves.into_iter().map(|chosen| game.play(&position, chosen)).collect();
            let wins = children.iter().any(|child| game.outcome(child) == Some(Value::Loss));
            assert_eq!(game.wins_at_once(&position), wins && !size.contains(','));
            position = random.choice(children).filter(|child| game.outcome(child).is_none()).unwrap_or_default();
        }
    }
}

#[test]
fn every_cell_of_every_board_has_its_mirror_image_and_its_marker() {
    for game in (1..=13).flat_map(|width| (1..=13).filter_map(move |height| Connect::new(width, height, 4).ok())) {
        for (column, row) in (0..game.width()).flat_map(|column| (0..=game.height()).map(move |row| (column, row))) {
            let (cell, bottom) = (1 << game.bit(column, row), 1 << game.bit(column, 0));
            assert_eq!(game.mirror(cell), 1 << game.bit(game.width() - 1 - column, row));
            assert_eq!(game.position(Key(game.bottom_row | cell)).filled, cell - bottom);
        }
    }
}

#[test]
fn bad_positions_are_explained() {
    let cases = [
        ("7x6", "4444444", "move 7 of \"4444444\" drops into column 4, which is full"),
        ("7x6", "45454541", "move 8 of \"45454541\" comes after the game has ended: x won on move 7"),
        ("7x6", "454545411", "move 8 of"),
        ("1x2", "111", "the board is full"),
        ("7x6", "48", "columns run from 1 to 7"),
        ("7x6", "40", "--first-column 0"),
        ("7x6", "4,,4", "move 2 of \"4,,4\" is \"\""),
        ("7x6", "4é", "not a column number"),
        ("11x4", "4453", "commas"),
        ("3x2", "x../...", "floating stone in column 1"),
        ("3x2", ".../xx.", "2 x and 0 o"),
        ("3x2", "...", "has 3 cells on one line"),
        ("3x2", "..../...", "4 cells in row 1"),
        ("3x2", ".../.q.", "'q' in row 2"),
        ("3x2", "x../o..", "no order of moves"),
        ("3x2,k=2", "oo./xx.", "both x and o"),
        ("5x1,k=2", "xxo.o", "o has moved after"),
        ("7x2,k=2", "o...o../xx.xx.o", "last move cannot have made"),
    ];
    for (size, text, cause) in cases {
        let error = game(&format!("connect:{size}")).parse_position(text).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn absurd_boards_are_refused() {
    for name in ["connect:0x6", "connect:14x2", "connect:11x10", "connect:4294967296x4294967296", "connect:7x6,k=1"] {
        assert!(Connect::from_spec(&name.parse().unwrap()).is_err(), "{name}");
    }
}

#[test]
fn columns_can_count_from_zero() {
    let (from_one, from_zero) = (game("connect:7x6"), game("connect:7x6").counting_columns_from(0));
    assert_eq!(from_zero.parse_position("3306"), from_one.parse_position("4417"));
    assert_eq!(from_zero.format_move(&Position::EMPTY, Move(0)), "0");
    assert!(from_zero.parse_position("7").unwrap_err().to_string().contains("from 0 to 6"));
}

#[test]
fn scores_count_the_winners_unplayed_stones() {
    let game = game("connect:7x6");
    let position = game.parse_position("454545").unwrap();
    assert_eq!(game.score(&position, Verdict::new(Value::Win, Some(1))), Some(18));
    assert_eq!(game.score(&position, Verdict::new(Value::Loss, Some(2))), Some(-18));
    assert_eq!(game.score(&Position::EMPTY, Verdict::new(Value::Win, Some(41))), Some(1));
    assert_eq!(game.score(&position, Verdict::new(Value::Win, None)), None);
}
