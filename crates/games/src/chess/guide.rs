//! Chess for the people who play it.

use super::{Chess, Move, Position};
use crate::guide::grid_text;
use crate::{Board, Cell, Game, GameError, Guide, Remark};

impl Guide<Position, Move> for Chess {
    fn rules(&self) -> String {
        let fifty = if self.numbering.fifty { "" } else { ", if the position came with a count of them" };
        format!(
            "Checkmate wins, and stalemate or a third repetition draws. There is no castling. Fifty moves with no \
             capture or pawn move draw too{fifty}."
        )
    }

    fn remark(&self, position: &Position) -> Option<Remark> {
        let king = position.king(position.turn);
        let king = Cell { row: usize::from(7 - king.row()), column: usize::from(king.file()) };
        let men = self.board(position)?.rows.concat().into_iter().filter(|man| !".Kk".contains(*man));
        let cannot_mate = matches!(Vec::from_iter(men)[..], [] | ['B' | 'b' | 'N' | 'n']);
        match (position.is_in_check(position.turn), !position.can_move()) {
            (_, false) if self.outcome(position).is_some() => Some(Remark::new("the fifty-move rule")),
            (_, false) if cannot_mate => Some(Remark { is_dead: true, ..Remark::new("nobody can mate") }),
            (true, true) => Some(Remark::new("checkmate").at([king])),
            (true, false) => Some(Remark::new("check").at([king])),
            (false, true) => Some(Remark::new("stalemate")),
            (false, false) => None,
        }
    }

    fn pieces(&self) -> &'static str {
        "KQRBNPkqrbnp"
    }

    fn arrange(&self, board: &Board, to_move: &str) -> Result<Position, GameError> {
        let shorten = |ranks: String, run: usize| ranks.replace(&".".repeat(run), &run.to_string());
        let ranks = (1..=8).rev().fold(grid_text(board), shorten);
        self.parse_position(&format!("{ranks} {}", if to_move == "black" { "b" } else { "w" }))
    }
}
