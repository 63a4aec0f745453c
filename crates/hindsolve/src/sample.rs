//! Random play: one position from each game, so that no two samples are related.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use fastrand::Rng;
use hindsolve_query::{Error, ErrorKind, Position, Result, Table};
use xxhash_rust::xxh3::xxh3_128;

/// With no ply asked for, a game that has not ended by now is cut.
const LONGEST_GAME: u32 = 200;
/// The search for one more position ends after this many plies of play that found none.
const PATIENCE_IN_PLIES: u64 = 3_000_000;

/// Which positions to draw.
#[derive(Clone, Debug, Default)]
pub struct Sampling {
    pub count: u64,
    pub ply: Option<u32>,
    pub seed: u64,
    pub unique: bool,
    pub stop: Arc<AtomicBool>,
}

/// An unfinished position.
pub struct Sample {
    pub position: Position,
    pub ply: u32,
    /// In Connect, the columns played from the table's start, which is how engines take a position.
    pub played: Option<String>,
}

impl Sampling {
    pub fn run(self, table: &Table) -> Result<impl Iterator<Item = Result<Sample>>> {
        let connect_board = table.connect().and(table.start()).map(|start| table.board(&start)).transpose()?.flatten();
        let columns = connect_board.map(|board| board.column_labels);
        let (mut player, mut seen) =
            (Player { table, random: Rng::with_seed(self.seed), columns, plies: 0 }, HashSet::new());
        Ok((0..self.count).map(move |found| {
            player.plies = 0;
            while player.plies <= PATIENCE_IN_PLIES {
                if self.stop.load(Relaxed) {
                    return Err(Error::new(ErrorKind::Interrupted, format!("stopped after {found} positions")));
                }
                let Some(sample) = player.play(self.ply)? else { continue };
                if !self.unique || seen.insert(xxh3_128(table.format(&sample.position)?.as_bytes())) {
                    return Ok(sample);
                }
            }
            Err(self.exhausted(found))
        }))
    }

    fn exhausted(&self, found: u64) -> Error {
        let place = self.ply.map(|ply| format!(" at ply {ply}")).unwrap_or_default();
        let message = match found {
            0 => format!("random play finds no unfinished position{place}"),
            _ => format!("random play finds only {found} of the {} positions asked for{place}", self.count),
        };
        Error::new(ErrorKind::BadRequest, message)
    }
}

struct Player<'a> {
    table: &'a Table,
    random: Rng,
    /// The names of the columns, in Connect.
    columns: Option<Vec<String>>,
    /// The work since the last find. Setting up a game counts as a ply.
    plies: u64,
}

impl Player<'_> {
    /// Plays one game and takes the position at `ply`, or at any ply. `None` if the game ended too soon.
    fn play(&mut self, ply: Option<u32>) -> Result<Option<Sample>> {
        // An ending's random positions need no play, which would mostly trade them down to smaller endings.
        let last_ply = ply.unwrap_or(if self.table.start().is_some() { LONGEST_GAME } else { 0 });
        let (mut position, mut columns, mut chosen) = (self.root()?, Vec::new(), None);
        for at in 0..=last_ply {
            self.plies += 1;
            if self.table.outcome(&position)?.is_some() {
                break;
            }
            // Replacing the choice with a chance of one in n leaves each of n positions equally likely.
            if ply.map_or_else(|| self.random.u32(..=at) == 0, |ply| at == ply) {
                chosen = Some((position.clone(), at));
            }
            if at < last_ply {
                position = self.step(&position, &mut columns)?;
            }
        }
        Ok(chosen.map(|(position, ply)| Sample { position, ply, played: self.spell(&columns[..], ply) }))
    }

    fn root(&mut self) -> Result<Position> {
        let root = self.table.start().map(Ok).or_else(|| self.table.random_position(&mut self.random).transpose());
        root.unwrap_or_else(|| Err(Error::new(ErrorKind::BadRequest, "the table has no position to start from")))
    }

    /// Makes a random move in an unfinished position. In Connect its column is added to `played`.
    fn step(&mut self, position: &Position, played: &mut Vec<usize>) -> Result<Position> {
        let Some(columns) = &self.columns else {
            let next = self.table.successor(position, self.random.u64(..))?;
            return next.ok_or_else(|| Error::new(ErrorKind::BrokenRule, "an unfinished position has no moves"));
        };
        loop {
            // Drawn as a u32, so that a seed gives the same games on every machine.
            let column = self.random.u32(..columns.len() as u32) as usize;
            if let Ok(next) = self.table.play(position, &columns[column]) {
                played.push(column);
                return Ok(next);
            }
        }
    }

    fn spell(&self, played: &[usize], plies: u32) -> Option<String> {
        let columns = self.columns.as_ref()?;
        let names: Vec<&str> = played[..plies as usize].iter().map(|&column| columns[column].as_str()).collect();
        Some(names.join(if columns.len() > 9 { "," } else { "" }))
    }
}
