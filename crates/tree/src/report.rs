//! A solution, for people and for programs.

mod answer;
mod beliefs;
mod csv;
mod evolution;
mod json;
mod notes;
mod sentences;
mod teaching;
mod text;
mod triggers;
mod what_if;

use std::collections::BTreeSet;
use std::fmt::{self, Display, Formatter};
use std::sync::OnceLock;

use self::beliefs::Doubt;
use crate::analysis::compare::Comparison;
use crate::analysis::doubt::replies;
use crate::analysis::evolution::{Evolution, Populations};
use crate::analysis::normal_form::NormalForm;
use crate::analysis::sweep::Sweep;
use crate::analysis::threats::{ThreatenedPlay, threatened_plays};
use crate::analysis::triggers::{Triggers, triggers};
use crate::beliefs::depth::Depth;
use crate::error::{Error, Result};
use crate::game::{Game, Kind, Makeup, NodeId, Seat, Value};
use crate::number::Number;
use crate::picture::{Extent, Remarks, Shape, Shown, Sketch, dot, svg};
use crate::solution::{Reasoning, Solution};
use crate::solve::fold::{Fold, average};
use crate::solve::stage::{self, Mixture};

/// A solution with the extra sections asked for. It displays as plain sentences, and serializes as the
/// JSON result of `hindsolve tree`.
pub struct Report<'a> {
    solution: &'a Solution<'a>,
    fold: &'a Fold<'a>,
    game: &'a Game,
    makeup: Makeup,
    is_unabridged: bool,
    has_steps: bool,
    normal_form: Option<NormalForm>,
    threats: Option<Vec<ThreatenedPlay>>,
    comparison: Option<Comparison<'a>>,
    sweep: Option<Sweep>,
    doubt: Option<Doubt>,
    evolution: Option<Evolution>,
    depth: OnceLock<Depth>,
    triggers: OnceLock<Triggers>,
}

impl<'a> Report<'a> {
    /// The plain report, with long text summarised.
    pub fn new(solution: &'a Solution<'a>) -> Self {
        Self {
            solution,
            fold: &solution.fold,
            game: solution.fold.game,
            makeup: solution.fold.game.makeup(),
            is_unabridged: false,
            has_steps: false,
            normal_form: None,
            threats: None,
            comparison: None,
            sweep: None,
            doubt: None,
            evolution: None,
            depth: OnceLock::new(),
            triggers: OnceLock::new(),
        }
    }

    /// Leaves nothing out of the text, and draws far more of a large tree.
    pub fn unabridged(self) -> Self {
        Self { is_unabridged: true, ..self }
    }

    /// Adds the folding back, a level at a time. Levels of reasoning and inference show their own steps.
    pub fn with_steps(self) -> Self {
        Self { has_steps: self.solution.is_equilibrium(), ..self }
    }

    /// Adds a small game's strategies and payoff matrix.
    pub fn with_normal_form(self) -> Result<Self> {
        let form = NormalForm::new(self.solution).map_err(|error| error.within(&self.game.origin))?;
        Ok(Self { normal_form: Some(form), ..self })
    }

    /// Adds the outcomes of pure Nash equilibria that are not subgame perfect, with their threats.
    pub fn with_threats(self) -> Result<Self> {
        let plays = threatened_plays(self.solution).map_err(|error| error.within(&self.game.origin))?;
        Ok(Self { threats: Some(plays), ..self })
    }

    /// Adds who gains and who loses in going from this game to another.
    pub fn with_comparison(self, other: &'a Solution<'a>) -> Result<Self> {
        if !(self.solution.is_solved() && other.is_solved()) {
            return Err(Error::input("a comparison cannot be combined with a game that is left unsolved"));
        }
        Ok(Self { comparison: Some(Comparison::new(self.solution, other)?), ..self })
    }

    /// Adds where the advice changes with a parameter.
    pub fn with_sweep(self, sweep: Sweep) -> Self {
        Self { sweep: Some(sweep), ..self }
    }

