//! Backward induction on general-sum game trees, in exact arithmetic.
//!
//! A [`Model`] is a file or a built-in family. It makes a [`Game`], whose [`Solution`] a [`Report`]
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
mod export;
mod families;
mod game;
mod limits;
mod model;
mod number;
mod picture;
mod preferences;
mod prose;
mod read;
mod report;
mod solve;
mod wording;

pub use analysis::sweep::Sweep;
pub use analysis::triggers::Trigger;
pub use error::{Error, ErrorKind};
pub use game::Game;
pub use model::Model;
pub use number::Number;
pub use report::Report;
pub use solve::{Options, Solution, Ties};
