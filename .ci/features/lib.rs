//! Has no code. Cargo builds a crate anew for each set of features below it, and the tests, PyO3 and MPI ask for
//! different ones. This crate asks for them all, so the wheel and the tests of clusters reuse what the tests have built.
