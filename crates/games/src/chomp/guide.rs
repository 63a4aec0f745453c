//! Chomp for the people who play it.

use super::{Bite, Chomp, Position};
use crate::guide::left;
use crate::{Guide, Remark};

impl Guide<Position, Bite> for Chomp {
    fn rules(&self) -> String {
        "Take turns to bite off a square, with all those above it and to its right. Whoever has to eat the poisoned \
         square at the bottom left loses."
            .into()
    }

    fn remark(&self, position: &Position) -> Option<Remark> {
        Some(match self.strips(position).iter().copied().map(u128::from).sum() {
            0 => Remark::new("the poison has been eaten"),
            1 => Remark::new("only the poison is left"),
            squares => left(squares, "square"),
        })
    }
}
