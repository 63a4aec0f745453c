//! A game as a graph without cycles: a subgame that is used many times is stored once.
//!
//! Payoffs sit on branches and add up along the play, so what a node is worth does not depend on
//! the way it was reached.

use std::cmp::Ordering;
use std::ops::Range;

use smallvec::{SmallVec, smallvec};

use crate::number::Number;
use crate::preferences::Rankings;

/// One payoff for each player or, in a ranked game, the index of the outcome alone.
pub(crate) type Value = SmallVec<[Number; 3]>;

#[inline]
pub(crate) fn sum(a: &[Number], b: &[Number]) -> Value {
    a.iter().zip(b).map(|(a, b)| if a.is_zero() { b.clone() } else { a + b }).collect()
}

pub(crate) fn scaled(value: &[Number], weight: &Number) -> Value {
    value.iter().map(|payoff| payoff * weight).collect()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct NodeId(pub u32);

impl NodeId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Player(pub u32);

impl Player {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A stretch of the game's text.
#[derive(Clone, Copy, Default)]
pub(crate) struct Label {
    pub start: u32,
    pub end: u32,
}

/// Where a branch's payoffs start among the game's numbers. The default points at zeros.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Gain(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Leaf,
    Decision(Player),
    /// Holds where the branches' probabilities start among the game's numbers.
    Chance(u32),
    /// Holds an index into the game's stages. There is a branch for each cell, the last seat varying fastest.
    Stage(u32),
}

#[derive(Clone)]
pub(crate) struct Node {
    pub kind: Kind,
    pub branches: Range<u32>,
    pub name: Label,
    pub number: u32,
}

#[derive(Clone, Copy)]
pub(crate) struct Branch {
    pub label: Label,
    pub gain: Gain,
    pub to: NodeId,
}

/// One player's part in a decision or a stage. A decision is a stage with one seat.
#[derive(Clone, Copy)]
pub(crate) struct Seat {
    pub player: Player,
    pub actions: usize,
    pub stride: usize,
    /// The seat's place among those of its node.
    pub position: usize,
}

impl Seat {
    /// The action that this seat takes in a cell.
    pub fn action(self, cell: usize) -> usize {
        cell / self.stride % self.actions
    }

    /// The cells that this seat can reach from `cell` by itself, `cell` included.
    pub fn line(self, cell: usize) -> impl Iterator<Item = usize> + Clone {
        let start = cell - self.action(cell) * self.stride;
        (0..self.actions).map(move |action| start + action * self.stride)
    }

    /// One line for each way that the other seats can act.
    pub fn lines(self, cells: usize) -> impl Iterator<Item = impl Iterator<Item = usize> + Clone> {
        (0..cells).filter(move |&cell| self.action(cell) == 0).map(move |cell| self.line(cell))
    }

    /// Seats for players with these numbers of actions, the last varying fastest.
    pub fn arrange(movers: impl Iterator<Item = (Player, usize)> + Clone) -> Vec<Seat> {
        let mut stride: usize = movers.clone().map(|(_, actions)| actions).product();
        let seat = |(position, (player, actions))| {
            stride /= actions;
            Seat { player, actions, stride, position }
        };
        movers.enumerate().map(seat).collect()
    }
}

pub(crate) struct Stage {
    pub seats: Vec<Seat>,
    pub actions: Vec<Vec<Label>>,
}

/// What a game is made of.
#[derive(Default)]
pub(crate) struct Makeup {
    pub decisions: usize,
    pub stages: usize,
    pub chances: usize,
    pub pays_on_the_way: bool,
}

/// What the names of inner nodes are good for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Naming {
    /// They may be empty or repeated, so only numbers tell nodes apart.
    Arbitrary,
    /// The root of a named subgame has its name.
    Subgames,
    /// Every node has the name of its state, which stands in for its number.
    States,
}

/// A game that backward induction applies to, made by [`Model::game`](crate::Model::game).
pub struct Game {
    pub(crate) origin: String,
    pub(crate) title: String,
    pub(crate) players: Vec<String>,
    pub(crate) rankings: Option<Rankings>,
    pub(crate) parameters: Vec<(String, Number)>,
    pub(crate) notes: Vec<String>,
    pub(crate) naming: Naming,
    /// The way into the root, which may pay something.
    pub(crate) entry: Branch,
    /// The reachable nodes, each before all that follow it: preorder, if nothing is shared.
    pub(crate) order: Vec<NodeId>,
    pub(crate) nodes: Vec<Node>,
    pub(crate) branches: Vec<Branch>,
    pub(crate) stages: Vec<Stage>,
    pub(crate) numbers: Vec<Number>,
    pub(crate) text: String,
}

impl Game {
    /// The players' names, in the order of their payoffs.
    pub fn players(&self) -> &[String] {
        &self.players
    }

    /// The number of nodes, counting a shared subgame once and a simultaneous stage as one node.
    pub fn node_count(&self) -> usize {
        self.order.len()
    }

    pub(crate) fn each_player(&self) -> impl ExactSizeIterator<Item = Player> + Clone + use<> {
        (0..self.players.len() as u32).map(Player)
    }

    pub(crate) fn root(&self) -> NodeId {
        self.entry.to
    }

    /// The length of a [`Value`].
    #[inline]
    pub(crate) fn width(&self) -> usize {
        if self.rankings.is_some() { 1 } else { self.players.len() }
    }

