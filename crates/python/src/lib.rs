//! `hindsolve._native`: the compiled half of the Python package. Its types are in `python/hindsolve/_native.pyi`.
//!
//! The Python half checks arguments and names results. Records cross as the command line's JSON, and labels as arrays.
#![cfg(feature = "module")]

mod errors;
mod game;
mod label;
mod rows;
mod running;
mod solve;
mod table;
mod tree;

use std::ffi::OsString;
use std::sync::LazyLock;

use hindsolve::Registry;
use pyo3::prelude::*;

static REGISTRY: LazyLock<Registry> =
    LazyLock::new(|| Registry::builtin().with::<game::PythonGame>().with_files(game::load_file));

/// Runs the command line, and gives its exit status.
#[pyfunction]
fn main(py: Python<'_>, arguments: Vec<OsString>, program: String, relaunch: Vec<OsString>) -> PyResult<u8> {
    errors::show_faults();
    running::detached(py, || Ok(hindsolve::run_as(REGISTRY.clone(), &arguments, program, relaunch)))
}

#[pymodule(name = "_native")]
mod native {
    use pyo3::prelude::*;

    #[pymodule_export]
    use super::{
        game::check, game::register, main, rows::Rows, solve::estimate, solve::solve, table::Table, tree::tree,
    };

    #[pymodule_init]
    fn init(module: &Bound<'_, PyModule>) -> PyResult<()> {
        super::errors::quieten_relayed_panics();
        module.add("__version__", env!("CARGO_PKG_VERSION"))
    }
}
