//! What a picture shows, whichever way it is drawn.
//!
//! A shared subgame is drawn once and referred to elsewhere. A tree too large to draw keeps the path of
//! play and the nodes nearest the root; each subgame left out shows what it is worth.

pub mod dot;
pub mod svg;
pub mod terminal;

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use crate::game::{Branch, Gain, Kind, Naming, NodeId};
use crate::prose::{counted, printable, shortened};
use crate::solve::Solution;

const LABEL_LENGTH: usize = 60;

/// How much to draw.
#[derive(Clone, Copy)]
pub struct Extent {
    pub items: usize,
    pub depth: usize,
    /// Branches of one node, if the whole tree does not fit.
    pub fan: usize,
}

impl Extent {
    pub const ALL: Self = Self { items: 20_000, depth: 500, fan: 1000 };
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// Holds the first mover, for colour.
    Players(usize),
    Chance,
    Leaf,
    /// Stands for a subgame that is drawn elsewhere.
    Reference(NodeId),
    /// Stands for something that is not drawn.
    Omitted,
}

/// A node, and the branch into it.
pub struct Item {
    pub parent: Option<usize>,
    pub depth: usize,
    pub is_last: bool,
    pub node: NodeId,
    pub branch: String,
    pub is_chosen: bool,
    pub is_played: bool,
    pub shape: Shape,
    pub text: String,
}

/// The items in preorder.
pub struct Sketch {
    pub items: Vec<Item>,
    pub is_partial: bool,
}

struct Sketcher<'s> {
    solution: &'s Solution<'s>,
    /// The branches to draw, for each node that is opened.
    opened: FxHashMap<NodeId, Vec<usize>>,
    /// The branch that each node is drawn under.
    homes: FxHashMap<NodeId, (NodeId, usize)>,
}

impl Sketch {
    pub fn new(solution: &Solution, extent: Extent) -> Self {
        let game = solution.fold.game;
        let mut sketcher = Sketcher { solution, opened: FxHashMap::default(), homes: FxHashMap::default() };
        sketcher.open_nodes(extent);
        let mut items = Vec::new();
        let root = Item { is_played: true, ..sketcher.item(&game.entry, true, String::new()) };
        let mut waiting = vec![root];
        while let Some(item) = waiting.pop() {
            if matches!(item.shape, Shape::Players(_) | Shape::Chance) {
                let children = sketcher.children(item.node).into_iter().rev().enumerate();
                let (parent, depth) = (Some(items.len()), item.depth + 1);
                waiting.extend(children.map(|(from_end, child)| Item {
                    parent,
                    depth,
                    is_last: from_end == 0,
                    ..child
                }));
            }
            items.push(item);
        }
        Self { is_partial: items.iter().any(|item| item.shape == Shape::Omitted), items }
    }
}

