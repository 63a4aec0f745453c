//! The segments of `enumerate`, for games with an index.
#![no_main]

use std::sync::LazyLock;

use hindsolve::Solve;
use hindsolve_fuzz::tables::Tables;

static TABLES: LazyLock<Tables> =
    LazyLock::new(|| Tables::new(&[Solve::new("checkers:2"), Solve::new("chess:KRvK")], &["checkers", "chess"]));

libfuzzer_sys::fuzz_target!(init: LazyLock::force(&TABLES), |input: &[u8]| TABLES.spoil_segment(input));
