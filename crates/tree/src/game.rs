//! A game as a graph: a subgame that is used many times is stored once.
//!
//! Payoffs and discounts sit on branches and build up along the play, so what a node is worth does not
//! depend on the way it was reached.

mod account;
pub mod hidden;
pub mod loops;
pub mod preferences;
mod seat;
mod unfold;
mod value;

use std::ops::Range;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

pub(crate) use self::account::Account;
use self::hidden::Hidden;
use self::preferences::Rankings;
pub(crate) use self::seat::{Seat, Stage};
pub(crate) use self::value::{Value, product, scaled, sum};
use crate::number::Number;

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

impl Gain {
    /// Set where the payoffs are followed by each player's discount on all that comes later.
    pub const DISCOUNTED: u32 = 1 << 31;
}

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

/// What a game is made of.
#[derive(Default)]
pub(crate) struct Makeup {
    pub decisions: usize,
    /// Those that are not votes.
    pub stages: usize,
    pub votes: usize,
    pub chances: usize,
    pub pays_on_the_way: bool,
    pub is_discounted: bool,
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

/// A game, made by [`Model::game`](crate::Model::game).
#[derive(Clone)]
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
    /// The reachable nodes, each before all that follow it, except within a loop: preorder, if nothing is shared.
    pub(crate) order: Vec<NodeId>,
    /// The stretches of `order` whose nodes all lead to each other.
    pub(crate) loops: Vec<Range<usize>>,
    pub(crate) nodes: Vec<Node>,
    pub(crate) branches: Vec<Branch>,
    pub(crate) stages: Vec<Stage>,
    /// A game that has any is a tree: it shares no subgame.
    pub(crate) hidden: Hidden,
    pub(crate) numbers: Vec<Number>,
    pub(crate) text: String,
    /// How to speak of a state whose name does not fit in a sentence.
    pub(crate) phrases: FxHashMap<NodeId, Label>,
    /// Whether a parameter may change the game by jumps or kinks, through a condition, a range or the like.
    pub(crate) is_piecewise: bool,
    /// Whether it keeps, of endlessly many actions, only those that matter between players who never err.
    pub(crate) is_outline: bool,
    pub(crate) tree: OnceLock<Box<Game>>,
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

    /// All the text that came from the file.
    pub(crate) fn words(&self) -> impl Iterator<Item = &String> {
        let outcomes = self.rankings.iter().flat_map(|rankings| &rankings.outcomes);
        let sets = self.hidden.sets.iter().map(|set| &set.name);
        [&self.title, &self.text].into_iter().chain(&self.players).chain(outcomes).chain(sets)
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
        &self.numbers[(gain.0 & !Gain::DISCOUNTED) as usize..][..self.width()]
    }

    #[inline]
    pub(crate) fn discount(&self, gain: Gain) -> Option<&[Number]> {
        let start = gain.0.checked_sub(Gain::DISCOUNTED)?;
        Some(&self.numbers[start as usize + self.width()..][..self.width()])
    }

    pub(crate) fn has_votes(&self) -> bool {
        self.stages.iter().any(|stage| stage.is_vote)
    }

    pub(crate) fn is_vote(&self, node: NodeId) -> bool {
        matches!(self.kind(node), Kind::Stage(stage) if self.stages[stage as usize].is_vote)
    }

    /// Which option wins in a cell of a vote: 0 or 1.
    pub(crate) fn winner(&self, node: NodeId, cell: usize) -> usize {
        usize::from(self.label(self.branches(node)[cell].label) != self.label(self.branches(node)[0].label))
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

    /// The player's seat at a node, or one with no choice.
    pub(crate) fn seat(&self, node: NodeId, player: Player) -> Seat {
        let own = self.seats(node).into_iter().find(|seat| seat.player == player);
        own.unwrap_or(Seat { player, actions: 1, stride: 1, position: 0 })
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
        let mut makeup = Makeup::default();
        let note = |makeup: &mut Makeup, branch: &Branch| {
            if branch.gain != Gain::default() && self.kind(branch.to) != Kind::Leaf {
                makeup.pays_on_the_way |= !self.gain(branch.gain).iter().all(Number::is_zero);
                makeup.is_discounted |= self.discount(branch.gain).is_some();
            }
        };
        note(&mut makeup, &self.entry);
        for &node in &self.order {
            match self.kind(node) {
                Kind::Leaf => continue,
                Kind::Decision(_) => makeup.decisions += 1,
                Kind::Chance(_) => makeup.chances += 1,
                Kind::Stage(_) if self.is_vote(node) => makeup.votes += 1,
                Kind::Stage(_) => makeup.stages += 1,
            }
            self.branches(node).iter().for_each(|branch| note(&mut makeup, branch));
        }
        makeup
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
