//! `hindsolve._native`: the compiled half of the Python package. Its types are in `python/hindsolve/_native.pyi`.
//!
//! The Python half checks arguments and names results. Records cross as the command line's JSON, and labels as arrays.
#![cfg(feature = "module")]

mod command;
mod errors;
mod game;
mod label;
mod overseer;
mod owned;
mod rows;
mod running;
mod solve;
mod table;
mod tree;

use std::sync::LazyLock;

use hindsolve::Registry;
use pyo3::prelude::*;

static REGISTRY: LazyLock<Registry> =
    LazyLock::new(|| Registry::builtin().with::<game::PythonGame>().with_files(command::load_file));

#[pymodule(name = "_native")]
mod native {
    use pyo3::prelude::*;

    #[pymodule_export]
    use super::{
        command::main, command::stop_signal, game::Handle, game::check, rows::Rows, solve::estimate, solve::solve,
        table::Table, tree::tree, tree::tree_examples,
    };

    #[pymodule_init]
    fn init(module: &Bound<'_, PyModule>) -> PyResult<()> {
        super::errors::quieten_relayed_panics();
        // Later, a fork might find another thread filling it.
        std::sync::LazyLock::force(&super::REGISTRY);
        module.add("__version__", env!("CARGO_PKG_VERSION"))
    }
}
