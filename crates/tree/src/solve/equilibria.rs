//! All pure subgame-perfect equilibria at once, without listing them.
//!
//! Each subgame has a set of values, each with the number of equilibria that give it. A value of one
//! cell survives if every cell that a mover could switch to has some value that is no better for them.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::count::Count;
use super::fold::Fold;
use super::stage;
use crate::error::{Error, Result};
use crate::game::{Branch, Kind, NodeId, Player, Value, scaled, sum};
use crate::limits::{self, Budget};
use crate::meter::steps_to_hold;
use crate::prose::thousands;

/// Steps for weighing tied payoffs against each other, on top of an allowance for each branch.
const STEPS: usize = 3_000_000;
const STEPS_PER_BRANCH: usize = 16;
/// Far fewer, since the counts of a few votes in a row have thousands of digits and say little.
const VOTE_STEPS: usize = 50_000;
/// Products of machine words, in multiplying long counts. Past that, only the payoffs are followed.
const WORD_PRODUCTS: usize = 500_000_000;

type Listed = Vec<(Value, Count)>;

enum Set {
    /// Every equilibrium gives the value of the reported one: the usual case, which costs nothing to hold.
    Reported(Count),
    /// In rising order. Empty if every equilibrium mixes.
    Listed(Listed),
}

impl Set {
    fn words(&self) -> usize {
        match self {
            Self::Reported(count) => count.words(),
            Self::Listed(set) => set.iter().map(|(_, count)| count.words()).max().unwrap_or(0),
        }
    }

    fn blur(&mut self) {
        match self {
            Self::Reported(count) => count.blur(),
            Self::Listed(set) => set.iter_mut().for_each(|(_, count)| count.blur()),
        }
    }
}

/// The pure equilibria of the whole game.
pub struct Equilibria {
    pub count: Count,
    pub values: Vec<Value>,
    pub gamble: Option<Gamble>,
}

/// A decision on the path of play whose worth hangs on how later ties are broken.
pub struct Gamble {
    pub node: NodeId,
    /// The worst and the best that the chosen action gives its mover in some equilibrium.
    pub worst: Value,
    pub best: Value,
    /// The action whose worst is best, if that is another.
    pub safest: Option<(usize, Value)>,
}

impl Equilibria {
    /// The first of the decisions in `path` that is a gamble is kept.
    pub fn new(fold: &Fold, path: &[NodeId]) -> Result<Self> {
        let kept: Vec<NodeId> =
            path.iter().flat_map(|&node| fold.game.branches(node)).map(|branch| branch.to).collect();
        let sets = Sets::new(fold, &kept)
            .map_err(|error| error.advise("--no-count finds one equilibrium without counting"))?;
        let set = sets.through(&fold.game.entry);
        let gamble = path.iter().find_map(|&node| sets.gamble(node));
        Ok(Self { count: total(&set), values: set.into_iter().map(|(value, _)| value).collect(), gamble })
    }
}

fn total(set: &Listed) -> Count {
    Count::sum(set.iter().map(|(_, count)| count))
}

pub struct Sets<'f> {
    fold: &'f Fold<'f>,
    /// A subgame with just one equilibrium is left out.
    sets: FxHashMap<NodeId, Set>,
    budget: Budget,
}

/// A set that is being gathered.
#[derive(Default)]
struct Gathered(BTreeMap<Value, Count>);

impl Gathered {
    fn add(&mut self, value: Value, count: Count) -> Result<()> {
        if !count.is_zero() {
            self.0.entry(value).and_modify(|known| *known = known.plus(&count)).or_insert(count);
        }
        if self.0.len() > limits::TIED_PAYOFFS {
            let limit = thousands(limits::TIED_PAYOFFS);
            return Err(Error::limit(format!(
                "ties give more than {limit} different equilibrium payoffs, which is the limit"
            )));
        }
        Ok(())
    }
}

