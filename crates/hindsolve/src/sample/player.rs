//! Playing the games that samples are taken from.

use fastrand::Rng;
use hindsolve_query::{Error, ErrorKind, Position, Result, Table};
use hindsolve_walk::random_position;

/// With no ply asked for, a game that has not ended by now is cut.
const LONGEST_GAME: u32 = 200;

/// An unfinished position, and how play came to it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sample {
    /// The position.
    pub position: Position,
    /// How many moves were played.
    pub ply: u32,
    /// The moves from the table's start, with spaces between them, in a game that has
    /// [`all_moves`](crate::Game::all_moves), as Connect does.
    pub played: Option<String>,
}

pub(super) struct Player {
    table: Table,
    random: Rng,
    skill: f64,
    /// The names of the moves, in a game that has the same few throughout.
    names: Option<Vec<String>>,
    /// Plies played and moves judged. Setting up a game counts as a ply.
    pub work: u64,
}

impl Player {
    pub fn new(table: &Table, seed: u64, skill: f64) -> Result<Self> {
        let names = Some(table.rules().all_moves()).filter(|names| !names.is_empty());
        Ok(Self { table: table.clone(), random: Rng::with_seed(seed), skill, names, work: 0 })
    }

    /// Plays one game and takes the position at `ply`, or at any ply. `None` if the game ended too soon.
    pub fn play(&mut self, ply: Option<u32>) -> Result<Option<Sample>> {
        // An ending's random positions need no play, which would mostly trade them down to smaller endings.
        let last_ply = ply.unwrap_or(if self.table.start().is_some() { LONGEST_GAME } else { 0 });
        let (mut position, mut played, mut chosen) = (self.root()?, Vec::new(), None);
        for at in 0..=last_ply {
            self.work += 1;
            if self.table.outcome(&position)?.is_some() {
                break;
            }
            // Replacing the choice with a chance of one in n leaves each of n positions equally likely.
            if ply.map_or_else(|| self.random.u32(..=at) == 0, |ply| at == ply) {
                chosen = Some((position.clone(), at));
            }
            if at < last_ply {
                // No number is drawn without skill, so that a seed gives the games that it always has.
                let is_careful = self.skill > 0.0 && self.random.f64() < self.skill;
                let step = if is_careful { Self::best_step } else { Self::random_step };
                position = step(self, &position, &mut played)?;
            }
        }
        Ok(chosen.map(|(position, ply)| Sample { position, ply, played: self.spell(&played, ply) }))
    }

    fn root(&mut self) -> Result<Position> {
        let root = self.table.start().map(Ok).or_else(|| random_position(&self.table, &mut self.random).transpose());
        root.unwrap_or_else(|| Err(Error::new(ErrorKind::BadRequest, "the table has no position to start from")))
    }

    /// Makes any move in an unfinished position. Its place among the names is added to `played`.
    fn random_step(&mut self, position: &Position, played: &mut Vec<usize>) -> Result<Position> {
        let Some(names) = &self.names else {
            return self.table.successor(position, self.random.u64(..))?.ok_or_else(no_moves);
        };
        loop {
            // Drawn as a u32, so that a seed gives the same games on every machine.
            let place = self.random.u32(..names.len() as u32) as usize;
            if let Ok(next) = self.table.play(position, &names[place]) {
                played.push(place);
                return Ok(next);
            }
        }
    }

    /// Likewise, with any of the best moves.
    fn best_step(&mut self, position: &Position, played: &mut Vec<usize>) -> Result<Position> {
        let mut moves = self.table.moves(position)?;
        self.work += moves.len() as u64;
        let best = moves.first().ok_or_else(no_moves)?.verdict();
        moves.retain(|ranked| ranked.verdict() == best);
        let chosen = moves[self.random.u32(..moves.len() as u32) as usize].notation();
        played.extend(self.names.iter().flatten().position(|name| name == chosen));
        self.table.play(position, chosen)
    }

    /// With spaces between them, the moves stay text in a spreadsheet.
    fn spell(&self, played: &[usize], plies: u32) -> Option<String> {
        let names = self.names.as_ref()?;
        Some(Vec::from_iter(played[..plies as usize].iter().map(|&place| names[place].as_str())).join(" "))
    }
}

fn no_moves() -> Error {
    Error::new(ErrorKind::BrokenRule, "an unfinished position has no moves")
}
