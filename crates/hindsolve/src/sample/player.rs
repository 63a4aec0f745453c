//! Playing the games that samples are taken from.

use fastrand::Rng;
use hindsolve_query::{Error, ErrorKind, Position, Result, Skill, Table};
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
    skill: Skill,
    /// Whether a position may be written as the moves that led to it.
    names_moves: bool,
    /// Plies played and moves judged. Setting up a game counts as a ply.
    pub work: u64,
}

impl Player {
    pub fn new(table: &Table, seed: u64, skill: Skill) -> Self {
        let names_moves = !table.rules().all_moves().is_empty();
        Self { table: table.clone(), random: Rng::with_seed(seed), skill, names_moves, work: 0 }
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
                let choice = self.table.choose_with(&position, self.skill, &mut self.random)?.ok_or_else(no_moves)?;
                self.work += choice.judged;
                if self.names_moves {
                    played.extend(self.table.rules().step_by_number(&position, choice.number)?.map(|it| it.notation));
                }
                position = self.table.successor(&position, choice.number)?.ok_or_else(no_moves)?;
            }
        }
        // With spaces between them, the moves stay text in a spreadsheet.
        let spell = |plies: u32| self.names_moves.then(|| played[..plies as usize].join(" "));
        Ok(chosen.map(|(position, ply)| Sample { position, ply, played: spell(ply) }))
    }

    fn root(&mut self) -> Result<Position> {
        let root = self.table.start().map(Ok).or_else(|| random_position(&self.table, &mut self.random).transpose());
        root.unwrap_or_else(|| Err(Error::new(ErrorKind::BadRequest, "the table has no position to start from")))
    }
}

fn no_moves() -> Error {
    Error::new(ErrorKind::BrokenRule, "an unfinished position has no moves")
}
