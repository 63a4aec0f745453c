//! Chess under the fifty-move rule. The figures are from Ronald de Man's Syzygy statistics.

use hindsolve_games::chess::Chess;
use hindsolve_games::{Game, Value};

use crate::{Solved, named};

/// For White and then Black to move, up to symmetry: wins, draws and losses.
fn counts(solved: &Solved<Chess>) -> [[u64; 3]; 2] {
    let stats = solved.stats(true);
    ["white", "black"].map(|side| {
        let row = stats.layers.iter().find(|row| row.to_move.as_deref() == Some(side)).unwrap();
        [row.counts.wins, row.counts.draws, row.counts.losses]
    })
}

/// What is stored: the value with no plies counted, and the plies to zeroing.
fn stored(solved: &Solved<Chess>, fen: &str) -> (Value, Option<u32>) {
    (solved.verdict(fen).value(), solved.verdict(fen).plies_to_end())
}

fn fifty(men: &str) -> Solved<Chess> {
    Solved::new(named(&format!("chess:{men},fifty")))
}

#[test]
fn the_longest_way_to_a_capture_is_syzygys() {
    let solved = fifty("KQvKR");
    assert_eq!(counts(&solved), [[1_108_111, 8963, 2142], [386_313, 78_518, 883_075]]);
    assert_eq!(stored(&solved, "8/8/2k5/1r6/8/8/8/2KQ4 b"), (Value::Loss, Some(62)));
    assert_eq!(stored(&solved, "8/8/8/8/8/1r6/6Q1/k1K5 b"), (Value::Win, Some(5)));
}

#[test]
fn a_counter_runs_until_a_pawn_moves_or_a_man_is_taken_and_then_ends_the_game() {
    let game: Chess = named("chess:KRvKP,fifty");
    let after = |fen: &str, name: &str| {
        let position = game.parse_position(fen).unwrap();
        let after = game.play(&position, game.parse_move(&position, name).unwrap().unwrap());
        (game.format_position(&after).split(' ').nth(4).unwrap().to_owned(), game.outcome(&after))
    };
    assert_eq!(after("7k/p7/6K1/8/8/8/8/R7 w - - 98 1", "Rb1"), ("99".into(), None));
    assert_eq!(after("7k/p7/6K1/8/8/8/8/R7 w - - 99 1", "Rb1"), ("100".into(), Some(Value::Draw)));
    assert_eq!(after("7k/p7/6K1/8/8/8/8/R7 w - - 99 1", "Rxa7"), ("0".into(), None));
    assert_eq!(after("7k/p7/6K1/8/8/8/8/R7 b - - 99 1", "a6"), ("0".into(), None));
    assert_eq!(after("7k/p7/6K1/8/8/8/8/1R6 w - - 99 1", "Rb8"), ("100".into(), Some(Value::Loss)));
}

#[test]
#[ignore = "takes minutes"]
fn cursed_wins_and_blessed_losses_are_draws() {
    let solved = fifty("KBBvKN");
    // Syzygy tells the two bishops apart. That doubles every count, but for the draws in which each bishop is the
    // other's mirror image in a diagonal that the other men stand on. Each of those has two images on a1-h8.
    let own_images = |side: &str| {
        let squares = (0..8 * 8 * 8 * 64).filter(|at| at % 8 < at / 8 % 8).filter(|at| {
            let mut board = ['1'; 64];
            let (bishop, on_diagonal) = (at % 64, |digit: usize| 9 * (at >> (6 + 3 * digit) & 7));
            let men = [on_diagonal(0), on_diagonal(1), on_diagonal(2), bishop, bishop % 8 * 8 + bishop / 8];
            men.into_iter().zip("KknBB".chars()).for_each(|(square, man)| board[square] = man);
            let ranks = board.chunks(8).map(String::from_iter).collect::<Vec<_>>().join("/");
            ranks.contains('n') && solved.game.parse_position(&format!("{ranks} {side}")).is_ok()
        });
        squares.count() as u64 / 2
    };
    let [white, black] = counts(&solved);
    let apart = |[wins, draws, losses]: [u64; 3], side| [2 * wins, 2 * draws - own_images(side), 2 * losses];
    assert_eq!(apart(white, "w"), [29_293_840, 39_758_818 + 7_750_066, 88]);
    assert_eq!(apart(black, "b"), [444, 62_159_080 + 15_330_676, 16_525_480]);
    assert_eq!(stored(&solved, "B7/8/8/8/8/8/8/nKBk4 b"), (Value::Loss, Some(100)));
    assert_eq!(stored(&solved, "8/8/8/1B6/8/8/8/1KBk2n1 b"), (Value::Draw, None));
    assert_eq!(
        counts(&fifty("KRBvKR")),
        [[29_291_010, 41_749_233 + 2180, 34_793], [691_427, 76_713_757 + 675, 4_137_435]]
    );
}

#[test]
#[ignore = "takes minutes"]
fn endings_with_pawns_have_syzygys_counts_and_longest_wins() {
    let solved = fifty("KPvKP");
    assert_eq!(counts(&solved), [[1_606_514, 1_242_545, 868_985]; 2]);
    assert_eq!(stored(&solved, "8/7k/1p6/1P6/7K/8/8/8 w"), (Value::Win, Some(21)));
    assert_eq!(stored(&solved, "7K/8/p7/8/k7/7R/8/8 w"), (Value::Win, Some(25)));
}
