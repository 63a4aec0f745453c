//! Counting a table's wins, draws and losses.

mod countdown;
pub mod fields;

use std::env;
use std::path::{Path, PathBuf};

use hindsolve_engine::{Settings, Stats, StatsOptions};
use hindsolve_query::{Error, ErrorKind, Result, Table};
use hindsolve_storage::Store;
use hindsolve_tablebase::enumerate;
use xxhash_rust::xxh3::xxh3_64;

use crate::Registry;

/// Counts a table. Unfinished work is kept in `work`, or else in the user's cache.
pub fn count(
    registry: &Registry,
    table: &Table,
    options: &StatsOptions,
    work: Option<&Path>,
    settings: &Settings,
) -> Result<Stats> {
    let store =
        table.store().ok_or_else(|| Error::new(ErrorKind::BadRequest, format!("{} has no table", table.game())))?;
    let work = work.map_or_else(|| work_folder(store, options), Path::to_owned);
    let problem = registry.problem_of(store)?;
    let count = |options: &StatsOptions| problem.count(store, options, &work, settings);
    let mut stats = match table.rules().countdown().filter(|_| problem.method() == enumerate::NAME) {
        Some(countdown) => countdown::count_enumerated(countdown, table, options, count),
        None => count(options),
    }?;
    name_sides(table, &mut stats)?;
    Ok(stats)
}

/// Where the layers are plies, each has one side to move, and no method need tell which.
fn name_sides(table: &Table, stats: &mut Stats) -> Result<()> {
    let Some(start) = table.rules().start().filter(|_| table.rules().last_ply().is_some()) else { return Ok(()) };
    let second = table.successor(&start, 0)?.map(|after| table.to_move(&after)).transpose()?.flatten();
    let sides = [table.to_move(&start)?, second];
    stats.layers.iter_mut().for_each(|row| row.to_move = sides[row.layer as usize % 2].map(str::to_owned));
    Ok(())
}

/// A folder for this count of this table. It is not inside the table, which may be read-only.
fn work_folder(table: &Store, options: &StatsOptions) -> PathBuf {
    let home = env::var_os("HOME").map(|home| PathBuf::from(home).join(".cache"));
    let cache = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).or(home).map(|cache| cache.join("hindsolve"));
    let usable = |cache: &PathBuf| std::fs::create_dir_all(cache).is_ok() && tempfile::tempfile_in(cache).is_ok();
    let place = std::fs::canonicalize(table.path()).unwrap_or_default();
    let digest = table.manifest().map(|manifest| manifest.digest());
    let name = format!("hindsolve-stats-{:016x}", xxh3_64(format!("{place:?} {digest:?} {options:?}").as_bytes()));
    cache.filter(usable).unwrap_or_else(env::temp_dir).join(name)
}
