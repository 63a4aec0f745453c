//! A choice at every node and what each is then worth; usually an equilibrium, found by folding back from the leaves.

use std::cmp::Ordering;

use rustc_hash::FxHashMap;

use super::choose::Choice;
use super::rows::Rows;
use super::stage::Mixture;
use super::{Options, Ties};
use crate::error::{Error, Result};
use crate::game::{Branch, Game, Kind, NodeId, Seat, Value, scaled, sum};
use crate::meter::DigitMeter;
use crate::number::Number;

pub struct Fold<'g> {
    pub game: &'g Game,
    pub ties: Ties,
    pub tremble: Option<Number>,
    /// What each node is worth from there on.
    values: Rows,
    /// The branch that players choose at each node; where they mix, their likeliest actions.
    picks: Vec<u32>,
    /// Whether the pick was one of several.
    tied: Vec<bool>,
    mixtures: FxHashMap<NodeId, Mixture>,
}

impl<'g> Fold<'g> {
    /// Has the first action everywhere, and no values yet.
    pub fn blank(game: &'g Game, options: &Options) -> Result<Self> {
        let tremble = options.tremble.clone().filter(|tremble| !tremble.is_zero());
        if tremble.as_ref().is_some_and(|tremble| !tremble.is_probability()) {
            return Err(Error::input("the probability of a tremble must be from 0 to 1"));
        }
        if tremble.is_some() && game.rankings.is_some() {
            return Err(Error::unsupported("trembles bring chance into a ranked game, and ranks cannot be averaged"));
        }
        tremble.iter().try_for_each(|_| game.require_every_action("a tremble"))?;
        let nodes = game.nodes.len();
        Ok(Self {
            game,
            ties: options.ties,
            tremble,
            values: Rows::new(nodes, game.width()),
            picks: vec![0; nodes],
            tied: vec![false; nodes],
            mixtures: FxHashMap::default(),
        })
    }

