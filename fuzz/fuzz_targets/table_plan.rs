//! A table's plan, and each reader's use of the choices in it.
#![no_main]

use std::sync::LazyLock;

use hindsolve::Solve;
use hindsolve_fuzz::tables::Tables;

static TABLES: LazyLock<Tables> = LazyLock::new(|| {
    Tables::new(
        &[Solve::new("connect:3x3,k=3"), Solve::new("checkers:2")],
        &["checkers", "chomp", "connect", "tictactoe"],
    )
});

libfuzzer_sys::fuzz_target!(init: LazyLock::force(&TABLES), |input: &[u8]| TABLES.spoil_plan(input));
