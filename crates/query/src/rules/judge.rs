//! Asking whether a move is good enough, which takes less search than what it is worth.

use hindsolve_games::{Game, Verdict};

use super::Typed;
use crate::{Position, Result};

type Reaches<'a> = dyn Fn(u64, Verdict) -> Result<bool> + Sync + 'a;

/// A position's moves, by their numbers.
pub struct Judge<'a> {
    /// How many there are.
    pub moves: u64,
    reaches: Box<Reaches<'a>>,
}

impl Judge<'_> {
    /// Whether the move is worth at least this to its player.
    pub fn reaches(&self, number: u64, least: Verdict) -> Result<bool> {
        (self.reaches)(number, least)
    }

    /// The same of every move, in order.
    pub fn one_by_one(judge: &Judge<'_>, least: Verdict) -> Result<Vec<bool>> {
        (0..judge.moves).map(|number| judge.reaches(number, least)).collect()
    }
}

impl<G: Game> Typed<G> {
    pub(super) fn judge_of<'a>(&'a self, position: &'a Position) -> Result<Judge<'a>> {
        let position = self.unwrap(position)?;
        let moves = self.legal_moves(position);
        let count = moves.len() as u64;
        let reaches = move |number: u64, least| self.reaches(position, moves[number as usize], least);
        Ok(Judge { moves: count, reaches: Box::new(reaches) })
    }

    fn reaches(&self, position: &G::Position, chosen: G::Move, least: Verdict) -> Result<bool> {
        let after = self.game.play(position, chosen);
        if !self.game.has_points() && !self.game.keeps_turn(position, chosen) && self.game.outcome(&after).is_none() {
            let most = Verdict::new(least.value().opposite(), least.plies_to_end().map(|it| it.saturating_sub(1)));
            if let Some(exceeds) = self.table.exceeds(&after, most)? {
                return Ok(!exceeds);
            }
        }
        Ok(self.judge(position, chosen)?.0 >= least)
    }
}
