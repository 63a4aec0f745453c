//! Questions asked of a solved game.

pub mod compare;
pub mod key;
pub mod normal_form;
pub mod sweep;
pub mod threats;

use crate::error::{Error, Result};
use crate::game::{NodeId, Seat};
use crate::solve::fold::Fold;

/// One action at one decision.
#[derive(Clone, Copy)]
pub struct Move {
    pub node: NodeId,
    pub seat: Seat,
    pub action: usize,
}

/// Nash equilibria that are not perfect rest on decisions that are never reached, and trembles reach them all.
fn require_steady(fold: &Fold, what: &str) -> Result<()> {
    match fold.tremble {
        Some(_) => {
            Err(Error::input(format!("{what} cannot be combined with trembles, under which every decision is reached")))
        }
        None => Ok(()),
    }
}
