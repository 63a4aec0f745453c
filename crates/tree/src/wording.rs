//! How players, actions, values and places are named for people.

use crate::error::Error;
use crate::game::{Game, Kind, Naming, NodeId, Player, Seat};
use crate::number::Number;
use crate::prose::{joined, listed, listed_up_to, printable, quoted, shortened};

/// The moves that name a place; a longer route is cut to its end.
const ROUTE_MOVES: usize = 4;

impl Game {
    /// A name that can be the subject of a sentence, which `1` cannot.
    pub(crate) fn say_player(&self, player: Player) -> String {
        match printable(&self.players[player.index()]) {
            name if name.is_empty() => format!("Player {}", player.0 + 1),
            name if name.bytes().all(|byte| byte.is_ascii_digit()) => format!("Player {name}"),
            name => name,
        }
    }

    pub(crate) fn say_players(&self) -> String {
        listed_up_to(12, self.each_player().map(|player| self.say_player(player)))
    }

    pub(crate) fn say_movers(&self, node: NodeId) -> String {
        listed(self.seats(node).iter().map(|seat| self.say_player(seat.player)))
    }

    /// An action's label, with its number if the label is empty or repeated.
    pub(crate) fn say_action(&self, node: NodeId, seat: Seat, action: usize) -> String {
        let label = self.action(node, seat, action);
        let is_repeat = |other| other != action && self.action(node, seat, other) == label;
        match printable(label) {
            label if label.is_empty() => format!("#{}", action + 1),
            label if (0..seat.actions.min(64)).any(is_repeat) => format!("{label} #{}", action + 1),
            label => label,
        }
    }

    /// What happens along a branch: an action, a draw of chance, or a stage's actions as `C/D`.
    pub(crate) fn say_branch(&self, node: NodeId, cell: usize) -> String {
        match printable(self.label(self.branches(node)[cell].label)) {
            label
                if !matches!(self.kind(node), Kind::Chance(_))
                    && (label.is_empty() || self.naming == Naming::Arbitrary) =>
            {
                joined(self.seats(node).iter().map(|&seat| self.say_action(node, seat, seat.action(cell))), "/")
            }
            label if label.is_empty() => format!("#{}", cell + 1),
            label => label,
        }
    }

    /// `(3, 1)`, or the outcome's name.
    pub(crate) fn say_value(&self, value: &[Number]) -> String {
        match (self.outcome(value), value) {
            (Some(outcome), _) => printable(outcome),
            (None, [only]) => only.brief(),
            (None, _) => format!("({})", joined(value.iter().map(Number::brief), ", ")),
        }
    }

    /// What a value means to one player: a payoff, or the outcome's name.
    pub(crate) fn say_share(&self, player: Player, value: &[Number]) -> String {
        self.outcome(value).map_or_else(|| value[player.index()].brief(), quoted)
    }

    /// The node's number, or its state in a family.
    pub(crate) fn say_id(&self, node: NodeId) -> String {
        match self.naming {
            Naming::States => self.name(node).to_owned(),
            _ => format!("node {}", self.nodes[node.index()].number),
        }
    }

    /// The name to show beside a node.
    pub(crate) fn say_name(&self, node: NodeId) -> &str {
        self.phrases.get(&node).map_or(self.name(node), |&phrase| self.label(phrase))
    }

    /// Whether a node starts a named subgame, from which places are then described.
    pub(crate) fn is_landmark(&self, node: NodeId) -> bool {
        self.naming == Naming::Subgames && self.kind(node) != Kind::Leaf && !self.name(node).is_empty()
    }

    /// Refuses the game because of one node.
    pub(crate) fn refuse(&self, node: NodeId, error: Error) -> Error {
        error.context(Routes::new(self, |_, _| false).place_and_id(self, node))
    }
}

/// For each node, the one branch into it by which it is described and drawn.
pub(crate) struct Routes(Vec<Option<(NodeId, u32)>>);

impl Routes {
    /// Takes the first way into each node, or the first one that `is_played`, if any is. A way back round a
    /// loop does not count.
    pub fn new(game: &Game, is_played: impl Fn(NodeId, usize) -> bool) -> Self {
        let mut ways: Vec<Option<(NodeId, u32)>> = vec![None; game.nodes.len()];
        let mut is_passed = vec![false; game.nodes.len()];
        for &node in &game.order {
            is_passed[node.index()] = true;
            for (cell, branch) in game.branches(node).iter().enumerate().filter(|(_, it)| !is_passed[it.to.index()]) {
                let way = &mut ways[branch.to.index()];
                if way.is_none_or(|(from, old)| is_played(node, cell) && !is_played(from, old as usize)) {
                    *way = Some((node, cell as u32));
                }
            }
        }
        Self(ways)
    }

    pub fn way_into(&self, node: NodeId) -> Option<(NodeId, usize)> {
        self.0[node.index()].map(|(from, cell)| (from, cell as usize))
    }

    /// `at the start`, `after Invest → Honor`, `in "rematch"` or `at move 3`.
    pub fn place(&self, game: &Game, node: NodeId) -> String {
        if game.naming == Naming::States {
            return game
                .phrases
                .get(&node)
                .map_or_else(|| format!("at {}", game.name(node)), |&phrase| game.label(phrase).into());
        }
        let (mut at, mut moves) = (node, Vec::new());
        while let Some((from, cell)) = self.way_into(at).filter(|_| !game.is_landmark(at)) {
            if moves.len() == ROUTE_MOVES {
                return format!("after … → {} ({})", joined(moves.iter().rev(), " → "), game.say_id(node));
            }
            moves.push(shortened(&game.say_branch(from, cell), 40));
            at = from;
        }
        let route = joined(moves.iter().rev(), " → ");
        match (at == game.root(), moves.is_empty()) {
            (true, true) => "at the start".to_owned(),
            (true, false) => format!("after {route}"),
            (false, true) => format!("in {}", quoted(game.name(at))),
            (false, false) => format!("in {}, after {route}", quoted(game.name(at))),
        }
    }

    pub fn place_and_id(&self, game: &Game, node: NodeId) -> String {
        let (place, id) = (self.place(game, node), game.say_id(node));
        if game.naming == Naming::States || place.contains("…") { place } else { format!("{place} ({id})") }
    }
}
