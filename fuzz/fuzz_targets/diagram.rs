//! The segments of the `diagram` method.
#![no_main]

use std::sync::LazyLock;

use hindsolve::Solve;
use hindsolve_fuzz::tables::Tables;

static TABLES: LazyLock<Tables> = LazyLock::new(|| {
    // From ply 13 on, a listed profile has several blocks.
    let long_lists = Solve::new("connect:3x5").keep_to(14);
    Tables::new(&[Solve::new("connect:4x4"), Solve::new("connect:4x3,k=3").distance(true), long_lists], &["connect"])
});

libfuzzer_sys::fuzz_target!(init: LazyLock::force(&TABLES), |input: &[u8]| TABLES.spoil_segment(input));
