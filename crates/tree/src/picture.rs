//! What a picture shows, whichever way it is drawn.
//!
//! A shared subgame is drawn once and referred to elsewhere. A tree too large to draw keeps the path of
//! play and the nodes nearest the root; each subgame left out shows what it is worth. Every figure is a total
//! from the start, along the way by which it is drawn.

pub mod dot;
pub mod plot;
pub mod svg;
pub mod terminal;

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use crate::game::{Account, Branch, Kind, Naming, NodeId};
use crate::number::Number;
use crate::prose::{counted, joined, printable, shortened};
use crate::solution::{Reasoning, Solution};
use crate::solve::stage;

const LABEL_LENGTH: usize = 60;

/// Words to add to some branches, by node and cell.
pub type Remarks = FxHashMap<(NodeId, usize), String>;

/// How much to draw.
#[derive(Clone, Copy)]
pub struct Extent {
    pub items: usize,
    pub depth: usize,
    /// Branches of one node, if the whole tree does not fit. Off the path of play a wider node keeps about a quarter.
    pub fan: usize,
}

impl Extent {
    pub const ALL: Self = Self { items: 20_000, depth: 500, fan: 1000 };
}

/// How much of the answer to show.
#[derive(Clone, Copy)]
pub enum Shown<'h> {
    All,
    Nothing,
    /// The choices at the nodes that are at most `step` moves from their farthest leaf, by the `heights` of all.
    Folded {
        step: usize,
        heights: &'h [usize],
    },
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
    /// What an inner node folds to.
    pub worth: String,
    /// The first node of its information set, if that has several.
    pub set: Option<NodeId>,
}

/// The items in preorder.
pub struct Sketch {
    pub items: Vec<Item>,
    pub is_partial: bool,
    /// The lines to put above it.
    pub caption: Vec<String>,
}

impl Sketch {
    /// Each item of an information set but the first, after the one before it.
    pub fn links(&self) -> Vec<(usize, usize)> {
        let mut last = FxHashMap::default();
        let link = |(index, item): (usize, &Item)| Some((last.insert(item.set?, index)?, index));
        self.items.iter().enumerate().filter_map(link).collect()
    }
}

struct Sketcher<'s> {
    solution: &'s Solution<'s>,
    remarks: &'s Remarks,
    shown: Shown<'s>,
    /// The branches to draw, for each node that is opened.
    opened: FxHashMap<NodeId, Vec<usize>>,
    /// The branch that each node is drawn under.
    homes: FxHashMap<NodeId, (NodeId, usize)>,
}

impl Sketch {
    pub fn new(solution: &Solution, extent: Extent, remarks: &Remarks, shown: Shown) -> Self {
        let game = solution.fold.game;
        let mut sketcher =
            Sketcher { solution, remarks, shown, opened: FxHashMap::default(), homes: FxHashMap::default() };
        sketcher.open_nodes(extent);
        let mut items = Vec::new();
        let (root, account) = sketcher.item(&Account::new(game), &game.entry, true, String::new());
        let mut waiting = vec![(Item { is_played: matches!(shown, Shown::All), ..root }, account)];
        while let Some((item, account)) = waiting.pop() {
            if matches!(item.shape, Shape::Players(_) | Shape::Chance) {
                let children = sketcher.children(item.node, &account).into_iter().rev().enumerate();
                let (parent, depth) = (Some(items.len()), item.depth + 1);
                waiting.extend(children.map(|(from_end, (child, account))| {
                    (Item { parent, depth, is_last: from_end == 0, ..child }, account)
                }));
            }
            items.push(item);
        }
        Self {
            is_partial: items.iter().any(|item| item.shape == Shape::Omitted),
            items,
            caption: caption(solution, shown),
        }
    }
}

