//! What a release promised keeps working. Add to these tests with each release, and never edit what is there.

mod api;
mod api_19a3b11;
#[allow(dead_code, reason = "the explorer's tests use the rest")]
#[path = "../explore/client.rs"]
mod client;
mod outputs;
#[allow(dead_code, reason = "the command line's tests use the rest")]
#[path = "../cli/support.rs"]
mod support;
mod tables;
mod tree_api;
