//! The book of `connect:7x7`: values, to ply 14.
#![no_std]

/// The packed table.
pub static PACKED: &[u8] = include_bytes!("../connect-7x7.hspack");
