//! One module for each command, with its `Args` and its `run`.

pub mod batch;
pub mod bench;
pub mod completions;
pub mod estimate;
pub mod games;
pub mod info;
pub mod play;
pub mod query;
pub mod sample;
pub mod serve;
pub mod solve;
pub mod stats;
pub mod tree;
pub mod verify;
