//! Probing a table.

use std::sync::Arc;

use hindsolve_games::connect::{Connect, Position};
use hindsolve_games::{Game, Value, Verdict};
use hindsolve_storage::{Error, ErrorKind, Result, Store};

use super::{Instructions, Layout, Ply, Profile, Side, boards};
use crate::search::Search;
use crate::{Limit, Listed, Probe};

pub(super) struct Reader {
    kept: Arc<Kept>,
    /// For a table that stops short of the full board.
    search: Option<Search>,
}

/// The part of a table that is on disk.
struct Kept {
    layout: Layout,
    instructions: Instructions,
    /// The layout's squares, as bits of a position.
    bits: Vec<u8>,
    /// Each ply from the root's, if it is kept.
    plies: Vec<Option<Ply>>,
}

impl Reader {
    pub fn new(layout: Layout, store: &Store) -> Self {
        let plies = layout.plies().map(|ply| layout.keeps(ply).then(|| Ply::values(&layout, store, ply))).collect();
        let bits = layout.squares().iter().map(|&square| layout.bit(square) as u8).collect();
        let search = layout.keep.to.map(|_| Search::new(&layout.game, layout.distance));
        Self { kept: Arc::new(Kept { plies, bits, layout, instructions: Instructions::best() }), search }
    }
}

impl Kept {
    /// The verdict of an unfinished position that the table covers.
    fn verdict(&self, position: &Position) -> Result<Verdict> {
        match self.plies.get(self.layout.depth(position.ply())) {
            Some(Some(ply)) => self.instructions.run(
                #[inline(always)]
                || self.look_up(ply, position),
            ),
            _ => self.look_ahead(position),
        }
    }

    #[inline(always)]
    fn look_up(&self, ply: &Ply, position: &Position) -> Result<Verdict> {
        let (layout, profile) = (&self.layout, Profile::of(&self.layout.game, position));
        let (position, profile) = if layout.stores(&profile) {
            (*position, profile)
        } else {
            (layout.game.mirrored(position), profile.mirrored())
        };
        let leaf = ply.leaf(layout, &profile, &position, self.path(&position))?;
        Ok(layout.verdict(leaf, Side::to_move(position.ply())))
    }

    /// The best move's verdict, for a ply that is not kept.
    fn look_ahead(&self, position: &Position) -> Result<Verdict> {
        let Layout { game, distance, .. } = &self.layout;
        let mut moves = Vec::with_capacity(game.width());
        game.moves(position, &mut moves);
        let children = moves.iter().map(|&chosen| game.play(position, chosen));
        let ending = |child: &Position| Some(Verdict::new(game.outcome(child)?.opposite(), distance.then_some(1)));
        // Nothing beats a win in one; without distances, nothing beats any win.
        let unbeatable = Some(Verdict::new(Value::Win, distance.then_some(1)));
        let mut best = children.clone().filter_map(|child| ending(&child)).max();
        for child in children {
            if best != unbeatable && ending(&child).is_none() {
                best = best.max(Some(self.verdict(&child)?.before_move()));
            }
        }
        Ok(best.unwrap_or(Verdict::finished(Value::Draw)))
    }

    /// A bit for each level, set where the stone is the first player's.
    #[inline(always)]
    fn path(&self, position: &Position) -> u128 {
        let (filled, first) = (position.filled(), position.first_player());
        let mut path = 0;
        if self.layout.game.key_bits() <= u64::BITS {
            for &bit in self.bits.iter().rev() {
                path = path << (filled as u64 >> bit & 1) | (first as u64 >> bit & 1);
            }
            return path.into();
        }
        self.bits.iter().rev().fold(0, |path, &bit| path << (filled >> bit & 1) | (first >> bit & 1))
    }
}

impl Probe<Connect> for Reader {
    fn probe(&self, position: &Position) -> Result<Verdict> {
        let layout = &self.kept.layout;
        match (layout.excludes(position), &self.search) {
            (Some(cause), _) => Err(Error::new(ErrorKind::OutsideTable, cause)),
            (None, Some(search)) if position.ply() > layout.last_answered() => search.probe(position),
            (None, _) => self.kept.verdict(position),
        }
    }

    fn exceeds(&self, position: &Position, bound: Verdict) -> Result<Option<bool>> {
        let layout = &self.kept.layout;
        let is_searched = position.ply() > layout.last_answered() && layout.excludes(position).is_none();
        self.search.as_ref().filter(|_| is_searched).map_or(Ok(None), |search| search.exceeds(position, bound))
    }

    fn segments_total(&self) -> Option<u64> {
        let layout = &self.kept.layout;
        Some(layout.plies().filter(|&ply| layout.keeps(ply)).map(|ply| layout.segments(ply)).sum())
    }

    fn last_kept_ply(&self) -> Option<usize> {
        self.search.as_ref().map(|_| self.kept.layout.last_answered())
    }

    fn takes_a_search(&self, position: &Position) -> bool {
        self.search.as_ref().is_some_and(|search| search.is_needed_for(position))
    }

    fn list(&self, ply: Option<u32>) -> Option<Listed<Position>> {
        let layout = &self.kept.layout;
        (layout.root.ply() == 0).then(|| boards::list(layout.game, ply))
    }

    fn searching_within(&self, limit: Limit) -> Option<Box<dyn Probe<Connect>>> {
        Some(Box::new(Self { kept: Arc::clone(&self.kept), search: Some(self.search.as_ref()?.within(limit)) }))
    }
}
