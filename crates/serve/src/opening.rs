//! Where a game begins when nobody says.

use fastrand::Rng;
use hindsolve_query::{Position, Result, Table};

const CANDIDATES: usize = 200;

/// The table's start. Chess and checkers endings have none, and get the longest win among some random positions.
pub fn opening(table: &Table, seed: u64) -> Result<Position> {
    if let Some(start) = table.start() {
        return Ok(start);
    }
    let (mut random, mut candidates) = (Rng::with_seed(seed), Vec::new());
    for _ in 0..CANDIDATES {
        let Some(position) = table.random_position(&mut random)? else { break };
        let verdict = table.probe(&position)?;
        let interest = (table.outcome(&position)?.is_none(), verdict.value(), verdict.plies_to_end());
        candidates.push((interest, position));
    }
    let best = candidates.into_iter().max_by_key(|(interest, _)| *interest);
    best.map_or_else(|| table.parse("start"), |(_, position)| Ok(position))
}
