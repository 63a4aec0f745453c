//! What backward induction asks the players to believe, and what follows if they believe something else.

pub mod depth;
mod dominance;
pub mod inference;
pub mod levels;
pub mod plans;
