//! The count of plies for the fifty-move rule.

pub(super) use crate::annotation::FIFTY_MOVES;

/// The plies since the last capture or pawn move, up to [`FIFTY_MOVES`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Counter(u8);

impl Counter {
    /// Marks a position that was given with a count, in a game that otherwise ignores the rule, and all that follow it.
    const INVOKED: u8 = 0x80;

    pub fn new(plies: u32, is_invoked: bool) -> Self {
        Self(plies.min(FIFTY_MOVES) as u8 | if is_invoked { Self::INVOKED } else { 0 })
    }

    #[inline]
    pub fn plies(self) -> u32 {
        u32::from(self.0 & !Self::INVOKED)
    }

    #[inline]
    pub fn is_invoked(self) -> bool {
        self.0 & Self::INVOKED != 0
    }

    pub fn after(self, is_zeroing: bool) -> Self {
        Self::new(if is_zeroing { 0 } else { self.plies() + 1 }, self.is_invoked())
    }
}
