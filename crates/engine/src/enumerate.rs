//! The `enumerate` method, which values every position of any game: by its index if it has one, and else by key.

pub mod by_index;
pub mod by_key;
mod rows;
mod space;
