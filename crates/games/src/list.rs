//! The one list of the games that come with hindsolve.

use crate::Game;
use crate::checkers::Checkers;
use crate::chess::Chess;
use crate::dots::Dots;
use crate::kalah::Kalah;
use crate::mnk::{Mnk, TicTacToe};
use crate::nim::Nim;
use crate::takeaway::Takeaway;

/// Something that knows games by name, such as how to solve them or how to open their tables.
pub trait GameList: Sized {
    /// Adds a game that `enumerate` alone solves.
    fn and<G: Game>(self) -> Self;

    /// Adds every such game that is built in. Connect and Chomp have methods of their own, which the caller names.
    fn and_enumerated_games(self) -> Self {
        self.and::<Mnk>()
            .and::<TicTacToe>()
            .and::<Nim>()
            .and::<Takeaway>()
            .and::<Chess>()
            .and::<Checkers>()
            .and::<Kalah>()
            .and::<Dots>()
    }
}