    /// The same pure choices, made in another game of the same shape.
    pub fn replay<'h>(&self, game: &'h Game, options: &Options) -> Result<Fold<'h>> {
        let mut fold = Fold { picks: self.picks.clone(), tied: self.tied.clone(), ..Fold::blank(game, options)? };
        fold.revalue().map(|()| fold)
    }

    /// Values every node by the choices as they stand.
    pub fn revalue(&mut self) -> Result<()> {
        self.fold_back(|fold, node| fold.set_worth(node, fold.options(node)))
    }

    pub fn fold_back(&mut self, settle: impl Fn(&mut Self, NodeId) -> Result<()>) -> Result<()> {
        let (game, mut digits) = (self.game, DigitMeter::default());
        for &node in game.order.iter().rev().filter(|&&node| game.kind(node) != Kind::Leaf) {
            settle(self, node)?;
            digits.add(self.value(node))?;
        }
        Ok(())
    }

    /// Chooses at a node by the values of those that follow it, and values it.
    pub fn settle(&mut self, node: NodeId) -> Result<()> {
        if let Some((pick, branch)) = self.strictly_best(node) {
            self.adopt(node, Choice::pure(pick, false));
            self.values.set(node, &self.game.through(branch, self.value(branch.to)));
            return Ok(());
        }
        let (game, seats, options) = (self.game, self.game.seats(node), self.options(node));
        if !seats.is_empty() {
            self.adopt(node, Choice::new(game, self.ties, &seats, &options).map_err(|error| game.refuse(node, error))?);
        }
        self.set_worth(node, options)
    }

    /// The commonest case, which needs only the mover's payoffs: a decision with no trembles and one best action.
    fn strictly_best(&self, node: NodeId) -> Option<(usize, &'g Branch)> {
        let game = self.game;
        let (Kind::Decision(player), None, None) = (game.kind(node), &self.tremble, &game.rankings) else {
            return None;
        };
        let score = |branch: &Branch| game.score_through(branch, player, &self.value(branch.to)[player.index()]);
        let (mut best, mut leader) = (None, None);
        for (cell, branch) in game.branches(node).iter().enumerate() {
            let score = Some(score(branch));
            match score.cmp(&best) {
                Ordering::Greater => (best, leader) = (score, Some((cell, branch))),
                Ordering::Equal => leader = None,
                Ordering::Less => {}
            }
        }
        leader
    }

    fn set_worth(&mut self, node: NodeId, options: Vec<Value>) -> Result<()> {
        if matches!(self.game.kind(node), Kind::Chance(_)) || self.mixture(node).is_some() {
            self.values.set(node, &average(self.game, &options, &self.weights(node))?);
        } else {
            self.values.set(node, &options[self.pick(node)]);
        }
        Ok(())
    }

    pub fn set_value(&mut self, node: NodeId, value: &[Number]) {
        self.values.set(node, value);
    }

    pub fn choice(&self, node: NodeId) -> Choice {
        Choice { pick: self.pick(node), is_tied: self.is_tied(node), mixture: self.mixture(node).cloned() }
    }

    #[inline]
    pub fn adopt(&mut self, node: NodeId, choice: Choice) {
        (self.picks[node.index()], self.tied[node.index()]) = (choice.pick as u32, choice.is_tied);
        match choice.mixture {
            Some(mixture) => drop(self.mixtures.insert(node, mixture)),
            None if self.mixtures.is_empty() => {}
            None => drop(self.mixtures.remove(&node)),
        }
    }

    pub fn value(&self, node: NodeId) -> &[Number] {
        self.values.get(node)
    }

    /// What the whole game is worth.
    pub fn result(&self) -> Value {
        self.game.through(&self.game.entry, self.value(self.game.root()))
    }

    /// What aiming for each of a node's branches is worth.
    pub fn options(&self, node: NodeId) -> Vec<Value> {
        let branches = self.game.branches(node).iter();
        self.shaken(node, branches.map(|branch| self.game.through(branch, self.value(branch.to))).collect())
    }

    /// Blends the cells by the players' trembles. Slipping from one action to another is as likely as the
    /// reverse, so this turns results into expectations and also intentions into probabilities.
    pub fn shaken(&self, node: NodeId, mut cells: Vec<Value>) -> Vec<Value> {
        let Some(tremble) = &self.tremble else { return cells };
        for seat in self.game.seats(node).into_iter().filter(|seat| seat.actions > 1) {
            let slip = tremble / &Number::from_count(seat.actions - 1);
            let own = &(&Number::ONE - tremble) - &slip;
            for line in seat.lines(cells.len()) {
                let total = line.clone().map(|cell| cells[cell].clone()).reduce(|a, b| sum(&a, &b));
                let spread = scaled(&total.unwrap_or_default(), &slip);
                line.for_each(|cell| cells[cell] = sum(&scaled(&cells[cell], &own), &spread));
            }
        }
        cells
    }

    pub fn pick(&self, node: NodeId) -> usize {
        self.picks[node.index()] as usize
    }

    pub fn is_tied(&self, node: NodeId) -> bool {
        self.tied[node.index()]
    }

    pub fn ties_broken(&self) -> usize {
        self.tied.iter().filter(|&&is_tied| is_tied).count()
    }

    pub fn mixture(&self, node: NodeId) -> Option<&Mixture> {
        self.mixtures.get(&node)
    }

    pub fn mixed_stages(&self) -> usize {
        self.mixtures.len()
    }

    /// The actions that a seat means to take, each with its probability.
    pub fn actions(&self, node: NodeId, seat: Seat) -> Vec<(usize, Number)> {
        match self.mixture(node) {
            Some(mixture) => mixture.actions(seat),
            None => vec![(seat.action(self.pick(node)), Number::ONE)],
        }
    }

    /// The probability of each of a seat's actions.
    pub fn lottery(&self, node: NodeId, seat: Seat) -> Vec<Number> {
        let mut lottery = vec![Number::ZERO; seat.actions];
        self.actions(node, seat).into_iter().for_each(|(action, probability)| lottery[action] = probability);
        lottery
    }

    pub fn weights(&self, node: NodeId) -> Vec<Number> {
        (0..self.game.branches(node).len()).map(|cell| self.weight(node, cell)).collect()
    }

    /// The probability of each branch once its node is reached, trembles included.
    pub fn chances(&self, node: NodeId) -> Vec<Number> {
        if self.tremble.is_none() {
            return self.weights(node);
        }
        let intended = self.weights(node).into_iter().map(|weight| Value::from_elem(weight, 1));
        self.shaken(node, intended.collect()).into_iter().flatten().collect()
    }

    /// The probability of a branch once its node is reached, trembles aside.
    pub fn weight(&self, node: NodeId, cell: usize) -> Number {
        match (self.game.kind(node), self.mixture(node)) {
            (Kind::Chance(_), _) => self.game.probabilities(node)[cell].clone(),
            (_, Some(mixture)) => mixture.weight(&self.game.seats(node), cell),
            (_, None) => Number::from(i64::from(cell == self.pick(node))),
        }
    }

    pub fn opening(&self) -> Option<&'g str> {
        let root = self.game.root();
        (matches!(self.game.kind(root), Kind::Decision(_)) && self.mixture(root).is_none())
            .then(|| self.game.label(self.game.branches(root)[self.pick(root)].label))
    }
}

pub fn average(game: &Game, values: &[Value], weights: &[Number]) -> Result<Value> {
    values.iter().zip(weights).try_fold(game.zero(), |total, (value, weight)| {
        let total = sum(&total, &scaled(value, weight));
        total.iter().try_for_each(|payoff| payoff.within_limit().map(drop))?;
        Ok(total)
    })
}