    pub(crate) fn zero(&self) -> Value {
        smallvec![Number::ZERO; self.width()]
    }

    #[inline]
    pub(crate) fn kind(&self, node: NodeId) -> Kind {
        self.nodes[node.index()].kind
    }

    pub(crate) fn name(&self, node: NodeId) -> &str {
        self.label(self.nodes[node.index()].name)
    }

    pub(crate) fn label(&self, label: Label) -> &str {
        &self.text[label.start as usize..label.end as usize]
    }

    #[inline]
    pub(crate) fn branches(&self, node: NodeId) -> &[Branch] {
        let range = &self.nodes[node.index()].branches;
        &self.branches[range.start as usize..range.end as usize]
    }

    #[inline]
    pub(crate) fn gain(&self, gain: Gain) -> &[Number] {
        &self.numbers[gain.0 as usize..][..self.width()]
    }

    /// Empty unless chance moves here.
    pub(crate) fn probabilities(&self, node: NodeId) -> &[Number] {
        match self.kind(node) {
            Kind::Chance(start) => &self.numbers[start as usize..][..self.branches(node).len()],
            _ => &[],
        }
    }

    /// Empty unless a player moves here.
    #[inline]
    pub(crate) fn seats(&self, node: NodeId) -> SmallVec<[Seat; 2]> {
        match self.kind(node) {
            Kind::Decision(player) => {
                smallvec![Seat { player, actions: self.branches(node).len(), stride: 1, position: 0 }]
            }
            Kind::Stage(stage) => SmallVec::from_slice(&self.stages[stage as usize].seats),
            Kind::Leaf | Kind::Chance(_) => SmallVec::new(),
        }
    }

    /// An action's label, as the file has it.
    pub(crate) fn action(&self, node: NodeId, seat: Seat, action: usize) -> &str {
        self.label(match self.kind(node) {
            Kind::Stage(stage) => self.stages[stage as usize].actions[seat.position][action],
            _ => self.branches(node)[action].label,
        })
    }

    /// Every decision, a stage counting once for each of its players.
    pub(crate) fn decisions(&self) -> impl Iterator<Item = (NodeId, Seat)> {
        self.order.iter().flat_map(|&node| self.seats(node).into_iter().map(move |seat| (node, seat)))
    }

    pub(crate) fn makeup(&self) -> Makeup {
        let is_paid = |branch: &Branch| branch.gain != Gain::default() && self.kind(branch.to) != Kind::Leaf;
        let mut makeup = Makeup { pays_on_the_way: is_paid(&self.entry), ..Makeup::default() };
        for &node in &self.order {
            match self.kind(node) {
                Kind::Leaf => continue,
                Kind::Decision(_) => makeup.decisions += 1,
                Kind::Chance(_) => makeup.chances += 1,
                Kind::Stage(_) => makeup.stages += 1,
            }
            makeup.pays_on_the_way |= self.branches(node).iter().any(is_paid);
        }
        makeup
    }

    /// The number of nodes with every shared subgame copied out, or `usize::MAX` if there are more.
    pub(crate) fn unfolded_size(&self) -> usize {
        let mut sizes = vec![1usize; self.nodes.len()];
        for &node in self.order.iter().rev() {
            let below = self.branches(node).iter().map(|branch| sizes[branch.to.index()]);
            sizes[node.index()] = below.fold(1, usize::saturating_add);
        }
        sizes[self.root().index()]
    }

    /// How `player` likes `a` against `b`; `None` for a pair of outcomes with no stated preference.
    #[inline]
    pub(crate) fn compare(&self, player: Player, a: &[Number], b: &[Number]) -> Option<Ordering> {
        match &self.rankings {
            None => Some(a[player.index()].cmp(&b[player.index()])),
            Some(rankings) => rankings.compare(player, a, b),
        }
    }

    pub(crate) fn prefers(&self, player: Player, a: &[Number], b: &[Number]) -> bool {
        self.compare(player, a, b) == Some(Ordering::Greater)
    }

    /// A payoff, or a number that grows with the outcome's rank. It decides [`Self::compare`] unless
    /// the player's preferences are pairwise.
    pub(crate) fn score(&self, player: Player, value: &[Number]) -> Number {
        match &self.rankings {
            None => value[player.index()].clone(),
            Some(rankings) => rankings.score(player, value),
        }
    }

    pub(crate) fn total_score(&self, value: &[Number]) -> Number {
        self.each_player().map(|player| self.score(player, value)).sum()
    }

    pub(crate) fn is_pairwise(&self) -> bool {
        self.rankings.as_ref().is_some_and(Rankings::is_pairwise)
    }

    /// The outcome that a value stands for in a ranked game.
    pub(crate) fn outcome(&self, value: &[Number]) -> Option<&str> {
        self.rankings.as_ref().map(|rankings| rankings.name(value))
    }

    /// The value itself, unless the game is ranked.
    pub(crate) fn payoffs<'v>(&self, value: &'v [Number]) -> Option<&'v [Number]> {
        self.rankings.is_none().then_some(value)
    }
}

impl std::fmt::Debug for Game {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Game")
            .field("players", &self.players)
            .field("nodes", &self.node_count())
            .finish_non_exhaustive()
    }
}
