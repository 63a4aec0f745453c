//! FEN, EPD, PGN, addresses and algebraic moves.
#![no_main]

const GAMES: &[&str] = &["chess:KPvKP", "chess:KPPvK"];

libfuzzer_sys::fuzz_target!(|input: &[u8]| hindsolve_fuzz::notation::check(GAMES, input));
