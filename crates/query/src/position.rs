//! A position of any game.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use hindsolve_games::{Annotation, Claim, Verdict};

/// A legal position, from [`Table::parse`](crate::Table::parse) or [`Table::play`](crate::Table::play).
/// Any table of the same game takes it.
#[derive(Clone)]
pub struct Position {
    pub(crate) game: GameId,
    pub(crate) inner: Arc<dyn Any + Send + Sync>,
    /// What else the text said that it was read from.
    pub(crate) annotation: Option<Arc<Annotation>>,
}

impl Position {
    /// What the author of its text holds to be true of it.
    #[doc(hidden)]
    pub fn claims(&self) -> &[Claim] {
        self.annotation.as_ref().map_or(&[], |annotation| &annotation.claims)
    }

    pub(crate) fn notes(&self, verdict: Verdict) -> Vec<String> {
        self.annotation.as_ref().map(|annotation| annotation.notes(verdict)).unwrap_or_default()
    }
}

/// A hash of a game's whole name. Boards of different sizes share a Rust type, so the type cannot tell them apart.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct GameId(pub u64);

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Position").finish_non_exhaustive()
    }
}
