//! Random graphs with kept turns, points and cycles, against a naive solver.

use hindsolve_engine::{Request, StatsOptions};
use hindsolve_games::{Game, GameError, Key, Layer, Spec, Value, Verdict, conformance};
use hindsolve_query::{AuditOptions, OpenOptions, Table};
use hindsolve_storage::ErrorKind;

use crate::{Solved, cramped, game, roomy, solve_into};

#[derive(Clone, Copy, PartialEq)]
struct Edge {
    number: usize,
    to: usize,
    keeps_turn: bool,
    points: i32,
}

/// `maze:SIZExSEED`, with `,points`. A node with no edges is finished, and settles its prize.
struct Maze {
    spec: String,
    width: usize,
    edges: Vec<Vec<Edge>>,
    prizes: Vec<i32>,
    points: bool,
    /// Says that no move keeps the turn, though `to_move` shows that some do.
    denies_turns: bool,
}

#[derive(Clone, Copy, PartialEq)]
struct At {
    node: usize,
    lead: i32,
    second: bool,
}

impl Game for Maze {
    type Position = At;
    type Move = Edge;

    const NAME: &'static str = "maze";
    const EXAMPLE: &'static str = "maze:9x1";

    fn from_spec(spec: &Spec) -> Result<Self, GameError> {
        let ((size, seed), points) = (spec.dimensions()?, spec.flag("points")?);
        let (name, size) = (format!("maze:{size}x{seed}{}", if points { ",points" } else { "" }), size as usize);
        let mut random = fastrand::Rng::with_seed(seed);
        let (width, finished, keeping) = (size.div_ceil(random.usize(1..5)), random.f64() * 0.2 + 0.03, random.f64());
        let mut edges_of = |node: usize| {
            let first = node / width * width;
            let end = if random.bool() { size } else { size.min(first + width) };
            let count = if node < 3 { 6 } else { random.usize(1..4) * usize::from(random.f64() > finished) };
            let edge = |number| {
                let to = random.usize(first..end);
                let won = if points && to >= first + width { random.i32(-3..9) } else { 0 };
                Edge { number, to, keeps_turn: random.f64() < keeping * 0.6, points: won }
            };
            (0..count).map(edge).collect()
        };
        let (edges, prizes) = ((0..size).map(&mut edges_of).collect(), (0..size).map(|_| random.i32(-9..9)).collect());
        Ok(Self { spec: name, width, edges, prizes, points, denies_turns: false })
    }

    fn spec(&self) -> String {
        self.spec.clone()
    }

    fn start(&self) -> Option<At> {
        Some(self.position(Key(0)))
    }

    fn outcome(&self, at: &At) -> Option<Value> {
        self.edges[at.node].is_empty().then(|| Value::of_margin(at.lead + self.prizes[at.node]))
    }

    fn moves(&self, at: &At, moves: &mut Vec<Edge>) {
        moves.extend(&self.edges[at.node]);
    }

    fn play(&self, at: &At, edge: Edge) -> At {
        let lead = if edge.keeps_turn { at.lead + edge.points } else { -at.lead - edge.points };
        At { node: edge.to, lead, second: at.second == edge.keeps_turn }
    }

    fn keeps_turn(&self, _: &At, edge: Edge) -> bool {
        edge.keeps_turn && !self.denies_turns
    }

    fn has_points(&self) -> bool {
        self.points
    }

    fn lead(&self, at: &At) -> i32 {
        at.lead
    }

    fn points_left(&self, at: &At) -> i32 {
        if self.points { self.prizes[at.node] } else { 0 }
    }

    fn layer(&self, at: &At) -> Layer {
        Layer((at.node / self.width) as u64)
    }

    fn key_bits(&self) -> u32 {
        24
    }

    fn key(&self, at: &At) -> Key {
        Key(at.node as u128)
    }

    fn position(&self, key: Key) -> At {
        At { node: key.0 as usize, lead: 0, second: false }
    }

    fn parse_position(&self, text: &str) -> Result<At, GameError> {
        let numbers: Vec<i32> = text.split(' ').map(|word| word.parse().unwrap()).collect();
        Ok(At { node: numbers[0] as usize, lead: numbers[1], second: numbers[2] == 1 })
    }

    fn format_position(&self, at: &At) -> String {
        format!("{} {} {}", at.node, at.lead, u8::from(at.second))
    }

    fn format_move(&self, _: &At, edge: Edge) -> String {
        edge.number.to_string()
    }

    fn to_move(&self, at: &At) -> Option<&'static str> {
        Some(if at.second { "second" } else { "first" })
    }
}

impl Maze {
    /// Layer by layer, looks one ply further ahead until nothing changes. Past the horizon all is drawn.
    fn naive(&self) -> Vec<Verdict> {
        let end =
            |prize| if self.points { Verdict::of_margin(prize) } else { Verdict::finished(Value::of_margin(prize)) };
        let mut verdicts = vec![end(0); self.edges.len()];
        for first in (0..self.edges.len()).step_by(self.width).rev() {
            let layer = first..self.edges.len().min(first + self.width);
            loop {
                let best = |node: usize| self.edges[node].iter().map(|edge| worth(edge, verdicts[edge.to])).max();
                let next: Vec<_> = layer.clone().map(|node| best(node).unwrap_or(end(self.prizes[node]))).collect();
                if next == verdicts[layer.clone()] {
                    break;
                }
                verdicts[layer.clone()].copy_from_slice(&next);
            }
        }
        verdicts
    }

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

fn worth(edge: &Edge, after: Verdict) -> Verdict {
    match (after.margin(), edge.keeps_turn) {
        (Some(margin), true) => Verdict::of_margin(edge.points + margin),
        (Some(margin), false) => Verdict::of_margin(edge.points - margin),
        (None, true) => Verdict::new(after.value(), after.plies_to_end().map(|plies| plies + 1)),
        (None, false) => after.before_move(),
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
        let audit = table.audit(&AuditOptions::default()).unwrap();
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
