//! The HTTP API of `hindsolve serve`, and the web explorer that it embeds.
//!
//! This crate is internal to hindsolve: the HTTP interface is stable, and the Rust one is not.
#![forbid(unsafe_code)]

mod assets;
mod batch;
mod choice;
mod gamesolver;
mod lane;
mod limits;
mod query;
mod reply;
mod routes;
mod server;
mod tables;
mod view;

pub use routes::Settings;
pub use server::Server;
pub use tables::Tables;
