//! The book of `connect:7x6`: values and distances, to ply 13.
#![no_std]

/// The packed table.
pub static PACKED: &[u8] = include_bytes!("../connect-7x6.hspack");
