//! The layouts of `enumerate` tables, and the value that both store.

pub mod by_index;
pub mod by_key;
mod code;

pub use self::code::Code;

/// The choice whose presence in a plan marks a game with points.
pub const POINTS: &str = "points";
