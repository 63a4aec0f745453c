//! Who moves at a node, and how their actions combine into its cells.

use super::{Label, Player};

/// One player's part in a decision or a stage. A decision is a stage with one seat.
#[derive(Clone, Copy)]
pub(crate) struct Seat {
    pub player: Player,
    pub actions: usize,
    pub stride: usize,
    /// The seat's place among those of its node.
    pub position: usize,
}

impl Seat {
    /// The action that this seat takes in a cell.
    pub fn action(self, cell: usize) -> usize {
        cell / self.stride % self.actions
    }

    /// The cells that this seat can reach from `cell` by itself, `cell` included.
    pub fn line(self, cell: usize) -> impl Iterator<Item = usize> + Clone {
        let start = cell - self.action(cell) * self.stride;
        (0..self.actions).map(move |action| start + action * self.stride)
    }

    /// One line for each way that the other seats can act.
    pub fn lines(self, cells: usize) -> impl Iterator<Item = impl Iterator<Item = usize> + Clone> {
        (0..cells).filter(move |&cell| self.action(cell) == 0).map(move |cell| self.line(cell))
    }

    /// Seats for players with these numbers of actions, the last varying fastest.
    pub fn arrange(movers: impl Iterator<Item = (Player, usize)> + Clone) -> Vec<Seat> {
        let mut stride: usize = movers.clone().map(|(_, actions)| actions).product();
        let seat = |(position, (player, actions))| {
            stride /= actions;
            Seat { player, actions, stride, position }
        };
        movers.enumerate().map(seat).collect()
    }
}

#[derive(Clone)]
pub(crate) struct Stage {
    pub seats: Vec<Seat>,
    pub actions: Vec<Vec<Label>>,
    /// Whether the cells lead to one of two options, by majority. Each is then labelled with the winner.
    pub is_vote: bool,
}
