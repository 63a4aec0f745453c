//! An exact search of Connect positions, for those that no table holds.
//!
//! It finds lines by its own shifts and shares no logic with the diagrams, so each is a check on the other.

mod known;
mod negamax;

use std::sync::Arc;

use hindsolve_games::connect::{Connect, Position};
use hindsolve_games::{Game, Value, Verdict};
use hindsolve_storage::Result;

use self::known::Score;
use self::negamax::{Negamax, Scorer};
use crate::glance::{Glance, board};
use crate::{Limit, Probe};

/// With more empty cells than this, a search that is not over after so much work will not be soon.
const HOPELESS: (usize, f64) = (38, 0.2);

/// A search of one game. Clones share what has been found, and so may any number of threads.
#[derive(Clone)]
pub struct Search {
    game: Connect,
    distance: bool,
    limit: Limit,
    glance: Glance,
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
        Self { game: *game, distance, limit: Limit::default(), glance: Glance::new(game, distance), scorer }
    }

    /// The same search, under another limit.
    pub fn within(&self, limit: Limit) -> Self {
        Self { limit, ..self.clone() }
    }

    /// Whether a position's verdict takes a search, and is not plain from a move or two.
    pub fn is_needed_for(&self, position: &Position) -> bool {
        self.glance.at(position.mover(), position.filled()).is_err()
    }

    fn limit_for(&self, position: &Position) -> Limit {
        let mut limit = self.limit.starting_now();
        if self.game.cells() - position.ply() > HOPELESS.0 {
            limit.work = limit.work.map(|work| work.min(HOPELESS.1));
        }
        limit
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
        if let Ok(verdict) = self.glance.at(position.mover(), position.filled()) {
            return Ok(verdict);
        }
        Ok(self.verdict(self.scorer.score(position, self.distance, &self.limit_for(position))?, position.ply()))
    }

    fn exceeds(&self, position: &Position, bound: Verdict) -> Result<Option<bool>> {
        if let Ok(verdict) = self.glance.at(position.mover(), position.filled()) {
            return Ok(Some(verdict > bound));
        }
        let greatest = (self.game.cells() - position.ply()) as Score / 2 + 1;
        let alpha = (-greatest..=greatest).rev().find(|&score| self.verdict(score, position.ply()) <= bound);
        alpha.map_or(Ok(true), |alpha| self.scorer.is_above(position, alpha, &self.limit_for(position))).map(Some)
    }

    fn segments_total(&self) -> Option<u64> {
        None
    }

    fn searching_within(&self, limit: Limit) -> Option<Box<dyn Probe<Connect>>> {
        Some(Box::new(self.within(limit)))
    }
}
