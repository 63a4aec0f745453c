use super::geometry::Role;
use super::*;
use crate::index::check_index;

fn chess(men: &str) -> Chess {
    Chess::from_spec(&format!("chess:{men}").parse().unwrap()).unwrap()
}

/// Positions from every layer of the endings that lead to all others, in random orientations.
fn samples(men: &str, count: usize) -> (Chess, Vec<Position>) {
    let game = chess(men);
    let mut random = fastrand::Rng::with_seed(7);
    let mut positions = check_index(&game, count, 1).unwrap();
    for position in &mut positions {
        let mut images = vec![*position];
        game.symmetric_images(position, &mut images);
        assert!(images.iter().all(|image| game.canonical_key(image) == game.canonical_key(position)));
        *position = images[random.usize(..images.len())];
    }
    (game, positions)
}

/// Compares the moves, the outcome and the positions reached with cozy-chess's, and counts captures in passing.
fn compare_with_peer(game: &Chess, position: &Position, peer: &cozy_chess::Board, depth: u32) -> usize {
    let fen = game.format_position(position);
    let uncounted = peer.to_string().split(' ').take(4).collect::<Vec<_>>().join(" ");
    assert_eq!(game.parse_position(&uncounted).as_ref(), Ok(position), "{fen}");
    assert_eq!(game.parse_position(&fen).as_ref(), Ok(position));
    assert_eq!(game.position(game.key(position)), *position);
    let mut expected = Vec::new();
    peer.generate_moves(|moves| {
        expected.extend(moves);
        false
    });
    let ending = if peer.checkers().is_empty() { Value::Draw } else { Value::Loss };
    assert_eq!(game.outcome(position), expected.is_empty().then_some(ending), "{fen}");
    let mut moves = Vec::new();
    game.moves(position, &mut moves);
    assert_eq!(moves.len(), expected.len(), "{fen}");
    let mut in_passing = usize::from(position.en_passant.is_some());
    for theirs in expected {
        let ours = moves.iter().find(|&&ours| game.format_move(position, ours) == theirs.to_string()).expect(&fen);
        let (child, mut next) = (game.play(position, *ours), peer.clone());
        next.play(theirs);
        if depth > 0 || child.en_passant.is_some() {
            in_passing += compare_with_peer(game, &child, &next, 0);
        }
    }
    in_passing
}

#[test]
fn the_moves_are_those_of_an_independent_generator() {
    let mut in_passing = 0;
    for men in ["KPvKP", "KPPvKP", "KPPPvK"] {
        let (game, positions) = samples(men, 40_000);
        for (number, position) in positions.iter().enumerate() {
            // The peer refuses some checks that no last move could have given.
            let Ok(peer) = game.format_position(position).parse() else {
                assert!(position.is_in_check(position.turn));
                continue;
            };
            in_passing += compare_with_peer(&game, position, &peer, u32::from(number % 16 == 0));
        }
    }
    assert!(in_passing > 20, "{in_passing}");
}

#[test]
fn a_pawn_is_taken_in_passing_only_where_that_is_legal() {
    let game = chess("KPPvKP");
    for (fen, captures) in [
        ("8/8/8/8/1PpP4/8/8/K6k b - b3 0 1", vec!["c4b3"]),
        ("8/8/8/8/1PpP4/8/8/K6k b - d3 0 1", vec!["c4d3"]),
        ("8/8/8/1pPp4/8/8/8/K6k w - d6 0 1", vec!["c5d6"]),
        ("8/8/8/8/1pPp4/8/8/K6k b - c3 0 1", vec!["d4c3", "b4c3"]),
        ("8/8/8/2k5/3Pp3/8/8/K6R b - d3 0 1", vec!["e4d3"]),
        // Both pawns would leave the rook's row, the taker is pinned, and the bishop's check would stay.
        ("8/8/8/8/k2Pp2R/8/8/K7 b - d3 0 1", vec![]),
        ("4k3/8/8/8/3Pp3/8/8/K3R3 b - d3 0 1", vec![]),
        ("8/8/7k/8/3Pp3/8/8/K1B5 b - d3 0 1", vec![]),
    ] {
        let (position, mut moves) = (game.parse_position(fen).unwrap(), Vec::new());
        game.moves(&position, &mut moves);
        moves.retain(|chosen| Some(chosen.to) == position.en_passant);
        assert_eq!(Vec::from_iter(moves.iter().map(|&chosen| game.format_move(&position, chosen))), captures, "{fen}");
        assert_eq!(game.format_position(&position) == fen, !captures.is_empty(), "{fen}");
        assert!(moves.iter().all(|&chosen| position.play(chosen).occupied().count_ones() == 4), "{fen}");
        let mut images = vec![position];
        game.symmetric_images(&position, &mut images);
        for image in images {
            assert_eq!(game.position(game.key(&image)), image);
            assert_eq!(game.canonical_key(&image), game.canonical_key(&position));
        }
    }
}

