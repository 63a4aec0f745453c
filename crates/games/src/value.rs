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

/// A [`Value`] with its distance, where that is known.
///
/// Better verdicts compare greater: a faster win, or a slower loss.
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
}

impl Verdict {
    /// A verdict. A draw has no distance, whatever is passed.
    #[inline]
    pub fn new(value: Value, plies_to_end: Option<u32>) -> Self {
        Self { value, plies_to_end: plies_to_end.filter(|_| value != Value::Draw) }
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

    /// What the move into this position is worth to the player who makes it.
    #[inline]
    pub fn before_move(self) -> Self {
        Self { value: self.value.opposite(), plies_to_end: self.plies_to_end.and_then(|plies| plies.checked_add(1)) }
    }
}

impl Ord for Verdict {
    /// An unknown distance counts as longer than any known one.
    fn cmp(&self, other: &Self) -> Ordering {
        let length = |verdict: &Self| verdict.plies_to_end.map_or(u64::MAX, u64::from);
        self.value.cmp(&other.value).then_with(|| match self.value {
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
    /// `draw`, `win`, or `win in 3 plies`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.plies_to_end {
            None | Some(0) => self.value.fmt(f),
            Some(1) => f.pad(&format!("{} in 1 ply", self.value)),
            Some(plies) => f.pad(&format!("{} in {plies} plies", self.value)),
        }
    }
}
