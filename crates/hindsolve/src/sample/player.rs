//! Playing the games that samples are taken from.

use fastrand::Rng;
use hindsolve_query::{Error, ErrorKind, Judge, Position, Result, Skill, Table, Verdict};
use hindsolve_walk::random_position;
use rayon::prelude::*;

/// With no ply asked for, a game that has not ended by now is cut.
const LONGEST_GAME: u32 = 200;
/// A look at a position that may take a search counts as so many plies of [`Player::work`].
pub(super) const SEARCH_WORK: u64 = 200;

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
    /// The positions of the game in hand, each with the number of the move that left it.
    line: Vec<(Position, u64)>,
    /// Plies played and moves judged. Setting up a game counts as a ply.
    pub work: u64,
}

impl Player {
    pub fn new(table: &Table, seed: u64, skill: Skill) -> Self {
        let names_moves = !table.rules().all_moves().is_empty();
        Self { table: table.clone(), random: Rng::with_seed(seed), skill, names_moves, line: Vec::new(), work: 0 }
    }

    /// A player of its own for one game, so that games need not wait for each other.
    pub fn fork(&mut self) -> Self {
        let random = Rng::with_seed(self.random.u64(..));
        Self { table: self.table.clone(), random, line: Vec::new(), work: 0, ..*self }
    }

    /// Plays one game and takes the position at `ply`, or at any ply. `None` if the game ended too soon.
    pub fn play(&mut self, ply: Option<u32>) -> Result<Option<Sample>> {
        self.play_to(ply)?.map(|at| self.sample(at)).transpose()
    }

    /// Plays one game, goes back to its last position that is at least so many plies from the end, and plays best moves
    /// from there, each of which comes one ply nearer. `None` if the game has no such position.
    pub fn reach(&mut self, distance: u32) -> Result<Option<Sample>> {
        self.play_to(None)?;
        let last_ply = self.table.rules().last_ply();
        let cost = if self.table.searches() { SEARCH_WORK } else { 1 };
        while let Some((mut position, _)) = self.line.pop() {
            let layer = self.table.rules().layer(&position)?.0;
            if last_ply.is_some_and(|last| layer + u64::from(distance) > last as u64) {
                continue;
            }
            self.work += cost;
            let Some(plies) = self.table.probe(&position)?.plies_to_end().filter(|&it| it >= distance) else {
                continue;
            };
            for _ in distance..plies {
                self.work += cost;
                let number = self.any_best_move(&position)?;
                position = self.advance(position, number)?;
            }
            self.line.push((position, 0));
            return self.sample(self.line.len() - 1).map(Some);
        }
        Ok(None)
    }

    /// Fills `line` with a game's unfinished positions, and gives the place of the one at `ply`, or of any.
    fn play_to(&mut self, ply: Option<u32>) -> Result<Option<usize>> {
        // An ending's random positions need no play, which would mostly trade them down to smaller endings.
        let last_ply = ply.unwrap_or(if self.table.start().is_some() { LONGEST_GAME } else { 0 });
        let (mut position, mut chosen) = (self.root()?, None);
        self.line.clear();
        for at in 0..=last_ply {
            self.work += 1;
            if self.table.outcome(&position)?.is_some() {
                break;
            }
            // Replacing the choice with a chance of one in n leaves each of n positions equally likely.
            if ply.map_or_else(|| self.random.u32(..=at) == 0, |ply| at == ply) {
                chosen = Some(at as usize);
            }
            if at == last_ply {
                self.line.push((position, 0));
                break;
            }
            let choice = self.table.choose_with(&position, self.skill, &mut self.random, on_all_cores)?;
            let choice = choice.ok_or_else(no_moves)?;
            self.work += choice.judged;
            position = self.advance(position, choice.number)?;
        }
        Ok(chosen)
    }

    fn advance(&mut self, position: Position, number: u64) -> Result<Position> {
        let after = self.table.successor(&position, number)?.ok_or_else(no_moves)?;
        self.line.push((position, number));
        Ok(after)
    }

    /// The first in a random order, so that the others need no search.
    fn any_best_move(&mut self, position: &Position) -> Result<u64> {
        let (judge, verdict) = (self.table.rules().judging(position)?, self.table.probe(position)?);
        let mut untried = Vec::from_iter(0..judge.moves);
        while !untried.is_empty() {
            self.work += 1;
            let number = untried.swap_remove(self.random.u32(..untried.len() as u32) as usize);
            if judge.reaches(number, verdict)? {
                return Ok(number);
            }
        }
        // The table contradicts itself, which its answer explains.
        self.table.answer(position).and_then(|_| Err(no_moves()))
    }

    fn sample(&self, at: usize) -> Result<Sample> {
        let name = |(position, number): &(Position, u64)| {
            Ok(self.table.rules().step_by_number(position, *number)?.ok_or_else(no_moves)?.notation)
        };
        let played = self.names_moves.then(|| self.line[..at].iter().map(name).collect::<Result<Vec<_>>>());
        // With spaces between them, the moves stay text in a spreadsheet.
        let played = played.transpose()?.map(|names| names.join(" "));
        Ok(Sample { position: self.line[at].0.clone(), ply: at as u32, played })
    }

    fn root(&mut self) -> Result<Position> {
        let root = self.table.start().map(Ok).or_else(|| random_position(&self.table, &mut self.random).transpose());
        root.unwrap_or_else(|| Err(Error::new(ErrorKind::BadRequest, "the table has no position to start from")))
    }
}

/// A game's draws follow those of the game before, so only the moves of one position can be searched at once.
fn on_all_cores(judge: &Judge<'_>, least: Verdict) -> Result<Vec<bool>> {
    (0..judge.moves as usize).into_par_iter().with_max_len(1).map(|at| judge.reaches(at as u64, least)).collect()
}

fn no_moves() -> Error {
    Error::new(ErrorKind::BrokenRule, "an unfinished position has no moves")
}
