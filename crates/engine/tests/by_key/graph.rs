//! Random graphs with cycles, against a naive fixed point.

use std::sync::Arc;

use hindsolve_engine::Request;
use hindsolve_games::{Game, GameError, Key, Layer, Spec, Value, Verdict};

use crate::{Solved, cramped, roomy, unfinished};

#[derive(Clone)]
pub struct Node {
    pub layer: u64,
    pub outcome: Option<Value>,
    pub moves: Vec<usize>,
    /// The node that stands for this one.
    pub canonical: usize,
}

/// A game given as its graph, starting at node 0. A key is the node's number, shifted left.
pub struct Graph {
    pub nodes: Vec<Node>,
    pub shift: u32,
    pub key_bits: u32,
}

impl Graph {
    pub fn new(nodes: impl IntoIterator<Item = (u64, Option<Value>, Vec<usize>)>) -> Self {
        let node = |(canonical, (layer, outcome, moves))| Node { layer, outcome, moves, canonical };
        Self { nodes: nodes.into_iter().enumerate().map(node).collect(), shift: 0, key_bits: 24 }
    }

    /// Moves go to any node of the same layer or a deeper one, and may repeat.
    fn random(random: &mut fastrand::Rng, size: usize, layers: usize) -> Self {
        let (width, finished, most_moves) = (size.div_ceil(layers), random.f64() * 0.3 + 0.02, random.usize(3..7));
        let node = |number: usize| {
            let values = [Value::Loss, Value::Loss, Value::Win, Value::Draw];
            let outcome = random.choice(values).filter(|_| number > 3 && random.f64() < finished);
            let first = number / width * width;
            let end = if random.bool() { size } else { size.min(first + width) };
            let moves = if number < 3 { 8 } else { random.usize(1..most_moves) };
            (3 * (number / width) as u64, outcome, (0..moves).map(|_| random.usize(first..end)).collect())
        };
        let graph = Self::new((0..size).map(node));
        let shift = random.choice([0, 40, 104]).unwrap();
        Self { shift, key_bits: shift + 24, ..graph }
    }

    /// Round `n` decides what ends in `n` plies, from what the earlier rounds decided.
    fn fixed_point(&self) -> Vec<Verdict> {
        let draw = Verdict::finished(Value::Draw);
        let mut verdicts: Vec<Verdict> =
            self.nodes.iter().map(|node| node.outcome.map_or(draw, Verdict::finished)).collect();
        loop {
            let best = |node: &Node| node.moves.iter().map(|&child| verdicts[child].before_move()).max().unwrap();
            let next: Vec<_> =
                self.nodes.iter().map(|node| node.outcome.map_or_else(|| best(node), Verdict::finished)).collect();
            if next == verdicts {
                return verdicts;
            }
            verdicts = next;
        }
    }
}

impl Game for Graph {
    type Position = usize;
    type Move = (usize, usize);

    const NAME: &'static str = "graph";

    fn from_spec(_: &Spec) -> Result<Self, GameError> {
        Ok(Self::new([]))
    }

    fn start(&self) -> Option<usize> {
        Some(0)
    }

    fn outcome(&self, &node: &usize) -> Option<Value> {
        self.nodes[node].outcome
    }

    fn moves(&self, &node: &usize, moves: &mut Vec<Self::Move>) {
        moves.extend(self.nodes[node].moves.iter().copied().enumerate());
    }

    fn play(&self, _: &usize, (_, child): Self::Move) -> usize {
        child
    }

    fn layer(&self, &node: &usize) -> Layer {
        Layer(self.nodes[node].layer)
    }

    fn key_bits(&self) -> u32 {
        self.key_bits
    }

    fn key(&self, &node: &usize) -> Key {
        Key((node as u128) << self.shift)
    }

    fn position(&self, key: Key) -> usize {
        (key.0 >> self.shift) as usize
    }

    fn canonical_key(&self, &node: &usize) -> Key {
        self.key(&self.nodes[node].canonical)
    }

    fn parse_position(&self, text: &str) -> Result<usize, GameError> {
        text.parse().map_err(|_| GameError::new("not a node"))
    }

    fn format_position(&self, node: &usize) -> String {
        node.to_string()
    }

    fn format_move(&self, _: &usize, (number, child): Self::Move) -> String {
        format!("{number}>{child}")
    }
}

fn assert_agrees(solved: &Solved<Graph>) -> Vec<Verdict> {
    let expected = solved.game.fixed_point();
    let check = |node: usize| {
        assert_eq!(solved.table.probe(&node).unwrap(), expected[node], "node {node}");
        expected[node]
    };
    unfinished(&*solved.game).into_iter().map(check).collect()
}

#[test]
fn small_graphs_agree_with_the_fixed_point() {
    let mut verdicts = Vec::new();
    for seed in 0..60 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (size, layers) = (random.usize(1..400), random.usize(1..6));
        verdicts.extend(assert_agrees(&Solved::new(&Arc::new(Graph::random(&mut random, size, layers)))));
    }
    for value in [Value::Win, Value::Draw, Value::Loss] {
        assert!(verdicts.iter().filter(|verdict| verdict.value() == value).count() > 200, "too few of {value}");
    }
    assert!(verdicts.iter().any(|verdict| verdict.plies_to_end() > Some(8)));
}

#[test]
fn large_graphs_agree_and_spill_to_the_same_bytes() {
    for (seed, size, layers) in [(1, 500_000, 1), (2, 300_000, 3)] {
        let graph = Arc::new(Graph::random(&mut fastrand::Rng::with_seed(seed), size, layers));
        let spilled = Solved::with(&graph, &Request::default(), &cramped(2));
        assert!(assert_agrees(&spilled).len() > size / 4);
        assert!(spilled.table.segments_total() > Some(2));
        assert_eq!(spilled.digest(), Solved::with(&graph, &Request::default(), &roomy()).digest());
    }
}

#[test]
fn a_long_ring_with_one_way_out_is_won_at_its_full_distance() {
    const LENGTH: usize = 40_001;
    let ring = (0..LENGTH).map(|node| (0, None, if node + 1 < LENGTH { vec![node + 1] } else { vec![0, LENGTH] }));
    let solved = Solved::new(&Arc::new(Graph::new(ring.chain([(1, Some(Value::Loss), vec![])]))));
    assert_eq!(solved.table.probe(&0).unwrap(), Verdict::new(Value::Win, Some(LENGTH as u32)));
}

#[test]
fn two_moves_to_symmetric_positions_both_count() {
    let lost = (0, Some(Value::Loss), vec![]);
    let mut graph = Graph::new([(0, None, vec![1, 2]), (0, None, vec![0, 3]), (0, None, vec![3, 0]), lost]);
    graph.nodes[2].canonical = 1;
    let solved = Solved::new(&Arc::new(graph));
    assert_eq!(assert_agrees(&solved)[0], Verdict::new(Value::Loss, Some(2)));
    assert_eq!(solved.table.numbers(), Some(3));
}