#[test]
fn an_ending_has_one_name_and_holds_what_it_leads_to() {
    assert_eq!(chess("knbvk").spec(), "chess:KBNvK");
    assert_eq!(chess("KRKQ").spec(), "chess:KRvKQ");
    let layers = |men| chess(men).numbering.layers().len();
    assert_eq!([layers("KvK"), layers("KQvKR"), layers("KRRvK"), layers("KvKP")], [1, 4, 3, 11]);
    assert!(chess("KQvKR").parse_position("8/8/8/4k3/8/8/q7/4K2R_w").is_ok());
}

#[test]
fn mistakes_are_named() {
    for (name, cause) in [
        ("chess", "needs the men"),
        ("chess:KQRvKRR", "has 6 men"),
        ("chess:QvK", "king first"),
        ("chess:KXvK", "'X'"),
        ("chess:KKvK", "'K'"),
        ("chess:KRvK,castling", "no castling"),
    ] {
        let error = Chess::from_spec(&name.parse().unwrap()).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
    for (fen, cause) in [
        ("", "needs 8 ranks"),
        ("4k3/8/8/8/8/8/8/4K2R", "who moves"),
        ("4k3/8/8/8/8/8/8/4K2R x", "side to move"),
        ("4k3/8/8/8/8/8/8/4K2R w K - 0 1", "no castling"),
        ("4k3/8/8/8/8/8/8/4K2R w - e6 0 1", "no pawn has just passed"),
        ("4k3/8/8/8/8/8/8/4K2R w - - x 1", "count of moves"),
        ("4k3/8/8/8/8/8/8/4K2R w - - 0 1 2", "third count"),
        ("4k3/8/8/8/8/8/8/4K3R w", "9 squares on rank 1"),
        ("4k3/8/8/8/8/8/8/4K2é w", "no man"),
        ("8/8/8/8/8/8/8/4K2R w", "0 black kings"),
        ("4k3/8/8/8/8/8/8/4K2P w", "pawn on h1"),
        ("8/8/8/8/8/8/4k3/4K2R w", "side by side"),
        ("4k2R/8/8/8/8/8/8/4K3 w", "black in check"),
        ("4k3/8/8/8/8/8/8/R3K2R w", "ask chess:KRRvK"),
        ("4k3/pp6/8/8/8/8/8/R3K2R w", "has 6 men"),
    ] {
        let error = chess("KRvKP").parse_position(fen).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_route_joins_the_cells_of_the_drawn_board() {
    let game = chess("KPvK");
    let position = game.parse_position("8/1P6/8/8/8/8/8/k1K5 w").unwrap();
    let promotion = Move { from: Square(49), to: Square(57), promotion: Role::Knight };
    let Route { from, to } = game.route(&position, promotion).unwrap();
    let letter = |position: &Position, cell: Cell| game.board(position).unwrap().rows[cell.row][cell.column];
    assert_eq!((letter(&position, from.unwrap()), letter(&game.play(&position, promotion), to)), ('P', 'N'));
}
