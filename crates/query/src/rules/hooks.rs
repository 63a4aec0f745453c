//! What only some games or tables answer, over positions of any type. Nothing here reads a file.

use std::sync::Arc;

use hindsolve_games::{Countdown, Game, Key, Value};
use hindsolve_tablebase::Listed;
use hindsolve_tablebase::enumerate::{clock_limit, clock_of};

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
    /// The names of all the moves of a game that reads arrays, in the order that arrays of labels have them.
    fn move_columns(&self) -> Vec<String>;
    /// An array's position, as a key that takes no allocation, and its locality.
    fn parse_array(&self, cells: &[i8], side: Option<usize>) -> Result<(Key, u64)>;
    /// The position of such a key.
    fn position(&self, key: Key) -> Position;
    /// Whether verdicts have [`Verdict::plies_to_zeroing`](crate::Verdict::plies_to_zeroing).
    fn obeys_clock(&self) -> bool;
    /// Whether some verdicts may.
    fn has_clock(&self) -> bool;
    /// The same position, with the game's clock running if it has one.
    fn under_clock(&self, position: &Position) -> Result<Position>;
    /// Whether the clock has run out.
    fn is_out_of_time(&self, position: &Position) -> Result<bool>;
    /// [`Probe::takes_a_search`](hindsolve_tablebase::Probe::takes_a_search).
    fn takes_a_search(&self, position: &Position) -> Result<bool>;
    /// [`Probe::last_kept_ply`](hindsolve_tablebase::Probe::last_kept_ply).
    fn last_kept_ply(&self) -> Option<usize>;
    /// [`Probe::list`](hindsolve_tablebase::Probe::list).
    fn list(&self, ply: Option<u32>) -> Option<Listed<Position>>;
    /// [`Probe::unlisted`](hindsolve_tablebase::Probe::unlisted).
    fn unlisted(&self) -> Option<f64>;
    /// [`Probe::stores_only`](hindsolve_tablebase::Probe::stores_only).
    fn stores_only(&self) -> Option<Value>;
    /// [`Probe::holds_every_image`](hindsolve_tablebase::Probe::holds_every_image).
    fn holds_every_image(&self) -> bool;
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

    fn move_columns(&self) -> Vec<String> {
        self.game.arrays().map(|arrays| arrays.move_columns()).unwrap_or_default()
    }

    fn parse_array(&self, cells: &[i8], side: Option<usize>) -> Result<(Key, u64)> {
        let arrays = self.game.arrays().ok_or_else(|| bad_position("this game's positions are text, not arrays"))?;
        let position = arrays.parse_array(cells, side).map_err(bad_position)?;
        Ok((self.game.key(&position), arrays.locality(&position)))
    }

    fn position(&self, key: Key) -> Position {
        self.wrap(self.game.position(key))
    }

    fn obeys_clock(&self) -> bool {
        clock_limit(&*self.game).is_some()
    }

    fn has_clock(&self) -> bool {
        clock_of(&*self.game).is_some()
    }

    fn under_clock(&self, position: &Position) -> Result<Position> {
        let typed = self.unwrap(position)?;
        Ok(clock_of(&*self.game).map_or_else(|| position.clone(), |clock| self.wrap(clock.started(typed))))
    }

    fn is_out_of_time(&self, position: &Position) -> Result<bool> {
        let position = self.unwrap(position)?;
        Ok(clock_of(&*self.game).is_some_and(|clock| clock.plies_left(position) == Some(0)))
    }

    fn takes_a_search(&self, position: &Position) -> Result<bool> {
        Ok(self.table.takes_a_search(self.unwrap(position)?))
    }

    fn last_kept_ply(&self) -> Option<usize> {
        self.table.last_kept_ply()
    }

    fn list(&self, ply: Option<u32>) -> Option<Listed<Position>> {
        let ((size, positions), game) = (self.table.list(ply)?, self.id);
        let wrap = move |position| Position { game, inner: Arc::new(position), annotation: None };
        Some((size, Box::new(positions.map(move |step| step.map(wrap)))))
    }

    fn unlisted(&self) -> Option<f64> {
        self.table.unlisted()
    }

    fn stores_only(&self) -> Option<Value> {
        self.table.stores_only()
    }

    fn holds_every_image(&self) -> bool {
        self.table.holds_every_image()
    }
}
