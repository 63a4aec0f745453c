//! How the terminal draws a game file's board, and that the drawing pastes back.

use crate::support::Desk;

const AMAZONS: &str =
    "{sides: [White, Black], start: q../.../..Q, moves: {do: Q.*. -> ..*Q, next: {do: Q.*. -> Q.*%}}}";

#[test]
fn hexagons_are_sheared_and_edges_have_owners() {
    let picture = [
        "   a b c",
        "  1 . . o",
        "   2 . x .",
        "    3 . . .",
        "  (x's edges: top, bottom)",
        "  (o's edges: left, right)",
    ];
    let answer = Desk::new().ok("query hex:3x3 b2,c1");
    assert!(answer.contains(&picture.join("\n")), "{answer}");
    assert!(Desk::new().ok("query y:3").contains("(both sides' edges: top, left, right)"));
}

#[test]
fn what_query_prints_pastes_back() {
    let desk = Desk::new();
    std::fs::write(desk.path("amazons.yaml"), AMAZONS).unwrap();
    let pasted = |game: &str, text: &str| desk.command(&format!("query {game}")).arg(text).output().unwrap();
    for (game, moves, is_turn_whole) in [
        ("hex:3x3", "b2", true),
        ("hex:2x2", "a1,b1,a2", true),
        ("y:3", "a1,b1", true),
        ("domineering:3x3", "a1-a2", true),
        ("amazons.yaml", "c1-c2,c3", true),
        ("amazons.yaml", "c1-c2", false),
    ] {
        let whole = desk.ok(&format!("query {game} {moves}"));
        assert_eq!(String::from_utf8_lossy(&pasted(game, &whole).stdout), whole);
        let picture = whole.split_once('\n').unwrap().1;
        for text in [picture.to_owned(), picture.replace('\n', "\r").replace(' ', "\u{a0}")] {
            let run = pasted(game, &text);
            if is_turn_whole {
                assert_eq!(String::from_utf8_lossy(&run.stdout), whole, "{run:?}");
            } else {
                assert!(String::from_utf8_lossy(&run.stderr).contains("middle of a turn"), "{run:?}");
            }
        }
    }
}
