//! A game and one account of how it is played.

use crate::beliefs::depth::{Depth, depth};
use crate::beliefs::inference::{self, Direction, Inference};
use crate::beliefs::levels::{self, Level};
use crate::error::{Error, Result};
use crate::game::{Game, NodeId, Value};
use crate::number::Number;
use crate::solve::equilibria::Equilibria;
use crate::solve::fold::Fold;
use crate::solve::play::Play;
use crate::solve::{Options, Ties, reply, stage, stationary};

/// How far along the path of play to look for a decision that hangs on later ties.
const GAMBLES: usize = 16;

/// How the reported choices were arrived at.
pub(crate) enum Reasoning {
    Backward,
    /// Holds every value that a pure stationary equilibrium gives, if they were all found.
    Stationary(Option<Vec<Value>>),
    /// Holds the result of each level from 0 up to the one reported.
    Levels(Vec<Level>),
    Inference(Inference),
    /// The choices mean nothing.
    Unsolved,
}

/// A solved game.
pub struct Solution<'g> {
    pub(crate) fold: Fold<'g>,
    pub(crate) reasoning: Reasoning,
    pub(crate) play: Play,
    pub(crate) value: Value,
    pub(crate) equilibria: Option<Equilibria>,
    /// The plain equilibrium of the same game, if this one has trembles, levels or inference.
    pub(crate) plain: Option<Fold<'g>>,
}

impl Game {
    /// Finds the subgame-perfect equilibria by backward induction or, in a game with loops, a stationary one.
    /// A game with hidden moves is refused, unless `options` ask for another account of play.
    pub fn solve(&self, options: &Options) -> Result<Solution<'_>> {
        let solve = || {
            let (fold, mut reasoning) = self.reason(options)?;
            let (play, mut equilibria) = (Play::new(&fold)?, None);
            match &mut reasoning {
                _ if options.skip_count => {}
                Reasoning::Backward => equilibria = count(&fold, &play)?,
                Reasoning::Stationary(values) => *values = stationary::all_values(self, options),
                Reasoning::Levels(_) | Reasoning::Inference(_) | Reasoning::Unsolved => {}
            }
            // There may be no plain equilibrium to compare with, as when a stage has a pure one only if players err.
            let is_plain =
                fold.tremble.is_none() && !matches!(reasoning, Reasoning::Levels(_) | Reasoning::Inference(_));
            let plain = if is_plain { None } else { Fold::new(fold.game, &options.plain()).ok() };
            Ok(Solution { value: fold.result(), fold, reasoning, play, equilibria, plain })
        };
        solve().map_err(|error: Error| error.within(&self.origin))
    }

    /// The choices that `options` ask for, without a look at any others.
    pub(crate) fn reason(&self, options: &Options) -> Result<(Fold<'_>, Reasoning)> {
        let trembles = options.tremble.as_ref().is_some_and(|tremble| !tremble.is_zero());
        let accounts = [options.level.is_some(), options.forward, options.backward, trembles, options.unsolved];
        if accounts.into_iter().filter(|&is_asked| is_asked).count() > 1 {
            return Err(Error::input(
                "levels, forward induction, backward inference, trembles and no answer at all are different accounts \
                 of play; ask for one",
            ));
        }
        if options.unsolved {
            Ok((Fold::blank(self, options)?, Reasoning::Unsolved))
        } else if let Some(level) = options.level {
            self.require_every_move_seen()?;
            levels::solve(self, options, level).map(|(fold, all)| (fold, Reasoning::Levels(all)))
        } else if options.forward || options.backward {
            let direction = if options.forward { Direction::Forward } else { Direction::Backward };
            inference::solve(self, direction, options).map(|(fold, found)| (fold, Reasoning::Inference(found)))
        } else {
            let reasoning = if self.has_loops() { Reasoning::Stationary(None) } else { Reasoning::Backward };
            Ok((Fold::new(self, options)?, reasoning))
        }
    }
}

fn count(fold: &Fold, play: &Play) -> Result<Option<Equilibria>> {
    let path: Vec<NodeId> = play.nodes().take(if fold.tremble.is_some() { 0 } else { GAMBLES }).collect();
    let counted = match fold.without_caution()? {
        Some(plain) => Equilibria::new(&plain, &[]),
        None => Equilibria::new(fold, &path),
    };
    match counted {
        // Trembles carry every tie, however remote, into the payoffs, and a vote can go either way if no voter is
        // pivotal. With those even a small game has a vast number.
        Err(_) if fold.tremble.is_some() || fold.game.has_votes() => Ok(None),
        counted => counted.map(Some),
    }
}

