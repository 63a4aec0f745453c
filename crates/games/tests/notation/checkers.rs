use hindsolve_games::checkers::Checkers;

use crate::{assert_refused, game, read, read_move};

#[test]
fn a_fen_is_read_as_programs_save_it() {
    let game: Checkers = game("checkers:4");
    for text in [
        "[FEN \"W:WK14,K19:BK1\"] *",
        "W:WK14,K19:BK1:H0:F1",
        "W:W K14 K19 :B K1.",
        "[Event \"Club\"]\n[GameType \"21,B,8,8,N1,0\"]\n[FEN \"W:WK14,K19:BK1\"]\n1. 14-10 1-5 *",
    ] {
        assert_eq!(read(&game, text), "W:WK14,K19:BK1", "{text}");
    }
    assert_eq!(read(&game, "B:W20:B1 4"), "B:W20:B1,4");
    assert_refused(
        &game,
        &[
            ("[FEN \"W:W:WK14,K19:BK1\"]", "white's pieces twice"),
            ("[FEN \"W:WK14,K19:BK1\"]\n[GameType \"20\"]", "English draughts"),
            ("[Event \"Club\"]\n1. 11-15 *", "no FEN tag"),
        ],
    );
}

#[test]
fn a_jump_may_be_given_by_its_ends() {
    for (position, text, expected) in [
        ("B:W14,22:B9", "9x25", "9x18x25"),
        ("B:W14,22:B9", "1. 9-25!", "9x18x25"),
        ("B:W14,22:B9", "9x18", "none"),
        ("B:W14,22:B9", "9x17x25", "none"),
        ("B:W32:B11", "11 15", "11-15"),
        ("B:W6,7,14,15:B2", "2x18", "\"2x18\" could be 2x9x18 or 2x11x18"),
        ("B:W6,7,14,15:B2", "2-9-18", "2x9x18"),
        ("B:W6,7,14,15:BK2", "2x11x9x2", "2x11x18x9x2"),
    ] {
        assert_eq!(read_move(&game::<Checkers>("checkers:6"), position, text), expected);
    }
}
