//! A check that a game keeps the rules of the trait.