impl<'f> Sets<'f> {
    /// Unless its node is among those `kept`, a set is dropped once the nodes above it are done.
    pub fn new(fold: &'f Fold<'f>, kept: &[NodeId]) -> Result<Self> {
        let game = fold.game;
        let budget =
            Budget::new(if game.has_votes() { VOTE_STEPS } else { STEPS + STEPS_PER_BRANCH * game.branches.len() });
        let mut sets = Self { fold, sets: FxHashMap::default(), budget };
        if fold.ties_broken() + fold.mixed_stages() == 0 {
            return Ok(sets);
        }
        let mut products = Some(Budget::new(WORD_PRODUCTS));
        let mut uses = vec![0u32; game.nodes.len()];
        kept.iter().for_each(|node| uses[node.index()] = 1);
        game.order.iter().flat_map(|&node| game.branches(node)).for_each(|branch| uses[branch.to.index()] += 1);
        for &node in game.order.iter().rev().filter(|&&node| game.kind(node) != Kind::Leaf) {
            let words = game.branches(node).iter().filter_map(|branch| sets.sets.get(&branch.to)).map(Set::words);
            let (_, work) =
                words.fold((0, 0usize), |(so_far, work), words| (so_far + words, work.saturating_add(so_far * words)));
            if products.as_mut().is_some_and(|products| products.spend(work).is_none()) {
                products = None;
                sets.sets.values_mut().for_each(Set::blur);
            }
            let mut set = sets.solve(node).map_err(|error| game.refuse(node, error))?;
            if products.is_none() {
                set.blur();
            }
            if !matches!(&set, Set::Reported(count) if count.is_one()) {
                sets.sets.insert(node, set);
            }
            for branch in game.branches(node) {
                uses[branch.to.index()] -= 1;
                if uses[branch.to.index()] == 0 {
                    sets.sets.remove(&branch.to);
                }
            }
        }
        Ok(sets)
    }

    /// The set of the subgame behind a branch, with what the branch pays added.
    pub fn through(&self, branch: &Branch) -> Listed {
        let game = self.fold.game;
        match self.sets.get(&branch.to).unwrap_or(&Set::Reported(Count::ONE)) {
            Set::Reported(count) => vec![(game.through(branch, self.fold.value(branch.to)), count.clone())],
            Set::Listed(set) => set.iter().map(|(value, count)| (game.through(branch, value), count.clone())).collect(),
        }
    }

    fn gamble(&self, node: NodeId) -> Option<Gamble> {
        let (game, pick) = (self.fold.game, self.fold.pick(node));
        let Kind::Decision(player) = game.kind(node) else { return None };
        let score = |value: &Value| game.score(player, value);
        let values = |cell: usize| self.through(&game.branches(node)[cell]).into_iter().map(|(value, _)| value);
        let (worst, best) = (values(pick).min_by_key(score)?, values(pick).max_by_key(score)?);
        if game.branches(node).len() == 1 || game.is_pairwise() || !game.prefers(player, self.fold.value(node), &worst)
        {
            return None;
        }
        let floors =
            (0..game.branches(node).len()).rev().filter_map(|cell| Some((cell, values(cell).min_by_key(score)?)));
        let safest = floors.max_by_key(|(_, floor)| score(floor)).filter(|(_, floor)| score(floor) > score(&worst));
        Some(Gamble { node, worst, best, safest })
    }

    fn spend(&mut self, steps: usize) -> Result<()> {
        self.budget
            .spend(steps)
            .ok_or_else(|| Error::limit("weighing the tied payoffs against each other passes the limit on work"))
    }

    fn solve(&mut self, node: NodeId) -> Result<Set> {
        let (fold, branches) = (self.fold, self.fold.game.branches(node));
        let settled = branches.iter().try_fold(Count::ONE, |product, branch| match self.sets.get(&branch.to) {
            None => Some(product),
            Some(Set::Reported(count)) => Some(product.times(count)),
            Some(Set::Listed(_)) => None,
        });
        let mut set = Gathered::default();
        match settled {
            Some(count) if !fold.is_tied(node) && fold.mixture(node).is_none() => return Ok(Set::Reported(count)),
            Some(count) => self.add_equilibria(node, fold.options(node), &count, &mut set)?,
            None => self.weigh(node, &mut set)?,
        }
        let set: Listed = set.0.into_iter().collect();
        Ok(match &set[..] {
            [(value, count)] if value[..] == *fold.value(node) => Set::Reported(count.clone()),
            _ => Set::Listed(set),
        })
    }

    /// Adds the equilibria of a node whose cells each have one value, which arise in `count` ways together.
    fn add_equilibria(&self, node: NodeId, options: Vec<Value>, count: &Count, set: &mut Gathered) -> Result<()> {
        let cells = stage::pure_equilibria(self.fold.game, &self.fold.game.seats(node), &options)?;
        cells.into_iter().try_for_each(|cell| set.add(options[cell].clone(), count.clone()))
    }

