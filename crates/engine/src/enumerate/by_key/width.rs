//! What a thread costs in memory. It holds all of one position's moves at once, however many there are.

use hindsolve_games::Game;

use super::discovery::LANE_BYTES;
use super::sample::Sample;
use crate::Resources;

/// The allocator keeps what a thread has freed for that thread, so even an idle one holds the most that it ever used.
const THREAD_BYTES: u64 = 3 * LANE_BYTES;
/// A move, its key and layer, their sorted copies, and the place where its layer waits.
const MOVE_BYTES: u64 = 128;
/// What one thread needs beside its moves and the arrays, which spill.
const BASE_BYTES: u64 = Resources::OVERHEAD / 3;
/// With more moves than this, following the root alone would cost more than a whole estimate may.
const MOST_SAMPLED: u64 = 1 << 17;
const MOVE_SECONDS: f64 = 50e-9;

/// The number of the root's moves. In the games that have very many, no later position has more.
#[derive(Clone, Copy, Default)]
pub(super) struct Width(u64);

impl Width {
    pub fn of<G: Game>(game: &G, root: &G::Position) -> Self {
        let mut moves = Vec::new();
        if game.outcome(root).is_none() {
            game.moves(root, &mut moves);
        }
        Self(moves.len() as u64)
    }

    pub fn least_memory(self) -> u64 {
        BASE_BYTES + MOVE_BYTES * self.0
    }

    pub fn most_threads(self, memory: u64) -> usize {
        (memory / (THREAD_BYTES + MOVE_BYTES * self.0)).max(1) as usize
    }

    /// For a game too wide to sample: each of the root's moves leads to a layer, and the mean position has half as many.
    pub fn in_place_of_sample(self, positions: f64) -> Option<Sample> {
        let (layers, moves) = (self.0 as f64, positions * self.0 as f64 / 2.0);
        (self.0 > MOST_SAMPLED).then(|| Sample {
            layers,
            positions,
            moves,
            mixed_moves: moves,
            widest: (positions / layers).max(1.0),
            busiest: moves / layers,
            move_seconds: MOVE_SECONDS,
            ended: true,
            ..Sample::default()
        })
    }
}
