//! Positions drawn at random.

use fastrand::Rng;
use hindsolve_query::{Position, Result, Table};

const CANDIDATES: usize = 200;
const TRIES: usize = 100_000;

/// A position drawn evenly from a table that numbers its positions, as every table with no start does.
pub fn random_position(table: &Table, random: &mut Rng) -> Result<Option<Position>> {
    let Some(numbers) = table.rules().numbers().filter(|&numbers| numbers > 0) else { return Ok(None) };
    (0..TRIES).find_map(|_| table.rules().numbered(random.u64(..numbers)).transpose()).transpose()
}

/// Where play begins when nobody says: the table's start. Chess and checkers endings have none, and get the longest win
/// among some random positions of the ending that was named.
pub fn first_position(table: &Table, seed: u64) -> Result<Position> {
    if let Some(start) = table.start() {
        return Ok(start);
    }
    let (mut random, mut candidates) = (Rng::with_seed(seed), Vec::new());
    for _ in 0..CANDIDATES {
        let Some(position) = random_position(table, &mut random)? else { break };
        let verdict = table.probe(&position)?;
        let is_named = table.rules().is_counted(&position)?;
        let interest = (
            is_named,
            table.outcome(&position)?.is_none(),
            verdict.value(),
            verdict.plies_to_end().or(verdict.plies_to_zeroing()),
        );
        candidates.push((interest, position));
    }
    let best = candidates.into_iter().max_by_key(|(interest, _)| *interest);
    best.map_or_else(|| table.parse("start"), |(_, position)| Ok(position))
}
