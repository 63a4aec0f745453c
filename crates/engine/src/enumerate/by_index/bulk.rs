//! The walker for a game that has a [`Bulk`].

use hindsolve_games::{Bulk, Effect, Exit, Game, Layer, RankSet};
use hindsolve_storage::Result;
use hindsolve_tablebase::enumerate::by_index::evaluate;
use hindsolve_tablebase::enumerate::{Code, clock_limit};

use super::walk::{Deeper, IndexedGame, Parents, Survey, Trace, Walker};

pub(super) struct BulkWalker<'a, G: Game> {
    indexed: &'a IndexedGame<'a, G>,
    bulk: &'a dyn Bulk<G::Position>,
    layer: Layer,
    exits: Vec<(u64, Exit<G::Position>)>,
    parents: Parents,
}

impl<'a, G: Game> BulkWalker<'a, G> {
    pub fn new(indexed: &'a IndexedGame<'a, G>, bulk: &'a dyn Bulk<G::Position>, layer: Layer) -> Self {
        Self { indexed, bulk, layer, exits: Vec::new(), parents: Parents::default() }
    }
}

impl<G: Game> Walker for BulkWalker<'_, G> {
    fn survey(&mut self, ranks: RankSet, deeper: &Deeper<'_>, survey: &mut Survey) -> Result<()> {
        let IndexedGame { game, layout, .. } = *self.indexed;
        survey.positions |= self.bulk.survey(self.layer, ranks, &mut self.exits);
        let is_clocked = clock_limit(game).is_some();
        let before = |code: Code| if is_clocked { Ok(code.before_zeroing()) } else { code.before(Effect::PLAIN) };
        for (rank, exit) in self.exits.drain(..) {
            let worth = match exit {
                Exit::Finished(outcome) => Code::new(outcome, 0),
                Exit::To(place) => before(deeper(place)?)?,
                Exit::Declined(child) => before(evaluate(game, layout, &child, deeper)?)?,
            };
            survey.add_exit(rank, worth);
        }
        Ok(())
    }

    fn parents(&mut self, positions: RankSet) -> &Parents {
        self.parents.passing.clear();
        self.bulk.parents(self.layer, positions, &mut self.parents.passing);
        &self.parents
    }

    fn with_move_into(&mut self, positions: RankSet, targets: &[u64]) -> u64 {
        self.bulk.with_move_into(self.layer, positions, targets)
    }

    fn trace(&self) -> Trace {
        Trace::default()
    }
}
