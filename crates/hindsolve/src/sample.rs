//! Drawing positions from play: one from each game, so that no two are related.

mod player;

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use hindsolve_query::{Error, ErrorKind, Position, Result, Skill, Table, Value};
use xxhash_rust::xxh3::xxh3_128;

use self::player::Player;
pub use self::player::Sample;

/// The search for one more position ends after this many plies of random play, or their cost, that found none.
const PATIENCE: u64 = 3_000_000;
const DEEPEST_PLY: u32 = 100_000;

/// What `hindsolve sample` draws, as a builder: unfinished positions, each from a game of its own.
///
/// ```
/// use hindsolve::{Sampling, Solve, Value};
///
/// # let scratch = tempfile::tempdir().unwrap();
/// let table = Solve::new("tictactoe").run(scratch.path())?;
/// for sample in Sampling::new(10).value(Value::Win).min_distance(5).unique(true).run(&table)? {
///     assert!(table.probe(&sample?.position)?.plies_to_end() >= Some(5));
/// }
/// # Ok::<(), hindsolve::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use = "nothing is drawn until `run`"]
pub struct Sampling {
    count: u64,
    ply: Option<u32>,
    seed: u64,
    unique: bool,
    value: Option<Value>,
    min_distance: u32,
    skill: f64,
    stop: Arc<AtomicBool>,
}

impl Sampling {
    /// So many positions, from anywhere in games of random moves.
    pub fn new(count: u64) -> Self {
        Self { count, ..Self::default() }
    }

    /// Takes each position after exactly this many plies, which is at most 100,000.
    pub fn ply(self, ply: impl Into<Option<u32>>) -> Self {
        Self { ply: ply.into(), ..self }
    }

    /// The same seed gives the same positions. It is 0 unless given.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Gives no position twice.
    pub fn unique(self, unique: bool) -> Self {
        Self { unique, ..self }
    }

    /// Gives only positions with this value for the side to move.
    pub fn value(self, value: impl Into<Option<Value>>) -> Self {
        Self { value: value.into(), ..self }
    }

    /// Leaves out wins and losses that end in fewer plies than this. The table must have distances.
    pub fn min_distance(self, plies: u32) -> Self {
        Self { min_distance: plies, ..self }
    }

    /// Plays a best move with this probability, and otherwise any move.
    pub fn skill(self, probability: f64) -> Self {
        Self { skill: probability, ..self }
    }

    /// Stops with [`ErrorKind::Interrupted`] soon after this flag is set.
    pub fn stop_flag(self, stop: Arc<AtomicBool>) -> Self {
        Self { stop, ..self }
    }

    /// Draws the positions as they are asked for. Stop at the first error: it may be that play finds no more.
    pub fn run(&self, table: &Table) -> Result<impl Iterator<Item = Result<Sample>> + Send + use<>> {
        self.check(table).map_err(|cause| Error::new(ErrorKind::BadRequest, cause))?;
        let (this, table) = (self.clone(), table.clone());
        let (mut player, mut seen) = (Player::new(&table, self.seed, Skill::new(self.skill)?), HashSet::new());
        Ok((0..self.count).map(move |found| {
            player.work = 0;
            while player.work <= PATIENCE {
                if this.stop.load(Relaxed) {
                    return Err(Error::new(ErrorKind::Interrupted, format!("stopped after {found} positions")));
                }
                if let Some(sample) = player.play(this.ply)?
                    && this.admits(&table, &sample.position)?
                    && (!this.unique || seen.insert(xxh3_128(table.format(&sample.position)?.as_bytes())))
                {
                    return Ok(sample);
                }
            }
            Err(Error::new(ErrorKind::BadRequest, this.shortfall(found)))
        }))
    }

    fn check(&self, table: &Table) -> Result<(), String> {
        if self.ply > Some(DEEPEST_PLY) {
            Err(format!("the ply of a sample is at most {DEEPEST_PLY}"))
        } else if self.min_distance > 1 && table.has_points() {
            Err("a game with points has margins, and no distances to filter by".to_owned())
        } else if self.min_distance > 1 && !table.has_distances() {
            Err("this table has no distances to filter by; solve it with --distance".to_owned())
        } else {
            Ok(())
        }
    }

    fn is_filtered(&self) -> bool {
        self.value.is_some() || self.min_distance > 1
    }

    fn admits(&self, table: &Table, position: &Position) -> Result<bool> {
        let Some(verdict) = self.is_filtered().then(|| table.probe(position)).transpose()? else { return Ok(true) };
        let is_long = verdict.plies_to_end().is_none_or(|plies| plies >= self.min_distance);
        Ok(is_long && self.value.is_none_or(|value| value == verdict.value()))
    }

    fn shortfall(&self, found: u64) -> String {
        let play = if self.skill > 0.0 { "play of this skill" } else { "random play" };
        let place = self.ply.map(|ply| format!(" at ply {ply}")).unwrap_or_default();
        let filter = if self.is_filtered() { " with such a value" } else { "" };
        match found {
            0 => format!("{play} finds no unfinished position{place}{filter}"),
            _ => format!("{play} finds only {found} of the {} positions asked for{place}{filter}", self.count),
        }
    }
}
