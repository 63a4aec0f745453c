//! Checkers for the people who play it.

use super::rules::square;
use super::{Checkers, Move, Position, cell};
use crate::{Board, Cell, Game, GameError, Guide, Remark};

impl Guide<Position, Move> for Checkers {
    fn rules(&self) -> String {
        "Men step diagonally forward and kings either way, and a jump must be made and carried through. A side that \
         cannot move loses, and a third repetition draws."
            .into()
    }

    fn remark(&self, position: &Position) -> Option<Remark> {
        let mut moves = Vec::new();
        self.moves(position, &mut moves);
        let text = match moves.first() {
            _ if position.waiter == 0 => format!("{} has no pieces left", position.turn.other().name()),
            _ if position.mover == 0 => format!("{} has no pieces left", position.turn.name()),
            None => format!("{} cannot move", position.turn.name()),
            Some(first) if first.taken != 0 => format!("{} must jump", position.turn.name()),
            Some(_) => return None,
        };
        Some(Remark::new(text))
    }

    fn hops(&self, _position: &Position, chosen: Move) -> Vec<Cell> {
        let path = chosen.path();
        path[1..path.len() - 1].iter().copied().map(cell).collect()
    }

    fn pieces(&self) -> &'static str {
        "bBwW"
    }

    fn arrange(&self, board: &Board, to_move: &str) -> Result<Position, GameError> {
        let list = |man: char| {
            let piece = |number: u32| {
                let Cell { row, column } = cell(square(number));
                let letter = *board.rows.get(row)?.get(column).filter(|letter| letter.eq_ignore_ascii_case(&man))?;
                Some(format!("{}{}", if letter == man { "" } else { "K" }, number + 1))
            };
            (0..32).filter_map(piece).collect::<Vec<_>>().join(",")
        };
        self.parse_position(&format!("{}:W{}:B{}", if to_move == "white" { "W" } else { "B" }, list('w'), list('b')))
    }
}
