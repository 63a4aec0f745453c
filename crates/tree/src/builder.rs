//! Puts a game together in any order, within the limits, and then finds its loops.

use std::collections::BTreeMap;

use crate::error::{Error, Result};
use crate::game::loops::endless;
use crate::game::preferences::Rankings;
use crate::game::{Account, Branch, Gain, Game, Kind, Label, Naming, Node, NodeId, Player, Seat, Stage};
use crate::limits;
use crate::meter::DigitMeter;
use crate::number::Number;

/// The values given to parameters, as typed.
pub(crate) type Settings = BTreeMap<String, String>;

const TEXT_BYTES: usize = 1 << 30;

pub struct Builder {
    /// Has no order until it is finished.
    pub game: Game,
    digits: DigitMeter,
}

impl Builder {
    pub fn new(title: &str, players: Vec<String>, rankings: Option<Rankings>, naming: Naming) -> Self {
        let game = Game {
            origin: String::new(),
            title: title.to_owned(),
            numbers: vec![Number::ZERO; players.len()],
            players,
            rankings,
            parameters: Vec::new(),
            notes: Vec::new(),
            naming,
            entry: Branch { label: Label::default(), gain: Gain::default(), to: NodeId(0) },
            order: Vec::new(),
            nodes: Vec::new(),
            branches: Vec::new(),
            stages: Vec::new(),
            text: String::new(),
            loops: Vec::new(),
            hidden: Default::default(),
            phrases: Default::default(),
            is_piecewise: false,
            is_outline: false,
            tree: Default::default(),
        };
        Self { game, digits: DigitMeter::default() }
    }

    pub fn label(&mut self, text: &str) -> Label {
        let start = self.game.text.len() as u32;
        self.game.text.push_str(text);
        Label { start, end: self.game.text.len() as u32 }
    }

    /// Adds a node, which is a leaf until it is defined.
    pub fn node(&mut self, name: &str) -> Result<NodeId> {
        let number = self.game.nodes.len();
        if number >= limits::NODES {
            return Err(limits::too_many("nodes", limits::NODES));
        }
        if number * self.game.players.len() > limits::PAYOFFS {
            return Err(limits::too_many("payoffs (nodes times players)", limits::PAYOFFS));
        }
        let name = self.label(name);
        self.game.nodes.push(Node { kind: Kind::Leaf, branches: 0..0, name, number: number as u32 });
        Ok(NodeId(number as u32))
    }

    pub fn define(&mut self, node: NodeId, kind: Kind, branches: &[Branch]) -> Result<()> {
        let start = self.game.branches.len();
        if start + branches.len() > limits::BRANCHES {
            return Err(limits::too_many("branches", limits::BRANCHES));
        }
        if self.game.text.len() > TEXT_BYTES {
            return Err(limits::too_many("bytes of labels", TEXT_BYTES));
        }
        self.game.branches.extend_from_slice(branches);
        let node = &mut self.game.nodes[node.index()];
        (node.kind, node.branches) = (kind, start as u32..(start + branches.len()) as u32);
        Ok(())
    }

    fn store(&mut self, numbers: &[Number]) -> Result<u32> {
        let start = self.game.numbers.len();
        if start + numbers.len() > limits::PAYOFFS {
            return Err(limits::too_many("payoffs and probabilities", limits::PAYOFFS));
        }
        self.digits.add(numbers)?;
        self.game.numbers.extend_from_slice(numbers);
        Ok(start as u32)
    }

    pub fn gain(&mut self, payoffs: &[Number]) -> Result<Gain> {
        if payoffs.iter().all(Number::is_zero) { Ok(Gain::default()) } else { self.store(payoffs).map(Gain) }
    }

    /// A payment, and a discount on all that follows it.
    pub fn delayed_gain(&mut self, Account { paid, discount }: &Account) -> Result<Gain> {
        match discount.as_ref().filter(|factors| factors.iter().any(|factor| *factor != Number::ONE)) {
            Some(factors) => Ok(Gain(self.store(&[&paid[..], factors].concat())? | Gain::DISCOUNTED)),
            None => self.gain(paid),
        }
    }

    pub fn chance(&mut self, probabilities: &[Number]) -> Result<Kind> {
        self.store(probabilities).map(Kind::Chance)
    }

    pub fn stage(&mut self, movers: Vec<(Player, Vec<Label>)>, is_vote: bool) -> Kind {
        let seats = Seat::arrange(movers.iter().map(|(player, actions)| (*player, actions.len())));
        self.game.stages.push(Stage {
            seats,
            actions: movers.into_iter().map(|(_, actions)| actions).collect(),
            is_vote,
        });
        Kind::Stage(self.game.stages.len() as u32 - 1)
    }

    /// Orders the nodes below `entry`. A node of a loop that may never end is handed to `refuse_cycle`.
    pub fn finish(self, entry: Branch, refuse_cycle: impl Fn(&Game, NodeId) -> Error) -> Result<Game> {
        let mut game = Game { entry, ..self.game };
        let (order, has_loops) = game.walk(|node| game.branches(node).iter().map(|branch| branch.to));
        game.order = order;
        if has_loops {
            game.find_loops().map_err(|node| refuse_cycle(&game, node))?;
        }
        Ok(game)
    }

    /// Finishes a tree whose nodes were added in preorder.
    pub fn finish_in_order(self, entry: Branch) -> Game {
        Game { entry, order: (0..self.game.nodes.len() as u32).map(NodeId).collect(), ..self.game }
    }

    /// Finishes a game whose nodes have no place in a file to be refused at.
    pub fn finish_unplaced(self, entry: Branch) -> Result<Game> {
        self.finish(entry, |game, node| endless(&game.say_id(node)))
    }
}
