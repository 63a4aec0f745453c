//! What a view needs of the program that asks for it.

use hindsolve_query::{Error, Position};

/// Decides how much work a view may take.
pub trait Host {
    /// Why a view is given up.
    type Refusal: From<Error>;

    /// The refusal of a request that is past a limit.
    fn too_large(cause: String) -> Self::Refusal;

    /// Comes before each position of the game is looked into.
    fn admit(&self, position: &Position) -> Result<(), Self::Refusal>;

    /// Comes between the steps of long work.
    fn go_on(&self) -> Result<(), Self::Refusal>;

    /// Whether the game has been replayed for too long.
    fn is_overdue(&self) -> bool;
}
