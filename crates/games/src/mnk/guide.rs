//! The m,n,k games for the people who play them.

use super::{Direction, Mnk, Move, Position, cells};
use crate::guide::grid_text;
use crate::{Board, Game, GameError, Guide, Remark};

impl Guide<Position, Move> for Mnk {
    fn rules(&self) -> String {
        format!(
            "Take turns to mark an empty cell. The first with {} in a line, across, up or diagonally, wins, and a full \
             board is a draw.",
            self.k
        )
    }

    fn remark(&self, position: &Position) -> Option<Remark> {
        self.outcome(position)?;
        let lines = |&Direction { stride, starts }: &Direction| {
            cells(starts).map(move |start| (0..self.k).fold(0_u64, |line, step| line | 1 << (start + step * stride)))
        };
        let made = self.directions.iter().flat_map(lines).filter(|line| line & !position.sides().1 == 0);
        let Some(made) = made.reduce(|all, line| all | line) else { return Some(Remark::new("the board is full")) };
        let cells = cells(made).filter_map(|cell| self.route(position, Move(cell))).map(|route| route.to);
        let side = if position.x_to_move { "o" } else { "x" };
        Some(Remark::new(format!("{side} has made {} in a line", self.k)).at(cells))
    }

    fn pieces(&self) -> &'static str {
        "xo"
    }

    fn arrange(&self, board: &Board, _to_move: &str) -> Result<Position, GameError> {
        self.parse_position(&grid_text(board))
    }
}
