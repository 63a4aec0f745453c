//! Who is who on a board of pits. Its positions are written for whoever is to move, and name no side; but on the page
//! each player has a row. So the page's text of a position says if the mover is the second player.

use hindsolve_query::{Position, Result, Style, Table};

const NAMES: [&str; 2] = ["player 1", "player 2"];
/// Kalah's own notation lets this through, so that the text works everywhere.
const SECOND: &str = " (player 2)";

/// Which player moves first, in a game with pits.
#[derive(Clone, Copy)]
pub struct Players(Option<usize>);

impl Players {
    /// `typed` is the text that `root` was read from.
    pub fn of(table: &Table, root: &Position, typed: &str) -> Result<Self> {
        let has_pits = table.board(root)?.is_some_and(|board| board.style == Style::Pits);
        let is_unnamed = has_pits && table.to_move(root)?.is_none();
        Ok(Self(is_unnamed.then(|| typed.trim_end().ends_with(SECOND.trim_start()).into())))
    }

    /// The names of the side that moves first and of the other, if they are players.
    pub fn sides(self) -> Option<[Option<&'static str>; 2]> {
        self.0.map(|first| [Some(NAMES[first]), Some(NAMES[1 - first])])
    }

    /// What follows the text of a position in which this seat is to move. Seat 0 moved first.
    pub fn tag(self, seat: usize) -> &'static str {
        if self.0.is_some_and(|first| first != seat) { SECOND } else { "" }
    }
}
