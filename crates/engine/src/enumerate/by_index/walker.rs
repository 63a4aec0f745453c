//! The walker for any game: it plays and ranks each move and unmove, and checks the game's rules on the way.

use hindsolve_games::{Effect, Game, GameError, Layer, Place, Rank, RankSet, check_ending};
use hindsolve_storage::{ErrorKind, Result};
use hindsolve_tablebase::enumerate::Code;
use hindsolve_tablebase::enumerate::by_index::{broken_rule, evaluate};

use super::walk::{Deeper, IndexedGame, Parents, Survey, Trace, Walker};

pub(super) struct PlainWalker<'a, G: Game> {
    indexed: &'a IndexedGame<'a, G>,
    layer: Layer,
    keeps_turn: bool,
    trace: Trace,
    moves: Vec<G::Move>,
    positions: Vec<G::Position>,
    ranks: DistinctRanks,
    parents: Parents,
}

impl<'a, G: Game> PlainWalker<'a, G> {
    pub fn new(indexed: &'a IndexedGame<'a, G>, layer: Layer, keeps_turn: bool) -> Self {
        let (trace, moves, positions, parents) = Default::default();
        Self { indexed, layer, keeps_turn, trace, moves, positions, ranks: DistinctRanks::new(), parents }
    }

    fn place(&self, rank: u64) -> Place {
        Place { layer: self.layer, rank: Rank(rank) }
    }

    fn survey_position(&mut self, rank: u64, deeper: &Deeper<'_>, survey: &mut Survey) -> Result<()> {
        let (indexed @ &IndexedGame { game, index, layout }, place) = (self.indexed, self.place(rank));
        let Some(position) = index.unrank(place) else { return Ok(()) };
        if index.rank(&position) != Some(place) || game.layer(&position) != place.layer {
            return Err(indexed.fault_at(place));
        }
        survey.positions |= RankSet::of(rank).bits;
        if let Some(outcome) = game.outcome(&position) {
            let placed = |rule| GameError::new(format!("at {:?} {rule}", game.format_position(&position)));
            check_ending(game, &position, outcome).map_err(|rule| broken_rule(game, &placed(rule)))?;
            survey.add_exit(rank, Code::finished(game, &position, outcome)?);
            return Ok(());
        }
        self.moves.clear();
        game.moves(&position, &mut self.moves);
        if self.moves.is_empty() {
            return Err(indexed.fault_at(place));
        }
        let deeper = |to: Place| if to.layer > place.layer { deeper(to) } else { Err(indexed.fault_at(place)) };
        // Playing every move first lets the processor work on several children at once.
        self.positions.clear();
        self.positions.extend(self.moves.iter().map(|&chosen| game.play(&position, chosen)));
        self.ranks.clear();
        for (child, &chosen) in self.positions.iter().zip(&self.moves) {
            let effect = Effect::checked(game, &position, chosen, child).map_err(|_| indexed.fault_at(place))?;
            match index.rank(child) {
                Some(target) if target.layer == place.layer => {
                    self.trace.keeps_turn |= effect.keeps_turn;
                    self.ranks.insert(target.rank.0);
                }
                _ => match evaluate(game, layout, child, &deeper) {
                    Ok(code) => survey.add_exit(rank, code.before(effect)?),
                    Err(error) if error.kind() == ErrorKind::OutsideTable => return Err(indexed.fault_at(place)),
                    Err(error) => return Err(error),
                },
            }
        }
        self.trace.moves = self.ranks.list.iter().fold(self.trace.moves, |sum, &to| sum.wrapping_add(hash(rank, to)));
        Ok(())
    }

    /// Whether the position with this rank has a move inside the layer that passes a test, which is given the rank
    /// that the move leads to and whether it keeps the turn.
    #[inline]
    fn any_move(&mut self, rank: u64, mut test: impl FnMut(u64, bool) -> bool) -> bool {
        let IndexedGame { game, index, .. } = *self.indexed;
        let Some(position) = index.unrank(self.place(rank)).filter(|found| game.outcome(found).is_none()) else {
            return false;
        };
        self.moves.clear();
        game.moves(&position, &mut self.moves);
        self.moves.iter().any(|&chosen| {
            let target = index.rank(&game.play(&position, chosen)).filter(|target| target.layer == self.layer);
            target.is_some_and(|target| test(target.rank.0, game.keeps_turn(&position, chosen)))
        })
    }
}

impl<G: Game> Walker for PlainWalker<'_, G> {
    fn survey(&mut self, ranks: RankSet, deeper: &Deeper<'_>, survey: &mut Survey) -> Result<()> {
        ranks.ranks().try_for_each(|rank| self.survey_position(rank, deeper, survey))
    }

    fn parents(&mut self, positions: RankSet) -> &Parents {
        let IndexedGame { index, layout, .. } = *self.indexed;
        let mut parents = std::mem::take(&mut self.parents);
        parents.passing.clear();
        parents.keeping.clear();
        for rank in positions.ranks() {
            self.positions.clear();
            index.unrank(self.place(rank)).inspect(|position| index.unmoves(position, &mut self.positions));
            self.ranks.clear();
            for parent in self.positions.iter().filter_map(|parent| index.rank(parent)) {
                // A parent of another layer stays past the end of this one, and spoils the sum.
                self.ranks.insert(if parent.layer == self.layer { parent.rank.0 } else { u64::MAX });
            }
            for at in 0..self.ranks.list.len() {
                let parent = self.ranks.list[at];
                self.trace.moves = self.trace.moves.wrapping_sub(hash(parent, rank));
                if !self.keeps_turn {
                    parents.passing.push(RankSet::of(parent));
                } else if parent < layout.size(self.layer) {
                    // An unmove does not tell what its move does to the turn, and there may be one of each kind.
                    self.any_move(parent, |target, keeps_turn| {
                        let kind = if keeps_turn { &mut parents.keeping } else { &mut parents.passing };
                        kind.extend((target == rank).then(|| RankSet::of(parent)));
                        false
                    });
                }
            }
        }
        self.parents = parents;
        &self.parents
    }

    fn with_move_into(&mut self, positions: RankSet, targets: &[u64]) -> u64 {
        positions.filter(|rank| self.any_move(rank, |target, _| RankSet::of(target).among(targets) != 0))
    }

    fn trace(&self) -> Trace {
        self.trace
    }
}

#[inline]
fn hash(from: u64, to: u64) -> u64 {
    let mix = |number: u64, odd: u64| {
        let wide = u128::from(number ^ odd) * u128::from(odd);
        wide as u64 ^ (wide >> 64) as u64
    };
    mix(mix(from, 0x9e37_79b9_7f4a_7c15).wrapping_add(to), 0xbf58_476d_1ce4_e5b9)
}

/// A short list with no repeats. Two moves can lead to symmetric positions, which must count as one.
struct DistinctRanks {
    list: Vec<u64>,
    /// By a hash of the rank, the last use of the list that had such a rank. It spares nearly every search.
    seen: [u16; 1 << Self::HASH_BITS],
    stamp: u16,
}

impl DistinctRanks {
    const HASH_BITS: u32 = 11;

    fn new() -> Self {
        Self { list: Vec::new(), seen: [0; _], stamp: 0 }
    }

    #[inline]
    fn clear(&mut self) {
        self.list.clear();
        self.stamp = self.stamp.wrapping_add(1);
    }

    #[inline(always)]
    fn insert(&mut self, rank: u64) {
        let seen = &mut self.seen[(rank.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - Self::HASH_BITS)) as usize];
        if *seen != self.stamp || !self.list.contains(&rank) {
            *seen = self.stamp;
            self.list.push(rank);
        }
    }
}
