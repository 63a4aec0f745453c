//! A game seen as ranks joined by moves. This is the only part of the method that is compiled for each game.

use hindsolve_games::{Effect, Game, GameError, Index, Layer, Place, Rank, Tally, check_place};
use hindsolve_storage::{Error, ErrorKind, Result};
use hindsolve_tablebase::enumerate::Code;
use hindsolve_tablebase::enumerate::by_index::{Layout, broken_rule, evaluate, index_of};

/// Gives the verdict at a place in a layer that is already solved.
pub(super) type Solved<'a> = dyn Fn(Place) -> Result<Code> + Sync + 'a;

pub(super) trait Graph: Sync {
    /// A walker for one thread.
    fn walker(&self) -> Box<dyn Walker + '_>;

    fn is_counted(&self, layer: Layer) -> bool;

    /// An error that names the rule that the game breaks at this place, if it breaks one.
    fn check(&self, place: Place) -> Result<()>;

    /// The error for a broken rule.
    fn broken(&self, cause: &str) -> Error;
}

/// What lies ahead of a position.
pub(super) struct Ahead<'a> {
    /// The outcome if the game is over, or else the best of the moves that leave the layer.
    pub exit: Option<Code>,
    /// The distinct ranks that its other moves lead to.
    pub inside: &'a [u32],
}

/// Each method gives `None` for a place that no position has.
pub(super) trait Walker {
    fn ahead(&mut self, place: Place, solved: &Solved<'_>) -> Result<Option<Ahead<'_>>>;

    /// The distinct ranks of the same layer that have a move to this place.
    fn behind(&mut self, place: Place) -> Option<&[u32]>;

    /// Whether the game is over, and what the position adds to `stats`.
    fn tally(&mut self, place: Place, up_to_symmetry: bool) -> Option<(bool, &[Tally])>;
}

pub(super) struct IndexedGame<'a, G: Game> {
    game: &'a G,
    index: &'a dyn Index<G::Position>,
    layout: &'a Layout,
}

impl<'a, G: Game> IndexedGame<'a, G> {
    pub fn new(game: &'a G, layout: &'a Layout) -> Result<Self> {
        Ok(Self { game, index: index_of(game)?, layout })
    }

    /// The solver's own tests are quick and say little, so the slow check words the error.
    #[cold]
    fn fault_at(&self, place: Place) -> Error {
        let vague = || self.broken(&format!("its index and its moves disagree in layer {}", place.layer.0));
        self.check(place).err().unwrap_or_else(vague)
    }
}

impl<G: Game> Graph for IndexedGame<'_, G> {
    fn walker(&self) -> Box<dyn Walker + '_> {
        let (moves, positions, tallies) = Default::default();
        Box::new(GameWalker { indexed: self, moves, positions, tallies, ranks: DistinctRanks::new() })
    }

    fn is_counted(&self, layer: Layer) -> bool {
        self.index.is_counted(layer)
    }

    fn check(&self, place: Place) -> Result<()> {
        let checked = check_place(self.game, self.index, self.layout.layers(), place);
        checked.map(drop).map_err(|cause| broken_rule(self.game, &cause))
    }

    fn broken(&self, cause: &str) -> Error {
        broken_rule(self.game, &GameError::new(cause))
    }
}

struct GameWalker<'a, G: Game> {
    indexed: &'a IndexedGame<'a, G>,
    moves: Vec<G::Move>,
    positions: Vec<G::Position>,
    tallies: Vec<Tally>,
    ranks: DistinctRanks,
}

impl<G: Game> Walker for GameWalker<'_, G> {
    fn ahead(&mut self, place: Place, solved: &Solved<'_>) -> Result<Option<Ahead<'_>>> {
        let indexed @ &IndexedGame { game, index, layout } = self.indexed;
        let Some(position) = index.unrank(place) else { return Ok(None) };
        if index.rank(&position) != Some(place) || game.layer(&position) != place.layer {
            return Err(indexed.fault_at(place));
        }
        if let Some(outcome) = game.outcome(&position) {
            return Ok(Some(Ahead { exit: Some(Code::finished(game, &position, outcome)?), inside: &[] }));
        }
        self.moves.clear();
        game.moves(&position, &mut self.moves);
        if self.moves.is_empty() {
            return Err(indexed.fault_at(place));
        }
        self.ranks.clear();
        let mut exit = None;
        let deeper =
            |target: Place| if target.layer > place.layer { solved(target) } else { Err(indexed.fault_at(place)) };
        // Playing every move first lets the processor work on several children at once.
        self.positions.clear();
        self.positions.extend(self.moves.iter().map(|&chosen| game.play(&position, chosen)));
        for (child, &chosen) in self.positions.iter().zip(&self.moves) {
            let effect = Effect::checked(game, &position, chosen, child).map_err(|_| indexed.fault_at(place))?;
            match index.rank(child) {
                Some(target) if target.layer == place.layer && effect.keeps_turn => return Err(needs_keys(game)),
                Some(target) if target.layer == place.layer => self.ranks.insert(target.rank),
                _ => match evaluate(game, layout, child, &deeper) {
                    Ok(code) => exit = exit.max(Some(code.before(effect)?)),
                    Err(error) if error.kind() == ErrorKind::OutsideTable => return Err(indexed.fault_at(place)),
                    Err(error) => return Err(error),
                },
            }
        }
        Ok(Some(Ahead { exit, inside: &self.ranks.list }))
    }

    fn behind(&mut self, place: Place) -> Option<&[u32]> {
        let index = self.indexed.index;
        self.positions.clear();
        index.unmoves(&index.unrank(place)?, &mut self.positions);
        self.ranks.clear();
        for parent in self.positions.iter().filter_map(|parent| index.rank(parent)) {
            self.ranks.insert(if parent.layer == place.layer { parent.rank } else { Rank(u64::MAX) });
        }
        Some(&self.ranks.list)
    }

    fn tally(&mut self, place: Place, up_to_symmetry: bool) -> Option<(bool, &[Tally])> {
        let &IndexedGame { game, index, .. } = self.indexed;
        let position = index.unrank(place)?;
        self.tallies.clear();
        index.tally(&position, up_to_symmetry, &mut self.tallies);
        if self.tallies.is_empty() {
            self.positions.clear();
            if !up_to_symmetry {
                game.symmetric_images(&position, &mut self.positions);
            }
            let images = &self.positions;
            let is_new = |&at: &usize| images[at] != position && !images[..at].contains(&images[at]);
            self.tallies.push(Tally::new(place.layer.0, None, 1 + (0..images.len()).filter(is_new).count() as u64));
        }
        Some((game.outcome(&position).is_some(), &self.tallies))
    }
}

#[cold]
fn needs_keys<G: Game>(game: &G) -> Error {
    let message = format!("{} keeps the turn inside a layer, which needs solving by key; drop its index", game.spec());
    Error::new(ErrorKind::BadRequest, message)
}

/// A short list with no repeats. Two moves can lead to symmetric positions, which must count as one.
struct DistinctRanks {
    list: Vec<u32>,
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

    /// A rank past the end of every layer stays past it, for the solver to notice.
    #[inline(always)]
    fn insert(&mut self, rank: Rank) {
        let rank = u32::try_from(rank.0).unwrap_or(u32::MAX);
        let seen = &mut self.seen[(rank.wrapping_mul(0x9e37_79b1) >> (32 - Self::HASH_BITS)) as usize];
        if *seen != self.stamp || !self.list.contains(&rank) {
            *seen = self.stamp;
            self.list.push(rank);
        }
    }
}
