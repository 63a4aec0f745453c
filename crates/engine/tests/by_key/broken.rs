//! A game that breaks a rule gets an error that names it, from the solver and from the conformance check alike.

use hindsolve_engine::Request;
use hindsolve_games::{Value, conformance};
use hindsolve_storage::{Access, ErrorKind, Store};

use crate::graph::Graph;
use crate::{roomy, solve_into};

fn sound() -> Graph {
    let end = |value| (2, Some(value), vec![]);
    Graph::new([(0, None, vec![1]), (1, None, vec![2]), (1, None, vec![3, 4]), end(Value::Loss), end(Value::Win)])
}

fn assert_named(spoil: fn(&mut Graph), by_solver: &str, by_check: &str) {
    let mut graph = sound();
    conformance::check(&graph).unwrap();
    spoil(&mut graph);
    let folder = tempfile::tempdir().unwrap();
    let error = solve_into(&graph, &Request::default(), folder.path(), &roomy()).err().unwrap();
    assert_eq!(error.kind(), ErrorKind::BrokenRule, "{error}");
    assert!(error.to_string().contains(by_solver), "{error}");
    assert!(Store::open(folder.path(), Access::Mapped).map_or(true, |store| store.manifest().is_none()));
    let error = conformance::check(&graph).unwrap_err();
    assert!(error.to_string().contains(by_check), "{error}");
}

#[test]
fn a_move_to_a_shallower_layer() {
    let rule = "graph breaks a rule at 2: the move 2>0 leads to a shallower layer";
    assert_named(|graph| graph.nodes[2].moves.push(0), rule, rule);
}

#[test]
fn no_move_in_an_unfinished_position() {
    assert_named(|graph| graph.nodes[2].moves.clear(), "at 2: the position is unfinished, but has no move", "no move");
}

#[test]
fn a_key_that_is_too_wide() {
    assert_named(|graph| graph.key_bits = 2, "at 4: its key is wider than the 2 bits", "wider");
    assert_named(|graph| (graph.shift, graph.key_bits) = (63, 64), "at 2: its key is wider", "wider");
}

#[test]
fn a_key_that_unpacks_to_another_layer() {
    assert_named(|graph| graph.nodes[4].canonical = 2, "does not round-trip", "canonical key");
}

#[test]
fn a_false_symmetry() {
    assert_named(|graph| graph.nodes[1].canonical = 2, "unpacks to 2, which plays differently", "canonical key");
}

#[test]
fn a_symmetry_that_is_false_in_one_position_which_random_play_misses() {
    // At each node a random game ends as often as it goes on.
    const LAST: usize = 1000;
    let chain = (0..LAST).map(|node| (0, None, vec![node + 1, LAST]));
    let mut graph = Graph::new(chain.chain([(0, Some(Value::Draw), vec![])]));
    conformance::check(&graph).unwrap();
    graph.nodes[900].canonical = 899;
    let error = conformance::check(&graph).unwrap_err().to_string();
    assert!(error.contains("at 900: a symmetry is false"), "{error}");
}
