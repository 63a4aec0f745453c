//! The plans that `batch` runs.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let Err(mistakes) = hindsolve::check_plan(input) {
        assert!(!mistakes.is_empty());
    }
});
