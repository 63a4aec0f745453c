//! Timing probes.

use std::hint::black_box;
use std::path::Path;
use std::time::Instant;

use fastrand::Rng;
use hindsolve_query::{OpenOptions, Position, Result, Table};
use hindsolve_walk::random_position;

const POSITIONS: usize = 100_000;
const COLD_PROBES: usize = 31;

/// Unfinished positions in random order: drawn evenly where the table numbers them, and else from random play.
pub(super) fn positions(table: &Table) -> Result<Vec<Position>> {
    let mut random = Rng::with_seed(1);
    let mut positions = Vec::with_capacity(POSITIONS);
    let mut played = None;
    while positions.len() < POSITIONS {
        let Some(position) = random_position(table, &mut random)?.or(played).or_else(|| table.start()) else { break };
        played = table.successor(&position, random.u64(..))?;
        if played.is_some() {
            positions.push(position);
        }
    }
    random.shuffle(&mut positions);
    Ok(positions)
}

/// The mean time of a probe once every block has been read and checked.
pub(super) fn warm(table: &Table, positions: &[Position]) -> Result<f64> {
    let pass = || -> Result<f64> {
        let start = Instant::now();
        positions.iter().try_for_each(|position| black_box(table.probe(position)).map(drop))?;
        Ok(start.elapsed().as_secs_f64() / positions.len() as f64)
    };
    Ok(pass()?.min(pass()?).min(pass()?))
}

/// The median time of a newly opened table's first probe, with its files out of the page cache.
/// `None` where they cannot be put out of it.
pub(super) fn cold(open_options: &OpenOptions, folder: &Path, positions: &[Position]) -> Result<Option<f64>> {
    let mut times = Vec::new();
    for position in positions.iter().take(COLD_PROBES) {
        let table = open_options.open(folder)?;
        if evict(folder).is_none() {
            return Ok(None);
        }
        let start = Instant::now();
        table.probe(position)?;
        times.push(start.elapsed().as_secs_f64());
    }
    times.sort_by(f64::total_cmp);
    Ok(times.get(times.len() / 2).copied())
}

#[cfg(target_os = "linux")]
fn evict(folder: &Path) -> Option<()> {
    use rustix::fs::{Advice, fadvise};
    std::fs::read_dir(folder)
        .ok()?
        .try_for_each(|entry| fadvise(std::fs::File::open(entry.ok()?.path()).ok()?, 0, None, Advice::DontNeed).ok())
}

#[cfg(not(target_os = "linux"))]
fn evict(_: &Path) -> Option<()> {
    None
}
