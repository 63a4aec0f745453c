//! Rules, notation and position encoding. Nothing here reads a file or starts a thread.
//!
//! Implement [`Game`] to have hindsolve solve a game of your own, and call
//! [`conformance`] from its tests.
#![forbid(unsafe_code)]

mod annotation;
mod board;
mod effect;
mod error;
mod game;
mod guide;
mod hooks;
mod index;
mod key;
mod list;
mod spec;
#[cfg(test)]
mod stray_keys;
mod text;
mod value;

pub mod checkers;
pub mod chess;
pub mod chomp;
pub mod conformance;
pub mod connect;
pub mod dots;
pub mod file;
pub mod kalah;
pub mod mnk;
pub mod nim;
pub mod takeaway;

#[doc(hidden)]
pub use annotation::{Annotation, Claim};
pub use board::{Board, Cell, Edge, Route, Style};
#[doc(hidden)]
pub use effect::{Effect, check_ending, sequel};
pub use error::GameError;
pub use game::Game;
#[doc(hidden)]
pub use game::Listing;
#[doc(hidden)]
pub use guide::Findings;
pub use guide::{Guide, Remark};
#[doc(hidden)]
pub use hooks::{Arrays, Countdown};
#[doc(hidden)]
pub use index::{Bulk, Clock, Exit, RankSet, check_index, check_place, place_of};
pub use index::{Index, Place, Rank, Tally};
pub use key::{Key, Layer};
#[doc(hidden)]
pub use list::{ForGame, GameList, GameName};
pub use spec::Spec;
#[doc(hidden)]
pub use text::tags::Tag;
pub use value::{Value, Verdict};
