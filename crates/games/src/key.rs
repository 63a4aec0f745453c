//! Where a position stands in a table.

/// A position packed into the low [`Game::key_bits`](crate::Game::key_bits) bits of a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key(pub u128);

/// How deep into the game a position lies. No move leads to a smaller layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Layer(pub u64);
