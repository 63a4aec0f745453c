//! Chess and checkers against a naive solver and published figures.
//!
//! The chess counts are Ronald de Man's (Syzygy), the longest mates are from Scid's notes on tablebases,
//! and the checkers counts are those of Chinook, by Jonathan Schaeffer and others.

use hindsolve_engine::Stats;
use hindsolve_games::checkers::Checkers;
use hindsolve_games::chess::Chess;
use hindsolve_games::{Game, Value, Verdict};

use crate::naive::{assert_follows_from_moves, assert_matches_fixed_point, children};
use crate::{Solved, named};

fn chess(men: &str) -> Solved<Chess> {
    Solved::new(named(&format!("chess:{men}")))
}

/// For White and then Black to move: wins, draws, losses and the longest mate in full moves.
fn figures(stats: &Stats) -> [[u64; 4]; 2] {
    assert_eq!(stats.layers.len(), 2);
    ["white", "black"].map(|side| {
        let row = stats.layers.iter().find(|row| row.to_move.as_deref() == Some(side)).unwrap();
        [row.counts.wins, row.counts.draws, row.counts.losses, row.longest_win.unwrap_or(0).div_ceil(2).into()]
    })
}

#[test]
fn three_men_agree_with_a_fixed_point() {
    assert!(assert_matches_fixed_point(&chess("KPvK")) > 1_000_000);
}

#[test]
fn small_endings_have_the_published_counts_for_either_colour() {
    for (men, [white, black]) in [
        ("KQvK", [[18081, 0, 0, 10], [0, 2896, 25160, 0]]),
        ("KRvK", [[21959, 0, 0, 16], [0, 2796, 25260, 0]]),
        ("KBvK", [[0, 24178, 0, 0], [0, 28056, 0, 0]]),
        ("KNvK", [[0, 25750, 0, 0], [0, 28056, 0, 0]]),
        ("KPvK", [[62480, 19184, 0, 28], [0, 35210, 48802, 0]]),
    ] {
        assert_eq!(figures(&chess(men).stats(true)), [white, black], "{men}");
        assert_eq!(figures(&chess(&format!("Kv{}", &men[..2])).stats(true)), [black, white], "{men}");
    }
}

#[test]
fn without_symmetry_every_legal_placement_is_counted() {
    for (men, letter) in [("KRvK", 'R'), ("KvKP", 'p')] {
        let solved = chess(men);
        let mut expected = [[0; 3]; 2];
        for placement in 0..64 * 64 * 64 {
            let mut board = ['1'; 64];
            [(0, 'K'), (6, 'k'), (12, letter)]
                .into_iter()
                .for_each(|(shift, man)| board[placement >> shift & 63] = man);
            let board = board.chunks(8).map(String::from_iter).collect::<Vec<_>>().join("/");
            for (side, row) in ["w", "b"].iter().zip(&mut expected) {
                if let Ok(position) = solved.game.parse_position(&format!("{board} {side}")) {
                    row[2 - solved.table.probe(&position).unwrap().value() as usize] += 1;
                }
            }
        }
        assert_eq!(figures(&solved.stats(false)).map(|row| [row[0], row[1], row[2]]), expected, "{men}");
    }
}

#[test]
fn two_men_alike_are_counted_once_and_solved() {
    let solved = chess("KBBvK");
    // With Black to move nothing is illegal but touching kings, of which 3,612 pairs are free.
    assert_eq!(figures(&solved.stats(false))[1][..3].iter().sum::<u64>(), 3612 * 62 * 61 / 2);
    solved.positions(101).for_each(|position| assert_follows_from_moves(&solved, &position));
}

#[test]
fn pawn_against_pawn_takes_in_passing() {
    let solved = chess("KPvKP");
    // Only the capture in passing stops the pawn, and it wins the race for the taker.
    for [with, without] in [
        ["7k/8/8/8/Pp6/8/8/7K b - a3", "7k/8/8/8/Pp6/8/8/7K b - -"],
        ["k7/8/8/6Pp/8/8/8/K7 w - h6", "k7/8/8/6Pp/8/8/8/K7 w - -"],
    ] {
        assert_eq!(solved.verdict(with).value(), Value::Win);
        assert!(solved.verdict(with) > solved.verdict(without));
    }
    // Queen against rook and against pawn lie inside this table.
    assert_eq!(solved.verdict("8/8/8/8/2r5/8/2k5/K6Q w"), Verdict::new(Value::Win, Some(69)));

    let (game, mut in_passing) = (&*solved.game, 0);
    for position in solved.positions(499) {
        assert_follows_from_moves(&solved, &position);
        for child in children(game, &position).iter().filter(|child| game.index().unwrap().rank(child).is_none()) {
            assert_follows_from_moves(&solved, child);
            in_passing += 1;
        }
    }
    assert!(in_passing > 30, "{in_passing}");
    let [white, black] = figures(&solved.stats(true));
    assert_eq!((white, white[3]), (black, 33));
}

#[test]
#[ignore = "needs HINDSOLVE_DATA"]
fn king_and_rook_agree_with_bain_and_van_hoff() {
    const DEPTHS: &str =
        "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen";
    let data = std::env::var("HINDSOLVE_DATA").expect("HINDSOLVE_DATA");
    let rows = std::fs::read_to_string(format!("{data}/public/chess/krkopt.data")).unwrap();
    let solved = chess("KRvK");
    let mut checked = 0;
    for row in rows.lines().skip(1) {
        let fields: Vec<&str> = row.trim().split(',').collect();
        let mut board = [['1'; 8]; 8];
        for (square, man) in fields.chunks(2).zip(['K', 'R', 'k']) {
            board[usize::from(b'8' - square[1].as_bytes()[0])][usize::from(square[0].as_bytes()[0] - b'a')] = man;
        }
        let expected = match DEPTHS.split(' ').position(|depth| depth == fields[6]) {
            Some(moves) => Verdict::new(Value::Loss, Some(2 * moves as u32)),
            None => Verdict::new(Value::Draw, None),
        };
        assert_eq!(solved.verdict(&format!("{} b", board.map(String::from_iter).join("/"))), expected, "{row}");
        checked += 1;
    }
    assert_eq!(checked, 28_056);
}

#[test]
fn three_checkers_agree_with_a_fixed_point() {
    assert!(assert_matches_fixed_point(&Solved::new(named::<Checkers>("checkers:3"))) > 261_224);
}

#[test]
fn four_checkers_have_the_published_count() {
    let solved = Solved::new(named::<Checkers>("checkers:4"));
    let stats = solved.stats(false);
    assert_eq!((stats.layers[3].layer, stats.layers[3].counts.positions()), (4, 7_092_774));
    solved.positions(101).for_each(|position| assert_follows_from_moves(&solved, &position));
}
