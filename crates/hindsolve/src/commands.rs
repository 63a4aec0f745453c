//! One module for each command, with its `Args` and its `run`.

pub mod batch;
pub mod bench;
pub mod check;
pub mod estimate;
pub mod export;
pub mod games;
pub mod info;
pub mod pack;
pub mod play;
pub mod query;
pub mod review;
pub mod sample;
#[cfg(feature = "serve")]
pub mod serve;
pub mod solve;
pub mod stats;
pub mod tree;
pub mod verify;
