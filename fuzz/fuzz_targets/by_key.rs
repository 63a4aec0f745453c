//! The segments of `enumerate`, for games with no index.
#![no_main]

use std::sync::LazyLock;

use hindsolve::Solve;
use hindsolve_fuzz::tables::Tables;

static TABLES: LazyLock<Tables> =
    LazyLock::new(|| Tables::new(&[Solve::new("mnk:4x3"), Solve::new("nim:3+4+5")], &["dots", "kalah", "tictactoe"]));

libfuzzer_sys::fuzz_target!(init: LazyLock::force(&TABLES), |input: &[u8]| TABLES.spoil_segment(input));
