//! The compiled half of the npm package in `js/`. An instance holds one packed table, and answers JSON with JSON.
//!
//! WebAssembly cannot wait for a download. So a read of bytes that JavaScript lacks fails, and JavaScript throws the
//! reply away, fetches them and asks again.
#![cfg(target_family = "wasm")]

mod abi;
mod request;
mod session;
