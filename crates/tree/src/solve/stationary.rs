//! Equilibria of games with loops, in which each node has one choice however often play comes to it.
//!
//! The game is settled from the end, a loop or a single node at a time. A loop is tried by policy iteration, and
//! then by every set of pure choices. If none is an equilibrium, the search goes back to the equilibria that it
//! passed over further on, since those change what the loop's exits are worth. Play ends or is discounted, so
//! choices that stand up to every one-move deviation stand up to all.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::choose::Choice;
use super::fold::Fold;
use super::{Options, Ties, linear, stage};
use crate::error::{Error, Result};
use crate::game::{Game, Kind, NodeId, Value};
use crate::limits::Budget;
use crate::meter::steps_to_hold;
use crate::prose::quoted;

/// For finding one equilibrium and for listing all, and on top of either for each branch.
const STEPS: usize = 1_000_000;
const LISTING_STEPS: usize = 200_000;
const STEPS_PER_BRANCH: usize = 100;

/// A loop, or a node outside all loops.
#[derive(Clone, Copy)]
struct Part<'g> {
    nodes: &'g [NodeId],
    is_loop: bool,
}

/// The choice at each node of a part where players move.
type Choices = Vec<(NodeId, Choice)>;

enum Stop {
    OutOfSteps,
    Refused(Error),
}

type Searched<T> = std::result::Result<T, Stop>;

struct Search<'f, 'g> {
    fold: &'f mut Fold<'g>,
    budget: Budget,
    /// A node of the loop that was last worked on.
    latest: NodeId,
    /// Whether a stage may have a weakly dominated action when another of its equilibria has none.
    allows_dominated: bool,
    has_passed_over_dominated: bool,
}

/// Settles every node of a game with loops.
pub fn solve(fold: &mut Fold) -> Result<()> {
    let game = fold.game;
    // Any unanimous vote is an equilibrium, so those with dominated actions are a last resort.
    let mut search = Search { allows_dominated: false, ..Search::new(fold, STEPS) };
    let mut found = search.run(|_| true);
    if search.has_passed_over_dominated && !matches!(found, Ok(true)) {
        search = Search::new(search.fold, STEPS);
        found = search.run(|_| true);
    }
    let (error, node) = match (found, search.latest) {
        (Ok(true), _) => return Ok(()),
        (Err(Stop::Refused(error)), _) => return Err(error),
        (Ok(false), node) => {
            let reason = "no pure stationary equilibrium exists: however the choices in this loop are fixed, someone gains \
                          by changing one. An equilibrium must mix, or depend on the past";
            (Error::unsupported(reason).summed_up("no pure stationary equilibrium exists"), node)
        }
        (Err(Stop::OutOfSteps), node) => {
            let reason = "the search for a stationary equilibrium of this loop gave up at the limit on work; one may still exist";
            (Error::limit(reason), node)
        }
    };
    Err(if game.is_landmark(node) {
        error.context(format!("in {}", quoted(game.name(node))))
    } else {
        game.refuse(node, error)
    })
}

/// Every value that a pure stationary equilibrium gives, in rising order; `None` if that is out of reach.
pub fn all_values(game: &Game, options: &Options) -> Option<Vec<Value>> {
    let (mut fold, mut values) = (Fold::blank(game, options).ok()?, Vec::new());
    let note = |fold: &Fold| {
        values.extend((fold.mixed_stages() == 0).then(|| fold.result()));
        false
    };
    Search::new(&mut fold, LISTING_STEPS).run(note).ok()?;
    values.sort();
    values.dedup();
    Some(values)
}

/// From the last to the first, without the leaves.
fn parts(game: &Game) -> Vec<Part<'_>> {
    let (mut parts, mut loops, mut start) = (Vec::new(), game.loops.iter().peekable(), 0);
    while start < game.order.len() {
        let range = loops.next_if(|range| range.start == start);
        let nodes = &game.order[range.cloned().unwrap_or(start..start + 1)];
        parts.extend((game.kind(nodes[0]) != Kind::Leaf).then_some(Part { nodes, is_loop: range.is_some() }));
        start += nodes.len();
    }
    parts.reverse();
    parts
}

impl<'f, 'g> Search<'f, 'g> {
    fn new(fold: &'f mut Fold<'g>, steps: usize) -> Self {
        let budget = Budget::new(steps + STEPS_PER_BRANCH * fold.game.branches.len());
        Self { budget, latest: fold.game.root(), fold, allows_dominated: true, has_passed_over_dominated: false }
    }

    /// Goes through the equilibria that differ in some node's value, until one `will_do`.
    fn run(&mut self, mut will_do: impl FnMut(&Fold) -> bool) -> Searched<bool> {
        let parts = parts(self.fold.game);
        // For each settled part, its equilibria that are still to be tried, once they have been sought.
        let mut untried: Vec<Option<Vec<Choices>>> = Vec::new();
        loop {
            match parts.get(untried.len()) {
                None if will_do(self.fold) => return Ok(true),
                Some(&part) if self.settle(part)? => {
                    untried.push(None);
                    continue;
                }
                _ => {}
            }
            loop {
                let Some(others) = untried.pop() else { return Ok(false) };
                let part = parts[untried.len()];
                let mut others = others.map_or_else(|| self.other_equilibria(part), Ok)?;
                if let Some(choices) = others.pop() {
                    self.adopt(part, &choices)?;
                    untried.push(Some(others));
                    break;
                }
            }
        }
    }

    fn spend(&mut self, node: NodeId) -> Searched<()> {
        let steps = self.fold.game.branches(node).len() * steps_to_hold(self.fold.value(node));
        self.budget.spend(steps).ok_or(Stop::OutOfSteps)
    }

