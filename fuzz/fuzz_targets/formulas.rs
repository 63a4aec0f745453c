//! The formulas of a tree's payoffs.
#![no_main]

libfuzzer_sys::fuzz_target!(|formula: &str| {
    let formula = formula.replace('\'', "''");
    let tree = format!(
        "players: [A, B]\nparameters: {{x: 3, y: 1/2}}\ngame:\n  A:\n    in: ['{formula}', 0]\n    out: [1, 1]\n"
    );
    hindsolve_fuzz::trees::check("tree.yaml", tree.as_bytes());
});
