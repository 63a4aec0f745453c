//! What backward induction asks the players to believe, and what follows if they believe something else.

pub mod depth;
pub mod doubt;
mod envelope;
pub mod forward;
pub mod levels;
pub mod plans;

use crate::error::{Error, Result};
use crate::game::Game;

/// Refuses a game that `what` cannot weigh, as it works back from the last moves and takes averages.
fn require_finite_payoffs(game: &Game, what: &str) -> Result<()> {
    game.require_whole_tree(what)?;
    match game.rankings {
        Some(_) => {
            Err(Error::unsupported(format!("{what} brings chance into a ranked game, and ranks cannot be averaged")))
        }
        None => Ok(()),
    }
}
