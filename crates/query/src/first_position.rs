//! Where a game begins when nobody says.

use fastrand::Rng;

use crate::{Position, Result, Table};

const CANDIDATES: usize = 200;

impl Table {
    /// The table's start. Chess and checkers endings have none, and get the longest win among some random positions
    /// of the ending that was named.
    #[doc(hidden)]
    pub fn first_position(&self, seed: u64) -> Result<Position> {
        if let Some(start) = self.start() {
            return Ok(start);
        }
        let (mut random, mut candidates) = (Rng::with_seed(seed), Vec::new());
        for _ in 0..CANDIDATES {
            let Some(position) = self.random_position(&mut random)? else { break };
            let verdict = self.probe(&position)?;
            let is_named = self.rules().is_counted(&position)?;
            let interest = (
                is_named,
                self.outcome(&position)?.is_none(),
                verdict.value(),
                verdict.plies_to_end().or(verdict.plies_to_zeroing()),
            );
            candidates.push((interest, position));
        }
        let best = candidates.into_iter().max_by_key(|(interest, _)| *interest);
        best.map_or_else(|| self.parse("start"), |(_, position)| Ok(position))
    }
}
