//! The whole `hindsolve` command line, with one more game: Dobutsu shogi.
//!
//! ```text
//! cargo run --release --example dobutsu -- solve dobutsu
//! cargo run --release --example dobutsu -- query dobutsu "gle/.c./.C./ELG b -" --line
//! ```

mod notation;
mod rules;
#[cfg(test)]
mod tests;

use std::process::ExitCode;

use hindsolve::Registry;

fn main() -> ExitCode {
    hindsolve::run(Registry::builtin().with::<rules::Dobutsu>())
}
