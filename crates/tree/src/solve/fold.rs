//! Folding the game back from its leaves, to one equilibrium.

use rustc_hash::FxHashMap;

use super::rows::Rows;
use super::stage::{self, Mixture};
use super::{Options, Ties};
use crate::error::{Error, Result};
use crate::game::{Game, Kind, NodeId, Seat, Value, scaled, sum};
use crate::limits::DigitMeter;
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
    pub fn new(game: &'g Game, options: &Options) -> Result<Self> {
        let tremble = options.tremble.clone().filter(|tremble| !tremble.is_zero());
        if tremble.as_ref().is_some_and(|tremble| !tremble.is_probability()) {
            return Err(Error::input("the probability of a tremble must be from 0 to 1"));
        }
        if tremble.is_some() && game.rankings.is_some() {
            return Err(Error::unsupported("trembles bring chance into a ranked game, and ranks cannot be averaged"));
        }
        let nodes = game.nodes.len();
        let mut fold = Self {
            game,
            ties: options.ties,
            tremble,
            values: Rows::new(nodes, game.width()),
            picks: vec![0; nodes],
            tied: vec![false; nodes],
            mixtures: FxHashMap::default(),
        };
        fold.fold_back(|fold, node| fold.choose(node).map_err(|error| game.refuse(node, error)))?;
        Ok(fold)
    }

    /// The same pure choices, made in another game of the same shape.
    pub fn replay<'h>(&self, game: &'h Game) -> Result<Fold<'h>> {
        let mut fold = Fold {
            game,
            ties: self.ties,
            tremble: self.tremble.clone(),
            values: Rows::new(game.nodes.len(), game.width()),
            picks: self.picks.clone(),
            tied: self.tied.clone(),
            mixtures: FxHashMap::default(),
        };
        fold.fold_back(|fold, node| Ok(fold.options(node).swap_remove(fold.pick(node))))?;
        Ok(fold)
    }

    fn fold_back(&mut self, mut choose: impl FnMut(&mut Self, NodeId) -> Result<Value>) -> Result<()> {
        let (game, mut digits) = (self.game, DigitMeter::default());
        for &node in game.order.iter().rev() {
            let value = match game.kind(node) {
                Kind::Leaf => continue,
                Kind::Chance(_) => average(game, &self.options(node), game.probabilities(node))?,
                Kind::Decision(_) | Kind::Stage(_) => choose(self, node)?,
            };
            digits.add(&value)?;
            self.values.set(node, &value);
        }
        Ok(())
    }

    fn choose(&mut self, node: NodeId) -> Result<Value> {
        let (game, seats, mut options) = (self.game, self.game.seats(node), self.options(node));
        let equilibria = stage::pure_equilibria(game, &seats, &options)?;
        // The mover gets the same from each tied action, so the total of all ranks them as the others' total does.
        let total = |&&cell: &&usize| game.total_score(&options[cell]);
        let pick = match self.ties {
            Ties::First => equilibria.first(),
            Ties::Last => equilibria.last(),
            Ties::Kind => equilibria.iter().rev().max_by_key(total),
            Ties::Spiteful => equilibria.iter().min_by_key(total),
        };
        if let Some(&pick) = pick {
            (self.picks[node.index()], self.tied[node.index()]) = (pick as u32, equilibria.len() > 1);
            return Ok(options.swap_remove(pick));
        }
        let mixture = stage::mix(game, &seats, &options)?;
        self.picks[node.index()] = mixture.likeliest_cell(&seats) as u32;
        let value = average(game, &options, &mixture.weights(&seats));
        self.mixtures.insert(node, mixture);
        value
    }

    pub fn value(&self, node: NodeId) -> &[Number] {
        self.values.get(node)
    }

    /// What the whole game is worth.
    pub fn result(&self) -> Value {
        sum(self.game.gain(self.game.entry.gain), self.value(self.game.root()))
    }

    /// What aiming for each of a node's branches is worth.
    pub fn options(&self, node: NodeId) -> Vec<Value> {
        let branches = self.game.branches(node).iter();
        self.shaken(node, branches.map(|branch| sum(self.game.gain(branch.gain), self.value(branch.to))).collect())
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
        matches!(self.game.kind(root), Kind::Decision(_))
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
