//! Gambit's files.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| hindsolve_fuzz::trees::check("tree.efg", input));
