//! The stored value, and the one step from a child's value to the move's.

use std::cmp::Ordering;
use std::hint::select_unpredictable as select;

use hindsolve_games::{Effect, Game, Value, Verdict};
use hindsolve_storage::{Error, ErrorKind, Result};

/// Rounds from this one on stand for points.
const POINTS: u32 = 1 << 30;
/// The low bits of such a round, which hold its plies.
const PLY_BITS: u32 = 15;

/// A value as it is stored: 0 is a draw, `1 + 2r` a loss and `2 + 2r` a win, where `r` is the *round*.
///
/// Without points the round is the plies to the end. With points a win is a net gain still to come and a loss a net
/// loss: the round falls as that grows, and then rises with the plies until the layer is left. Either way a layer
/// with cycles is solved by deciding positions in order of round, and play makes progress by the best code.
///
/// Codes that are better for the side to move compare greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Code(pub u32);

impl Code {
    /// A draw, or no net points to come.
    pub const DRAW: Self = Self(0);
    /// The longest distance that a code holds.
    pub const MOST_PLIES: u32 = POINTS - 2;
    /// The most points to come, and the longest that a side with points to come may stay in one layer.
    pub const MOST_POINTS: u32 = (1 << PLY_BITS) - 1;

    /// The round is at most [`Code::MOST_PLIES`] unless it stands for points. It means nothing for a draw.
    #[inline]
    pub fn new(value: Value, round: u32) -> Self {
        match value {
            Value::Draw => Self::DRAW,
            Value::Loss => Self(1 + 2 * round),
            Value::Win => Self(2 + 2 * round),
        }
    }

    /// The code of a finished position, which has this outcome.
    #[inline]
    pub fn finished<G: Game>(game: &G, position: &G::Position, outcome: Value) -> Result<Self> {
        if game.has_points() { Self::of_points(game.points_left(position), 0) } else { Ok(Self::new(outcome, 0)) }
    }

    #[inline]
    fn of_points(points: i32, plies: u32) -> Result<Self> {
        let fewer = Self::MOST_POINTS.checked_sub(points.unsigned_abs());
        let fewer = fewer.ok_or_else(|| too_large("a position has", Self::MOST_POINTS, "points to come"))?;
        Ok(Self::new(Value::of_margin(points), POINTS | fewer << PLY_BITS | plies))
    }

    /// The value for the side to move; with points, of those still to come.
    #[inline]
    pub fn value(self) -> Value {
        match self.0 {
            0 => Value::Draw,
            code if code % 2 == 1 => Value::Loss,
            _ => Value::Win,
        }
    }

    /// The round, which is 0 for a draw.
    #[inline]
    pub fn round(self) -> u32 {
        self.0.saturating_sub(1) / 2
    }

    /// In a game with points, the net points still to come.
    #[inline]
    pub fn points(self) -> i32 {
        let size = (Self::MOST_POINTS - (self.round() >> PLY_BITS & Self::MOST_POINTS)) as i32;
        select(self.0 == 0, 0, select(self.0 % 2 == 1, -size, size))
    }

    /// The verdict that it stands for. `lead` is the position's in a game with points, and else `None`.
    #[inline]
    pub fn verdict(self, lead: Option<i32>) -> Verdict {
        match lead {
            None => Verdict::new(self.value(), Some(self.round())),
            Some(lead) => Verdict::of_margin(lead.saturating_add(self.points())),
        }
    }

    /// The verdict of a position that has this code.
    #[inline]
    pub fn verdict_at<G: Game>(self, game: &G, position: &G::Position) -> Verdict {
        self.verdict(game.has_points().then(|| game.lead(position)))
    }

    /// What a move with this effect, into a position with this code, is worth to the player who makes it.
    #[inline(always)]
    pub fn before(self, effect: Effect) -> Result<Self> {
        if let Some(won) = effect.points {
            return Self::of_points(won.saturating_add(select(effect.keeps_turn, self.points(), -self.points())), 1);
        }
        match self.round() {
            Self::MOST_PLIES => Err(too_large("a game lasts", Self::MOST_PLIES, "plies")),
            round @ POINTS.. if round & Self::MOST_POINTS == Self::MOST_POINTS => {
                Err(too_large("a game with points stays in one layer for", Self::MOST_POINTS, "plies"))
            }
            _ => {
                let turned = self.0.wrapping_sub(1) ^ u32::from(!effect.keeps_turn);
                Ok(Self(select(self.0 == 0, 0, turned.wrapping_add(3))))
            }
        }
    }

    /// Under a clock, what a move into another layer, and a position with this code, is worth.
    #[inline]
    pub fn before_zeroing(self) -> Self {
        Self::new(self.value().opposite(), 1)
    }

    /// Losses rank by round, then come draws, and then wins against their round. It takes no branch.
    #[inline]
    fn merit(self) -> u32 {
        let low = self.0 % (2 * POINTS);
        select(low % 2 == 1, low, select(low == 0, 2 * POINTS, !low))
    }
}

impl Ord for Code {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.merit().cmp(&other.merit())
    }
}

impl PartialOrd for Code {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

#[cold]
fn too_large(what: &str, most: u32, unit: &str) -> Error {
    Error::new(ErrorKind::WillNotFit, format!("{what} over {most} {unit}, the most that a table holds"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn points_keep_their_order_up_to_the_limits() {
        let most = Code::MOST_POINTS as i32;
        let pairs = [(-most, 0), (-most, 9), (-1, 1), (-1, 32767), (0, 0), (1, 32767), (1, 0), (2, 5), (most, 0)];
        let codes = pairs.map(|(points, plies)| Code::of_points(points, plies).unwrap());
        assert!(codes.is_sorted_by(|worse, better| worse < better));
        assert_eq!(codes.map(Code::points), pairs.map(|pair| pair.0));
        assert!(codes[8].before(Effect { keeps_turn: true, points: Some(1) }).is_err());
        assert_eq!(codes[8].before(Effect { keeps_turn: false, points: Some(1) }).unwrap().points(), 1 - most);
        assert!(codes[5].before(Effect::KEPT).is_err());
        assert!(Code::new(Value::Win, Code::MOST_PLIES).before(Effect::PLAIN).is_err());
    }
}
