//! A random graph with kept turns, points and cycles, and a naive solver for it.

use hindsolve_games::{Game, GameError, Index, Key, Layer, Place, Rank, Spec, Value, Verdict};

#[derive(Clone, Copy, PartialEq)]
pub struct Edge {
    pub number: usize,
    pub to: usize,
    pub keeps_turn: bool,
    pub points: i32,
}

/// `maze:SIZExSEED`, with `,points` and `,indexed`. A node with no edges is finished, and settles its prize.
pub struct Maze {
    spec: String,
    width: usize,
    pub edges: Vec<Vec<Edge>>,
    pub prizes: Vec<i32>,
    points: bool,
    /// With an index: for each node, those of its layer that lead to it.
    parents: Option<Vec<Vec<usize>>>,
    /// Says that no move keeps the turn, though `to_move` shows that some do.
    pub denies_turns: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub struct At {
    pub node: usize,
    pub lead: i32,
    pub second: bool,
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
        let edges: Vec<Vec<Edge>> = (0..size).map(&mut edges_of).collect();
        let (prizes, mut parents) = ((0..size).map(|_| random.i32(-9..9)).collect(), vec![Vec::new(); size]);
        for (node, edges) in edges.iter().enumerate() {
            edges.iter().filter(|edge| edge.to / width == node / width).for_each(|edge| parents[edge.to].push(node));
        }
        let parents = spec.flag("indexed")?.then_some(parents);
        let spec = name + if parents.is_some() { ",indexed" } else { "" };
        Ok(Self { spec, width, edges, prizes, points, parents, denies_turns: false })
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

    fn index(&self) -> Option<&dyn Index<At>> {
        self.parents.as_ref().map(|_| self as _)
    }
}

impl Index<At> for Maze {
    fn layers(&self) -> Vec<(Layer, u64)> {
        (0..).map(Layer).zip(self.edges.chunks(self.width).map(|nodes| nodes.len() as u64)).collect()
    }

    fn rank(&self, at: &At) -> Option<Place> {
        Some(Place { layer: self.layer(at), rank: Rank((at.node % self.width) as u64) })
    }

    fn unrank(&self, Place { layer, rank }: Place) -> Option<At> {
        Some(self.position(Key((layer.0 * self.width as u64 + rank.0).into())))
    }

    fn unmoves(&self, at: &At, parents: &mut Vec<At>) {
        parents.extend(self.parents.iter().flat_map(|all| &all[at.node]).map(|&node| At { node, ..*at }));
    }
}

impl Maze {
    /// Layer by layer, looks one ply further ahead until nothing changes. Past the horizon all is drawn.
    pub fn naive(&self) -> Vec<Verdict> {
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
}

pub fn worth(edge: &Edge, after: Verdict) -> Verdict {
    match (after.margin(), edge.keeps_turn) {
        (Some(margin), true) => Verdict::of_margin(edge.points + margin),
        (Some(margin), false) => Verdict::of_margin(edge.points - margin),
        (None, true) => Verdict::new(after.value(), after.plies_to_end().map(|plies| plies + 1)),
        (None, false) => after.before_move(),
    }
}
