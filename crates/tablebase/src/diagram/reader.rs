//! Probing a table.

use hindsolve_games::connect::{Connect, Position};
use hindsolve_games::{Game, Value, Verdict};
use hindsolve_storage::{Error, ErrorKind, LazySegment, Result, Store};

use super::encoding::Encoded;
use super::{Instructions, Layout, Profile, Side, encoded};
use crate::Probe;

pub(super) struct Reader {
    layout: Layout,
    instructions: Instructions,
    /// The layout's squares, as bits of a position.
    bits: Vec<u8>,
    /// The segments of each ply from the root's; none for a ply that is not kept.
    layers: Vec<Vec<LazySegment>>,
}

impl Reader {
    pub fn new(layout: Layout, store: &Store) -> Self {
        let layer = |ply| {
            let segments = if layout.keeps(ply) { layout.segments(ply) } else { 0 };
            (0..segments).map(|segment| store.lazy(layout.values(ply, segment))).collect()
        };
        let bits = layout.squares().iter().map(|&square| layout.bit(square) as u8).collect();
        Self { layers: layout.plies().map(layer).collect(), bits, layout, instructions: Instructions::best() }
    }

    /// The verdict of an unfinished position that the table covers.
    fn verdict(&self, position: &Position) -> Result<Verdict> {
        if self.layout.keeps(position.ply()) {
            self.instructions.run(
                #[inline(always)]
                || self.look_up(position),
            )
        } else {
            self.look_ahead(position)
        }
    }

    #[inline(always)]
    fn look_up(&self, position: &Position) -> Result<Verdict> {
        let Layout { game, distance, .. } = &self.layout;
        let (ply, profile) = (position.ply(), Profile::of(game, position));
        let (position, profile) = if self.layout.stores(&profile) {
            (*position, profile)
        } else {
            (game.mirrored(position), profile.mirrored())
        };
        let place = self.layout.place(ply, &profile);
        let segment = self.layers[self.layout.depth(ply)][place.segment as usize].get()?;
        let bytes = encoded(segment, place.slot)?;
        let malformed = || segment.malformed("a diagram leads nowhere");
        let leaf = Encoded::new(&bytes).ok_or_else(malformed)?.at(self.path(&position)).ok_or_else(malformed)?;
        Ok(leaf.verdict(Side::to_move(ply), *distance))
    }

    /// The best move's verdict, for a ply that is not kept.
    fn look_ahead(&self, position: &Position) -> Result<Verdict> {
        let Layout { game, distance, .. } = &self.layout;
        let mut moves = Vec::with_capacity(game.width());
        game.moves(position, &mut moves);
        let children = moves.iter().map(|&chosen| game.play(position, chosen));
        // A line ends the search. Otherwise only filling the board ends the game, and then there is one move.
        if let Some(outcome) = children.clone().find_map(|child| game.outcome(&child)) {
            return Ok(Verdict::new(outcome.opposite(), distance.then_some(1)));
        }
        let mut best = Verdict::finished(Value::Loss);
        for child in children {
            best = best.max(self.verdict(&child)?.before_move());
            if best.value() == Value::Win && !distance {
                break;
            }
        }
        Ok(best)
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
        match self.layout.excludes(position) {
            Some(cause) => Err(Error::new(ErrorKind::OutsideTable, cause)),
            None => self.verdict(position),
        }
    }

    fn segments_total(&self) -> Option<u64> {
        Some(self.layers.iter().map(|layer| layer.len() as u64).sum())
    }
}
