//! PDN's positions and moves.
#![no_main]

const GAMES: &[&str] = &["checkers:6"];

libfuzzer_sys::fuzz_target!(|input: &[u8]| hindsolve_fuzz::notation::check(GAMES, input));
