//! Players of a given skill.

use std::collections::BTreeSet;

use hindsolve::{Skill, Solve};

use crate::support::Desk;

#[test]
fn skill_is_the_chance_of_a_best_move_over_seeds_and_over_positions() {
    let desk = Desk::new();
    // Of three moves only one wins, wherever the pile is no multiple of four.
    let table = Solve::new("takeaway:2000,take=1-3").run(desk.path("t")).unwrap();
    let wins = |pile: u64, skill, seed| {
        table.choose(&table.parse(&pile.to_string()).unwrap(), skill, seed).unwrap() == Some((pile % 4).to_string())
    };
    for (skill, expected) in [(0.0, 1.0 / 3.0), (0.5, 2.0 / 3.0), (1.0, 1.0)] {
        let skill = Skill::new(skill).unwrap();
        let by_seed = (0..1500).filter(|&seed| wins(9, skill, seed)).count();
        let by_pile = (1..2000).filter(|&pile| pile % 4 != 0 && wins(pile, skill, 1)).count();
        assert!([by_seed, by_pile].iter().all(|&won| (won as f64 / 1500.0 - expected).abs() < 0.04), "{skill}");
    }
    for skill in [Skill::RANDOM, Skill::PERFECT] {
        assert_eq!(table.choose(&table.parse("0").unwrap(), skill, 0).unwrap(), None);
    }
    assert!([-0.1, 1.1, f64::NAN].into_iter().all(|skill| Skill::new(skill).is_err()));
}

#[test]
fn a_seed_fixes_the_moves_of_an_opponent_with_a_skill() {
    let play = |seed| Desk::new().feed(&format!("play tictactoe --skill 0 --seed {seed}"), &b"best\n".repeat(5)).out;
    let games = Vec::from_iter((0..4).map(play));
    assert_eq!(games[0], play(0));
    assert!(BTreeSet::from_iter(&games).len() > 1 && games.iter().any(|game| game.contains("You win")), "{games:?}");
    assert!(Desk::new().run("play tictactoe --skill 2").err.contains("from 0 to 1"));
}
