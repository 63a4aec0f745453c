//! What a position is worth. Every value is for the side to move.

use std::cmp::Ordering;
use std::fmt;

/// The result of perfect play, for the side to move. Better values compare greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value {
    /// The other side can force a win.
    Loss,
    /// Neither side can force a win. Endless play is a draw.
    Draw,
    /// The side to move can force a win.
    Win,
}

impl Value {
    /// The result of ending so many points ahead.
    #[inline]
    pub fn of_margin(margin: i32) -> Self {
        match margin {
            ..0 => Self::Loss,
            0 => Self::Draw,
            1.. => Self::Win,
        }
    }

    /// The same result, seen by the other side.
    #[inline]
    pub fn opposite(self) -> Self {
        match self {
            Self::Loss => Self::Win,
            Self::Draw => Self::Draw,
            Self::Win => Self::Loss,
        }
    }

    /// `win`, `draw` or `loss`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Loss => "loss",
            Self::Draw => "draw",
            Self::Win => "win",
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// A [`Value`] with its distance, where that is known, or in a game with points with its margin.
///
/// Better verdicts compare greater: a greater margin, a faster win, or a slower loss.
///
/// ```
/// use hindsolve_games::{Value, Verdict};
///
/// let mated = Verdict::finished(Value::Loss);
/// assert_eq!(mated.before_move(), Verdict::new(Value::Win, Some(1)));
/// assert!(mated.before_move() > Verdict::new(Value::Win, Some(3)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Verdict {
    value: Value,
    plies_to_end: Option<u32>,
    plies_to_zeroing: Option<u8>,
    margin: Option<i32>,
}

impl Verdict {
    /// A verdict. A draw has no distance, whatever is passed.
    #[inline]
    pub fn new(value: Value, plies_to_end: Option<u32>) -> Self {
        Self {
            value,
            plies_to_end: plies_to_end.filter(|_| value != Value::Draw),
            plies_to_zeroing: None,
            margin: None,
        }
    }

    /// A verdict under the fifty-move rule, with its [`Verdict::plies_to_zeroing`].
    #[doc(hidden)]
    #[inline]
    pub fn zeroing(value: Value, plies: u32) -> Self {
        Self {
            plies_to_zeroing: plies.try_into().ok().filter(|_| value != Value::Draw),
            ..Self::new(value, (plies == 0).then_some(0))
        }
    }

    /// The verdict in a game with points. It has no distance.
    #[inline]
    pub fn of_margin(margin: i32) -> Self {
        Self { value: Value::of_margin(margin), plies_to_end: None, plies_to_zeroing: None, margin: Some(margin) }
    }

    /// The verdict of a position in which the game is over.
    #[inline]
    pub fn finished(value: Value) -> Self {
        Self::new(value, Some(0))
    }

    /// Win, draw or loss, for the side to move.
    #[inline]
    pub fn value(self) -> Value {
        self.value
    }

    /// Single moves until the end, the winner hurrying and the loser delaying.
    /// `None` for a draw, and where distances are not known.
    #[inline]
    pub fn plies_to_end(self) -> Option<u32> {
        self.plies_to_end
    }

    /// Under the fifty-move rule, single moves up to and with the next capture, pawn move or mate, the winner hurrying
    /// and the loser delaying: Syzygy's DTZ. `None` for a draw, and from a table that ignores the rule.
    #[inline]
    pub fn plies_to_zeroing(self) -> Option<u32> {
        self.plies_to_zeroing.map(u32::from)
    }

    /// In a game with points, the final total of the side to move less its opponent's.
    #[inline]
    pub fn margin(self) -> Option<i32> {
        self.margin
    }

    /// What a move that hands over the turn and leads to this position is worth to the player who makes it.
    #[inline]
    pub fn before_move(self) -> Self {
        Self {
            value: self.value.opposite(),
            plies_to_end: self.plies_to_end.and_then(|plies| plies.checked_add(1)),
            plies_to_zeroing: self.plies_to_zeroing.and_then(|plies| plies.checked_add(1)),
            margin: self.margin.map(i32::saturating_neg),
        }
    }
}

impl Ord for Verdict {
    /// An unknown distance counts as longer than any known one.
    fn cmp(&self, other: &Self) -> Ordering {
        let length =
            |it: &Self| (it.plies_to_end.map_or(u64::MAX, u64::from), it.plies_to_zeroing.map_or(u16::MAX, u16::from));
        (self.value, self.margin).cmp(&(other.value, other.margin)).then_with(|| match self.value {
            Value::Win => length(other).cmp(&length(self)),
            Value::Draw | Value::Loss => length(self).cmp(&length(other)),
        })
    }
}

impl PartialOrd for Verdict {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Verdict {
    /// `draw`, `win`, `win in 3 plies`, `win, 3 plies to zeroing` or `win by 4`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(margin) = self.margin.filter(|&margin| margin != 0) {
            return f.pad(&format!("{} by {}", self.value, margin.unsigned_abs()));
        }
        if let Some(plies @ 1..) = self.plies_to_zeroing {
            return f.pad(&format!("{}, {plies} {} to zeroing", self.value, if plies == 1 { "ply" } else { "plies" }));
        }
        match self.plies_to_end {
            None | Some(0) => self.value.fmt(f),
            Some(1) => f.pad(&format!("{} in 1 ply", self.value)),
            Some(plies) => f.pad(&format!("{} in {plies} plies", self.value)),
        }
    }
}
