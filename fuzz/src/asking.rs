//! Using a table that may be spoilt. It may give wrong values, but only errors otherwise.

use std::path::Path;

use hindsolve::Registry;
use hindsolve_engine::{Resources, Settings, StatsOptions};
use hindsolve_query::{OpenOptions, Table};
use hindsolve_walk::random_position;

const WALKS: usize = 8;
const LONGEST_WALK: usize = 20;

/// Asks about the positions of a few random games, and counts the answers.
pub fn ask(folder: &Path) -> usize {
    OpenOptions::new().open(folder).map_or(0, |table| (0..WALKS as u64).map(|seed| walk(&table, seed)).sum())
}

fn walk(table: &Table, seed: u64) -> usize {
    let mut random = fastrand::Rng::with_seed(seed);
    let first = table.start().or_else(|| random_position(table, &mut random).ok()?);
    let positions = std::iter::successors(first, |position| table.successor(position, random.u64(..)).ok()?);
    positions.take(LONGEST_WALK).filter(|position| table.probe(position).is_ok()).count()
}

/// Counts the table's values, which decodes whole segments where a probe follows one path.
pub fn count(folder: &Path) -> hindsolve::Result<()> {
    let (table, work) = (Table::open(folder)?, tempfile::tempdir().expect("a folder"));
    let settings = Settings { resources: Resources::new(Some(1), Some(256 << 20))?, ..Settings::default() };
    hindsolve::count::count(&Registry::builtin(), &table, &StatsOptions::default(), Some(work.path()), &settings)?;
    Ok(())
}
