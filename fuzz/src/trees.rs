//! Files of general-sum trees.

use hindsolve_tree::{Model, Options, Report};

/// Reads a tree, and if it is one, solves it and puts that into words.
pub fn check(name: &str, input: &[u8]) {
    let Ok(game) = Model::read(name, input).and_then(|model| model.game()) else { return };
    if let Ok(solution) = game.solve(&Options::default()) {
        assert!(!Report::new(&solution).to_string().is_empty());
    }
}
