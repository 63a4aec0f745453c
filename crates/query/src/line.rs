//! Playing a position out.

use std::cmp::Reverse;
use std::collections::HashSet;

use crate::{Position, RankedMove, Result, Table, Value};

const LONGEST_LINE: usize = 100_000;
/// A draw may wander for very long before it repeats, and shows nothing by it.
const LONGEST_DRAW: usize = 200;
const MOST_REPLIES_EXAMINED: usize = 64;
/// Drawing out a game of more moves than this would make its best line very long, and slow to find.
const MOST_MOVES_TO_STALL: usize = 1000;

/// Perfect play by both sides.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Line {
    /// The moves, in the game's notation.
    pub moves: Vec<String>,
    /// The position after them.
    pub end: Position,
    /// Whether the game is over there. A line is cut at 100,000 plies, a draw without points at 200, and either a
    /// draw or a game with points when a position repeats.
    pub finished: bool,
}

impl Table {
    /// A move that keeps the position's value, or `None` if the game is over. It is the first of [`Table::moves`],
    /// except that without distances it takes a win at once, and tries to put off a loss, and with points it is the
    /// one that brings them soonest.
    pub fn best_move(&self, position: &Position) -> Result<Option<RankedMove>> {
        let (_, mut moves) = self.checked(position, usize::MAX)?;
        Ok(self.prefer(position, &moves)?.map(|at| moves.swap_remove(at)))
    }

    /// Which of the position's moves, sorted best first, is [`Table::best_move`].
    pub(crate) fn prefer(&self, position: &Position, moves: &[RankedMove]) -> Result<Option<usize>> {
        let Some(best) = moves.first().map(RankedMove::verdict) else { return Ok(None) };
        let moves = &moves[..moves.partition_point(|ranked| ranked.verdict() == best)];
        let preferred = match (best.value(), best.plies_to_end()) {
            _ if self.has_points() => (0..moves.len()).min_by_key(|&at| Reverse((moves[at].code, moves[at].ends_game))),
            (Value::Win, None) => moves.iter().position(RankedMove::ends_game),
            (Value::Loss, None) => self.most_stubborn(position, moves)?,
            _ => None,
        };
        Ok(Some(preferred.unwrap_or(0)))
    }

    /// Plays [`Table::best_move`] for both sides until the game ends.
    pub fn best_line(&self, position: &Position) -> Result<Line> {
        self.best_line_while(position, &|| true)
    }

    /// [`Table::best_line`], cut short once `goes_on` says no.
    #[doc(hidden)]
    pub fn best_line_while(&self, position: &Position, goes_on: &dyn Fn() -> bool) -> Result<Line> {
        let drawn = self.probe(position)?.value() == Value::Draw && !self.has_points();
        let mut line = Line { moves: Vec::new(), end: position.clone(), finished: false };
        let mut seen = HashSet::new();
        while let Some(best) = self.best_move(&line.end)? {
            let repeats = (drawn || self.has_points()) && !seen.insert(self.format(&line.end)?);
            let goes_nowhere = repeats || drawn && line.moves.len() == LONGEST_DRAW;
            if goes_nowhere || line.moves.len() == LONGEST_LINE || !goes_on() {
                return Ok(line);
            }
            line.end = self.play(&line.end, best.notation())?;
            line.moves.push(best.notation);
        }
        Ok(Line { finished: true, ..line })
    }

    /// Among losing moves, one after which the other side cannot win at once, or else one that does not lose at once.
    /// Those that go least deep come first.
    fn most_stubborn(&self, position: &Position, moves: &[RankedMove]) -> Result<Option<usize>> {
        let after = |at: usize| self.successor(position, moves[at].number).map(|next| next.unwrap_or(position.clone()));
        let mut going_on: Vec<usize> = (0..moves.len()).filter(|&at| !moves[at].ends_game()).collect();
        if going_on.len() <= MOST_MOVES_TO_STALL {
            going_on.sort_by_cached_key(|&at| after(at).and_then(|next| self.rules().layer(&next)).ok());
        }
        for &at in going_on.iter().take(MOST_REPLIES_EXAMINED) {
            if !self.rules().can_win_at_once(&after(at)?)? {
                return Ok(Some(at));
            }
        }
        Ok(going_on.first().copied())
    }
}
