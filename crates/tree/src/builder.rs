//! Puts a game together in any order, within the limits, and then checks it for cycles.

use crate::error::{Error, Result};
use crate::game::{Branch, Gain, Game, Kind, Label, Naming, Node, NodeId, Player, Seat, Stage};
use crate::limits::{self, DigitMeter};
use crate::number::Number;
use crate::preferences::Rankings;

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

    pub fn chance(&mut self, probabilities: &[Number]) -> Result<Kind> {
        self.store(probabilities).map(Kind::Chance)
    }

    pub fn stage(&mut self, movers: Vec<(Player, Vec<Label>)>) -> Kind {
        let seats = Seat::arrange(movers.iter().map(|(player, actions)| (*player, actions.len())));
        self.game.stages.push(Stage { seats, actions: movers.into_iter().map(|(_, actions)| actions).collect() });
        Kind::Stage(self.game.stages.len() as u32 - 1)
    }

    /// Orders the nodes below `entry`. A node that can follow itself is handed to `refuse_cycle`.
    pub fn finish(self, entry: Branch, refuse_cycle: impl Fn(&Game, NodeId) -> Error) -> Result<Game> {
        #[derive(Clone, Copy)]
        enum Visit {
            NotYet,
            Open,
            Done,
        }
        let mut game = Game { entry, ..self.game };
        let mut visits = vec![Visit::NotYet; game.nodes.len()];
        let mut order = Vec::with_capacity(game.nodes.len());
        // Postorder with the last branch first is preorder backwards.
        let mut stack = vec![(entry.to, game.branches(entry.to).iter())];
        visits[entry.to.index()] = Visit::Open;
        while let Some((node, branches)) = stack.last_mut() {
            match branches.next_back().map(|branch| (branch.to, visits[branch.to.index()])) {
                Some((next, Visit::NotYet)) => {
                    visits[next.index()] = Visit::Open;
                    stack.push((next, game.branches(next).iter()));
                }
                Some((next, Visit::Open)) => return Err(refuse_cycle(&game, next)),
                Some((_, Visit::Done)) => {}
                None => {
                    visits[node.index()] = Visit::Done;
                    order.push(*node);
                    stack.pop();
                }
            }
        }
        order.reverse();
        game.order = order;
        Ok(game)
    }

    /// Finishes a tree whose nodes were added in preorder.
    pub fn finish_in_order(self, entry: Branch) -> Game {
        Game { entry, order: (0..self.game.nodes.len() as u32).map(NodeId).collect(), ..self.game }
    }

    /// Finishes a game whose reader cannot make a cycle.
    pub fn finish_acyclic(self, entry: Branch) -> Result<Game> {
        self.finish(entry, |_, node| Error::unsupported(format!("node {} is part of a cycle", node.0)))
    }
}