    fn weigh(&mut self, node: NodeId, set: &mut Gathered) -> Result<()> {
        let game = self.fold.game;
        let mut cells = Vec::new();
        for branch in game.branches(node) {
            let cell = self.through(branch);
            if cell.is_empty() {
                return Ok(());
            }
            self.spend(cell.iter().map(|(value, _)| steps_to_hold(value)).sum())?;
            cells.push(cell);
        }
        match game.kind(node) {
            Kind::Chance(_) => self.weigh_chance(node, &cells, set),
            _ if self.fold.tremble.is_some() => self.weigh_trembling(node, &cells, set),
            Kind::Decision(player) if !game.is_pairwise() => self.weigh_decision(player, &cells, set),
            _ => self.weigh_stage(node, &cells, set),
        }
    }

    fn weigh_chance(&mut self, node: NodeId, cells: &[Listed], set: &mut Gathered) -> Result<()> {
        set.add(self.fold.game.zero(), Count::ONE)?;
        for (cell, probability) in cells.iter().zip(self.fold.game.probabilities(node)) {
            let so_far = std::mem::take(set).0;
            for (value, count) in cell {
                let share = scaled(value, probability);
                self.spend(so_far.len() * steps_to_hold(&share))?;
                so_far.iter().try_for_each(|(before, ways)| set.add(sum(before, &share), ways.times(count)))?;
            }
        }
        Ok(())
    }

    /// Every cell counts towards every option, so each combination of the cells' values is tried.
    fn weigh_trembling(&mut self, node: NodeId, cells: &[Listed], set: &mut Gathered) -> Result<()> {
        let combinations = cells.iter().map(Vec::len).fold(1, usize::saturating_mul);
        self.spend(combinations.saturating_mul(8 * cells.len()))?;
        for mut code in 0..combinations {
            let take = |cell: &Listed| {
                let entry = cell[code % cell.len()].clone();
                code /= cell.len();
                entry
            };
            let (values, counts): (Vec<Value>, Vec<Count>) = cells.iter().map(take).unzip();
            self.add_equilibria(node, self.fold.shaken(node, values), &Count::product(counts.iter()), set)?;
        }
        Ok(())
    }

    /// Goes up through the mover's payoffs, keeping for each action the ways for it to pay no more.
    fn weigh_decision(&mut self, player: Player, cells: &[Listed], set: &mut Gathered) -> Result<()> {
        let game = self.fold.game;
        let scored = cells.iter().enumerate().flat_map(|(action, cell)| {
            cell.iter().map(move |(value, count)| (game.score(player, value), action, value, count))
        });
        let mut entries: Vec<_> = scored.collect();
        entries.sort_by(|a, b| a.0.cmp(&b.0));
        let (mut no_better, mut always_better) = (vec![Count::ZERO; cells.len()], cells.len());
        for level in entries.chunk_by(|a, b| a.0 == b.0) {
            for &(_, action, _, count) in level {
                always_better -= usize::from(no_better[action].is_zero());
                no_better[action] = no_better[action].plus(count);
            }
            if always_better == 0 {
                self.spend(cells.len())?;
                let others = products_of_the_others(&no_better);
                level
                    .iter()
                    .try_for_each(|&(_, action, value, count)| set.add(value.clone(), count.times(&others[action])))?;
            }
        }
        Ok(())
    }

    fn weigh_stage(&mut self, node: NodeId, cells: &[Listed], set: &mut Gathered) -> Result<()> {
        let (game, totals) = (self.fold.game, cells.iter().map(total).collect::<Vec<_>>());
        for (cell, (value, count)) in
            cells.iter().enumerate().flat_map(|(cell, set)| set.iter().map(move |entry| (cell, entry)))
        {
            self.spend(cells.len())?;
            let mut ways = totals.clone();
            for seat in game.seats(node) {
                for other in seat.line(cell).filter(|&other| other != cell) {
                    self.spend(cells[other].len())?;
                    ways[other] = Count::ZERO;
                    for (rival, count) in &cells[other] {
                        if stage::compare(game, seat.player, rival, value)?.is_le() {
                            ways[other] = ways[other].plus(count);
                        }
                    }
                }
            }
            ways[cell] = count.clone();
            set.add(value.clone(), Count::product(ways.iter()))?;
        }
        Ok(())
    }
}

fn products_of_the_others(counts: &[Count]) -> Vec<Count> {
    let (mut products, mut before, mut after) = (Vec::new(), Count::ONE, Count::ONE);
    for count in counts {
        products.push(before.clone());
        before = before.times(count);
    }
    for (product, count) in products.iter_mut().zip(counts).rev() {
        *product = product.times(&after);
        after = after.times(count);
    }
    products
}
