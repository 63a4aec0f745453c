//! The book of `hex:6x6`: the value of every position.
#![no_std]

/// The packed table.
pub static PACKED: &[u8] = include_bytes!("../hex-6x6.hspack");
