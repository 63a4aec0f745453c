//! What only some games answer, over positions of any type. Nothing here reads a table.

use hindsolve_games::{Countdown, Game, Key};

use super::{Typed, bad_position};
use crate::{Position, Result};

/// A game's optional methods. Each is described where [`Game`] has it.
pub trait Hooks {
    /// The names of [`Game::all_moves`].
    fn all_moves(&self) -> Vec<String>;
    /// [`Game::split_moves`].
    fn split_moves(&self, word: &str) -> Option<Vec<String>>;
    /// [`Game::greatest_score`].
    fn greatest_score(&self) -> Option<u32>;
    /// [`Game::last_ply`].
    fn last_ply(&self) -> Option<usize>;
    /// [`Game::countdown`].
    fn countdown(&self) -> Option<Countdown>;
    /// The rows and columns of a board, if the game reads [arrays](Game::arrays).
    fn array_shape(&self) -> Option<(usize, usize)>;
    /// An array's position, as a key that takes no allocation, and its locality.
    fn parse_array(&self, cells: &[i8]) -> Result<(Key, u64)>;
    /// The position of such a key.
    fn position(&self, key: Key) -> Position;
}

impl<G: Game> Hooks for Typed<G> {
    fn all_moves(&self) -> Vec<String> {
        let name = |&chosen| Some(self.game.format_move(self.root.as_ref()?, chosen));
        self.game.all_moves().iter().filter_map(name).collect()
    }

    fn split_moves(&self, word: &str) -> Option<Vec<String>> {
        self.game.split_moves(word)
    }

    fn greatest_score(&self) -> Option<u32> {
        self.game.greatest_score()
    }

    fn last_ply(&self) -> Option<usize> {
        self.game.last_ply()
    }

    fn countdown(&self) -> Option<Countdown> {
        self.game.countdown()
    }

    fn array_shape(&self) -> Option<(usize, usize)> {
        self.game.arrays().map(|arrays| arrays.shape())
    }

    fn parse_array(&self, cells: &[i8]) -> Result<(Key, u64)> {
        let arrays = self.game.arrays().ok_or_else(|| bad_position("this game's positions are text, not arrays"))?;
        let position = arrays.parse_array(cells).map_err(bad_position)?;
        Ok((self.game.key(&position), arrays.locality(&position)))
    }

    fn position(&self, key: Key) -> Position {
        self.wrap(self.game.position(key))
    }
}
