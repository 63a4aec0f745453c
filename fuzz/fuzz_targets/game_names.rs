//! Games' names.
#![no_main]

use hindsolve_query::OpenOptions;

libfuzzer_sys::fuzz_target!(|name: &str| {
    let Ok(rules) = OpenOptions::new().without_table(name) else { return };
    let again = OpenOptions::new().without_table(rules.game()).expect("the standard spelling is read");
    assert_eq!(again.game(), rules.game());
});
