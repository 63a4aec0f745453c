//! What a position's text may say beside the position.

use crate::{Value, Verdict};

/// The plies with no capture or pawn move after which a game of chess is drawn, unless the last of them mates.
pub(crate) const FIFTY_MOVES: u32 = 100;

/// What came with a position and is no part of it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Annotation {
    /// What the text's author holds to be true of the position.
    pub claims: Vec<Claim>,
    /// Sentences on what was left unused.
    pub(crate) notes: Vec<String>,
    /// The plies since the last capture or pawn move, where the fifty-move rule counts them.
    pub(crate) quiet_plies: Option<u32>,
}

/// A statement about a position that a table can be compared with.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Claim {
    /// The value, and the plies to the end.
    Verdict(Value, u32),
    /// A mate in 0: the side to move is mated, or else, as Gaviota's tables mean it, the position is drawn.
    MatedOrDrawn,
    /// Moves that are best.
    Best(Vec<String>),
    /// Moves that are not.
    Avoid(Vec<String>),
    /// The name of a statement that no table can check, such as an engine's evaluation.
    Unchecked(String),
    /// Why a statement could not be read.
    Unreadable(String),
}

impl Annotation {
    /// Whether there is nothing to tell, whatever the verdict.
    pub fn is_empty(&self) -> bool {
        self.claims.is_empty() && self.notes.is_empty() && self.quiet_plies.is_none()
    }

    /// What to tell whoever is given this verdict on the position.
    pub fn notes(&self, verdict: Verdict) -> Vec<String> {
        // Any other count is the position's own, and is obeyed.
        let is_long = self.quiet_plies == Some(0) && verdict.plies_to_end().is_some_and(|plies| plies > FIFTY_MOVES);
        let rule =
            is_long.then(|| "This is chess with no fifty-move rule; add ,fifty to the game's name for one.".to_owned());
        self.notes.iter().cloned().chain(rule).collect()
    }
}
