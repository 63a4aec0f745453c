//! `mnk:3x3,k=3` under its own name.

use super::{Mnk, Move, Position};
use crate::{Arrays, Board, Game, GameError, Guide, Key, Layer, Route, Spec, Value};

/// Tic-tac-toe.
#[derive(Clone, Debug)]
pub struct TicTacToe(Mnk);

impl TicTacToe {
    /// The game.
    pub fn new() -> Self {
        Self(Mnk::new(3, 3, 3).expect("3x3 is within the limits"))
    }
}

impl Default for TicTacToe {
    fn default() -> Self {
        Self::new()
    }
}

macro_rules! as_in_mnk {
    ($(fn $name:ident($($argument:ident: $type:ty),*) -> $result:ty;)*) => {
        $(fn $name(&self, $($argument: $type),*) -> $result {
            self.0.$name($($argument),*)
        })*
    };
}

impl Game for TicTacToe {
    type Position = Position;
    type Move = Move;

    const NAME: &'static str = "tictactoe";
    const SUMMARY: &'static str = "Three in a line on a 3x3 board";
    const RULES_VERSION: u32 = Mnk::RULES_VERSION;

    fn from_spec(spec: &Spec) -> Result<Self, GameError> {
        if let Some(size) = spec.size() {
            return Err(GameError::new(format!("tictactoe takes no size, not {size:?}; try mnk:4x4,k=3")));
        }
        spec.allow_options(&[])?;
        Ok(Self::new())
    }

    as_in_mnk! {
        fn start() -> Option<Position>;
        fn outcome(position: &Position) -> Option<Value>;
        fn moves(position: &Position, moves: &mut Vec<Move>) -> ();
        fn play(position: &Position, chosen: Move) -> Position;
        fn layer(position: &Position) -> Layer;
        fn key_bits() -> u32;
        fn key(position: &Position) -> Key;
        fn position(key: Key) -> Position;
        fn canonical_key(position: &Position) -> Key;
        fn symmetric_images(position: &Position, images: &mut Vec<Position>) -> ();
        fn parse_position(text: &str) -> Result<Position, GameError>;
        fn format_position(position: &Position) -> String;
        fn format_move(position: &Position, chosen: Move) -> String;
        fn to_move(position: &Position) -> Option<&'static str>;
        fn last_ply() -> Option<usize>;
        fn arrays() -> Option<&dyn Arrays<Position>>;
        fn guide() -> Option<&dyn Guide<Position, Move>>;
        fn board(position: &Position) -> Option<Board>;
        fn route(position: &Position, chosen: Move) -> Option<Route>;
    }
}
