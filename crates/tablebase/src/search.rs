//! An exact search of Connect positions, for those that no table holds.
//!
//! It finds lines by its own shifts and shares no logic with the diagrams, so each is a check on the other.

mod bits;
mod board;
mod known;
mod negamax;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use hindsolve_games::connect::{Connect, Position};
use hindsolve_games::{Game, Value, Verdict};
use hindsolve_storage::{Error, ErrorKind, Result};

use self::negamax::Negamax;
use crate::Probe;

/// Pascal Pons' score for the side to move: 0 for a draw, and further from 0 the sooner the game is won.
type Score = i32;

/// The empty cells that would make a line for the mover, and for the opponent.
pub(crate) type Threats = [u128; 2];

/// When searches give up. The default is never.
#[derive(Clone, Debug, Default)]
pub struct Limit {
    /// From this time on, with [`ErrorKind::TimeLimit`].
    pub deadline: Option<Instant>,
    /// Once one search has taken this long, likewise.
    pub each: Option<Duration>,
    /// Once this is set, with [`ErrorKind::Interrupted`].
    pub stop: Option<Arc<AtomicBool>>,
}

impl Limit {
    /// The limit of all the searches from now on, as if they were one.
    pub fn starting_now(&self) -> Self {
        let end = self.each.and_then(|each| Instant::now().checked_add(each));
        Self { deadline: self.deadline.into_iter().chain(end).min(), ..self.clone() }
    }

    fn check(&self) -> Result<()> {
        if self.stop.as_ref().is_some_and(|stop| stop.load(Relaxed)) {
            Err(Error::new(ErrorKind::Interrupted, "the search was stopped"))
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Err(Error::new(ErrorKind::TimeLimit, "the time limit came before the search had an answer"))
        } else {
            Ok(())
        }
    }
}

/// [`Negamax`], whatever its width and its kind of lines.
trait Scorer: Send + Sync {
    /// The score of an unfinished position; only its sign, unless it is to be `exact`.
    fn score(&self, position: &Position, exact: bool, limit: &Limit) -> Result<Score>;
    fn at_a_glance(&self, mover: u128, filled: u128, ply: usize) -> Result<Score, Threats>;
}

/// A search of one game. Clones share what has been found, and so may any number of threads.
#[derive(Clone)]
pub struct Search {
    game: Connect,
    distance: bool,
    limit: Limit,
    scorer: Arc<dyn Scorer>,
}

impl Search {
    /// A search whose verdicts have distances or not. It takes no memory until it is used.
    pub fn new(game: &Connect, distance: bool) -> Self {
        let scorer: Arc<dyn Scorer> = match (game.key_bits() <= u64::BITS, board::has_usual_lines(game)) {
            (true, true) => Arc::new(Negamax::<u64, true>::new(game)),
            (true, false) => Arc::new(Negamax::<u64, false>::new(game)),
            (false, true) => Arc::new(Negamax::<u128, true>::new(game)),
            (false, false) => Arc::new(Negamax::<u128, false>::new(game)),
        };
        Self { game: *game, distance, limit: Limit::default(), scorer }
    }

    /// The same search, under another limit.
    pub fn within(&self, limit: Limit) -> Self {
        Self { limit, ..self.clone() }
    }

    /// Whether a position's verdict takes a search, and is not plain from a move or two.
    pub fn is_needed_for(&self, position: &Position) -> bool {
        self.at_a_glance(position.mover(), position.filled(), position.ply()).is_err()
    }

    /// The verdict of stones that hold a line or fill the board, or of which the mover wins at once or must lose at
    /// once. They need not be reachable. Listed plies leave out exactly these, and are coded by the threats of all others, so
    /// this is part of the format.
    #[inline]
    pub(crate) fn at_a_glance(&self, mover: u128, filled: u128, ply: usize) -> Result<Verdict, Threats> {
        self.scorer.at_a_glance(mover, filled, ply).map(|score| self.verdict(score, ply))
    }

    fn verdict(&self, score: Score, ply: usize) -> Verdict {
        let value = [Value::Loss, Value::Draw, Value::Win][(score.signum() + 1) as usize];
        // A score stands for two last stones, of which only one is the right player's.
        let at_most = (self.game.cells() as u32 + 2).saturating_sub(2 * score.unsigned_abs() + ply as u32);
        let is_odd = (value == Value::Win) != self.game.is_misere();
        let plies = at_most.saturating_sub(u32::from((at_most % 2 == 1) != is_odd));
        Verdict::new(value, self.distance.then_some(plies))
    }
}

impl Probe<Connect> for Search {
    fn probe(&self, position: &Position) -> Result<Verdict> {
        Ok(self.verdict(self.scorer.score(position, self.distance, &self.limit)?, position.ply()))
    }

    fn segments_total(&self) -> Option<u64> {
        None
    }

    fn searching_within(&self, limit: Limit) -> Option<Box<dyn Probe<Connect>>> {
        Some(Box::new(self.within(limit)))
    }
}
