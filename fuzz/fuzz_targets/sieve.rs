//! The segments of the `sieve` method.
#![no_main]

use std::sync::LazyLock;

use hindsolve::Solve;
use hindsolve_fuzz::tables::Tables;

static TABLES: LazyLock<Tables> =
    LazyLock::new(|| Tables::new(&[Solve::new("chomp:3x40"), Solve::new("chomp:6x9")], &["chomp"]));

libfuzzer_sys::fuzz_target!(init: LazyLock::force(&TABLES), |input: &[u8]| TABLES.spoil_segment(input));
