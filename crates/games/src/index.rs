//! Dense numbering of a game's positions.

/// Numbers a game's positions, so that the solver need not discover or store them.
pub trait Index<Position>: Sync {}
