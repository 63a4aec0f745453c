//! The positions and moves of the m,n,k games.
#![no_main]

const GAMES: &[&str] = &["tictactoe", "mnk:4x3", "mnk:26x2", "mnk:2x12", "mnk:1x1"];

libfuzzer_sys::fuzz_target!(|input: &[u8]| hindsolve_fuzz::notation::check(GAMES, input));
