//! The segments of the `diagram` method.
#![no_main]

use std::sync::LazyLock;

use hindsolve::Solve;
use hindsolve_fuzz::tables::Tables;

static TABLES: LazyLock<Tables> = LazyLock::new(|| {
    Tables::new(&[Solve::new("connect:4x4"), Solve::new("connect:4x3,k=3").distance(true)], &["connect"])
});

libfuzzer_sys::fuzz_target!(init: LazyLock::force(&TABLES), |input: &[u8]| TABLES.spoil_segment(input));