impl Sketcher<'_> {
    fn is_answered(&self, node: NodeId) -> bool {
        match self.shown {
            Shown::All => true,
            Shown::Nothing => false,
            Shown::Folded { step, heights } => heights[node.index()] <= step,
        }
    }

    fn is_home(&self, node: NodeId, cell: usize) -> bool {
        self.homes.get(&self.solution.fold.game.branches(node)[cell].to) == Some(&(node, cell))
    }

    fn open_nodes(&mut self, extent: Extent) {
        let (fold, game) = (&self.solution.fold, self.solution.fold.game);
        let sizes = game.order.iter().map(|&node| self.cells(node).len());
        let fits = game.node_count() <= extent.items && sizes.sum::<usize>() < extent.items;
        let (mut room, mut played, mut others) = (extent.items, VecDeque::from([(game.root(), 0)]), VecDeque::new());
        while let Some((node, depth)) = played.pop_front().or_else(|| others.pop_front()) {
            let mut cells: Vec<usize> = self.cells(node);
            if !fits && cells.len() > extent.fan {
                cells.sort_by_key(|&cell| (fold.weight(node, cell).is_zero(), cell.abs_diff(fold.pick(node))));
                cells.truncate(if self.solution.play.is_reached(node) { extent.fan - 1 } else { extent.fan / 4 + 1 });
                cells.sort_unstable();
            }
            if cells.len() > room || depth >= extent.depth {
                continue;
            }
            room -= cells.len();
            for &cell in &cells {
                let (play, next) = (&self.solution.play, game.branches(node)[cell].to);
                // In a cut tree the branch that a node is described by may be missing, so any other will do.
                let is_route =
                    |(from, way)| from == node && (way == cell || (game.is_vote(node) && !cells.contains(&way)));
                let will_do = play.routes.way_into(next).is_some_and(is_route) || !(fits || play.is_reached(next));
                if will_do && *self.homes.entry(next).or_insert((node, cell)) == (node, cell) {
                    if play.is_reached(next) { &mut played } else { &mut others }.push_back((next, depth + 1));
                }
            }
            self.opened.insert(node, cells);
        }
    }

    /// The cells of a node that are worth drawing: of a vote, one for each result.
    fn cells(&self, node: NodeId) -> Vec<usize> {
        let (game, pick) = (self.solution.fold.game, self.solution.fold.pick(node));
        let cells = game.branches(node).len();
        match game.is_vote(node) && self.solution.fold.mixture(node).is_none() {
            true if game.winner(node, pick) == 0 => vec![pick, cells - 1],
            true => vec![0, pick],
            false => (0..cells).collect(),
        }
    }

    fn children(&self, node: NodeId, account: &Account) -> Vec<(Item, Account)> {
        let (fold, game, cells) = (&self.solution.fold, self.solution.fold.game, &self.opened[&node]);
        let (is_chance, pick) = (matches!(game.kind(node), Kind::Chance(_)), fold.pick(node));
        let (is_answered, mut tied) = (self.is_answered(node), Vec::new());
        if is_answered && fold.is_tied(node) && matches!(game.kind(node), Kind::Decision(_)) {
            tied.push(pick);
            tied.extend(
                stage::equals(game, game.seats(node)[0], &fold.options(node), pick)
                    .filter(|_| self.solution.is_equilibrium()),
            );
        }
        let child = |&cell: &usize| {
            let weight = if is_answered || is_chance { fold.weight(node, cell) } else { Number::ZERO };
            let label = shortened(&game.say_branch(node, cell), LABEL_LENGTH);
            let backers =
                || game.seats(node).iter().filter(|seat| seat.action(cell) == game.winner(node, cell)).count();
            let remarks = [
                (is_chance || (fold.mixture(node).is_some() && !weight.is_zero())).then(|| weight.percent()),
                (game.is_vote(node) && weight == Number::ONE)
                    .then(|| format!("{} to {}", backers(), game.seats(node).len() - backers())),
                tied.contains(&cell).then(|| self.solution.say_tie().to_owned()),
                self.remarks.get(&(node, cell)).filter(|_| is_answered).cloned(),
            ];
            let remarks = joined(remarks.iter().flatten(), "; ");
            let label = if remarks.is_empty() { label } else { format!("{label} ({remarks})") };
            let (item, account) = self.item(account, &game.branches(node)[cell], self.is_home(node, cell), label);
            let is_played =
                matches!(self.shown, Shown::All) && self.solution.play.is_reached(node) && !weight.is_zero();
            (Item { is_chosen: !is_chance && !weight.is_zero(), is_played, ..item }, account)
        };
        let mut children: Vec<_> = cells.iter().map(child).collect();
        let left_out = self.cells(node).len() - cells.len();
        if left_out > 0 {
            children.push((
                Item::new(node, "…".to_owned(), Shape::Omitted, counted(left_out, "other action")),
                account.clone(),
            ));
        }
        children
    }

    /// The item behind a branch, and the totals once it is taken.
    fn item(&self, before: &Account, branch: &Branch, is_home: bool, label: String) -> (Item, Account) {
        let (game, node) = (self.solution.fold.game, branch.to);
        let (name, account) = (printable(&shortened(game.say_name(node), LABEL_LENGTH)), before.after(game, branch));
        let total = game.say_value(&account.total(self.solution.fold.value(node)));
        if game.kind(node) == Kind::Leaf {
            let text = if name.is_empty() || game.rankings.is_some() { total } else { format!("{name} = {total}") };
            return (Item::new(node, label, Shape::Leaf, text), account);
        }
        let (paid, discount) = (game.gain(branch.gain), game.discount(branch.gain));
        let parts = [
            Some(label).filter(|label| !label.is_empty()),
            (!paid.iter().all(Number::is_zero)).then(|| format!("pays {}", game.say_value(paid))),
            discount.map(|all| {
                format!("discount {}", game.say_value(if all.iter().all(|it| *it == all[0]) { &all[..1] } else { all }))
            }),
        ];
        let worth = match game.rankings {
            _ if !self.is_answered(node) => String::new(),
            Some(_) => format!("ends in {total}"),
            None if account == Account::new(game) => format!("worth {total}"),
            None => format!("for {total} in all"),
        };
        let is_named = game.naming != Naming::Arbitrary && !name.is_empty();
        let movers =
            game.seats(node).first().map(|seat| (seat.player.index(), shortened(&game.say_movers(node), LABEL_LENGTH)));
        let (shape, who) =
            movers.map_or((Shape::Chance, "chance".to_owned()), |(first, who)| (Shape::Players(first), who));
        let who = if game.is_vote(node) { format!("vote of {who}") } else { who };
        let who =
            game.set(node).map_or(who.clone(), |set| format!("{who} (set {})", printable(&shortened(&set.name, 20))));
        let and_worth = if worth.is_empty() { String::new() } else { format!(", {worth}") };
        let (shape, text) = match (self.opened.contains_key(&node), is_home) {
            (false, _) => (Shape::Omitted, format!("… {worth}").trim_end().to_owned()),
            (true, true) if is_named => (shape, format!("{who} [{name}]")),
            (true, true) => (shape, who),
            (true, false) if is_named => (Shape::Reference(node), format!("see [{name}]{and_worth}")),
            (true, false) => {
                (Shape::Reference(node), format!("as {}{and_worth}", self.solution.play.routes.place(game, node)))
            }
        };
        let (worth, set) = (if worth.is_empty() { worth } else { total }, game.set(node).map(|set| set.nodes[0]));
        (Item { worth, set, ..Item::new(node, joined(parts.iter().flatten(), ", "), shape, text) }, account)
    }
}

