//! Questions asked of a solved game.

pub mod compare;
pub mod doubt;
mod envelope;
pub mod evolution;
pub mod key;
pub mod normal_form;
pub mod sweep;
pub mod threats;
pub mod triggers;

use crate::error::{Error, Result};
use crate::game::{NodeId, Seat};
use crate::solution::{Reasoning, Solution};

/// One action at one decision.
#[derive(Clone, Copy)]
pub struct Move {
    pub node: NodeId,
    pub seat: Seat,
    pub action: usize,
}

/// Refuses `what`, which is about the decisions that a plain equilibrium never reaches.
pub fn require_equilibrium(solution: &Solution, what: &str) -> Result<()> {
    solution.fold.game.require_every_move_seen()?;
    let rival = match solution.reasoning {
        Reasoning::Levels(_) => "levels of reasoning",
        Reasoning::Inference(ref inference) => inference.direction.name(),
        Reasoning::Unsolved => "a game that is left unsolved",
        _ if solution.fold.tremble.is_some() => "trembles, under which every decision is reached",
        _ => return solution.fold.game.require_whole_tree(what),
    };
    Err(Error::input(format!("{what} cannot be combined with {rival}")))
}
