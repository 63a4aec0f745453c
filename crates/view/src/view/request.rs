//! What the explorer asks for.

use serde::Deserialize;

/// One moment of a game, as the page asks for it.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Request {
    /// Where the game began. Empty means the table's first position for `seed`.
    pub(super) from: String,
    pub(super) seed: u64,
    /// That of the table's reply, which without one is its best move.
    pub(super) skill: Option<f64>,
    /// The side that a random first position is won for; empty for either.
    pub(super) winner: String,
    /// A board that was set up, in place of `from`.
    pub(super) arranged: Option<Arrangement>,
    /// Whether a `from` that is written as moves counts up to a bad one.
    pub(super) salvage: bool,
    pub(super) moves: Vec<String>,
    /// How many of the moves have been made; the rest can be redone. All of them, if absent.
    pub(super) ply: Option<usize>,
    /// How many of the game's first positions the page has verdicts for. A search is too slow to repeat for each.
    pub(super) known: usize,
    /// Whether values are hidden, so that the part of the board that is sent must not follow the best move.
    pub(super) hidden: bool,
    /// The row and column at the top left, on a board too large to send whole.
    pub(super) corner: Option<[usize; 2]>,
}

/// A board as the page has set it up.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Arrangement {
    pub rows: Vec<String>,
    pub to_move: String,
}