impl<'g> Solution<'g> {
    /// The first action; `None` unless the game starts with one player's decision.
    pub fn opening(&self) -> Option<&'g str> {
        self.fold.opening().filter(|_| self.is_solved())
    }

    /// Each player's expected payoff in the reported equilibrium; `None` in a ranked game.
    pub fn payoffs(&self) -> Option<&[Number]> {
        self.fold.game.payoffs(&self.value).filter(|_| self.is_solved())
    }

    /// The outcome of a ranked game.
    pub fn outcome(&self) -> Option<&'g str> {
        self.fold.game.outcome(&self.value).filter(|_| self.is_solved())
    }

    /// The number of pure subgame-perfect equilibria; `None` if it is out of reach, or every equilibrium mixes.
    pub fn equilibrium_count(&self) -> Option<Number> {
        self.equilibria.as_ref()?.count.to_number().filter(|count| !count.is_zero())
    }

    /// Every list of payoffs that a pure subgame-perfect equilibrium gives, in rising order; `None` in a
    /// ranked game, or if they were not counted.
    pub fn equilibrium_payoffs(&self) -> Option<Vec<&[Number]>> {
        self.equilibria.as_ref()?.values.iter().map(|value| self.fold.game.payoffs(value)).collect()
    }

    /// Every list of payoffs that a pure stationary equilibrium gives, in rising order; `None` unless the game has
    /// a loop and the search was complete.
    pub fn stationary_payoffs(&self) -> Option<Vec<&[Number]>> {
        let Reasoning::Stationary(Some(values)) = &self.reasoning else { return None };
        Some(values.iter().map(|value| &value[..]).collect())
    }

    /// Every list of payoffs that forward induction or backward inference leaves, in rising order; `None` without
    /// them, or in a ranked game.
    pub fn possible_payoffs(&self) -> Option<Vec<&[Number]>> {
        let Reasoning::Inference(inference) = &self.reasoning else { return None };
        inference.values.iter().map(|value| self.fold.game.payoffs(value)).collect()
    }

    /// How many rounds of striking out actions, each one level of belief in rationality, settle the opening. `None` if
    /// no number does, if the game is too large, or if it has a loop, trembles, pairwise preferences or a divisible pie.
    pub fn depth(&self) -> Option<usize> {
        if let Depth::Rounds(rounds) = self.depth_of_belief() { Some(rounds) } else { None }
    }

    pub(crate) fn depth_of_belief(&self) -> Depth {
        if self.fold.tremble.is_some() || !self.is_solved() { Depth::Undefined } else { depth(self.fold.game) }
    }

    /// The first node at which cautious players would choose otherwise if they knew how later ties are broken.
    pub(crate) fn regret(&self) -> Option<NodeId> {
        let (fold, game) = (&self.fold, self.fold.game);
        let is_regretted = |&node: &NodeId| match fold.mixture(node) {
            Some(_) => game.seats(node).into_iter().any(|seat| {
                let lottery = fold.lottery(node, seat);
                reply::ruled_out(fold, node, seat).into_iter().any(|action| !lottery[action].is_zero())
            }),
            None => stage::pure_equilibria(game, &game.seats(node), &fold.options(node))
                .is_ok_and(|best| !best.contains(&fold.pick(node))),
        };
        (fold.ties == Ties::Cautious && self.is_equilibrium())
            .then(|| game.order.iter().copied().filter(|&node| !game.seats(node).is_empty()).find(is_regretted))?
    }

    pub(crate) fn is_solved(&self) -> bool {
        !matches!(self.reasoning, Reasoning::Unsolved)
    }

    /// Whether a choice that is marked as tied is just one of those that inference leaves, whatever they pay.
    pub(crate) fn is_inferred(&self) -> bool {
        matches!(self.reasoning, Reasoning::Inference(_))
    }

    /// The remark beside such a choice, or beside a true tie.
    pub(crate) fn say_tie(&self) -> &'static str {
        if self.is_inferred() { "one of several left" } else { "a tie" }
    }

    /// Whether the choices are claimed to be best against each other, as those of levels and inference are not.
    pub(crate) fn is_equilibrium(&self) -> bool {
        matches!(self.reasoning, Reasoning::Backward | Reasoning::Stationary(_))
    }
}

impl std::fmt::Debug for Solution<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Solution")
            .field("opening", &self.opening())
            .field("payoffs", &self.payoffs())
            .finish_non_exhaustive()
    }
}
