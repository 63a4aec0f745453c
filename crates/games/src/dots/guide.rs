//! Dots and Boxes for the people who play it.

use super::{Dots, Move, Position, SIDES};
use crate::{Guide, Remark};

impl Guide<Position, Move> for Dots {
    fn rules(&self) -> String {
        "Take turns to join two neighbouring dots. Whoever closes a box takes it and moves again, and the most boxes win."
            .into()
    }

    fn remark(&self, position: &Position) -> Option<Remark> {
        let [first, second] = position.boxes.map(u64::count_ones);
        Some(Remark::new(format!("boxes: {} {first}, {} {second}", SIDES[0], SIDES[1])))
    }
}