    /// Adds the best replies to each move that backward induction rules out, if the others then give `probability` to
    /// its player going on making such moves, and the probabilities at which those replies change.
    pub fn with_doubt(self, probability: &Number) -> Result<Self> {
        if !probability.is_probability() {
            return Err(Error::input("a doubt is a probability, from 0 to 1"));
        }
        let replies = replies(self.solution).map_err(|error| error.within(&self.game.origin))?;
        Ok(Self { doubt: Some(Doubt { probability: probability.clone(), replies }), ..self })
    }

    /// Adds where populations of the players end up, if each plan spreads by how well it does.
    pub fn with_evolution(self, populations: &Populations) -> Result<Self> {
        if self.fold.tremble.is_some() || matches!(self.solution.reasoning, Reasoning::Levels(_)) {
            return Err(Error::input("evolution cannot be combined with trembles or levels; it has its own mutation"));
        }
        let evolution = Evolution::new(self.game, populations).map_err(|error| error.within(&self.game.origin))?;
        Ok(Self { evolution: Some(evolution), ..self })
    }

    /// As SVG: a plot of the evolution or the sweep, if one was added, or else the tree with the path of play thick.
    pub fn svg(&self) -> impl Display {
        Written(|f: &mut Formatter| match (&self.evolution, &self.sweep) {
            (Some(evolution), _) => self.evolution_plot(evolution).draw(f),
            (None, Some(sweep)) => self.sweep_plot(sweep).draw(f),
            (None, None) => {
                let sketch = self.sketch(svg::EXTENT);
                svg::draw(f, &sketch, &sketch)
            }
        })
    }

    /// The folding back as SVG: the bare tree as step 0, and then each step that changes the picture, with its number.
    /// There are none without [`Self::with_steps`].
    pub fn step_pictures(&self) -> impl Iterator<Item = (usize, String)> {
        let frame = self.has_steps.then(|| (self.sketch(svg::EXTENT), self.heights()));
        frame.into_iter().flat_map(move |(frame, heights)| {
            let drawn =
                frame.items.iter().filter(|item| item.shape != Shape::Leaf).map(|item| heights[item.node.index()]);
            let steps: BTreeSet<usize> = drawn.chain([0]).collect();
            steps.into_iter().map(move |step| {
                let is_last = step >= heights[self.game.root().index()];
                let sketch = self.sketch_of(
                    svg::EXTENT,
                    if is_last { Shown::All } else { Shown::Folded { step, heights: &heights } },
                );
                (step, Written(|f: &mut Formatter| svg::draw(f, &sketch, &frame)).to_string())
            })
        })
    }

    /// The tree in Graphviz's DOT language, with the path of play thick.
    pub fn dot(&self) -> impl Display {
        Written(|f: &mut Formatter| dot::draw(f, &self.sketch(svg::EXTENT)))
    }

    /// The strategy as CSV, with a row for each action that is played.
    pub fn csv(&self) -> impl Display {
        Written(|f: &mut Formatter| self.write_csv(f))
    }

    fn sketch(&self, usual: Extent) -> Sketch {
        self.sketch_of(usual, if self.solution.is_solved() { Shown::All } else { Shown::Nothing })
    }

    fn sketch_of(&self, usual: Extent, shown: Shown) -> Sketch {
        let mut remarks = Remarks::default();
        for reply in
            self.doubt.iter().flat_map(|doubt| &doubt.replies).filter(|it| self.game.seats(it.usual.node).len() == 1)
        {
            let remark = |(above, action): &(Number, usize)| {
                ((reply.usual.node, *action), format!("if doubt > {}", above.brief()))
            };
            remarks.extend(reply.changes.iter().map(remark));
        }
        if let Triggers::Listed(_, triggers) = self.triggers() {
            let path = triggers.iter().take(1).filter(|trigger| trigger.holds).flat_map(|trigger| &trigger.path);
            remarks.extend(
                path.filter(|(node, cell)| self.fold.pick(*node) != *cell)
                    .map(|&way| (way, "a threat can hold this".to_owned())),
            );
        }
        Sketch::new(self.solution, if self.is_unabridged { Extent::ALL } else { usual }, &remarks, shown)
    }

