//! What the explorer asks for.

use serde::Deserialize;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Request {
    /// Where the game began. Empty means the table's first position for `seed`.
    pub from: String,
    pub seed: u64,
    /// The side that a random first position is won for; empty for either.
    pub winner: String,
    /// A board that was set up, in place of `from`.
    pub arranged: Option<Arrangement>,
    /// Whether a `from` that is written as moves counts up to a bad one.
    pub salvage: bool,
    pub moves: Vec<String>,
    /// How many of the moves have been made; the rest can be redone. All of them, if absent.
    pub ply: Option<usize>,
    /// How many of the game's first positions the page has verdicts for. A search is too slow to repeat for each.
    pub known: usize,
    /// Whether values are hidden, so that the part of the board that is sent must not follow the best move.
    pub hidden: bool,
    /// The row and column at the top left, on a board too large to send whole.
    pub corner: Option<[usize; 2]>,
}

/// A board as the page has set it up.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Arrangement {
    pub rows: Vec<String>,
    pub to_move: String,
}
