//! A game seen as ranks joined by moves. Only this and its walkers are compiled for each game.

use std::ops::Range;

use hindsolve_games::{Game, GameError, Layer, Place, Rank, Tally};
use hindsolve_storage::{Error, Result};
use hindsolve_tablebase::enumerate::by_index::{Values, broken_rule};
use hindsolve_tablebase::enumerate::clock_limit;

use super::bulk::BulkWalker;
use super::walk::{IndexedGame, Walker};
use super::walker::PlainWalker;
use crate::enumerate::rows::Rows;

pub(super) trait Graph: Sync {
    /// A walker for one thread. It asks which unmoves keep the turn only if some move inside the layer does.
    fn walker(&self, layer: Layer, keeps_turn: bool) -> Box<dyn Walker + '_>;

    /// Whether its walkers trace nothing, as tests have checked its unmoves.
    fn is_trusted(&self) -> bool;

    fn is_counted(&self, layer: Layer) -> bool;

    /// What is not decided by this round is drawn.
    fn last_round(&self) -> u32;

    /// What the positions with these ranks add to `stats`.
    fn count(&self, layer: Layer, ranks: Range<u64>, values: &Values, up_to_symmetry: bool) -> Result<Rows>;

    /// An error that names the rule that the game breaks at this place, if it breaks one.
    fn check(&self, place: Place) -> Result<()>;

    /// The error for a broken rule.
    fn broken(&self, cause: &str) -> Error;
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

    fn last_round(&self) -> u32 {
        clock_limit(self.game).unwrap_or(u32::MAX)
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
        self.check_place(place)
    }

    fn broken(&self, cause: &str) -> Error {
        broken_rule(self.game, &GameError::new(cause))
    }
}
