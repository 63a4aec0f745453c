//! Solving a game: one equilibrium in full, and the count and payoffs of all the pure ones.

pub mod choose;
pub mod count;
pub mod equilibria;
pub mod fold;
mod linear;
pub mod mixed;
pub mod play;
pub mod reply;
pub mod rows;
pub mod stage;
mod stationary;

use self::equilibria::Equilibria;
use self::fold::Fold;
use self::play::Play;
use crate::analysis::triggers::{Trigger, Triggers, triggers};
use crate::beliefs::depth::{Depth, depth};
use crate::beliefs::forward::{self, Forward};
use crate::beliefs::levels::{self, Level};
use crate::error::{Error, Result};
use crate::game::{Game, NodeId, Value};
use crate::number::Number;

/// How far along the path of play to look for a decision that hangs on later ties.
const GAMBLES: usize = 16;

/// Which of several equally good actions, or of a stage's pure equilibria, is reported.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ties {
    /// The first listed.
    #[default]
    First,
    /// The last listed.
    Last,
    /// The one that gives the other players most in total.
    Kind,
    /// The one that gives the other players least in total.
    Spiteful,
    /// Each player expects the worst of later ties, and breaks their own as [`Self::Spiteful`] does.
    Cautious,
}

/// How to solve a game.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// How ties are broken in the reported equilibrium.
    pub ties: Ties,
    /// The probability that a player errs, spread evenly over the other actions and foreseen by all.
    pub tremble: Option<Number>,
    /// Find one equilibrium, and neither count the others nor list their payoffs.
    pub skip_count: bool,
    /// In place of an equilibrium, have all play this level: level 0 plays evenly at random, and each higher one
    /// best replies to the one below.
    pub level: Option<usize>,
    /// In place of backward induction, use forward induction: iterated conditional dominance, for small games.
    pub forward: bool,
}

/// How the reported choices were arrived at.
pub(crate) enum Reasoning {
    Backward,
    /// Holds every value that a pure stationary equilibrium gives, if they were all found.
    Stationary(Option<Vec<Value>>),
    /// Holds the result of each level from 0 up to the one reported.
    Levels(Vec<Level>),
    Forward(Forward),
}

/// A solved game.
pub struct Solution<'g> {
    pub(crate) fold: Fold<'g>,
    pub(crate) reasoning: Reasoning,
    pub(crate) play: Play,
    pub(crate) value: Value,
    pub(crate) equilibria: Option<Equilibria>,
    /// The plain equilibrium of the same game, if this one has trembles, levels or forward induction.
    pub(crate) plain: Option<Fold<'g>>,
}

impl Options {
    fn plain(&self) -> Self {
        Self { ties: self.ties, ..Self::default() }
    }
}

impl Game {
    /// Finds the subgame-perfect equilibria by backward induction or, in a game with loops, a stationary one.
    pub fn solve(&self, options: &Options) -> Result<Solution<'_>> {
        let solve = || {
            let (fold, mut reasoning) = self.reason(options)?;
            let (play, mut equilibria) = (Play::new(&fold)?, None);
            match &mut reasoning {
                _ if options.skip_count => {}
                Reasoning::Backward => equilibria = count(&fold, &play)?,
                Reasoning::Stationary(values) => *values = stationary::all_values(self, options),
                Reasoning::Levels(_) | Reasoning::Forward(_) => {}
            }
            // There may be no plain equilibrium to compare with, as when a stage has a pure one only if players err.
            let is_plain = fold.tremble.is_none() && options.level.is_none() && !options.forward;
            let plain = if is_plain { None } else { Fold::new(fold.game, &options.plain()).ok() };
            Ok(Solution { value: fold.result(), fold, reasoning, play, equilibria, plain })
        };
        solve().map_err(|error: Error| error.within(&self.origin))
    }

    /// The choices that `options` ask for, without a look at any others.
    pub(crate) fn reason(&self, options: &Options) -> Result<(Fold<'_>, Reasoning)> {
        match (options.level, options.forward, options.tremble.as_ref().is_some_and(|tremble| !tremble.is_zero())) {
            (None, false, _) if self.has_loops() => Ok((Fold::new(self, options)?, Reasoning::Stationary(None))),
            (None, false, _) => Ok((Fold::new(self, options)?, Reasoning::Backward)),
            (Some(level), false, false) => {
                levels::solve(self, options, level).map(|(fold, all)| (fold, Reasoning::Levels(all)))
            }
            (None, true, false) => {
                let tree = forward::tree(self)?;
                let (fold, forward) = forward::solve(tree, options, Fold::new(tree, &options.plain()).ok().as_ref())?;
                Ok((fold, Reasoning::Forward(forward)))
            }
            _ => {
                Err(Error::input("levels, forward induction and trembles are different accounts of play; ask for one"))
            }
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
        self.fold.opening()
    }

    /// Each player's expected payoff in the reported equilibrium; `None` in a ranked game.
    pub fn payoffs(&self) -> Option<&[Number]> {
        self.fold.game.payoffs(&self.value)
    }

    /// The outcome of a ranked game.
    pub fn outcome(&self) -> Option<&'g str> {
        self.fold.game.outcome(&self.value)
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

    /// The outcomes that every player prefers to the equilibrium of a stage repeated without end; `None` in any
    /// other game, or if they are too many to list.
    pub fn triggers(&self) -> Option<Vec<Trigger>> {
        if let Triggers::Listed(_, triggers) = triggers(&self.fold) { Some(triggers) } else { None }
    }

    /// How many rounds of striking out actions, each one level of belief in rationality, settle the opening. `None` if
    /// no number does, if the game is too large, or if it has a loop, trembles, pairwise preferences or a divisible pie.
    pub fn depth(&self) -> Option<usize> {
        if let Depth::Rounds(rounds) = self.depth_of_belief() { Some(rounds) } else { None }
    }

    pub(crate) fn depth_of_belief(&self) -> Depth {
        if self.fold.tremble.is_some() { Depth::Undefined } else { depth(self.fold.game) }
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

    /// Whether the choices are claimed to be best against each other, as those of levels and forward induction are not.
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
