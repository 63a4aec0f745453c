//! The command line, run as users run it.

mod bench;
mod books;
mod contract;
mod defined;
mod faults;
mod files;
mod library;
mod lines;
mod malformed;
mod misreading;
mod notations;
mod points;
mod schema;
mod support;
