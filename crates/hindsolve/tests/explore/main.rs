//! `serve`, `play` and `sample`, as people use them.

mod api;
mod balance;
mod client;
mod export;
mod faults;
mod limits;
mod minimax;
mod perfect;
mod pictures;
mod play;
mod puzzles;
mod review;
mod sample;
mod skill;
#[allow(dead_code, reason = "the command line's tests use the rest")]
#[path = "../cli/support.rs"]
mod support;
mod view;
