use super::*;
use crate::conformance;

fn game(spec: &str) -> Kalah {
    Kalah::from_spec(&spec.parse().unwrap()).unwrap()
}

#[test]
fn every_size_conforms() {
    for spec in ["kalah:1x1", "kalah:1x127", "kalah:3x2", "kalah:6x4,empty-capture", "kalah:12x10"] {
        conformance::check(&game(spec)).unwrap();
    }
}

#[test]
fn sowing_follows_the_rules() {
    for (spec, before, hole, after, keeps) in [
        ("kalah:3x2", "2,2,2,0/2,2,2,0", 2, "2,0,3,1/2,2,2,0", true),
        ("kalah:3x2", "2,2,2,0/2,2,2,0", 3, "3,2,2,0/2,2,0,1", false),
        ("kalah:3x2", "1,0,2,1/2,3,2,1", 1, "2,0,2,1/0,0,2,5", false),
        ("kalah:3x2", "1,0,2,1/2,0,2,4", 1, "2,0,2,4/0,1,2,1", false),
        ("kalah:3x2,empty-capture", "1,0,2,1/2,0,2,4", 1, "2,0,2,4/0,0,2,2", false),
        // A whole lap skips the opponent's store, and ends in the hole that it emptied.
        ("kalah:3x2", "7,1,1,0/1,1,1,0", 1, "2,2,0,0/0,2,2,4", false),
        ("kalah:3x2", "0,0,8,0/1,1,1,1", 3, "1,1,1,2/2,2,2,1", true),
    ] {
        let (game, chosen) = (game(spec), Move(hole - 1));
        let position = game.parse_position(before).unwrap();
        assert_eq!(game.format_position(&game.play(&position, chosen)), after, "{before}");
        assert_eq!(game.keeps_turn(&position, chosen), keeps, "{before}");
    }
}

#[test]
fn keys_number_every_arrangement_of_the_holes() {
    let game = game("kalah:2x2");
    let arrangements = 12 * 11 * 10 * 9 / 24;
    assert!((0..arrangements).all(|key| game.key(&game.position(Key(key))) == Key(key)));
    assert_eq!(game.format_position(&game.position(Key(arrangements - 1))), "8,0,0/0,0,0");
    assert_eq!(game.key_bits(), 9);
}

#[test]
fn mistakes_are_named() {
    let small = game("kalah:3x2");
    assert_eq!(small.parse_position(" 2 2 2 0 / 2, 2, 2, 0"), Ok(small.start().unwrap()));
    for (text, cause) in [
        ("2,2,2,0", "not two sides"),
        ("2,2,2/2,2,2", "3 numbers, not 4"),
        ("2,2,,2/2,2,2,0", "whole number"),
        ("2,2,2,-1/2,2,2,1", "whole number"),
        ("2,2,2,1/2,2,2,0", "13 seeds, stores included, but kalah:3x2 has 12"),
        ("2,2,2,256/2,2,2,0", "268 seeds"),
    ] {
        let error = small.parse_position(text).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    for (holes, seeds, cause) in [(0, 3, "nothing to sow"), (13, 1, "too large"), (2, u64::MAX, "too large")] {
        assert!(Kalah::new(holes, seeds, false).unwrap_err().to_string().contains(cause));
    }
}
