use super::*;
use crate::conformance;

#[test]
fn every_shape_conforms() {
    for (width, height) in [(1, 1), (3, 2), (2, 2), (1, 5)] {
        conformance::check(&Dots::new(width, height).unwrap()).unwrap();
    }
    let largest = Dots::new(2, 25).unwrap();
    conformance::check_from(&largest, &[largest.position(Key(u128::MAX >> 8))]).unwrap();
}

#[test]
fn one_edge_can_close_two_boxes() {
    let game = Dots::new(2, 1).unwrap();
    let position = game.parse_position("a1-b1 b1-c1 a2-b2 c2-b2 A1A2 c1-c2 b1-b2").unwrap();
    assert_eq!(game.format_position(&position), "*-*-*/|A|A|/*-*-*:A");
    assert_eq!((game.lead(&position), game.outcome(&position)), (2, Some(Value::Win)));
}

#[test]
fn drawings_of_any_width_name_the_same_position() {
    let game = Dots::new(2, 2).unwrap();
    let played = game.parse_position("a3-b3,a2-a3,b2-b3,a2-b2,b1-c1").unwrap();
    for drawing in [
        "*-*.*/|B|../*-*.*/...../*.*-*:A",
        "+-+ +/|b|/+-+ +//+ +-+ : a",
        "3 +---+   +\r\n    | B |\r\n  2 +---+   +\r\n\r\n  1 +   +---+\r\n    a   b   c\r\n\r\nA to move: draw",
    ] {
        assert_eq!(game.parse_position(drawing), Ok(played), "{drawing}");
    }
    assert_eq!(game.parse_position("*-*.*//*.*.*//*.*.*"), game.parse_position("a3-b3"));
}

#[test]
fn mistakes_are_named() {
    let game = Dots::new(2, 1).unwrap();
    for (text, cause) in [
        ("a1-b1,a1-b2", "move 2 of \"a1-b1,a1-b2\" is \"a1-b2\", not an edge"),
        ("a1-c2", "from a1 to c2"),
        ("a1-d1", "not an edge"),
        ("a0-a1", "not an edge"),
        ("é1-a1", "not an edge"),
        ("a1", "not an edge"),
        ("a1-b1,b1-a1", "there already"),
        ("*-*.*", "1 rows of dots"),
        ("*-*.*/*-*.*", "between each two rows"),
        ("*-*//*-*", "a row of 2 dots"),
        ("*|*.*//*-*.*", "\"|\" where the edge a2-b2 belongs"),
        ("*-*.*/.....|/*-*.*", "outside its dots"),
        ("*-*.*/|A.../*-*.*:A", "right of a1, which is not closed"),
        ("*-*.*/|.|../*-*.*:A", "needs A or B"),
        ("*-*.*/|A|../*-*.*", "who moves"),
        ("*-*.*/|A|../*-*.*:x", "the sides are A and B"),
    ] {
        let error = game.parse_position(text).unwrap_err().to_string();
        assert!(error.contains(cause), "{text}: {error}");
    }
    for (width, height, cause) in
        [(0, 3, "no box"), (8, 8, "too large"), (26, 1, "too large"), (2, u64::MAX, "too large")]
    {
        assert!(Dots::new(width, height).unwrap_err().to_string().contains(cause));
    }
}
