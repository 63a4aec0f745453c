//! Kalah for the people who play it.

use super::{Kalah, Move, Position};
use crate::{Game, Guide, Remark};

impl Guide<Position, Move> for Kalah {
    fn rules(&self) -> String {
        let capture = if self.empty_capture { "" } else { ", if there are any" };
        format!(
            "Sow one of your holes anticlockwise, skipping the other store: a last seed in your store earns another \
             move, and one in an empty hole of yours is stored with the seeds opposite{capture}. Once a side is empty, \
             whoever has more seeds wins."
        )
    }

    fn remark(&self, position: &Position) -> Option<Remark> {
        self.outcome(position).map(|_| Remark::new("a side is empty, so any seeds in the other count for their owner"))
    }
}