impl Item {
    fn new(node: NodeId, branch: String, shape: Shape, text: String) -> Self {
        Self {
            parent: None,
            depth: 0,
            is_last: true,
            node,
            branch,
            is_chosen: false,
            is_played: false,
            shape,
            text,
            worth: String::new(),
            set: None,
        }
    }
}

/// The lines above a picture: the title, if there is one, the result, and how it came about if not by backward induction.
fn caption(solution: &Solution, shown: Shown) -> Vec<String> {
    let game = solution.fold.game;
    let result = match (&game.rankings, shown) {
        (Some(_), Shown::All) => format!("Outcome: {}", game.say_value(&solution.value)),
        (None, Shown::All) => format!("Payoffs to {}: {}", game.say_players(), game.say_value(&solution.value)),
        (Some(_), Shown::Folded { step: step @ 1.., .. }) => format!("Step {step}"),
        (None, Shown::Folded { step: step @ 1.., .. }) => format!("Step {step}. Payoffs are to {}", game.say_players()),
        (Some(_), _) => String::new(),
        (None, _) => format!("Payoffs are to {}", game.say_players()),
    };
    let claim = match &solution.reasoning {
        Reasoning::Backward | Reasoning::Unsolved => String::new(),
        Reasoning::Stationary(_) => "A stationary equilibrium: the same choices each time round".to_owned(),
        Reasoning::Levels(levels) => format!("All play level {}", levels.len() - 1),
        Reasoning::Inference(found) if found.values.len() == 1 => format!("By {}", found.direction.name()),
        Reasoning::Inference(found) => format!("By {}: one of {} results", found.direction.name(), found.values.len()),
    };
    [printable(&game.title), result, claim]
        .iter()
        .filter(|line| !line.is_empty())
        .map(|line| shortened(line, 120))
        .collect()
}