impl Sketcher<'_> {
    fn is_home(&self, node: NodeId, cell: usize) -> bool {
        self.homes.get(&self.solution.fold.game.branches(node)[cell].to) == Some(&(node, cell))
    }

    fn open_nodes(&mut self, extent: Extent) {
        let (fold, game) = (&self.solution.fold, self.solution.fold.game);
        let sizes = game.order.iter().map(|&node| game.branches(node).len());
        let fits = game.node_count() <= extent.items && sizes.sum::<usize>() < extent.items;
        let (mut room, mut played, mut others) = (extent.items, VecDeque::from([(game.root(), 0)]), VecDeque::new());
        while let Some((node, depth)) = played.pop_front().or_else(|| others.pop_front()) {
            let mut cells: Vec<usize> = (0..game.branches(node).len()).collect();
            if !fits && cells.len() > extent.fan {
                cells.sort_by_key(|&cell| (fold.weight(node, cell).is_zero(), cell.abs_diff(fold.pick(node))));
                cells.truncate(extent.fan - 1);
                cells.sort_unstable();
            }
            if cells.len() > room || depth >= extent.depth {
                continue;
            }
            room -= cells.len();
            for &cell in &cells {
                let (play, next) = (&self.solution.play, game.branches(node)[cell].to);
                // In a cut tree the branch that a node is described by may be missing, so any other will do.
                let will_do = play.routes.way_into(next) == Some((node, cell)) || !(fits || play.is_reached(next));
                if will_do && *self.homes.entry(next).or_insert((node, cell)) == (node, cell) {
                    if play.is_reached(next) { &mut played } else { &mut others }.push_back((next, depth + 1));
                }
            }
            self.opened.insert(node, cells);
        }
    }

    fn children(&self, node: NodeId) -> Vec<Item> {
        let (fold, game, cells) = (&self.solution.fold, self.solution.fold.game, &self.opened[&node]);
        let is_chance = matches!(game.kind(node), Kind::Chance(_));
        let child = |&cell: &usize| {
            let (weight, mut label) = (fold.weight(node, cell), shortened(&game.say_branch(node, cell), LABEL_LENGTH));
            if is_chance || (fold.mixture(node).is_some() && !weight.is_zero()) {
                label = format!("{label} ({})", weight.percent());
            }
            Item {
                is_chosen: !is_chance && !weight.is_zero(),
                is_played: self.solution.play.is_reached(node) && !weight.is_zero(),
                ..self.item(&game.branches(node)[cell], self.is_home(node, cell), label)
            }
        };
        let mut children: Vec<Item> = cells.iter().map(child).collect();
        let left_out = game.branches(node).len() - cells.len();
        if left_out > 0 {
            children.push(Item::new(node, "…".to_owned(), Shape::Omitted, counted(left_out, "other action")));
        }
        children
    }

    fn item(&self, branch: &Branch, is_home: bool, mut label: String) -> Item {
        let (game, node) = (self.solution.fold.game, branch.to);
        let name = printable(&shortened(game.name(node), LABEL_LENGTH));
        if game.kind(node) == Kind::Leaf {
            let value = game.say_value(game.gain(branch.gain));
            let text = if name.is_empty() || game.rankings.is_some() { value } else { format!("{name} = {value}") };
            return Item::new(node, label, Shape::Leaf, text);
        }
        if branch.gain != Gain::default() {
            let comma = if label.is_empty() { "" } else { ", " };
            label = format!("{label}{comma}pays {}", game.say_value(game.gain(branch.gain)));
        }
        let worth = self.solution.fold.value(node);
        let worth = format!("{} {}", if game.rankings.is_some() { "ends in" } else { "worth" }, game.say_value(worth));
        let is_named = game.naming != Naming::Arbitrary && !name.is_empty();
        let movers =
            game.seats(node).first().map(|seat| (seat.player.index(), shortened(&game.say_movers(node), LABEL_LENGTH)));
        let (shape, who) =
            movers.map_or((Shape::Chance, "chance".to_owned()), |(first, who)| (Shape::Players(first), who));
        let (shape, text) = match (self.opened.contains_key(&node), is_home) {
            (false, _) => (Shape::Omitted, format!("… {worth}")),
            (true, true) if is_named => (shape, format!("{who} [{name}]")),
            (true, true) => (shape, who),
            (true, false) if is_named => (Shape::Reference(node), format!("see [{name}], {worth}")),
            (true, false) => {
                (Shape::Reference(node), format!("as {}, {worth}", self.solution.play.routes.place(game, node)))
            }
        };
        Item::new(node, label, shape, text)
    }
}

impl Item {
    fn new(node: NodeId, branch: String, shape: Shape, text: String) -> Self {
        Self { parent: None, depth: 0, is_last: true, node, branch, is_chosen: false, is_played: false, shape, text }
    }
}

/// The lines above a picture: the title, if there is one, and the result.
fn caption(solution: &Solution) -> Vec<String> {
    let game = solution.fold.game;
    let result = match game.rankings {
        Some(_) => format!("Outcome: {}", game.say_value(&solution.value)),
        None => format!("Payoffs to {}: {}", game.say_players(), game.say_value(&solution.value)),
    };
    [printable(&game.title), result].iter().filter(|line| !line.is_empty()).map(|line| shortened(line, 120)).collect()
}
