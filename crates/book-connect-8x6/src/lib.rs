//! The book of `connect:8x6`: values, to ply 13.
#![no_std]

/// The packed table.
pub static PACKED: &[u8] = include_bytes!("../connect-8x6.hspack");
