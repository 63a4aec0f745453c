//! What the explorer asks of a game besides values: its [`Guide`], and single moves with their places on the board.

use hindsolve_games::{Board, Cell, Findings, Game, Guide, Remark, Route};

use super::Typed;
use crate::{Error, ErrorKind, Position, Result, Table};

/// One move, made.
pub struct Step {
    /// The move as the game writes it, however it was typed.
    pub notation: String,
    /// The position that it leads to.
    pub after: Position,
    /// Whether its player moves again.
    pub keeps_turn: bool,
    /// Where it shows on the board.
    pub route: Option<Route>,
    /// [`Guide::hops`].
    pub hops: Vec<Cell>,
}

/// A game's [`Guide`] over positions of any type. Nothing here reads a table.
pub trait Guidance {
    /// [`Guide::rules`].
    fn how_to_play(&self) -> Option<String>;
    /// [`Guide::reminder`].
    fn reminder(&self) -> Option<String>;
    /// [`Guide::strategy`], or nothing once the game is over.
    fn strategy(&self, position: &Position) -> Result<Option<String>>;
    /// [`Guide::remark`].
    fn remark(&self, position: &Position) -> Result<Option<Remark>>;
    /// [`Guide::pieces`].
    fn pieces(&self) -> &'static str;
    /// [`Guide::arrange`].
    fn arrange(&self, board: &Board, to_move: &str) -> Result<Position>;
    /// Makes a move that is typed in any way that [`Table::play`] takes.
    fn step(&self, position: &Position, typed: &str) -> Result<Step>;
    /// Makes the move with this number, modulo the number of moves, unless the game is over.
    fn step_by_number(&self, position: &Position, number: u64) -> Result<Option<Step>>;
    /// The first legal moves, as the game writes them.
    fn move_names(&self, position: &Position, most: usize) -> Result<Vec<String>>;
    /// [`Guide::file`].
    fn file(&self) -> Option<&str>;
    /// [`Guide::findings`].
    fn findings(&self) -> Findings;
    /// How many legal moves there are.
    fn count_moves(&self, position: &Position) -> Result<usize>;
    /// A symmetric position with this side to move, if there is one.
    fn image_for(&self, position: &Position, side: &str) -> Result<Option<Position>>;
}

impl Table {
    /// What the game tells the people who play it.
    #[doc(hidden)]
    pub fn guidance(&self) -> &dyn Guidance {
        self.rules()
    }
}

impl<G: Game> Typed<G> {
    fn made(&self, position: &G::Position, chosen: G::Move) -> Step {
        let game = &*self.game;
        Step {
            notation: game.format_move(position, chosen),
            after: self.wrap(game.play(position, chosen)),
            keeps_turn: game.keeps_turn(position, chosen),
            route: game.route(position, chosen),
            hops: game.guide().map(|guide| guide.hops(position, chosen)).unwrap_or_default(),
        }
    }
}

impl<G: Game> Guidance for Typed<G> {
    fn how_to_play(&self) -> Option<String> {
        self.game.guide().map(Guide::rules)
    }

    fn reminder(&self) -> Option<String> {
        self.game.guide()?.reminder()
    }

    fn strategy(&self, position: &Position) -> Result<Option<String>> {
        let position = self.unwrap(position)?;
        Ok(self
            .game
            .guide()
            .filter(|_| self.game.outcome(position).is_none())
            .and_then(|guide| guide.strategy(position)))
    }

    fn remark(&self, position: &Position) -> Result<Option<Remark>> {
        let position = self.unwrap(position)?;
        Ok(self.game.guide().and_then(|guide| guide.remark(position)))
    }

    fn pieces(&self) -> &'static str {
        self.game.guide().map_or("", Guide::pieces)
    }

    fn arrange(&self, board: &Board, to_move: &str) -> Result<Position> {
        let guide = self.game.guide().ok_or_else(|| Error::new(ErrorKind::BadRequest, "this game has no set-up"))?;
        Ok(self.wrap(guide.arrange(board, to_move).map_err(|cause| Error::new(ErrorKind::BadPosition, cause))?))
    }

    fn step(&self, position: &Position, typed: &str) -> Result<Step> {
        let (game, position) = (&*self.game, self.unwrap(position)?);
        // The page sends moves as the game spells them, which needs no list of all their names.
        let spelt = self.legal_moves(position).into_iter().find(|&chosen| game.format_move(position, chosen) == typed);
        let chosen = spelt.map_or_else(|| self.read_move(position, typed), Ok)?;
        Ok(self.made(position, chosen))
    }

    fn step_by_number(&self, position: &Position, number: u64) -> Result<Option<Step>> {
        let position = self.unwrap(position)?;
        let moves = self.legal_moves(position);
        Ok(number.checked_rem(moves.len() as u64).map(|at| self.made(position, moves[at as usize])))
    }

    fn move_names(&self, position: &Position, most: usize) -> Result<Vec<String>> {
        let position = self.unwrap(position)?;
        Ok(self.legal_moves(position).into_iter().take(most).map(|it| self.game.format_move(position, it)).collect())
    }

    fn file(&self) -> Option<&str> {
        self.game.guide()?.file()
    }

    fn findings(&self) -> Findings {
        self.game.guide().map(Guide::findings).unwrap_or_default()
    }

    fn count_moves(&self, position: &Position) -> Result<usize> {
        let position = self.unwrap(position)?;
        Ok(if self.game.outcome(position).is_some() { 0 } else { self.game.count_moves(position) })
    }

    fn image_for(&self, position: &Position, side: &str) -> Result<Option<Position>> {
        let position = self.unwrap(position)?;
        let mut images = vec![position.clone()];
        self.game.symmetric_images(position, &mut images);
        Ok(images.into_iter().find(|image| self.game.to_move(image) == Some(side)).map(|image| self.wrap(image)))
    }
}
