//! A game seen as ranks joined by moves. Only this and its walkers are compiled for each game.

use std::ops::Range;

use hindsolve_games::{Game, GameError, Index, Layer, Place, Rank, RankSet, Tally, check_place};
use hindsolve_storage::{Error, Result};
use hindsolve_tablebase::enumerate::Code;
use hindsolve_tablebase::enumerate::by_index::{Layout, Values, broken_rule, index_of};

use super::bulk::BulkWalker;
use super::walker::PlainWalker;
use crate::enumerate::rows::Rows;

/// Gives the verdict at a place in a layer that is already solved.
pub(super) type Deeper<'a> = dyn Fn(Place) -> Result<Code> + Sync + 'a;

pub(super) trait Graph: Sync {
    /// A walker for one thread. It asks which unmoves keep the turn only if some move inside the layer does.
    fn walker(&self, layer: Layer, keeps_turn: bool) -> Box<dyn Walker + '_>;

    /// Whether its walkers trace nothing, as tests have checked its unmoves.
    fn is_trusted(&self) -> bool;

    fn is_counted(&self, layer: Layer) -> bool;

    /// What the positions with these ranks add to `stats`.
    fn count(&self, layer: Layer, ranks: Range<u64>, values: &Values, up_to_symmetry: bool) -> Result<Rows>;

    /// An error that names the rule that the game breaks at this place, if it breaks one.
    fn check(&self, place: Place) -> Result<()>;

    /// The error for a broken rule.
    fn broken(&self, cause: &str) -> Error;
}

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
        let vague = || self.broken(&format!("its index and its moves disagree in layer {}", place.layer.0));
        self.check(place).err().unwrap_or_else(vague)
    }
}

impl<G: Game> Graph for IndexedGame<'_, G> {
    fn walker(&self, layer: Layer, keeps_turn: bool) -> Box<dyn Walker + '_> {
        match self.index.bulk() {
            Some(bulk) => Box::new(BulkWalker::new(self, bulk, layer)),
            None => Box::new(PlainWalker::new(self, layer, keeps_turn)),
        }
    }

    fn is_trusted(&self) -> bool {
        self.index.bulk().is_some()
    }

    fn is_counted(&self, layer: Layer) -> bool {
        self.index.is_counted(layer)
    }

    fn count(&self, layer: Layer, ranks: Range<u64>, values: &Values, up_to_symmetry: bool) -> Result<Rows> {
        let (&Self { game, index, .. }, mut rows) = (self, Rows::default());
        let (mut tallies, mut images) = (Vec::new(), Vec::new());
        for place in ranks.map(|rank| Place { layer, rank: Rank(rank) }) {
            let Some(position) = index.unrank(place) else { continue };
            index.tally(&position, up_to_symmetry, &mut tallies);
            if tallies.is_empty() {
                images.clear();
                if !up_to_symmetry {
                    game.symmetric_images(&position, &mut images);
                }
                let is_new = |&at: &usize| images[at] != position && !images[..at].contains(&images[at]);
                tallies.push(Tally::new(layer.0, None, 1 + (0..images.len()).filter(is_new).count() as u64));
            }
            let verdict = values.get(place)?.verdict(game.has_points().then_some(0));
            let over = game.outcome(&position).is_some();
            tallies.drain(..).for_each(|tally| rows.record(tally, verdict, over));
        }
        Ok(rows)
    }

    fn check(&self, place: Place) -> Result<()> {
        let checked = check_place(self.game, self.index, self.layout.layers(), place);
        checked.map(drop).map_err(|cause| broken_rule(self.game, &cause))
    }

    fn broken(&self, cause: &str) -> Error {
        broken_rule(self.game, &GameError::new(cause))
    }
}
