//! The layouts of `enumerate` tables, and the value that both store.

pub mod by_index;
pub mod by_key;
mod code;

pub use self::code::Code;
