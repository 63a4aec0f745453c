//! Connect for the people who play it.

use super::{Connect, Move, Position};
use crate::guide::grid_text;
use crate::{Board, Cell, Game, GameError, Guide, Remark};

impl Guide<Position, Move> for Connect {
    fn rules(&self) -> String {
        let fate = if self.is_misere() { "loses" } else { "wins" };
        let wrapping = if self.is_cylinder() { "; lines run on from the right edge to the left" } else { "" };
        format!(
            "Take turns to drop a disc into a column{wrapping}. The first with {} in a line, across, up or diagonally, \
             {fate}, and a full board is a draw.",
            self.line_length()
        )
    }

    fn reminder(&self) -> Option<String> {
        let misere = self.is_misere().then_some("Whoever makes a line loses.");
        let sentences =
            Vec::from_iter(misere.into_iter().chain(self.is_cylinder().then_some("Rows and diagonals wrap round.")));
        (!sentences.is_empty()).then(|| sentences.join(" "))
    }

    fn remark(&self, position: &Position) -> Option<Remark> {
        self.outcome(position)?;
        let made =
            self.lines().into_iter().filter(|line| line & !position.waiting() == 0).reduce(|all, line| all | line);
        let Some(made) = made else { return Some(Remark::new("the board is full")) };
        let cells = (0..self.height()).flat_map(|row| (0..self.width()).map(move |column| Cell { row, column }));
        let cells = cells.filter(|cell| made >> self.bit(cell.column, self.height() - 1 - cell.row) & 1 == 1);
        let side = ["o", "x"][position.ply() % 2];
        Some(Remark::new(format!("{side} has made {} in a line", self.line_length())).at(cells))
    }

    fn pieces(&self) -> &'static str {
        "xo"
    }

    fn arrange(&self, board: &Board, _to_move: &str) -> Result<Position, GameError> {
        self.parse_position(&grid_text(board))
    }
}
