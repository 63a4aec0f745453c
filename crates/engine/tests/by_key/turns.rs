//! Random graphs with kept turns, points and cycles, against a naive solver.

use hindsolve_engine::{Request, StatsOptions};
use hindsolve_games::{Game, Key, Verdict, conformance};
use hindsolve_query::{OpenOptions, Table};
use hindsolve_storage::ErrorKind;
use hindsolve_walk::AuditOptions;

use crate::turns_maze::{At, Edge, Maze, worth};
use crate::{Solved, cramped, game, roomy, solve_into};

impl Maze {
    fn reached(&self) -> Vec<usize> {
        let (mut stack, mut seen) = (vec![0], vec![false; self.edges.len()]);
        while let Some(node) = stack.pop() {
            if !std::mem::replace(&mut seen[node], true) {
                stack.extend(self.edges[node].iter().map(|edge| edge.to));
            }
        }
        (0..seen.len()).filter(|&node| seen[node]).collect()
    }
}

fn open(solved: &Solved<Maze>) -> Table {
    OpenOptions::new().with::<Maze>().open(solved.store.path()).unwrap()
}

/// Plays the best line by hand, and gives the first player's margin where it ends or begins to repeat.
fn margin_of_line(maze: &Maze, node: usize, moves: &[String]) -> i32 {
    let follow = |at: At, name: &String| maze.play(&at, maze.edges[at.node][name.parse::<usize>().unwrap()]);
    let end = moves.iter().fold(maze.position(Key(node as u128)), follow);
    let margin = end.lead + if maze.edges[end.node].is_empty() { maze.prizes[end.node] } else { 0 };
    if end.second { -margin } else { margin }
}

#[test]
fn values_moves_and_lines_agree_with_the_naive_solver() {
    let (mut endless, mut decided) = (0, 0);
    for (seed, option) in (0..24).zip(["", ",points"].into_iter().cycle()) {
        let solved = Solved::new(&game::<Maze>(&format!("maze:{}x{seed}{option}", 30 + 9 * seed)));
        let (maze, table, expected) = (&solved.game, open(&solved), solved.game.naive());
        for node in maze.reached() {
            let position = table.parse(&format!("{node} 0 0")).unwrap();
            let answer = table.answer(&position).unwrap();
            assert_eq!(answer.verdict(), expected[node], "seed {seed}, node {node}");
            for ranked in answer.moves() {
                let edge = &maze.edges[node][ranked.notation().parse::<usize>().unwrap()];
                assert_eq!((ranked.verdict(), ranked.keeps_turn()), (worth(edge, expected[edge.to]), edge.keeps_turn));
            }
            let line = table.best_line(&position).unwrap();
            if let Some(margin) = expected[node].margin() {
                assert_eq!(margin_of_line(maze, node, &line.moves), margin, "seed {seed}, node {node}");
                let behind = table.probe(&table.parse(&format!("{node} -5 1")).unwrap()).unwrap();
                assert_eq!(behind, Verdict::of_margin(margin - 5));
            } else if let Some(plies) = expected[node].plies_to_end() {
                assert_eq!(line.moves.len(), plies as usize);
            }
            *if line.finished { &mut decided } else { &mut endless } += 1;
        }
        let audit = hindsolve_walk::audit(&table, &AuditOptions::default()).unwrap();
        assert!(audit.exhaustive && audit.mismatches == 0, "{audit:?}");
    }
    assert!(endless > 100 && decided > 1000, "{endless} endless lines, {decided} that end");
}

#[test]
fn a_large_maze_spills_to_the_same_bytes_and_is_counted_by_margin() {
    let maze = game::<Maze>("maze:150000x3,points");
    conformance::check(&*maze).unwrap();
    let (solved, expected) = (Solved::with(&maze, &Request::default(), &cramped(2)), maze.naive());
    let mut margins = std::collections::BTreeMap::new();
    for node in maze.reached() {
        assert_eq!(solved.table.probe(&maze.position(Key(node as u128))).unwrap(), expected[node]);
        *margins.entry(expected[node].margin().unwrap()).or_default() += 1;
    }
    assert!(margins.values().sum::<u64>() > 30_000, "{margins:?}");
    assert_eq!(solved.stats(&StatsOptions::default()).margins(), margins);
    assert_eq!(solved.digest(), Solved::new(&maze).digest());
}

#[test]
fn broken_turns_and_points_are_named() {
    let assert_named = |spec: &str, spoil: fn(&mut Maze), rule: &str| {
        let (mut maze, folder) = (Maze::from_spec(&spec.parse().unwrap()).unwrap(), tempfile::tempdir().unwrap());
        spoil(&mut maze);
        let error = solve_into(&maze, &Request::default(), folder.path(), &roomy()).err().unwrap();
        assert!(error.kind() == ErrorKind::BrokenRule && error.to_string().contains(rule), "{error}");
        let error = conformance::check(&maze).unwrap_err();
        assert!(error.to_string().contains(rule), "{error}");
    };
    const SCORING_LOOP: Edge = Edge { number: 0, to: 0, keeps_turn: true, points: 1 };
    assert_named("maze:99x1", |maze| maze.denies_turns = true, "the same side `to_move`, but `keeps_turn` is false");
    assert_named("maze:99x1,points", |maze| maze.edges[0][0] = SCORING_LOOP, "0 changes the `lead`, but stays inside");
    assert_named("maze:99x1", |maze| maze.edges[0][0] = SCORING_LOOP, "`has_points` is false");
}
