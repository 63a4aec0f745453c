use hindsolve_games::chess::Chess;
use hindsolve_games::{Claim, Game, Value, Verdict};

use crate::{assert_refused, game, read, read_move};

const ROOK: &str = "7k/8/5K2/8/8/8/8/R7 w - - 0 1";

#[test]
fn a_fen_is_found_in_whatever_holds_it() {
    for text in [
        "7k/8/5K2/8/8/8/8/R7 w - - bm #2; id \"a; b\";",
        "7k/8/5K2/8/8/8/8/R7 w - - 0 1;",
        "7k/8/5K2/8/8/8/8/R7 w - - 0 1 ;D1 20 ;D2 31",
        "7k/8/5K2/8/8/8/8/R7 w – – 0 1",
        "7k/8/5K2/8/8/8/8/R7 w KQkq - 0 1",
        "7k/8/5K2/8/8/8/8/R7%20w%20-%20-%200%201",
        "[FEN \"7k/8/5K2/8/8/8/8/R7 w - - 0 1\"]",
        "[FEN 7k/8/5K2/8/8/8/8/R7 w - - 0 1]",
        "[Event \"The \"A\" team\"]\r\n[Variant \"From Position\"]\r\n[FEN \"7k/8/5K2/8/8/8/8/R7 w\"]\r\n\r\n1. Kg6 *",
        "https://example.org/analysis/7k/8/5K2/8/8/8/8/R7_w_-_-_0_1",
        "example.org/analysis/standard/7k/8/5K2/8/8/8/8/R7_w_-_-_0_1?color=white#0",
        "https://example.org/analysis?flip=false&fen=7k%2F8%2F5K2%2F8%2F8%2F8%2F8%2FR7+w+-+-+0+1&tab=1",
    ] {
        assert_eq!(read(&game::<Chess>("chess:KRvK"), text), ROOK, "{text}");
    }
}

#[test]
fn other_rules_and_real_castling_rights_are_refused() {
    assert_refused(
        &game::<Chess>("chess:KRvK"),
        &[
            ("7k/8/8/8/8/8/8/R3K3 w KQkq - 0 1", "no castling"),
            ("7k/8/8/8/8/8/8/1R1K4 w B - 0 1", "no castling"),
            ("[Variant \"Atomic\"] [FEN \"7k/8/5K2/8/8/8/8/R7 w\"]", "standard chess"),
            ("https://example.org/analysis/antichess/7k/8/5K2/8/8/8/8/R7_w", "standard chess"),
            ("https://example.org/abcd1234", "no FEN in it"),
            ("[Event \"x\"]\n\n1. e4 e5 *", "no FEN tag"),
            ("[FEN \"7k/8/5K2/8/8/8/8/R7 w\"]\n*\n[FEN \"7k/8/5K2/8/8/8/8/R7 b\"]", "several games"),
            ("7k/8/5K2/8/8/8/8/R7 w - - 0 1 Kg6", "has \"Kg6\""),
            ("7k/8/5K2/8/8/8/8/R7 w moves a1b2", "not legal"),
        ],
    );
}

#[test]
fn what_a_table_ignores_is_noted() {
    let notes = |fields: &str, plies: u32| {
        let text = format!("7k/8/5K2/8/8/8/8/R7 w {fields}");
        game::<Chess>("chess:KRvK")
            .parse_annotated(&text)
            .unwrap()
            .1
            .notes(Verdict::new(Value::Win, Some(plies)))
            .concat()
    };
    assert!(notes("KQkq - 0 1", 3).contains("no man here can have them"));
    assert!(notes("- - 0 1", 101).contains("no fifty-move rule"));
    assert_eq!(notes("- - 0 1", 100) + &notes("- - 97 120", 3), "");
}

#[test]
fn a_counter_is_kept_however_it_is_given() {
    for (text, counter) in [
        ("7k/8/5K2/8/8/8/8/R7 w - - 96 120", 96),
        ("7k/8/5K2/8/8/8/8/R7 w - - hmvc 99;", 99),
        ("7k/8/5K2/8/8/8/8/R7 w - - 99999999999 1", 100),
        ("position fen 8/7k/5K2/8/8/8/8/1R6 w - - 0 1 moves b1a1 h7h8", 2),
    ] {
        assert_eq!(read(&game::<Chess>("chess:KRvK"), text), ROOK.replace(" 0 ", &format!(" {counter} ")), "{text}");
    }
}

#[test]
fn operations_become_claims() {
    let claims = |operations: &str| {
        game::<Chess>("chess:KRvK").parse_annotated(&format!("{ROOK} {operations}")).unwrap().1.claims
    };
    assert_eq!(claims("dm 15; c0 \"dm 3; bm Ra8\";"), [Claim::Verdict(Value::Win, 29)]);
    assert_eq!(claims("bm #-2"), [Claim::Verdict(Value::Loss, 4)]);
    let moves = |names: &str| names.split(' ').map(str::to_owned).collect();
    let expected = [Claim::Best(moves("Kg6 Kf7")), Claim::Avoid(moves("Ra8+")), Claim::Unchecked("ce".to_owned())];
    assert_eq!(claims("bm Kg6 Kf7; am Ra8+; ce 32764; # mine"), expected);
    assert!(matches!(claims("dm two; dm;")[..], [Claim::Unreadable(_), Claim::Unreadable(_)]));
}

#[test]
fn algebraic_moves_are_read_as_people_write_them() {
    let (rooks, pawn) = ("7k/8/8/8/R7/8/8/R3K3 w", "2r4k/1P6/8/8/8/8/8/K7 w");
    for (position, text, expected) in [
        (ROOK, "1. Kg6!", "f6g6"),
        (ROOK, "kg6", "f6g6"),
        (ROOK, "♔g6", "f6g6"),
        (ROOK, "Ra1-a8+", "a1a8"),
        (ROOK, "a1-a8", "a1a8"),
        (ROOK, "Kg7", "none"),
        (ROOK, "a8", "none"),
        (ROOK, "Qa8", "none"),
        (ROOK, "Ra8=Q", "none"),
        (ROOK, "", "none"),
        (rooks, "R1a2", "a1a2"),
        (rooks, "Ra2", "\"Ra2\" could be a4a2 or a1a2"),
        (pawn, "bxc8=N", "b7c8n"),
        (pawn, "b8Q", "b7b8q"),
        (pawn, "c8=Q", "none"),
        (pawn, "b8", "\"b8\" could be b7b8q or b7b8r or b7b8b or b7b8n"),
        ("8/8/8/8/Pp6/8/8/K6k b - a3", "bxa3 e.p.", "b4a3"),
        ("7k/8/8/8/8/8/1B6/K7 b", "Kh7", "h8h7"),
        ("8/7k/8/8/8/8/1B6/K7 w", "bc3", "b2c3"),
    ] {
        let game: Chess = game(if position == rooks { "chess:KPPvK" } else { "chess:KPvKP" });
        assert_eq!(read_move(&game, position, text), expected);
    }
}
