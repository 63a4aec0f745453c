//! A packed table's head and manifest, and its segments' trailers.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| hindsolve_fuzz::packs::check(input));