    fn depth(&self) -> Depth {
        *self.depth.get_or_init(|| self.solution.depth_of_belief())
    }

    fn triggers(&self) -> &Triggers {
        self.triggers.get_or_init(|| triggers(self.solution))
    }

    fn is_simultaneous(&self) -> bool {
        self.makeup.stages + self.makeup.votes > 0
    }

    /// Whether a seat has another action that is as good. A stage may have several equilibria without that.
    fn is_tied(&self, node: NodeId, seat: Seat) -> bool {
        self.fold.is_tied(node)
            && (matches!(self.game.kind(node), Kind::Decision(_))
                || !self.solution.is_equilibrium()
                || stage::equals(self.game, seat, &self.fold.options(node), self.fold.pick(node)).next().is_some())
    }

    fn stages(&self) -> impl Iterator<Item = NodeId> + Clone {
        let is_stage = |&node: &NodeId| matches!(self.game.kind(node), Kind::Stage(_));
        self.game.order.iter().copied().filter(is_stage).take(self.makeup.stages + self.makeup.votes)
    }

    fn stage_equilibria(&self, node: NodeId) -> StageEquilibria {
        let (game, seats, options) = (self.game, self.game.seats(node), self.fold.options(node));
        let taken = self.fold.mixture(node);
        // Folding back has made the same comparisons and averages already, so neither can fail here.
        let pure =
            stage::pure_equilibria(game, &seats, &options).unwrap_or_default().into_iter().map(|cell| Equilibrium {
                actions: seats.iter().map(|seat| vec![(seat.action(cell), 1.into())]).collect(),
                value: options[cell].clone(),
                is_taken: cell == self.fold.pick(node),
            });
        let mixed = stage::mixed_equilibria(game, &seats, &options);
        let is_complete = mixed.is_some();
        let describe = |mixture: Mixture| {
            let value = average(game, &options, &mixture.weights(&seats)).ok()?;
            let actions = seats.iter().map(|&seat| mixture.actions(seat)).collect();
            Some(Equilibrium { actions, value, is_taken: taken == Some(&mixture) })
        };
        let mixed = mixed.unwrap_or_else(|| taken.cloned().into_iter().collect()).into_iter().filter_map(describe);
        StageEquilibria { equilibria: pure.chain(mixed).collect(), is_complete }
    }

    /// How many moves each node is from the farthest leaf, or way back round a loop, below it.
    fn heights(&self) -> Vec<usize> {
        let mut heights = vec![0; self.game.nodes.len()];
        for &node in self.game.order.iter().rev() {
            heights[node.index()] =
                self.game.branches(node).iter().map(|branch| heights[branch.to.index()] + 1).max().unwrap_or(0);
        }
        heights
    }

    /// The inner nodes by their height.
    fn levels(&self) -> Vec<Vec<NodeId>> {
        let heights = self.heights();
        let mut levels = vec![Vec::new(); heights[self.game.root().index()]];
        for &node in self.game.order.iter().filter(|node| heights[node.index()] > 0) {
            levels[heights[node.index()] - 1].push(node);
        }
        levels
    }

    /// The decisions that differ from those of the plain equilibrium.
    fn changed_from(&self, plain: &'a Fold) -> impl Iterator<Item = (NodeId, Seat)> {
        self.game.decisions().filter(|&(node, seat)| self.fold.actions(node, seat) != plain.actions(node, seat))
    }
}

struct StageEquilibria {
    equilibria: Vec<Equilibrium>,
    /// Whether all the mixed ones were sought.
    is_complete: bool,
}

struct Equilibrium {
    /// For each seat, the actions that it takes and their probabilities.
    actions: Vec<Vec<(usize, Number)>>,
    value: Value,
    is_taken: bool,
}

struct Written<F>(F);

impl<F: Fn(&mut Formatter) -> fmt::Result> Display for Written<F> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        self.0(f)
    }
}

impl fmt::Debug for Report<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.debug_struct("Report").field("solution", self.solution).finish_non_exhaustive()
    }
}
