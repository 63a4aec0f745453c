//! Backward induction on general-sum game trees, in exact arithmetic.
//!
//! A [`Model`] is a file, a built-in family or an [`Example`]. It makes a [`Game`], whose [`Solution`] a [`Report`]
//! puts into words, JSON and pictures.
//!
//! ```
//! use hindsolve_tree::{Model, Options, Report};
//!
//! let text = "
//! players: [Charlie, Fredo]
//! game:
//!   Charlie:
//!     Invest:
//!       Fredo:
//!         Abscond: [-100, 500]
//!         Honor: [150, 250]
//!     Don't: [0, 0]
//! ";
//! let game = Model::read("investment.yaml", text.as_bytes())?.game()?;
//! let solution = game.solve(&Options::default())?;
//! assert_eq!(solution.opening(), Some("Don't"));
//! assert_eq!(solution.payoffs(), Some(&[0.into(), 0.into()][..]));
//! println!("{}", Report::new(&solution).with_threats()?);
//! # Ok::<(), hindsolve_tree::Error>(())
//! ```

#![forbid(unsafe_code)]

mod analysis;
mod beliefs;
mod builder;
mod error;
mod examples;
mod export;
mod families;
mod game;
mod limits;
mod meter;
mod model;
mod number;
mod picture;
mod prose;
mod question;
mod read;
mod report;
mod solution;
mod solve;
mod wording;

pub use analysis::evolution::Populations;
pub use analysis::sweep::Sweep;
pub use analysis::triggers::Trigger;
pub use error::{Error, ErrorKind};
pub use examples::Example;
pub use game::Game;
pub use model::Model;
pub use number::Number;
pub use question::Question;
pub use report::Report;
pub use solution::Solution;
pub use solve::{Options, Ties};
