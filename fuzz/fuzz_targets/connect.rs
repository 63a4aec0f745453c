//! Connect's positions and moves.
#![no_main]

const GAMES: &[&str] =
    &["connect:4x4,k=3", "connect:7x6", "connect:10x2", "connect:13x7", "connect:3x2", "connect:1x1"];

libfuzzer_sys::fuzz_target!(|input: &[u8]| hindsolve_fuzz::notation::check(GAMES, input));
