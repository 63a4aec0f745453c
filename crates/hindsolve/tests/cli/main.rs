//! The command line, run as users run it.

mod bench;
mod books;
#[cfg(unix)]
mod brake;
mod contract;
mod defined;
mod faults;
mod fifty;
mod files;
mod game_files;
mod hooks;
mod library;
mod lines;
mod malformed;
mod misreading;
mod notations;
mod points;
mod reach;
mod schema;
mod support;
