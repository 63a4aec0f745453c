//! The positions and moves of the remaining games.
#![no_main]

const GAMES: &[&str] = &[
    "chomp:4x7",
    "chomp:7x4",
    "nim:3+4+5",
    "takeaway:21,take=1-3",
    "kalah:3x2",
    "dots:2x2",
    "chomp:1x9",
    "chomp:3x200",
    "nim:1+200,misere",
    "takeaway:1000,take=2+5-9",
    "kalah:6x4,empty-capture",
    "dots:3x2",
];

libfuzzer_sys::fuzz_target!(|input: &[u8]| hindsolve_fuzz::notation::check(GAMES, input));
