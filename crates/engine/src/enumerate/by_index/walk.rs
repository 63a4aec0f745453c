//! What a walker of one layer's moves is given, and what it finds.

use hindsolve_games::{Game, GameError, Index, Place, RankSet, check_place};
use hindsolve_storage::{Error, Result};
use hindsolve_tablebase::enumerate::Code;
use hindsolve_tablebase::enumerate::by_index::{Layout, broken_rule, index_of};

/// Gives the verdict at a place in a layer that is already solved.
pub(super) type Deeper<'a> = dyn Fn(Place) -> Result<Code> + Sync + 'a;

/// Walks the moves of one layer.
pub(super) trait Walker {
    /// Adds the positions among these ranks, with their exits, to a survey.
    fn survey(&mut self, ranks: RankSet, deeper: &Deeper<'_>, survey: &mut Survey) -> Result<()>;

    /// The ranks that have a move to one of these positions, and perhaps some that no position has.
    fn parents(&mut self, positions: RankSet) -> &Parents;

    /// The bits of those positions that have a move to one of `targets`, a bitmap of the layer.
    fn with_move_into(&mut self, positions: RankSet, targets: &[u64]) -> u64;

    fn trace(&self) -> Trace;
}

/// One word of ranks.
pub(super) struct Survey {
    pub positions: u64,
    pub with_exit: u64,
    /// For a position with an exit: the outcome if the game is over, or else the best move that leaves the layer.
    pub best: [Code; 64],
}

impl Survey {
    pub const EMPTY: Self = Self { positions: 0, with_exit: 0, best: [Code::DRAW; 64] };

    #[inline]
    pub fn add_exit(&mut self, rank: u64, worth: Code) {
        let (bit, best) = (RankSet::of(rank).bits, &mut self.best[rank as usize % 64]);
        *best = if self.with_exit & bit == 0 { worth } else { worth.max(*best) };
        self.with_exit |= bit;
    }
}

/// Parents by whether their move hands over the turn.
#[derive(Default)]
pub(super) struct Parents {
    pub passing: Vec<RankSet>,
    pub keeping: Vec<RankSet>,
}

/// What walkers have seen of the moves inside a layer.
#[derive(Clone, Copy, Default)]
pub(super) struct Trace {
    /// The sum of the hashes of those seen forward, less that of those seen backward.
    pub moves: u64,
    /// Whether one of them keeps the turn.
    pub keeps_turn: bool,
}

impl Trace {
    pub fn add(&mut self, other: Self) {
        self.moves = self.moves.wrapping_add(other.moves);
        self.keeps_turn |= other.keeps_turn;
    }
}

pub(super) struct IndexedGame<'a, G: Game> {
    pub game: &'a G,
    pub index: &'a dyn Index<G::Position>,
    pub layout: &'a Layout,
}

impl<'a, G: Game> IndexedGame<'a, G> {
    pub fn new(game: &'a G, layout: &'a Layout) -> Result<Self> {
        Ok(Self { game, index: index_of(game)?, layout })
    }

    /// The solver's own tests are quick and say little, so the slow check words the error.
    #[cold]
    pub fn fault_at(&self, place: Place) -> Error {
        let vague = GameError::new(format!("its index and its moves disagree in layer {}", place.layer.0));
        self.check_place(place).err().unwrap_or_else(|| broken_rule(self.game, &vague))
    }

    pub fn check_place(&self, place: Place) -> Result<()> {
        let checked = check_place(self.game, self.index, self.layout.layers(), place);
        checked.map(drop).map_err(|cause| broken_rule(self.game, &cause))
    }
}
