//! Random graphs with kept turns, points and cycles, against a naive solver.

use std::collections::BTreeMap;

use hindsolve_games::{Game, Key, Value, Verdict, conformance};
use hindsolve_query::OpenOptions;
use hindsolve_storage::ErrorKind;
use hindsolve_walk::AuditOptions;

use crate::turns_maze::{At, Edge, Maze};
use crate::{Solved, named, with_threads};

#[test]
fn values_agree_with_the_naive_solver() {
    let (mut drawn, mut decided) = (0, 0);
    for (seed, option) in (0..60).zip(["", ",points"].into_iter().cycle()) {
        let maze = named::<Maze>(&format!("maze:{}x{seed},indexed{option}", 30 + 19 * seed));
        let slice = if (40..46).contains(&seed) { 128 } else { 1 << 16 };
        let solved = Solved::in_slices(maze, slice, &with_threads(1 + seed % 3)).unwrap();
        let (maze, mut margins) = (&*solved.game, BTreeMap::new());
        for (node, expected) in maze.naive().into_iter().enumerate() {
            assert_eq!(solved.table.probe(&maze.position(Key(node as u128))).unwrap(), expected, "{seed}, {node}");
            if let Some(margin) = expected.margin() {
                let behind = solved.table.probe(&At { node, lead: -5, second: true }).unwrap();
                assert_eq!(behind, Verdict::of_margin(margin - 5));
                *margins.entry(margin).or_default() += 1;
            }
            *if expected.value() == Value::Draw { &mut drawn } else { &mut decided } += 1;
        }
        if seed % 5 == 0 {
            assert_eq!(solved.stats(true).margins(), margins);
            let table = OpenOptions::new().with::<Maze>().open(solved.store.path()).unwrap();
            let audit = hindsolve_walk::audit(&table, &AuditOptions::default()).unwrap();
            assert!(audit.exhaustive && audit.mismatches == 0, "{audit:?}");
            conformance::check(maze).unwrap();
        }
    }
    assert!(drawn > 1000 && decided > 10_000, "{drawn} drawn, {decided} decided");
}

#[test]
fn broken_turns_and_points_are_named() {
    type Spoil = fn(&mut Maze);
    let cases: [(Spoil, &str); 2] = [
        (|maze| maze.denies_turns = true, "the same side `to_move`, but `keeps_turn` is false"),
        (|maze| maze.edges[0][0] = Edge { number: 0, to: 0, keeps_turn: true, points: 1 }, "but stays inside"),
    ];
    for (spoil, rule) in cases {
        let mut maze = named::<Maze>("maze:99x1,indexed,points");
        spoil(&mut maze);
        let error = Solved::with(maze, &with_threads(2)).err().unwrap();
        assert!(error.kind() == ErrorKind::BrokenRule && error.to_string().contains(rule), "{error}");
    }
}
