//! The segments of the `saturate` method.
#![no_main]

use std::sync::LazyLock;

use hindsolve_fuzz::tables::Tables;

static TABLES: LazyLock<Tables> = LazyLock::new(|| Tables::new(&[], &["hex"]));

libfuzzer_sys::fuzz_target!(init: LazyLock::force(&TABLES), |input: &[u8]| TABLES.spoil_segment(input));