    /// Finds an equilibrium of a part, if it has one.
    fn settle(&mut self, part: Part) -> Searched<bool> {
        let first = part.nodes[0];
        if !part.is_loop {
            self.spend(first)?;
            return self.fold.settle(first).map(|()| true).map_err(Stop::Refused);
        }
        self.latest = first;
        let is_last = self.fold.ties == Ties::Last;
        if self.iterate(part, |_, cells| if is_last { cells - 1 } else { 0 })? {
            return Ok(true);
        }
        let Some(profiles) = self.profiles(part) else {
            // Too many to try them all, so the steps that are left go to other starting points.
            let mut attempt = 0;
            while !self.iterate(part, |node, cells| (FxBuildHasher.hash_one((attempt, node)) >> 8) as usize % cells)? {
                attempt += 1;
            }
            return Ok(true);
        };
        for profile in 0..profiles {
            if self.try_profile(part, profile)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Policy iteration: value the choices, choose afresh by those values, and stop when nothing changes.
    fn iterate(&mut self, part: Part, start: impl Fn(NodeId, usize) -> usize) -> Searched<bool> {
        let mut choices = self.pure_choices(part, start);
        let (mut visits, mut proved) = (FxHashMap::default(), None);
        loop {
            self.adopt(part, &choices)?;
            if self.is_pure_equilibrium(part)? {
                proved = Some(self.choices(part));
            }
            let before = self.choices(part);
            // A stage may lack an equilibrium only because the values are not yet the right ones.
            if part.nodes.iter().rev().try_for_each(|&node| self.fold.settle(node)).is_err() {
                break;
            }
            part.nodes.iter().try_for_each(|&node| self.spend(node))?;
            choices = self.choices(part);
            if choices == before {
                return Ok(true);
            }
            // Mixtures may go on changing for ever, so only the likeliest actions are remembered.
            let picks: Vec<usize> = choices.iter().map(|(_, choice)| choice.pick).collect();
            if *visits.entry(picks).and_modify(|count| *count += 1).or_insert(1) > 2 {
                break;
            }
        }
        // The rule for ties may lead away from every equilibrium.
        proved.map_or(Ok(false), |choices| self.adopt(part, &choices).map(|()| true))
    }

    fn movers<'p>(&self, part: Part<'p>) -> impl Iterator<Item = NodeId> + use<'p, 'g> {
        let game = self.fold.game;
        part.nodes.iter().copied().filter(move |&node| !game.seats(node).is_empty())
    }

    fn choices(&self, part: Part) -> Choices {
        self.movers(part).map(|node| (node, self.fold.choice(node))).collect()
    }

    fn pure_choices(&self, part: Part, mut pick: impl FnMut(NodeId, usize) -> usize) -> Choices {
        let cells = |node| self.fold.game.branches(node).len();
        self.movers(part).map(|node| (node, Choice::pure(pick(node, cells(node)), false))).collect()
    }

    fn adopt(&mut self, part: Part, choices: &Choices) -> Searched<()> {
        choices.iter().for_each(|(node, choice)| self.fold.adopt(*node, choice.clone()));
        linear::evaluate(self.fold, part.nodes, &mut self.budget).ok_or(Stop::OutOfSteps)
    }

    /// Tests every one-move deviation, and marks the ties that it finds.
    fn is_pure_equilibrium(&mut self, part: Part) -> Searched<bool> {
        for node in self.movers(part) {
            self.spend(node)?;
            let (game, pick) = (self.fold.game, self.fold.pick(node));
            let (seats, options) = (game.seats(node), self.fold.options(node));
            let best = stage::pure_equilibria(game, &seats, &options).map_err(Stop::Refused)?;
            if self.fold.mixture(node).is_some() || !best.contains(&pick) {
                return Ok(false);
            }
            self.fold.adopt(node, Choice::pure(pick, best.len() > 1));
            if !self.allows_dominated && !stage::undominated(game, &seats, &options, best).contains(&pick) {
                self.has_passed_over_dominated = true;
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The number of ways to fix a part's choices, unless it is past all hope of trying them.
    fn profiles(&self, part: Part) -> Option<usize> {
        let cells = |node| self.fold.game.branches(node).len();
        let profiles = self.movers(part).map(cells).fold(1, usize::saturating_mul);
        self.budget
            .allows(profiles.saturating_mul(part.nodes.iter().map(|&node| 2 * cells(node)).sum()))
            .then_some(profiles)
    }

    fn try_profile(&mut self, part: Part, mut profile: usize) -> Searched<bool> {
        let digit = |_, cells| {
            let pick = profile % cells;
            profile /= cells;
            pick
        };
        self.adopt(part, &self.pure_choices(part, digit))?;
        self.is_pure_equilibrium(part)
    }

    /// The pure equilibria of a settled part that give it other values than it has.
    fn other_equilibria(&mut self, part: Part) -> Searched<Vec<Choices>> {
        let values = |fold: &Fold| part.nodes.iter().map(|&node| fold.value(node).into()).collect::<Vec<Value>>();
        let is_pure = part.nodes.iter().all(|&node| self.fold.mixture(node).is_none());
        let (mut seen, mut others) = (FxHashSet::from_iter(is_pure.then(|| values(self.fold))), Vec::new());
        // One player's best plans are all worth the same.
        if self.fold.game.players.len() == 1 || !(part.is_loop || self.fold.is_tied(part.nodes[0])) {
            return Ok(others);
        }
        for profile in 0..self.profiles(part).ok_or(Stop::OutOfSteps)? {
            if self.try_profile(part, profile)? && seen.insert(values(self.fold)) {
                others.push(self.choices(part));
            }
        }
        Ok(others)
    }
}
